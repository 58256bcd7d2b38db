"""A uniform that both shaders use has a different precision in each, so the program does not link.

The vertex shader's default is `highp`. A fragment shader that falls back to `mediump` therefore links
everywhere except on the devices that the fallback was written for. Integers differ by default too.
"""

from collections.abc import Iterator

from ...recording import trace_events
from ..api import Rule
from ..context import RunEndEvent
from ..helpers.samples import build_sample
from ..violations import Violation

_VERTEX = "uniform {}float zoom;\n  void main() {{ uv = corner; gl_Position = vec4(corner * zoom, 0, 1); }}"
_FRAGMENT = "uniform float zoom; void main() { gl_FragColor = vec4(uv, zoom, 1); }"
_SET_UNIFORM = 'gl.uniform1f(gl.getUniformLocation(program, "zoom"), 0.5);'
RULE = Rule(
    "precision-mismatch",
    "error",
    __doc__,
    lesson="02-precision",
    advice="Give the uniform the same explicit precision in both shaders, or pass it on as a varying.",
    bad_example=build_sample(_SET_UNIFORM, _FRAGMENT, vertex=_VERTEX.format("")),
    good_example=build_sample(_SET_UNIFORM, _FRAGMENT, vertex=_VERTEX.format("mediump ")),
    role="cause",
)


@RULE.register_handler(RunEndEvent)
def check_uniform_precisions(event: RunEndEvent) -> Iterator[Violation]:
    for link in event.run.recording.get_events(trace_events.Link):
        if link.request and not link.ok and event.has_compiled_shaders(link):
            for mismatch in event.run.compiler.find_precision_mismatches(link.request):
                message = (
                    f"`{mismatch.name}` is {mismatch.vertex_precision} in the "
                    f"vertex shader, and {mismatch.fragment_precision} here."
                )
                yield Violation(
                    message, link.call_index, glsl_position=(mismatch.shader.source, mismatch.offset)
                )
