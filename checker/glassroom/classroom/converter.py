"""Run one of nbgrader's converters for one student at a time, so that a failure affects no other student."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..grading.scheduler import GradingScheduler
from .assignment import Assignment
from .classroom import Classroom


def create_converter(
    converter_class: type,
    classroom: Classroom,
    assignment: Assignment,
    scheduler: GradingScheduler,
    regrade: bool = False,
) -> Callable[[Path, Iterable[Path]], None]:
    """Return a function that converts the given notebooks of one student's directory."""

    class SingleStudentConverter(converter_class):  # type: ignore[misc]
        def init_notebooks(self) -> None:
            self.assignments: dict[str, list[str]] = {}

    coursedir = classroom.create_course_directory(assignment_id=assignment.name)
    coursedir.ignore = [*coursedir.ignore, "exercises", "assets"]  # Or it would copy them for every student.
    converter: Any = SingleStudentConverter(coursedir, config=classroom.config, log=classroom.log, force=True)
    converter.scheduler, converter.regrade = scheduler, regrade
    converter.start()

    def convert(directory: Path, notebooks: Iterable[Path]) -> None:
        converter.assignments = {str(directory): list(map(str, notebooks))}
        classroom.call_nbgrader(converter.convert_notebooks)

    return convert
