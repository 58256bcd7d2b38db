"""A WebGL 1 fragment shader uses highp without asking whether there is any.

In WebGL 1 it is optional, and where it is missing the shader does not compile. This is a hint, and an
error on such a device. Testing `GL_FRAGMENT_PRECISION_HIGH` or calling `getShaderPrecisionFormat` is enough.
"""

from collections.abc import Iterator

from ...glsl import Shader
from ...recording import trace_events
from ..api import Rule
from ..context import RunEndEvent
from ..helpers.samples import GRADIENT, build_sample
from ..violations import Violation

RULE = Rule(
    "unguarded-highp",
    "error",
    __doc__,
    lesson="02-precision",
    advice="Choose highp under `#ifdef GL_FRAGMENT_PRECISION_HIGH`, and make sure that mediump works too.",
    bad_example=build_sample(fragment=f"precision highp float;\n  {GRADIENT}"),
    good_example=build_sample(
        fragment=f"#ifdef GL_FRAGMENT_PRECISION_HIGH\n  precision highp float;\n  #endif\n  {GRADIENT}"
    ),
    role="cause",
    example_device="legacy-phone",
)


@RULE.register_handler(RunEndEvent)
def check_fragment_highp(event: RunEndEvent) -> Iterator[Violation]:
    run = event.run
    has_queried_precision = any(
        compile_event.name == "getShaderPrecisionFormat"
        for compile_event in run.recording.get_events(trace_events.MethodArity)
    )
    for compile_event in run.recording.compiles:
        request, shader = compile_event.request, run.compiler.parse_shader(compile_event.request)
        if request.version == 2 or request.stage == "vertex" or not isinstance(shader, Shader):
            continue
        if (offset := run.compiler.find_unsupported_highp(request)) is not None:
            if not event.was_handled(compile_event):
                message = "The fragment shader does not compile, because the device has no highp there."
                yield Violation(message, compile_event.call_index, glsl_position=(request.source, offset))
        elif not has_queried_precision and "GL_FRAGMENT_PRECISION_HIGH" not in request.source:
            token = next((token for token in shader.preprocessed.tokens if token.text == "highp"), None)
            if token:
                message = "This fragment shader needs highp, which WebGL 1 does not promise."
                yield Violation(
                    message,
                    compile_event.call_index,
                    severity="hint",
                    glsl_position=(request.source, token.offset),
                )
