"""The course as a whole: every rule is taught, and code in the prose is code that is tested."""

import re

import pytest

from glassroom.common.notebook_io import get_cell_source
from glassroom.course.course import read_lesson
from glassroom.rules.registry import get_all_rules
from tests.support.helpers import COURSE, read_solution

LESSONS = {
    path.stem: read_lesson(path)["cells"]
    for path in COURSE.list_lesson_paths()
    if COURSE.exercise_ids_by_lesson[path.stem]
}
# Mistakes that are common in writing about WebGL. A lesson may name one only to correct it.
MISTAKES = [
    r"\bcompileProgram\b",
    r"\bgenerateMipmaps\b",
    r"\bCONTEXT_LOST\b",
    r"\bgl\.texStorage\(",
    r"\bGL_TIMEOUT_IGNORED\b",
    r"\bANGLE_instance_arrays\b",
    r"\bTEXTURE_MAX_FILTER\b",
    r"\b30 ?%",
    r"readPixels[^.]*PIXEL_UNPACK_BUFFER",
]


def get_lesson_text(lesson, cell_type):
    return "\n\n".join(get_cell_source(cell) for cell in LESSONS[lesson] if cell["cell_type"] == cell_type)


def split_stripped_lines(code):
    return [line.strip() for line in code.splitlines() if line.strip()]


def test_exercise_count_per_lesson():
    assert [len(COURSE.exercise_ids_by_lesson[lesson]) for lesson in LESSONS] == [
        3,
        7,
        7,
        7,
        6,
        6,
        7,
        5,
        6,
        6,
        2,
    ]


def test_every_rule_has_a_lesson():
    """tests/course/test_lesson_rules.py shows that the rule fires there."""
    assert {rule.lesson for rule in get_all_rules().values()} <= LESSONS.keys()


@pytest.mark.parametrize("lesson", LESSONS)
def test_code_in_the_prose_is_taken_from_code_that_runs(lesson):
    answers = [
        read_solution(id_, file)
        for id_ in COURSE.exercise_ids_by_lesson[lesson]
        for file in ("solution.js", "alternative.js")
    ]
    tested_lines = set(split_stripped_lines("\n".join([get_lesson_text(lesson, "code"), *answers])))
    blocks = re.findall(
        r"```(?:js|javascript|glsl)\n(.*?)```", get_lesson_text(lesson, "markdown"), re.DOTALL
    )
    assert [
        line for block in blocks for line in split_stripped_lines(block) if line not in tested_lines
    ] == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_repeats_no_known_mistake_and_cites_sources(lesson):
    prose = get_lesson_text(lesson, "markdown")
    explanations = [read_solution(id_, "why.md") for id_ in COURSE.exercise_ids_by_lesson[lesson]]
    sentences = re.split(r"(?<=[.!?])\s", "\n".join([prose, *explanations]))
    asserted = [
        sentence
        for sentence in sentences
        if not re.search(r"\b(no|not|never|a third|misspel\w+)\b", sentence)
    ]
    assert [
        sentence for sentence in asserted if any(re.search(mistake, sentence) for mistake in MISTAKES)
    ] == []
    assert len(set(re.findall(r"\]\((https://[^)]+)\)", prose))) >= 2
