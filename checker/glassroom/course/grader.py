"""Grade one answer by its images, its findings and its costs."""

from dataclasses import dataclass, field, replace

from ..analysis.aggregation import aggregate_findings
from ..analysis.pipeline import ProgramAnalysis, Runner, analyze_program
from ..analysis.rule_engine import apply_rules, finalize_violations
from ..analysis.run_analysis import RunAnalysis
from ..common.run_status import RunStatus
from ..devices import Device, resolve_devices
from ..execution.plan import IncompleteRunError, Plan, gather_plans
from ..execution.run import Run
from ..execution.status import INCONCLUSIVE_STATUSES, get_status
from ..recording import trace_events
from ..recording.images import Difference
from ..rules.registry import get_cost_rule_ids
from .budgets import measure_budgets
from .course import Exercise
from .criteria import Criterion, evaluate_behavior, evaluate_images, locate_criterion
from .device_sniffing import select_hybrid_device
from .locations import (
    locate_unrelated_query,
    locate_webgl2_request,
)
from .references import ReferenceRuns, describe_missing_feature
from .scoring import Outcome, compute_score_fraction, determine_outcome, revoke_silenced_rules
from .webgl1_limits import list_restricted_devices


@dataclass
class GradingResult:
    """`score` is None, and never 0, if the answer could not be checked."""

    exercise: Exercise
    outcome: Outcome
    score: float | None
    detail: str
    criteria: list[Criterion] = field(default_factory=list)
    analysis: ProgramAnalysis | None = None
    reference_run: Run | None = None
    differences: dict[str, Difference] = field(default_factory=dict)


class _DeferringRunner(Runner):
    """Runs the desktop's experiments, which can decide the outcome, and defers those of the other devices."""

    def __init__(self) -> None:
        self.deferred_analyses: list[RunAnalysis] = []

    def finalize_violations(self, run_analysis: RunAnalysis) -> Plan[None]:
        if run_analysis.desktop_analysis:
            self.deferred_analyses.append(run_analysis)
        else:
            yield from finalize_violations(run_analysis)


