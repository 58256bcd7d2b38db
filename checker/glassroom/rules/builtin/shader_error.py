"""A shader did not compile, or a program did not link.

WebGL throws nothing when this happens: the draws that follow just do nothing. A probe is acceptable:
the program asks for the status, does not use or log the failure, and draws with another program.
"""

import re
from collections.abc import Iterator

from ...glsl.tokens import get_line_starts
from ...recording import trace_events
from ..api import Rule
from ..context import RunEndEvent, get_first_line
from ..helpers.samples import build_sample
from ..violations import Violation

RULE = Rule(
    "shader-error",
    "error",
    __doc__,
    lesson="00-start",
    advice="Mend the first error: the rest often follow from it.",
    bad_example=build_sample(fragment="void main() { gl_FragColor = vec4(uv * 2, 0.5, 1); }"),
    good_example=build_sample(fragment="void main() { gl_FragColor = vec4(uv * 2.0, 0.5, 1); }"),
    role="cause",
)
_LOG_LINE = re.compile(r"ERROR: \d+:(\d+): (?:'(.*?)' : )?.*")


def _create_compile_violation(compile_event: trace_events.Compile) -> Violation:
    source, match = compile_event.request.source, _LOG_LINE.search(compile_event.log)
    line_offsets = [*get_line_starts(source), len(source)]
    line = min(max(compile_event.line or int(match[1]), 1), len(line_offsets) - 1) if match else 1
    token_offset = (
        source.find(match[2], line_offsets[line - 1], line_offsets[line]) if match and match[2] else -1
    )
    reason = match[0].split(": ", 2)[2] if match else get_first_line(compile_event.log)
    message = f"The {compile_event.request.stage} shader did not compile: {reason}"
    # The subject omits the log, since it names precision qualifiers, which vary with the device's rewrite.
    return Violation(
        message,
        compile_event.call_index,
        subject=(source, line),
        glsl_position=(source, token_offset if token_offset >= 0 else line_offsets[line - 1]),
    )


@RULE.register_handler(RunEndEvent)
def report_shader_failures(event: RunEndEvent) -> Iterator[Violation]:
    """Report compile and link failures. Those that the device caused have more specific rules."""
    recording, compiler = event.run.recording, event.run.compiler
    for compile_event in recording.compiles:
        if (
            not compile_event.ok
            and not event.was_handled(compile_event)
            and compiler.find_unsupported_highp(compile_event.request) is None
        ):
            yield _create_compile_violation(compile_event)
    for link in recording.get_events(trace_events.Link):
        if link.ok or not event.has_compiled_shaders(link) or event.was_handled(link):
            continue
        if not (
            link.request
            and (
                compiler.find_limit_overflows(link.request)
                or compiler.find_precision_mismatches(link.request)
            )
        ):
            yield Violation(f"The program did not link: {get_first_line(link.log)}", link.call_index)
