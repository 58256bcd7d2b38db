import os
from collections.abc import Iterator
from pathlib import Path

from glassroom.common.notebook_io import dump_notebook
from glassroom.course.course import read_lesson
from glassroom.grading.api import CACHE_VARIABLE
from glassroom.grading.secret import SECRET_VARIABLE

from .submissions import create_unique_notebook
from .timing import ResultRow, time_command

STUDENT_COUNT, LESSON = 60, "01-limits"


def measure(directory: Path) -> Iterator[ResultRow]:
    def time_glassroom(*arguments: str) -> float:
        return time_command("-m", "glassroom", *arguments, cwd=directory, repeats=1)

    def write_submission(student_index: int, signature: str) -> None:
        (path := directory / f"submitted/s{student_index}/week/{LESSON}.ipynb").parent.mkdir(
            parents=True, exist_ok=True
        )
        path.write_text(dump_notebook(create_unique_notebook(release, student_index, signature)))

    os.environ[SECRET_VARIABLE] = "bench"
    os.environ[CACHE_VARIABLE] = str(directory / "cache")
    time_glassroom("class", "create", ".", "--id", "bench")
    time_glassroom("class", "assign", "week", LESSON)
    time_glassroom("class", "release", "week")
    release = read_lesson(directory / f"release/week/{LESSON}.ipynb")
    for student_index in range(STUDENT_COUNT):
        write_submission(student_index, str(student_index))

    commands = {"`grade`": ("grade", "submitted"), "`class grade`": ("class", "grade", "week")}
    first_seconds = {name: time_glassroom(*arguments) for name, arguments in commands.items()}
    write_submission(0, "again")
    repeat_seconds = {name: time_glassroom(*arguments) for name, arguments in commands.items()}
    (directory / "nbgrader_config.py").write_text("")
    nbgrader_seconds = time_command(
        "-m", "nbgrader", "autograde", "week", "--force", cwd=directory, repeats=1
    )
    for name in commands:
        yield ResultRow(
            f"{name}: {STUDENT_COUNT} submissions",
            first_seconds[name],
            "stock `nbgrader autograde`",
            nbgrader_seconds,
            0.1,
        )
        yield ResultRow(
            f"{name} again, after one changed",
            repeat_seconds[name],
            "the first time",
            first_seconds[name],
            0.1,
        )
