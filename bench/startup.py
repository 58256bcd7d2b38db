import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from jupyter_client.manager import start_new_kernel

from .timing import ResultRow, time_alternately, time_call


def _time_first_cell(code: str) -> float:
    manager, client = start_new_kernel(stderr=subprocess.DEVNULL)

    def execute_code(code: str) -> None:
        if (reply := client.execute_interactive(code)["content"])["status"] != "ok":
            raise RuntimeError(reply)

    try:
        execute_code("pass")
        return time_call(lambda: execute_code(code), repeats=1)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def measure(_directory: Path) -> Iterator[ResultRow]:
    glassroom_seconds, baseline_seconds = time_alternately(
        ["-m", "glassroom", "--help"], ["-c", "pass"], repeats=15
    )
    yield ResultRow("`glassroom --help`", glassroom_seconds, "`python -c pass`", baseline_seconds, 5)
    pairs = [
        (_time_first_cell("%load_ext glassroom_widgets"), _time_first_cell("import ipywidgets"))
        for _ in range(5)
    ]
    glassroom_seconds, baseline_seconds = map(statistics.median, zip(*pairs, strict=True))
    yield ResultRow(
        "`%load_ext glassroom_widgets`", glassroom_seconds, "`import ipywidgets`", baseline_seconds, 1.5
    )
