"""Register a static check of GLSL source as a rule's handler."""

from collections.abc import Callable, Iterable, Iterator

from ...glsl import Shader
from ..api import Rule
from ..context import RunEndEvent
from ..violations import Violation

ShaderCheck = Callable[[Shader], Iterable[tuple[int, str]]]
MAX_VIOLATIONS_PER_SHADER = 8


def register_shader_check(rule: Rule) -> Callable[[ShaderCheck], ShaderCheck]:
    """Report each (offset, message) that the decorated function yields for a compiled shader, outside libraries."""

    def register(check_shader: ShaderCheck) -> ShaderCheck:
        def list_first_matches(shader: Shader) -> list[tuple[int, str]]:
            return sorted(check_shader(shader))[:MAX_VIOLATIONS_PER_SHADER]

        @rule.register_handler(RunEndEvent)
        def check_compiled_shaders(event: RunEndEvent) -> Iterator[Violation]:
            compile_indices = {
                trace_event.request: trace_event.call_index
                for trace_event in reversed(event.run.recording.compiles)
                if trace_event.ok
            }
            for request, call_index in compile_indices.items():
                if isinstance(shader := event.run.compiler.parse_shader(request), Shader):
                    for offset, message in shader.get_cached(list_first_matches):
                        if not event.is_in_library(call_index, (shader.source, offset)):
                            yield Violation(message, call_index, glsl_position=(shader.source, offset))

        return check_shader

    return register
