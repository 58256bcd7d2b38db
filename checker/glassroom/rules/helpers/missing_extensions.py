"""Find the missing extension that causes a failure."""

from collections.abc import Callable
from copy import replace

from ...execution.plan import Plan
from ...execution.run import Run
from ...recording import trace_events
from ..api import bisect_first_true
from ..context import RuleContext
from ..violations import Violation

_FAILURE_RULE_IDS = ("script-error", "shader-error", "gl-error", "incomplete-texture", "bad-argument")
# assumed-attribute-location reads the gl-error violations, of which `find_missing_extension` may replace one.
PREREQUISITE_RULE_IDS = (*_FAILURE_RULE_IDS, "assumed-attribute-location")


def _get_exception_messages(run: Run) -> set[str]:
    return {trace_event.message for trace_event in run.recording.get_events(trace_events.UncaughtException)}


def find_missing_extension(context: RuleContext, is_relevant: Callable[[str], bool]) -> Plan[list[Violation]]:
    """If adding an extension to the device fixes its first failure, return a violation that replaces that one."""
    run, desktop_context = context.run, context.desktop_context
    if desktop_context is None:
        return []
    failures = [
        violation
        for rule_id in _FAILURE_RULE_IDS
        for violation in context.get_device_specific_violations(rule_id)
        if violation.severity != "hint"
    ]
    enabled_extensions = desktop_context.replay.get_enabled_extensions()
    missing_extensions = [
        name for name in desktop_context.run.device.extensions if name not in run.device.extensions
    ]
    # Extensions that the program never requested come last: they can only have been enabled implicitly.
    missing_extensions = sorted(
        filter(is_relevant, missing_extensions), key=lambda name: name.lower() not in enabled_extensions
    )
    if not failures or not missing_extensions:
        return []

    def is_fixed(count: int) -> Plan[bool]:
        rerun = yield from run.rerun_on_device(
            replace(run.device, extensions=(*run.device.extensions, *missing_extensions[:count]))
        )
        has_fixed_image = rerun.compare_images(desktop_context.run).matches and context.has_image_difference
        # A program that no longer throws its original exception may go on to another failure.
        has_passed_exception = _get_exception_messages(run) and _get_exception_messages(run).isdisjoint(
            _get_exception_messages(rerun)
        )
        return bool(has_fixed_image or has_passed_exception) or rerun.count_failures() < run.count_failures()

    requested_count = sum(name.lower() in enabled_extensions for name in missing_extensions)
    # The requested extensions are the likeliest cause.
    for count in sorted({requested_count, len(missing_extensions)} - {0}):
        if (yield from is_fixed(count)):
            break
    else:
        return []
    name = missing_extensions[(yield from bisect_first_true(count, is_fixed)) - 1]
    first_failure = min(failures, key=lambda failure: failure.call_index)
    return [
        replace(
            first_failure,
            message=f"Without {name}, this fails. {first_failure.message}",
            subject=name,
            severity=None,
            replaces=first_failure,
        )
    ]
