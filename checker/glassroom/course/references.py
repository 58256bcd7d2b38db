"""Run an exercise's reference program, whose images an answer is compared with."""

import copy
from collections.abc import Iterable
from dataclasses import replace

import msgspec

from ..common.run_status import RunStatus
from ..devices import load_builtin_device
from ..execution.plan import IncompleteRunError, Plan
from ..execution.run import Run, record_first_run
from ..execution.status import INCONCLUSIVE_STATUSES, get_status
from ..recording import trace_events
from ..recording.images import Difference
from .course import Exercise

_MAX_CACHED_RUNS = 64


class ReferenceRuns:
    """A cache of reference runs. Images depend on the host, so use one instance with one host only."""

    def __init__(self) -> None:
        self._runs: dict[tuple[Exercise, int, float, tuple[int, int] | None], Run] = {}

    def get_run(
        self, exercise: Exercise, seed: int, pixel_ratio: float = 1, size: tuple[int, int] | None = None
    ) -> Plan[Run]:
        key = exercise, seed, pixel_ratio, size
        if key in self._runs:
            return self._runs[key]
        program = exercise.create_program(exercise.reference, seed)
        if size and program.script:
            program = replace(
                program, script=msgspec.structs.replace(program.script, width=size[0], height=size[1])
            )
        run = yield from record_first_run(
            program, copy.replace(load_builtin_device("desktop"), pixel_ratio=pixel_ratio)
        )
        status, detail = get_status(run)
        if status != RunStatus.CHECKED:
            if status not in INCONCLUSIVE_STATUSES:
                detail = f"This browser could not run the reference program. {detail}"
            raise IncompleteRunError(RunStatus.NOT_CHECKED, describe_missing_feature([run]) or detail)
        if len(self._runs) >= _MAX_CACHED_RUNS:
            self._runs.clear()
        self._runs[key] = run
        return run

    def compare_images(self, exercise: Exercise, run: Run) -> Plan[Difference]:
        return run.compare_images((yield from self._get_matching_run(exercise, run)))

    def _get_matching_run(self, exercise: Exercise, run: Run) -> Plan[Run]:
        """Return the reference run at the canvas size of `run`, since images are never resampled."""
        seed, pixel_ratio, script = run.program.seed, run.device.pixel_ratio, run.program.script
        if exercise.config.reference_in_device_pixels and pixel_ratio != 1:
            # As Math.round does.
            width, height = (int(side * pixel_ratio + 0.5) for side in exercise.config.size)
            return (yield from self.get_run(exercise, seed, size=(width, height)))
        if exercise.create_program(exercise.reference, seed).may_follow_pixel_ratio:
            return (yield from self.get_run(exercise, seed, pixel_ratio))
        if (
            pixel_ratio != 1
            and script
            and run.screenshots
            and (last_image := run.screenshots[0][-1]) is not None
        ):
            height, width = last_image.shape[:2]
            if abs(width - script.width * pixel_ratio) < 1 and abs(height - script.height * pixel_ratio) < 1:
                return (yield from self.get_run(exercise, seed, size=(width, height)))
        return (yield from self.get_run(exercise, seed))


def describe_missing_feature(runs: Iterable[Run]) -> str | None:
    features = [
        note.feature for run in runs for note in run.recording.get_events(trace_events.MissingHostFeature)
    ]
    return f"This browser lacks {features[0]}, so it cannot stand in for the devices." if features else None
