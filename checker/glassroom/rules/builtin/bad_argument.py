"""An argument that WebGL silently turns into something else.

JavaScript converts undefined to 0, NaN or null, ignores extra arguments, and reads a plain array as
a size. No error is raised. Where the conversion is probably what was meant, this is only a hint.
"""

import re
from collections.abc import Iterator

from ...gl.call_formatting import format_call
from ...gl.events import CallEvent, InvalidArgumentEvent
from ...gl.replay import takes_optional_arguments
from ...recording import UNDEFINED, Array
from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import build_sample
from ..violations import Violation

_FADE_SHADER = "uniform float fade; void main() { gl_FragColor = vec4(uv * fade, 0, 1); }"
_SET_UNIFORM = 'const look = {{ fade: 0.5 }};\ngl.uniform1f(gl.getUniformLocation(program, "fade"), look.{});'
RULE = Rule(
    "bad-argument",
    "warning",
    __doc__,
    lesson="00-start",
    advice="Look at where this value comes from.",
    bad_example=build_sample(_SET_UNIFORM.format("faed"), _FADE_SHADER),
    good_example=build_sample(_SET_UNIFORM.format("fade"), _FADE_SHADER),
    role="symptom",
)
# By method pattern, the argument indices at which undefined converts to the intended null, false or 0.
_OPTIONAL_ARGUMENT_INDICES = {
    r"bind(Buffer|Texture|Framebuffer|Renderbuffer|Sampler|TransformFeedback)$": (1,),
    r"bindVertexArray|useProgram|delete|is[A-Z]|get": (0,),
    r"vertexAttribI?Pointer": (3, 4, 5),
    r"uniformMatrix": (1,),
    r"tex(Sub)?Image": (1, 5, 8, 9),
    r"drawArrays": (1,),
    r"drawElements": (3,),
    r"pixelStorei": (1,),
}
_SURPLUS_ARGUMENT_SENSITIVE_METHODS = re.compile(
    r"uniform|vertexAttrib\d|draw(Arrays|Elements)$|clear$|enable$|disable$"
)


def _diagnose_arguments(event: InvalidArgumentEvent) -> tuple[str, bool] | None:
    """Return a description of the invalid argument, and whether it changes the call's effect."""
    name, args = event.call.name, event.call.args
    for index, value in enumerate(args):
        if type(value) is int:
            continue
        if value is UNDEFINED and index < event.arity:
            is_optional = any(
                index in indices and re.match(methods, name)
                for methods, indices in _OPTIONAL_ARGUMENT_INDICES.items()
            )
            return f"argument {index + 1} is undefined", not is_optional
        if value != value:
            return f"argument {index + 1} is NaN", True
        if type(value) is Array and not name.startswith(("get", "read")):
            if value.is_nested:
                return "the array holds arrays or objects, which become NaN; flatten it", True
            if value.has_nan:  # Packed vertex bytes can have the bit pattern of NaN.
                return "the array holds NaN or undefined", not name.startswith(("buffer", "tex"))
    if len(args) > event.arity and args[event.arity] is not UNDEFINED and not takes_optional_arguments(name):
        return f"it takes {event.arity} arguments and ignores the rest", bool(
            _SURPLUS_ARGUMENT_SENSITIVE_METHODS.match(name)
        )
    return None


@RULE.register_handler(InvalidArgumentEvent)
def check_arguments(event: InvalidArgumentEvent) -> Iterator[Violation]:
    diagnosis, call = _diagnose_arguments(event), event.call
    if diagnosis and not (call.name.startswith("uniform") and call.args[0] is None):
        reason, affects_call = diagnosis
        message = f"In {format_call(event.gl, call)}, {reason}."
        # A library may pass undefined as the location of an absent uniform, and may pack bytes into floats.
        lacks_location = call.name.startswith("uniform") and call.args[0] is UNDEFINED
        data = ["unless in a library"] if lacks_location or not affects_call else []
        yield Violation(message, call.index, (call.name, reason), None if affects_call else "hint", data=data)


@RULE.register_refinement
def drop_library_violations(context: RuleContext) -> list[Violation]:
    return [
        violation
        for violation in context.violations.get(RULE.id, ())
        if not (violation.data and context.is_in_library(violation.call_index))
    ]


@RULE.register_handler(CallEvent, "bufferData")
def check_plain_array(event: CallEvent) -> Iterator[Violation]:
    call = event.call
    if isinstance(data := call.args[1], Array) and data.kind == "Array" and not call.has_invalid_argument:
        message = (
            f"In {format_call(event.gl, call)}, a plain array is read as a size, so nothing is uploaded."
        )
        yield Violation(
            message, call.index, subject="plain array", advice="Pass a typed array, such as a Float32Array."
        )
