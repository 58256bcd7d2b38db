"""The program asks whether a shader compiled, or reads its log, before its link has failed.

The question waits for the compiler, and a shader that did not compile fails its link anyway. Some
browsers do not even compile until the link.
"""

from collections.abc import Iterator

from ...gl.enums import GL
from ...gl.events import CallEvent
from ...gl.objects import Program, Shader
from ...gl.stalls import classify_stall
from ..api import Rule
from ..helpers.samples import build_link_sample
from ..violations import Violation

RULE = Rule(
    "eager-compile-status",
    "hint",
    __doc__,
    lesson="07-shaders",
    advice="Check LINK_STATUS only, and read the shaders' logs if that fails.",
    bad_example=build_link_sample(
        1,
        "if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw Error();\n    gl.deleteShader(shader);",
    ),
    good_example=build_link_sample(
        1, "gl.deleteShader(shader);", "if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw Error();"
    ),
    role="cost",
)


@RULE.register_handler(CallEvent, "getShaderParameter")
def check_status_query(event: CallEvent) -> Iterator[Violation]:
    call = event.call
    is_diagnosis = event.gl.failed_link and classify_stall(call, event.gl) != "compile"
    if call.args[1] == GL.COMPILE_STATUS and call.result and not is_diagnosis:
        yield Violation("COMPILE_STATUS waits for a shader that turns out to be fine.", call.index)


@RULE.register_handler(CallEvent, "getShaderInfoLog")
def check_log_query(event: CallEvent) -> Iterator[Violation]:
    shader = event.gl.find_resource(event.call.args[0], Shader)
    is_linked = any(
        isinstance(program, Program) and program.link and event.call.args[0] in program.link.shaders
        for program in event.gl.objects.values()
    )
    if shader and shader.pending and not is_linked:
        yield Violation(
            "getShaderInfoLog waits for the compiler before the shader is linked.", event.call.index
        )