class AnswerGrader:
    """Caches reference runs, so use one instance with one host only."""

    def __init__(self) -> None:
        self._references = ReferenceRuns()

    def _is_wrong_on_variants(
        self, exercise: Exercise, analysis: ProgramAnalysis, run: Run, variants: list[Device]
    ) -> Plan[bool]:
        """Repeat `run` on `variants` of its device, and return whether each has a wrong image or a new cost.

        An incomplete run returns `False` and sets `analysis.status`, like one on any other device.
        """
        for device in variants:
            variant_run = yield from run.record_rerun(replace(run.compiler, device=device), {})
            status, detail = get_status(variant_run, is_desktop=False)
            if status == RunStatus.TIMED_OUT or status in INCONCLUSIVE_STATUSES:
                analysis.status, analysis.detail = status, f"On a variant of {device.name}: {detail}"
                return False
            is_correct = (yield from self._references.compare_images(exercise, variant_run)).matches
            if is_correct and not _violates_new_cost_rule(exercise, analysis, variant_run):
                return False
        return bool(variants)

    def _check_webgl1_limits(self, exercise: Exercise, analysis: ProgramAnalysis) -> Plan[list[Criterion]]:
        """Return an unmet, required criterion if the answer needs WebGL 2 to fit `webgl1_limits`."""
        if not (limit_names := exercise.config.webgl1_limits):
            return []
        for name in exercise.config.failing_devices:
            run = analysis.runs[name].run
            variants = list_restricted_devices(run, limit_names)
            if (yield from self._is_wrong_on_variants(exercise, analysis, run, variants)):
                limits = ", ".join(f"{limit} is {run.device.webgl1_limits[limit]}" for limit in limit_names)
                label = f"Within the limits of WebGL 1 on {name}, where {limits}: WebGL 2 alone is no repair"
                location = locate_webgl2_request(run)
                return [Criterion("limit", name, label, False, False, required=True, location=location)]
        return []

    def _check_feature_detection(
        self, exercise: Exercise, analysis: ProgramAnalysis
    ) -> Plan[list[Criterion]]:
        """Return an unmet criterion if the image is wrong, or a cost returns, on a hybrid device."""
        if (patterns := exercise.config.capabilities) is None:
            return []
        desktop_run, *other_runs = (run_analysis.run for run_analysis in analysis.runs.values())
        for run in other_runs:
            if not (device := select_hybrid_device(run, desktop_run, patterns)):
                continue
            if (yield from self._is_wrong_on_variants(exercise, analysis, run, [device])):
                label = (
                    f"Feature detection, not device sniffing: the right result on {device.name} even when its "
                    "unrelated capabilities are the desktop's"
                )
                location = locate_unrelated_query(run, desktop_run.device, patterns)
                return [Criterion("detection", device.name, label, False, False, location=location)]
        return []

    def grade_answer(
        self, exercise: Exercise, code: str, seed: int, explain: bool = True
    ) -> Plan[GradingResult]:
        """If `explain` is false, skip the experiments once the images have made the score 0."""
        try:
            return (yield from self._grade_answer(exercise, code, seed, explain))
        except IncompleteRunError as error:
            if error.status in INCONCLUSIVE_STATUSES:
                return GradingResult(exercise, "could not be checked", None, error.detail)
            return GradingResult(
                exercise, "timed out" if error.status == RunStatus.TIMED_OUT else "crashed", 0, error.detail
            )

    def _grade_answer(self, exercise: Exercise, code: str, seed: int, explain: bool) -> Plan[GradingResult]:
        if not code.strip():
            return GradingResult(
                exercise, "not attempted", 0, "The cell is empty. Reset brings the starter back."
            )
        reference_run = yield from self._references.get_run(exercise, seed)
        if missing_feature := describe_missing_feature([reference_run]):
            return GradingResult(exercise, "could not be checked", None, missing_feature)
        if reference_run.recording.get_events(trace_events.GlError):
            reason = "This browser could not run the reference program."
            return GradingResult(exercise, "could not be checked", None, reason)
        devices = resolve_devices(exercise.config.devices)
        runner = _DeferringRunner()
        analysis = yield from analyze_program(
            exercise.create_program(code, seed), devices, reference_run, runner
        )
        differences = {}
        for name, run_analysis in analysis.runs.items():
            differences[name] = yield from self._references.compare_images(exercise, run_analysis.run)
        criteria, analysis.findings = evaluate_images(exercise, analysis, differences), []
        if explain or all(c.met for c in criteria) or compute_score_fraction(criteria):
            yield from gather_plans(
                [finalize_violations(run_analysis) for run_analysis in runner.deferred_analyses]
            )
            analysis.report_incomplete_reruns()
            suppressed_rules = exercise.config.suppressed_hint_rules
            analysis.findings = [
                f
                for f in aggregate_findings(analysis.runs)
                if f.severity != "hint" or f.rule not in suppressed_rules
            ]
            measurements = yield from measure_budgets(exercise, analysis)
            criteria += evaluate_behavior(exercise, analysis, measurements)
            criteria = yield from revoke_silenced_rules(exercise, criteria, measurements)
            if compute_score_fraction(criteria) and all(c.met for c in criteria if c.kind == "picture"):
                criteria += yield from self._check_feature_detection(exercise, analysis)
                criteria += yield from self._check_webgl1_limits(exercise, analysis)
            for criterion in criteria:
                if explain and not criterion.met and not criterion.location:
                    criterion.location = locate_criterion(
                        criterion, exercise, analysis, differences, measurements
                    )
        outcome, fraction, detail = determine_outcome(exercise, code, analysis, criteria)
        if fraction is None:
            criteria = []  # They may rest on an incomplete run.
        elif analysis.failed_in_rerun:
            criteria = [criterion for criterion in criteria if criterion.kind == "picture"]
        score = None if fraction is None else round(fraction * exercise.config.points, 2)
        return GradingResult(exercise, outcome, score, detail, criteria, analysis, reference_run, differences)


def _violates_new_cost_rule(exercise: Exercise, analysis: ProgramAnalysis, run: Run) -> bool:
    """Whether `run` violates one of the exercise's cost rules that no run in `analysis` does."""
    known_rules = {
        rule
        for run_analysis in analysis.runs.values()
        for rule, violations in run_analysis.violations.items()
        if violations
    }
    new_rules = get_cost_rule_ids().intersection(exercise.config.rules) - known_rules
    return bool(new_rules and new_rules.intersection(apply_rules(run).violations))
