"""Rules whose findings come from the settings and the suppression comments, not from analyzing a run."""

import copy
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..findings import Finding, Severity
from ..gl.run_statistics import MEASURES


class MetaRule(NamedTuple):
    """It can be selected, ignored and documented like any other rule."""

    id: str
    severity: Severity
    doc: str
    advice: str

    def create_finding(self, message: str, file: str, devices: list[str]) -> Finding:
        return Finding(self.id, self.severity, message, self.advice, file, None, "", devices, 1, [])


OVER_BUDGET = MetaRule(
    "over-budget",
    "warning",
    "A measure is over the budget that the project's settings give it.\n\nThere are no budgets by default.",
    "Bring the figure down, or raise the budget in the settings.",
)
UNUSED_SUPPRESSION = MetaRule(
    "unused-suppression",
    "hint",
    "A `glassroom-ignore` comment hides nothing.\n\n"
    "Its finding is gone or has moved, or the comment names no rule or gives no reason.",
    "Delete the comment, or put `glassroom-ignore RULE: reason` on the finding's line or just above it.",
)
META_RULES = {rule.id: rule for rule in (OVER_BUDGET, UNUSED_SUPPRESSION)}


def find_exceeded_budgets(
    source: str, measures: Mapping[str, Mapping[str, int]], budgets: Mapping[str, float]
) -> Iterator[Finding]:
    """Yield a finding for each exceeded budget. `measures` maps a device name to its value of each measure."""
    for name, limit in budgets.items():
        if excesses := {device: values[name] for device, values in measures.items() if values[name] > limit}:
            peak = max(excesses.values())
            message = f"Budget `{name}`: {peak:,} {MEASURES[name]}, where {limit:,.15g} is the most."
            yield copy.replace(OVER_BUDGET.create_finding(message, source, list(excesses)), budget=name)
