"""Every rule occurs in its lesson: an exercise grades it, or a demo or a starter violates it."""

import re

import pytest

from glassroom.analysis.pipeline import analyze_program
from glassroom.common.notebook_io import find_webgl_cells, get_cell_source
from glassroom.course.course import read_lesson
from glassroom.course.playground import create_playground_program
from glassroom.devices import DEFAULT_DEVICE_NAMES, resolve_devices
from glassroom.execution.plan import run_plan_serially
from glassroom.rules.registry import get_all_rules
from tests.support.helpers import COURSE

pytestmark = pytest.mark.browser


def iter_cell_findings(lesson, host, grade_answer):
    """The findings of each cell, with demos first."""
    notebook = read_lesson(COURSE.notebooks_directory / f"{lesson}.ipynb")
    for cell in sorted(find_webgl_cells(notebook), key=lambda cell: bool(cell.exercise_id)):
        if cell.exercise_id:
            yield grade_answer(cell.exercise_id, cell.code).analysis.findings
        else:
            device_names = re.findall(
                r"--device (\S+)", get_cell_source(notebook["cells"][cell.index]).partition("\n")[0]
            )
            devices = resolve_devices(["desktop", *device_names] if device_names else DEFAULT_DEVICE_NAMES)
            yield run_plan_serially(
                analyze_program(create_playground_program("cell", cell.code, COURSE), devices), host
            ).findings
    for source in map(get_cell_source, notebook["cells"]):
        if source.startswith("import") and "glassroom.check(" in source:
            displayed_reports = []
            exec(
                source.replace("from IPython.display import display", ""),
                {"display": displayed_reports.append},
            )
            yield [finding for report in displayed_reports for finding in report.programs[0].findings]


@pytest.mark.parametrize("lesson", sorted({rule.lesson for rule in get_all_rules().values()}))
def test_a_lesson_shows_its_rules(host, grade_answer, lesson):
    missing_rules = {rule.id for rule in get_all_rules().values() if rule.lesson == lesson}
    missing_rules -= {
        rule
        for id_ in COURSE.exercise_ids_by_lesson[lesson]
        for rule in COURSE.load_exercise(id_).config.rules
    }
    cells = iter_cell_findings(lesson, host, grade_answer)
    while missing_rules and (findings := next(cells, None)) is not None:
        missing_rules -= {finding.rule for finding in findings}
    assert missing_rules == set()
