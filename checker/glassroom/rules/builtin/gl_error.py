"""A call raised a GL error, or a draw read past the end of a buffer.

A call that raises an error does nothing, and the program goes on without it. Reading past a buffer
is an error in some browsers and gives zeros in others. Running out of memory and losing the context
are not the program's fault, and are not reported.
"""

from collections.abc import Iterator

from ...gl.call_formatting import format_call
from ...gl.cascading_errors import is_cascading_error
from ...gl.diagnosis import describe_vertex_overrun, explain_error
from ...gl.enums import GL, get_enum_name
from ...gl.events import DrawEvent, GlErrorEvent
from ...recording import trace_events
from ..api import Rule, RuleTag
from ..context import RunEndEvent
from ..helpers.samples import build_sample
from ..violations import Violation

_TINT_SHADER = "uniform vec3 tint; void main() { gl_FragColor = vec4(tint * uv.x, 1); }"
RULE = Rule(
    "gl-error",
    "error",
    __doc__,
    lesson="00-start",
    advice="The call was ignored. Change it, or the state that it depends on.",
    bad_example=build_sample(
        'gl.uniform4f(gl.getUniformLocation(program, "tint"), 1, 0.5, 0, 1);', _TINT_SHADER
    ),
    good_example=build_sample(
        'gl.uniform3f(gl.getUniformLocation(program, "tint"), 1, 0.5, 0);', _TINT_SHADER
    ),
    role="symptom",
    tags=(RuleTag.NEEDS_ERROR_PROBING,),
)


@RULE.register_handler(GlErrorEvent)
def report_gl_error(event: GlErrorEvent) -> Iterator[Violation]:
    call, gl, code = event.call, event.gl, event.code
    if code != GL.OUT_OF_MEMORY and not is_cascading_error(gl, call):
        yield Violation(
            f"{format_call(gl, call)} raised {get_enum_name(code)}: {explain_error(gl, call, code)}.",
            call.index,
            subject=call.name,
        )


@RULE.register_handler(DrawEvent)
def check_buffer_overrun(event: DrawEvent) -> Iterator[Violation]:
    if reason := describe_vertex_overrun(event.gl, event.call):
        message = f"{format_call(event.gl, event.call)} reads past the end of a buffer: {reason}."
        yield Violation(
            message, event.call.index, subject=event.call.name, advice="Draw fewer, or upload more."
        )


@RULE.register_handler(RunEndEvent)
def report_unattributed_errors(event: RunEndEvent) -> Iterator[Violation]:
    """Report the GL errors that the error probing rerun did not attribute to a call."""
    errors = [
        trace_event
        for trace_event in event.run.recording.get_events(trace_events.GlError)
        if trace_event.code != GL.OUT_OF_MEMORY
    ]
    attributed_codes = {trace_event.code for trace_event in errors if trace_event.is_exact}
    for trace_event in errors:
        if trace_event.code not in attributed_codes:
            message = f"A call in frame {trace_event.frame_index} raised {get_enum_name(trace_event.code)}."
            yield Violation(message, trace_event.call_index, subject=trace_event.code, stack="")
