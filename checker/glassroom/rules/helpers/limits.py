"""Register the handlers of a limit rule, from a message template for each of its limits."""

from collections.abc import Iterator, Mapping

from ...gl.events import LimitExceededEvent
from ...recording import trace_events
from ..api import Rule
from ..context import RunEndEvent
from ..violations import Violation


def register_call_limits(rule: Rule, message_templates: Mapping[str, str]) -> None:
    """Report calls that exceed a limit. A template follows the method name, and may use `{asked}`."""

    @rule.register_handler(LimitExceededEvent)
    def report_exceeded_limit(event: LimitExceededEvent) -> Iterator[Violation]:
        call, limit_event = event.call, event.exceeded
        limit, requested, max_value = limit_event.limit, limit_event.requested, limit_event.max_allowed
        if limit in message_templates:
            message = f"{call.raw_name} {message_templates[limit].format(asked=int(requested))}."
            argument = (call.raw_name, call.args.index(requested)) if requested in call.args else None
            yield Violation(message, call.index, subject=limit, limit=(limit, max_value), argument=argument)


def register_link_limits(rule: Rule, message_templates: Mapping[str, str]) -> None:
    """Report links that exceed a limit. A template may use `{needed}`, `{name}` and `{stage}`."""

    @rule.register_handler(RunEndEvent)
    def report_link_overflows(event: RunEndEvent) -> Iterator[Violation]:
        recording, replay = event.run.recording, event.replay
        for link in recording.get_events(trace_events.Link):
            if link.ok or not link.request or not event.has_compiled_shaders(link):
                continue
            for overflow in event.run.compiler.find_limit_overflows(link.request):
                if overflow.limit in message_templates:
                    template = message_templates[overflow.limit]
                    yield Violation(
                        template.format(
                            needed=overflow.required, name=overflow.name, stage=overflow.shader.stage
                        ),
                        link.call_index,
                        subject=(overflow.limit, overflow.shader.source),
                        glsl_position=(overflow.shader.source, overflow.offset),
                        limit=(overflow.limit, overflow.allowed),
                        may_be_handled=link.program in replay.status_query_indices
                        and link.program not in replay.used_programs,
                    )
