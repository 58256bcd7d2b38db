import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

Arguments = Sequence[str | Path]


class ResultRow(NamedTuple):
    """`target_ratio` is the target for `value / baseline_value`, as an upper bound."""

    workload: str
    value: float
    baseline: str
    baseline_value: float
    target_ratio: float | None = None
    unit: str = "s"

    def __str__(self) -> str:
        value, baseline_value = (f"{number:.3g} {self.unit}" for number in (self.value, self.baseline_value))
        cells = (
            self.workload,
            value,
            self.baseline,
            baseline_value,
            f"{self.value / self.baseline_value:.2g}",
            f"{self.target_ratio or ''}",
        )
        return f"| {' | '.join(cells)} |"


def time_call(workload: Callable[[], object], repeats: int = 3) -> float:
    """Return the median wall time in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        workload()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run_python(*arguments: str | Path, cwd: Path | None = None) -> str:
    """Return the standard output of a Python process. Exit code 1 only means that there are findings."""
    process = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    if process.returncode > 1 or "Traceback" in process.stderr:
        raise RuntimeError(process.stdout + process.stderr)
    return process.stdout


def time_command(*arguments: str | Path, cwd: Path | None = None, repeats: int = 3) -> float:
    """Time a whole Python process."""
    return time_call(lambda: run_python(*arguments, cwd=cwd), repeats)


def time_alternately(
    arguments: Arguments, baseline_arguments: Arguments, repeats: int = 3
) -> tuple[float, float]:
    """Return the median times of two processes, alternated so that system load affects both."""
    pairs = [
        (time_command(*arguments, repeats=1), time_command(*baseline_arguments, repeats=1))
        for _ in range(repeats)
    ]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)
