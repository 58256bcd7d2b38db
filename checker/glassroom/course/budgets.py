"""Measure an answer's costs for the budgets of its exercise."""

from copy import replace
from dataclasses import dataclass, field
from operator import attrgetter

from ..analysis.pipeline import ProgramAnalysis
from ..common.run_status import RunStatus
from ..execution.plan import IncompleteRunError, Plan
from ..execution.run import Run, record_first_run
from ..execution.status import get_status
from ..gl.memoized_replay import replay_memoized
from ..gl.replay import Replay
from ..gl.run_statistics import PER_FRAME_MEASURES
from .constant_uploads import find_constant_uploads
from .course import Budget, Exercise

LONG_RUN_FRAMES = 125  # Enough to see a cost that recurs every two seconds.


@dataclass(frozen=True)
class Measurement:
    """The value of `measure` in one run."""

    measure: str
    run: Run
    replay: Replay
    exempt_costs: dict[int, int] = field(default_factory=dict)  # By call index.

    @property
    def value(self) -> int:
        return self.replay.compute_measures()[self.measure] - sum(self.exempt_costs.values())


def _exceeds_in_first_frame(measurement: Measurement, budget: Budget) -> bool:
    if budget.measure not in PER_FRAME_MEASURES or not measurement.run.recording.end.has_pending_frame:
        return False
    first_frame = measurement.replay.setup_end
    return measurement.replay.count_by_frame(budget.measure)[first_frame] > budget.max_value


def _exempt_constant_uploads(measurements: list[Measurement], budget: Budget) -> Plan[list[Measurement]]:
    """Each exemption takes a run, so stop at the first measurement that still exceeds `budget`."""
    results = []
    for measurement in measurements:
        if measurement.value > budget.max_value:
            measurement = replace(
                measurement, exempt_costs=(yield from find_constant_uploads(measurement.run))
            )
        results.append(measurement)
        if measurement.value > budget.max_value:
            break
    return results


def measure_budgets(exercise: Exercise, analysis: ProgramAnalysis) -> Plan[dict[Budget, Measurement]]:
    """Return the highest measurement over its devices, for each budget.

    In a short run, lazy set-up looks like a cost that is paid in every nth frame, so a long run decides.
    """
    peaks: dict[Budget, Measurement] = {}
    long_runs: dict[str, tuple[Run, Replay]] = {}  # By device.
    for budget in exercise.config.budgets:
        # If the desktop's run failed, no other device has a run.
        run_analyses = [
            run_analysis for name, run_analysis in analysis.runs.items() if name in budget.devices
        ] or analysis.runs.values()
        measurements = [
            Measurement(budget.measure, run_analysis.run, run_analysis.replay)
            for run_analysis in run_analyses
        ]
        if budget.scene_data_only and analysis.status == RunStatus.CHECKED:
            measurements = yield from _exempt_constant_uploads(measurements, budget)
        suspect_run = next((m.run for m in measurements if _exceeds_in_first_frame(m, budget)), None)
        if (
            suspect_run
            and analysis.status == RunStatus.CHECKED
            and all(m.value <= budget.max_value for m in measurements)
        ):
            if (device := suspect_run.device.name) not in long_runs:
                job = suspect_run.job
                long_run = yield from suspect_run.rerun_with(
                    frame_count=max(job.frame_count, LONG_RUN_FRAMES), timeout_seconds=job.timeout_seconds * 4
                )
                long_runs[device] = long_run, replay_memoized(long_run.recording)
            measurements.append(Measurement(budget.measure, *long_runs[device]))
        peaks[budget] = max(measurements, key=attrgetter("value"))
    return peaks


def is_cost_unchanged(exercise: Exercise, budget: Budget, measurement: Measurement) -> Plan[bool]:
    """Whether `measurement` exceeds `budget`, and is not even a quarter of the way to it from the starter's value."""
    if measurement.value <= budget.max_value:
        return False
    run = measurement.run
    starter_run = yield from record_first_run(
        exercise.create_program(exercise.starter, run.program.seed), run.device, run
    )
    status, detail = get_status(starter_run, is_desktop=False)
    if status != RunStatus.CHECKED:
        raise IncompleteRunError(
            RunStatus.NOT_CHECKED, f"The starter's run on {run.device.name} did not complete. {detail}"
        )
    starter_value = replay_memoized(starter_run.recording).compute_measures()[budget.measure]
    return measurement.value > starter_value - (starter_value - budget.max_value) / 4
