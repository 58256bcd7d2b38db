"""Create the program of a `%%webgl` cell that has no exercise."""

import re

from ..common.files import read_bytes
from ..execution.job import Script
from ..execution.program import Program
from .course import Course, load_builtin_course


def create_playground_program(name: str, code: str, course: Course) -> Program:
    """The program can fetch each asset of `course`, or of the built-in one, whose file name occurs in `code`."""
    words = set(re.findall(r"\w(?:[\w.-]*\w)?", code))
    asset_names = {
        path.name
        for source_course in (course, load_builtin_course())
        for path in source_course.notebooks_directory.glob("assets/*.*")
    }
    assets = {
        asset_name: read_bytes(course.get_asset_path(asset_name))
        for asset_name in sorted(words & asset_names)
    }
    return Program.from_script(name, Script(code, assets=assets))
