"""The result of applying the rules to one run."""

from dataclasses import dataclass
from typing import NamedTuple

from ..execution.plan import IncompleteRunError
from ..execution.run import Run
from ..gl.replay import Replay
from ..recording.images import Difference
from ..rules.api import RuleTag
from ..rules.context import ExperimentCache, RuleContext
from ..rules.registry import get_tagged_rule_ids
from ..rules.violations import Violation
from ..rules.visitors import CallVisitors


class RerunFailure(NamedTuple):
    """The first of a run's reruns that did not complete."""

    error: IncompleteRunError
    discards_all: bool  # Every violation depended on an incomplete rerun, and was removed.


@dataclass
class RunAnalysis:
    """The engine builds this, and gives rules a `RuleContext`, which documents the fields that they share."""

    run: Run
    replay: Replay
    violations: dict[str, list[Violation]]
    visitors: CallVisitors
    desktop_analysis: RunAnalysis | None = None
    reference_run: Run | None = None
    difference: Difference | None = None
    has_cause: bool = False
    rerun_failure: RerunFailure | None = None

    @property
    def is_discarded(self) -> bool:
        return bool(self.rerun_failure and self.rerun_failure.discards_all)

    def find_violations(self, tag: RuleTag) -> list[Violation]:
        """Return the violations of the rules that have `tag`."""
        return [
            violation
            for rule_id in get_tagged_rule_ids(tag)
            for violation in self.violations.get(rule_id, ())
        ]

    def create_context(self, experiment_cache: ExperimentCache | None = None) -> RuleContext:
        return RuleContext(
            run=self.run,
            replay=self.replay,
            violations={rule_id: tuple(violations) for rule_id, violations in self.violations.items()},
            visitors=self.visitors,
            desktop_context=self.desktop_analysis.create_context() if self.desktop_analysis else None,
            reference_run=self.reference_run,
            difference=self.difference,
            has_cause=self.has_cause,
            experiment_cache=experiment_cache or ExperimentCache(),
        )
