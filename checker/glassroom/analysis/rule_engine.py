"""Apply the rules to one run, and then finalize its violations."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from ..common.run_status import RunStatus
from ..execution.plan import IncompleteRunError, Plan
from ..execution.run import Run
from ..execution.status import INCONCLUSIVE_STATUSES
from ..gl.events import CallEvent, DrawEvent, Event
from ..gl.memoized_replay import MemoizedReplayer
from ..gl.replay import Replay
from ..recording import Recording, trace_events
from ..rules.api import Handler, Rule
from ..rules.context import ExperimentCache, RuleContext, RunEndEvent
from ..rules.registry import get_all_rules, get_enabled_rules, get_handlers, get_rules_in_dependency_order
from ..rules.violations import Violation
from ..rules.visitors import CallVisitors
from .error_attribution import may_have_independent_errors, select_frames_to_probe
from .run_analysis import RerunFailure, RunAnalysis

_MAX_CACHED_DRAW_STATES = 20_000


class _ViolationCollector:
    """Merges the violations of a rule that have the same subject and stack."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.violations: defaultdict[str, list[Violation]] = defaultdict(list)
        self._violations_by_key: dict[Hashable, Violation] = {}

    def add_violations(self, rule: Rule, violations: Iterable[Violation]) -> bool:
        """Return whether `violations` was nonempty."""
        has_violations = False
        for violation in violations:
            has_violations = True
            stack = (
                self.recording.get_stack(violation.location_call_index)
                if violation.stack is None
                else violation.stack
            )
            # A violation without a captured stack merges with an earlier one that has the same message.
            message_key, stack_key = (rule.id, violation.message), (rule.id, violation.subject, stack)
            first_violation = (
                self._violations_by_key.get(message_key) if stack is None else None
            ) or self._violations_by_key.setdefault(stack_key, violation)
            self._violations_by_key.setdefault(message_key, first_violation)
            if first_violation is violation:
                self.violations[rule.id].append(violation)
            else:
                first_violation.count += violation.count
                first_violation.data += violation.data
        return has_violations


def apply_rules(run: Run) -> RunAnalysis:
    """Collect the violations that the recording alone shows, without any rerun."""
    replay, collector = Replay(run.recording), _ViolationCollector(run.recording)
    skipped_rule_ids = run.program.skipped_rule_ids
    visitors = CallVisitors(run, replay)
    rule_visitors = [
        (rule, visitors.get_visitor(rule.visitor_class))
        for rule in get_enabled_rules(skipped_rule_ids)
        if rule.visitor_class and rule.needs_visitor(run)
    ]
    # By a draw call's state key, the handlers that reported a violation. The others need not run again.
    handlers_by_state: dict[Hashable, list[tuple[Rule, Handler]]] = {}

    def dispatch_event(event: Event) -> bool:
        event_type: type = type(event)
        handlers = get_handlers(skipped_rule_ids, event_type, event.call.name)
        if not isinstance(event, DrawEvent):
            return sum([collector.add_violations(rule, handler(event)) for rule, handler in handlers]) > 0
        state_key = event.get_state_key()
        if handlers := handlers_by_state.get(state_key, handlers):
            if len(handlers_by_state) > _MAX_CACHED_DRAW_STATES:
                handlers_by_state.clear()
            handlers = [
                (rule, handler)
                for rule, handler in handlers
                if collector.add_violations(rule, handler(event))
            ]
            handlers_by_state[state_key] = handlers
        return bool(handlers)

    methods = replay.create_method_lookup(
        lambda method: bool(get_handlers(skipped_rule_ids, CallEvent, method)), visitors.get_listeners
    )
    MemoizedReplayer(replay, methods, dispatch_event).run_replay()
    for rule, handler in get_handlers(skipped_rule_ids, RunEndEvent):
        collector.add_violations(rule, handler(RunEndEvent(run, replay)))
    for rule, visitor in rule_visitors:
        collector.add_violations(rule, visitor.iter_violations())
    analysis = RunAnalysis(run, replay, dict(collector.violations), visitors)
    # A call that failed for lack of a capability may be a probe, if the program then read an error.
    unsupported_calls = {event.call_index for event in run.recording.get_events(trace_events.LimitExceeded)}
    unsupported_calls |= _get_cause_indices(analysis) & {
        event.call_index for event in run.recording.get_events(trace_events.GlError) if event.is_exact
    }
    for violations in collector.violations.values():
        for violation in violations:
            violation.may_be_handled |= (
                violation.call_index in unsupported_calls
                and violation.call_index < replay.last_error_read_index
            )
    return analysis


def _get_cause_indices(analysis: RunAnalysis) -> set[int]:
    """Return the call indices of the `cause` violations that are not hints."""
    return {
        violation.call_index
        for rule_id, violations in analysis.violations.items()
        if get_all_rules()[rule_id].role == "cause"
        for violation in violations
        if violation.severity != "hint"
    }


def discard_violations(analysis: RunAnalysis, error: IncompleteRunError) -> None:
    """Without a rerun that could have named a cause, any of the run's violations could be misattributed."""
    first_error = analysis.rerun_failure.error if analysis.rerun_failure else error
    analysis.rerun_failure = RerunFailure(first_error, discards_all=True)
    analysis.violations.clear()


