"""Evaluate the criteria of an exercise on the analysis of an answer."""

from itertools import chain
from typing import Literal

import msgspec

from ..analysis.pipeline import ProgramAnalysis
from ..common.run_status import RunStatus
from ..execution.status import get_status
from ..findings import Finding
from ..gl.run_statistics import MEASURES
from ..recording.images import Difference
from ..rules.registry import get_all_rules
from .budgets import Measurement
from .course import Budget, Exercise
from .locations import (
    Location,
    locate_cost,
    locate_findings,
    locate_last_call,
    locate_wrong_draw,
)


class Criterion(msgspec.Struct):
    """One condition on an answer. `earns` is true if the starter fails it, and it is then worth a share of the
    points.

    Any other criterion only has to stay met. `value` and `most` are a budget's measurement and maximum. The
    field names are public.
    """

    kind: Literal["picture", "rule", "budget", "errors", "detection", "limit"]
    subject: str
    label: str
    met: bool
    earns: bool
    value: int | None = None
    most: int | None = None
    required: bool = False  # The score is 0 unless it is met.
    location: Location | None = None  # The line that best explains why it is unmet.


def evaluate_images(
    exercise: Exercise, analysis: ProgramAnalysis, differences: dict[str, Difference]
) -> list[Criterion]:
    config, criteria = exercise.config, []
    for name in config.devices:
        is_complete = name in differences and get_status(analysis.runs[name].run)[0] == RunStatus.CHECKED
        is_correct = is_complete and differences[name].matches
        criteria.append(
            Criterion(
                "picture", name, f"The right picture on {name}", is_correct, name in config.failing_devices
            )
        )
    return criteria


def evaluate_behavior(
    exercise: Exercise, analysis: ProgramAnalysis, measurements: dict[Budget, Measurement]
) -> list[Criterion]:
    """Return the criteria for rules, budgets and other errors."""
    config, criteria, ran_on_all_devices = (
        exercise.config,
        [],
        len(analysis.runs) == len(exercise.config.devices),
    )
    # A cost rule reduced from a warning to a hint, as for one final readback, counts as satisfied.
    cost_rule_ids = {
        rule.id for rule in get_all_rules().values() if rule.role == "cost" and rule.severity != "hint"
    }
    cost_rule_ids.difference_update(config.strict_rules)
    violated_rule_ids = {
        f.rule for f in analysis.findings if f.severity != "hint" or f.rule not in cost_rule_ids
    }
    for rule in (*config.rules, *config.regression_rules):
        criteria.append(
            Criterion(
                "rule",
                rule,
                f"No {rule} finding",
                ran_on_all_devices and rule not in violated_rule_ids,
                rule in config.rules,
            )
        )
    for budget in config.budgets:
        value = measurements[budget].value
        label, is_met = MEASURES[budget.measure].capitalize(), value <= budget.max_value
        if budget.devices:
            label += f" on {', '.join(budget.devices)}"
        criterion = Criterion(
            "budget",
            budget.measure,
            label,
            is_met,
            not budget.is_met_by_starter,
            value,
            budget.max_value,
            budget.required,
        )
        if budget.rule is None:
            criteria.append(criterion)
        elif not is_met and (criteria[index := config.rules.index(budget.rule)].met or budget.required):
            criteria[index] = replace_with_budget(criteria[index], budget, value)
    has_no_other_error = not _find_other_errors(exercise, analysis)
    return [*criteria, Criterion("errors", "errors", "No other error", has_no_other_error, False)]


def _is_specific_error(finding: Finding) -> bool:
    """A `last-resort` finding only says that the image differs, which the image criteria already cover."""
    return finding.severity == "error" and get_all_rules()[finding.rule].role != "last-resort"


def _find_other_errors(exercise: Exercise, analysis: ProgramAnalysis) -> list[Finding]:
    covered_rules = (*exercise.config.rules, *exercise.config.regression_rules)
    return [f for f in analysis.findings if _is_specific_error(f) and f.rule not in covered_rules]


def replace_with_budget(rule_criterion: Criterion, budget: Budget, value: int) -> Criterion:
    """Return the unmet criterion for a rule that reports nothing while `budget` is exceeded."""
    label = f"{MEASURES[budget.measure].capitalize()}, to count {rule_criterion.subject} as repaired"
    return Criterion("budget", budget.measure, label, False, True, value, budget.max_value, budget.required)


def locate_criterion(
    criterion: Criterion,
    exercise: Exercise,
    analysis: ProgramAnalysis,
    differences: dict[str, Difference],
    measurements: dict[Budget, Measurement],
) -> Location | None:
    """Return the line that explains the unmet `criterion`, falling back to the first error, then the last call."""
    subject, location = criterion.subject, None
    run_analysis = analysis.runs.get(subject, analysis.runs["desktop"])
    findings = [f for f in analysis.findings if run_analysis.run.device.name in f.devices]
    match criterion.kind:
        case "picture":
            causes = (f for f in findings if f.severity != "hint" and get_all_rules()[f.rule].role == "cause")
            errors = (f for f in findings if _is_specific_error(f))
            location = locate_findings(chain(causes, errors))
            if not location and subject in differences:
                location = locate_wrong_draw(run_analysis, differences[subject])
        case "rule":
            location = locate_findings(f for f in analysis.findings if f.rule == subject)
        case "budget":
            matches = (m for m in measurements.values() if (m.measure, m.value) == (subject, criterion.value))
            location = locate_cost(next(matches))
        case "errors":
            location = locate_findings(_find_other_errors(exercise, analysis))
    return (
        location
        or locate_findings(f for f in findings if f.severity == "error")
        or locate_last_call(run_analysis)
    )
