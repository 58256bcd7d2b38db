"""How time and memory grow with ten times the work."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from glassroom.common.notebook_io import dump_notebook
from glassroom.course.course import load_builtin_course, read_lesson
from glassroom.grading.api import CACHE_VARIABLE
from glassroom.grading.secret import SECRET_VARIABLE

from .checking import build_check_arguments, write_sprites_page
from .grading import LESSON
from .parsing import generate_functions
from .submissions import create_unique_notebook
from .timing import Arguments, ResultRow, run_python

SCRIPT = """const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `attribute vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }`,
`precision mediump float;
FUNCTIONS
void main() { gl_FragColor = vec4(shade0(gl_FragCoord.xyz / 320.0, vec3(0.5)), 1); }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
"""


# Runs in a small wrapper process, since a child inherits its parent's peak. Windows has no `resource` module.
_PEAK_MEMORY_SCRIPT = """import resource, subprocess, sys
status = subprocess.call([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
sys.exit(status)"""


def _measure_cost(arguments: Arguments) -> tuple[float, float]:
    """Return the wall time in seconds, and the peak memory of its largest Python process in megabytes."""
    start = time.perf_counter()
    peak = float(run_python("-c", _PEAK_MEMORY_SCRIPT, *arguments))
    return time.perf_counter() - start, peak


def _iter_rows(
    workload: str, large: Arguments, baseline: str, small: Arguments, is_memory_constant: bool = True
) -> Iterator[ResultRow]:
    (small_seconds, small_megabytes), (large_seconds, large_megabytes) = (
        _measure_cost(small),
        _measure_cost(large),
    )
    yield ResultRow(workload, large_seconds, baseline, small_seconds, 10)
    yield ResultRow(
        "Its memory", large_megabytes, baseline, small_megabytes, 1 if is_memory_constant else 10, "MB"
    )


def _write_script(directory: Path, line_count: int) -> Arguments:
    (path := directory / f"{line_count}.js").write_text(
        SCRIPT.replace("FUNCTIONS", generate_functions(line_count))
    )
    return build_check_arguments(path)


def _write_class(directory: Path, student_count: int) -> Arguments:
    lesson = read_lesson(load_builtin_course().notebooks_directory / f"{LESSON}.ipynb")
    (class_directory := directory / f"class-{student_count}").mkdir()
    for student_index in range(student_count):
        notebook = create_unique_notebook(lesson, student_index, f"{student_count} {student_index}")
        (class_directory / f"{student_index}.ipynb").write_text(dump_notebook(notebook))
    return ["-m", "glassroom", "grade", class_directory]


def measure(directory: Path) -> Iterator[ResultRow]:
    os.environ[SECRET_VARIABLE] = "bench"
    os.environ[CACHE_VARIABLE] = str(directory / "cache")
    page, devices = write_sprites_page(directory, 500), ["desktop"]
    yield from _iter_rows(
        "`check`: 1000 frames of 2000 calls",
        build_check_arguments(page, 1000, devices),
        "100 frames",
        build_check_arguments(page, 100, devices),
    )
    yield from _iter_rows(
        "`check`: a shader of 10,000 lines",
        _write_script(directory, 10_000),
        "1000 lines",
        _write_script(directory, 1000),
        is_memory_constant=False,
    )
    yield from _iter_rows(
        "`grade`: 60 submissions", _write_class(directory, 60), "6 submissions", _write_class(directory, 6)
    )
