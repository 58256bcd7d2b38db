"""Answers that match."""

from copy import replace

import pytest

from glassroom.classroom.similarity import find_matches
from glassroom.course.variants import FLOAT_LITERAL
from tests.support.helpers import COURSE, read_solution


def summarize_matches(exercise, answers):
    return [(match.students, match.published, match.short) for match in find_matches(exercise, answers)]


def test_copied_answers_match_through_new_names_and_comments():
    original_code = (
        read_solution("panorama", "wrong.js")
        + "\nfor (let i = 0; i < 9; i += 2) { if (i % 3) gl.flush(); else gl.finish(); }"
    )
    answers = {
        "ana": read_solution("panorama").replace("program", "prog").replace(";\n", "; // mine\n\n"),
        "bo": original_code,
        "cy": original_code.replace("width", "w").replace("  ", "\t") + "/* All my own. */",
        "di": read_solution("panorama", "alternative.js"),
    }
    assert summarize_matches(COURSE.load_exercise("panorama"), answers) == [
        (["bo", "cy"], None, False),
        (["ana"], "the published solution", False),
        (["di"], "the published alternative", False),
    ]


def test_a_one_line_repair_is_no_sign_of_copying():
    answers = dict.fromkeys(("ana", "bo"), read_solution("mosaic"))
    assert [match.short for match in find_matches(COURSE.load_exercise("mosaic"), answers)] == [True]


def change_numbers(code, source):
    numbers = sorted(
        {*FLOAT_LITERAL.findall(source.starter)} & {*FLOAT_LITERAL.findall(source.read_solution())}
    )[-3:]
    return FLOAT_LITERAL.sub(lambda match: f"{match[0]}17" if match[0] in numbers else match[0], code)


def add_tint(code, _source):
    for output in ("gl_FragColor = ", "colour = "):
        code = code.replace(output, f"{output}vec4(0.71, 0.80, 0.93, 1) * ")
    return code


@pytest.mark.parametrize("vary", [change_numbers, add_tint])
@pytest.mark.parametrize(("source_id", "is_short"), [("hill-town", False), ("mosaic", True)])
def test_published_solution_is_found_in_a_variant(vary, source_id, is_short):
    source = COURSE.load_exercise(source_id)
    variant = replace(source, id="private", starter=vary(source.starter, source), solutions_directory=None)
    answers = {"pasted": source.read_solution(), "adapted": vary(source.read_solution(), source)}
    assert summarize_matches(variant, answers) == [
        (["pasted"], "the published solution", False),
        (["adapted"], "the published solution", is_short),
    ]


def test_unrelated_exercise_has_no_published_answers():
    exercise = replace(
        COURSE.load_exercise("mosaic"), id="own", starter='canvas.getContext("webgl").clear(0);'
    )
    assert find_matches(exercise, {"ana": read_solution("mosaic")}) == []
