"""The picture does not come back after the context is lost and restored.

Phones take contexts away from tabs in the background. A program gets a new one only if it calls
`preventDefault` on `webglcontextlost`, and must then make everything again. Where something listens for that,
`check` tries it with a further run; a playground does under `--lose-context`.
"""

from ...common.run_status import RunStatus
from ...execution.plan import Plan
from ...execution.program import DEFAULT_FRAME_COUNT
from ...recording import trace_events
from ...recording.images import is_blank
from ...sources.locations import ASYNC_STACK_SEPARATOR
from ..api import Rule, RuleTag
from ..context import RuleContext
from ..helpers.samples import build_sample
from ..violations import Violation

_START = f"function start() {{\n{build_sample()}}}\nstart();\n"
RULE = Rule(
    "context-loss",
    "hint",
    __doc__,
    lesson="08-memory",
    advice="Call preventDefault on webglcontextlost, and rebuild every object on webglcontextrestored.",
    bad_example=_START,
    role="cost",
    tags=(RuleTag.NEEDS_CONTEXT_LOSS,),
    good_example=_START
    + 'canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());\n'
    + 'canvas.addEventListener("webglcontextrestored", start);\n',
)


@RULE.register_experiment
def check_context_restoration(context: RuleContext) -> Plan[list[Violation]]:
    run = context.run
    if not run.program.lose_context or context.desktop_context or not run.screenshots:
        return []
    rerun = None
    if any(
        trace_event.has_loss_listener for trace_event in run.recording.get_events(trace_events.CanvasLayout)
    ) or not run.recording.get_events(trace_events.CanvasLayout):
        # Frames beyond the default count would add no information.
        rerun = yield from run.rerun_with(
            lose_context=True, frame_count=min(run.job.frame_count, DEFAULT_FRAME_COUNT)
        )
    if rerun and rerun.recording.end.status in (RunStatus.TIMED_OUT, RunStatus.TOO_LARGE):
        message = "After a loss the program never finishes, or goes over a limit on size."
    elif not rerun or not rerun.recording.get_events(trace_events.ContextRestored):
        message = "The context is never restored after a loss, because nothing calls preventDefault on it."
    elif len(rerun.recording.get_events(trace_events.ContextRestored)) < rerun.job.loss_count:
        message = "The context is restored once, but nothing calls preventDefault on the second loss."
    elif (not rerun.screenshots or is_blank(rerun.screenshots[0][-1])) and not is_blank(
        run.screenshots[0][-1]
    ):
        message = "After a loss the context is restored, but the canvas stays blank."
    elif run.job.frame_count > DEFAULT_FRAME_COUNT or rerun.compare_images(run).matches:
        return []
    elif rerun.count_failures() > run.count_failures():
        message = "After a loss the context is restored, but calls fail and part of the picture is missing."
    elif run.program.tolerances:  # Only an exercise has one expected image. A page's may be random.
        message = (
            "After a loss the context is restored, but the picture is different: something was not set again."
        )
    else:
        return []
    # In a page, report the outermost stack frame of the set-up code, which is what must run again.
    first_create_call = next(run.recording.iter_calls("create"), None)
    if first_create_call and run.program.url:
        stack_lines = (
            (run.recording.get_stack(first_create_call.index) or "")
            .partition(ASYNC_STACK_SEPARATOR)[0]
            .split("\n")
        )
        return [Violation(message, first_create_call.index, stack="\n".join(reversed(stack_lines)))]
    return [Violation(message, run.recording.get_events(trace_events.ContextCreated)[0].call_index)]