def analyze_run(run: Run, desktop_analysis: RunAnalysis | None) -> Plan[RunAnalysis]:
    """Apply the rules, with a rerun if a GL error must be attributed to its call.

    If the run of `desktop_analysis` had no GL error, cascading errors alone do not need the rerun.
    """
    analysis, frame_indices = apply_rules(run), select_frames_to_probe(run.recording)
    cause_indices = (
        _get_cause_indices(analysis)
        if desktop_analysis and not desktop_analysis.run.recording.get_events(trace_events.GlError)
        else set()
    )
    can_probe = run.recording.end.status not in (RunStatus.TIMED_OUT, *INCONCLUSIVE_STATUSES)
    if (
        frame_indices
        and can_probe
        and (not cause_indices or may_have_independent_errors(run, frame_indices, min(cause_indices)))
    ):
        try:
            probed_run = yield from run.rerun_with(
                probe_frame_indices=frame_indices, timeout_seconds=run.job.timeout_seconds * 2
            )
        except IncompleteRunError as error:
            discard_violations(analysis, error)
        else:
            if probed_run.recording.end.status == run.recording.end.status:
                analysis = apply_rules(probed_run)
    analysis.desktop_analysis = desktop_analysis
    return analysis


def _drop_cascading_errors(analysis: RunAnalysis) -> None:
    """Remove `symptom` violations at the call index of a `cause`, and later ones that the desktop does not have."""
    if not (cause_indices := _get_cause_indices(analysis)):
        return
    context, first_cause_index = analysis.create_context(), min(cause_indices)
    for rule_id, violations in analysis.violations.items():
        if get_all_rules()[rule_id].role == "symptom":
            device_violations = (
                context.get_device_specific_violations(rule_id) if analysis.desktop_analysis else []
            )
            device_subjects = {violation.subject for violation in device_violations}
            violations[:] = [
                violation
                for violation in violations
                if violation.call_index not in cause_indices
                and not (violation.call_index > first_cause_index and violation.subject in device_subjects)
            ]


def finalize_violations(analysis: RunAnalysis) -> Plan[None]:
    """Drop handled and cascading violations, run the rules' experiments, and find a stack for each violation.

    A rerun that does not complete sets `analysis.rerun_failure`, and removes the violations that depend on it.
    """
    for dependency in (analysis, analysis.desktop_analysis):
        if dependency and dependency.rerun_failure and dependency.is_discarded:
            discard_violations(analysis, dependency.rerun_failure.error)
            return
    try:
        yield from _run_experiments(analysis)
        yield from _find_stacks(analysis)
    except IncompleteRunError as error:
        discard_violations(analysis, error)


def _has_explanation(context: RuleContext) -> bool:
    """Whether the run has an error or a `cause` violation that the desktop does not have."""
    rules = (get_all_rules()[rule_id] for rule_id in context.violations)
    explaining_rules = (rule for rule in rules if rule.role == "cause" or rule.severity == "error")
    return any(
        violation.severity != "hint"
        for rule in explaining_rules
        for violation in context.get_device_specific_violations(rule.id)
    )


def _store_violations(analysis: RunAnalysis, rule: Rule, violations: list[Violation]) -> None:
    """Make `violations` those of `rule`, and remove the violations of other rules that they replace."""
    replaced_ids = {id(violation.replaces) for violation in violations if violation.replaces}
    for stored in analysis.violations.values() if replaced_ids else ():
        stored[:] = [violation for violation in stored if id(violation) not in replaced_ids]
    analysis.violations[rule.id] = violations


def _run_experiments(analysis: RunAnalysis) -> Plan[None]:
    rules, cache = get_rules_in_dependency_order(analysis.run.program.skipped_rule_ids), ExperimentCache()
    if analysis.difference and analysis.difference.matches:
        for violations in analysis.violations.values():
            violations[:] = [violation for violation in violations if not violation.may_be_handled]
    _drop_cascading_errors(analysis)
    analysis.has_cause = _has_explanation(analysis.create_context())
    for rule in rules:
        if rule.experiment:
            try:
                results = yield from rule.experiment(analysis.create_context(cache))
            except IncompleteRunError as error:
                if rule.role != "cost":  # No other rule depends on a cost rule's result.
                    raise
                results = []
                analysis.rerun_failure = analysis.rerun_failure or RerunFailure(error, discards_all=False)
            _store_violations(analysis, rule, results)
    _drop_cascading_errors(analysis)
    context = analysis.create_context(cache)
    if context.has_image_difference and not _has_explanation(context):
        for rule in rules:
            if rule.fallback:
                _store_violations(analysis, rule, list(rule.fallback(context)))


def _find_stacks(analysis: RunAnalysis) -> Plan[None]:
    """Fill in each missing stack from the desktop's violation with the same subject, or else from a short rerun."""
    run, pending_violations = analysis.run, list[Violation]()
    for rule_id, violations in analysis.violations.items():
        desktop_stacks = (
            {
                violation.subject: violation.stack
                for violation in analysis.desktop_analysis.violations.get(rule_id, ())
            }
            if analysis.desktop_analysis
            else {}
        )
        for violation in violations:
            if violation.stack is None:
                violation.stack = run.recording.get_stack(
                    violation.location_call_index
                ) or desktop_stacks.get(violation.subject)
            if violation.stack is None:
                pending_violations.append(violation)
    if call_indices := tuple(violation.location_call_index for violation in pending_violations):
        last_frame_index = max(
            event.frame_index
            for event in run.recording.get_events(trace_events.FrameStart)
            if event.call_index <= max(call_indices)
        )
        rerun = yield from run.rerun_with(
            probe_call_indices=call_indices, frame_count=min(run.job.frame_count, max(last_frame_index, 1))
        )
        for violation in pending_violations:
            violation.stack = rerun.recording.get_stack(violation.location_call_index) or ""
