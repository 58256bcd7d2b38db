"""Compute the score and the outcome of an answer from its criteria."""

from typing import Literal

from ..analysis.pipeline import ProgramAnalysis
from ..common.run_status import RunStatus
from ..execution.plan import Plan
from ..execution.status import INCONCLUSIVE_STATUSES
from ..rules.api import RuleTag
from ..rules.registry import get_all_rules
from .budgets import Measurement, is_cost_unchanged
from .course import Budget, Exercise
from .criteria import Criterion, replace_with_budget
from .references import describe_missing_feature

Outcome = Literal[
    "passed", "partly", "failed", "crashed", "timed out", "not attempted", "could not be checked"
]


def compute_score_fraction(criteria: list[Criterion]) -> float:
    """Return the score as a fraction of the exercise's points.

    It is 0 if an image that the starter got right is wrong, or a required criterion is unmet. Criteria other
    than images count only once every image is right.
    """
    image_criteria = [c for c in criteria if c.kind == "picture"]
    if not all(c.met or c.earns for c in image_criteria) or any(c.required and not c.met for c in criteria):
        return 0
    counted_criteria = criteria if all(c.met for c in image_criteria) else image_criteria
    return sum(c.met and c.earns for c in counted_criteria) / sum(c.earns or not c.met for c in criteria)


def revoke_silenced_rules(
    exercise: Exercise,
    criteria: list[Criterion],
    measurements: dict[Budget, Measurement],
) -> Plan[list[Criterion]]:
    """Mark the cost rules' criteria unmet if none reports a finding but a budgeted cost is still near the
    starter's.
    """
    rule_criteria = [
        c for c in criteria if c.kind == "rule" and c.earns and get_all_rules()[c.subject].role == "cost"
    ]
    if not (rule_criteria and all(c.met for c in rule_criteria) and compute_score_fraction(criteria)):
        return criteria
    for budget in exercise.config.budgets:
        measurement = measurements[budget]
        if not budget.is_met_by_starter and (yield from is_cost_unchanged(exercise, budget, measurement)):
            return [
                replace_with_budget(c, budget, measurement.value) if c in rule_criteria else c
                for c in criteria
            ]
    return criteria


def determine_outcome(
    exercise: Exercise, code: str, analysis: ProgramAnalysis, criteria: list[Criterion]
) -> tuple[Outcome, float | None, str]:
    """Return the outcome, the score fraction (None if the answer could not be checked) and the detail text."""
    status, fraction = analysis.status, compute_score_fraction(criteria)
    failing_devices = [c.subject for c in criteria if c.kind == "picture" and not c.met]
    if analysis.failed_in_rerun and failing_devices and not fraction:
        status = RunStatus.CHECKED  # The images of complete runs already make the score 0.
    if status in INCONCLUSIVE_STATUSES:
        return "could not be checked", None, analysis.detail
    if exercise.is_starter(code):
        return "not attempted", 0, "This is the starter. See where it fails, then repair it and run it again."
    if status == RunStatus.TIMED_OUT:
        return "timed out", 0, analysis.detail
    if "desktop" in failing_devices and analysis.runs["desktop"].find_violations(RuleTag.NONTERMINATING):
        return "timed out", 0, "A loop in a shader had to be stopped."
    if status != RunStatus.CHECKED:
        return (
            "crashed"
            if status in (RunStatus.CRASHED, RunStatus.TOO_LARGE, RunStatus.CONTEXT_LOST)
            else "failed",
            0,
            analysis.detail,
        )
    if "desktop" in failing_devices and analysis.runs["desktop"].find_violations(RuleTag.UNCAUGHT_EXCEPTION):
        return "crashed", 0, "It threw an exception."
    if fraction == 1:
        return "passed", 1, "The right picture on every device."
    if missing_feature := describe_missing_feature(
        run_analysis.run for run_analysis in analysis.runs.values()
    ):
        return "could not be checked", None, missing_feature
    if failing_devices:
        detail = f"The picture is wrong on {', '.join(failing_devices)}."
    else:
        detail = "The picture is right everywhere. What is left is marked below."
    return "partly" if fraction else "failed", fraction, detail
