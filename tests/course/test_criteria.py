"""The lines that unmet criteria point at, and the score of a rule that was only silenced."""

import pytest

from glassroom.reports import html, text
from tests.support.helpers import COURSE, read_solution

pytestmark = pytest.mark.browser


def get_unmet_excerpts(result):
    return {c.subject: c.location and c.location.excerpt for c in result.criteria if not c.met}


@pytest.mark.parametrize(
    ("exercise_id", "subject", "expected_text"),
    [
        ("cockpit", "stalls", "gl.getParameter(gl.VIEWPORT)"),
        ("loupe", "blocking-readback", "gl.readPixels("),
        ("summits", "budget-phone", "gl.readPixels("),
        ("hill-town", "draws", "gl.drawArrays("),
        ("cobbles", "memory", "gl.tex"),
        ("lava-lamp", "pixels", "canvas.width"),
    ],
)
def test_starter_criterion_points_at_its_cause(grade_answer, exercise_id, subject, expected_text):
    result = grade_answer(exercise_id, COURSE.load_exercise(exercise_id).starter)
    assert expected_text in get_unmet_excerpts(result)[subject]


def test_wrong_image_points_at_the_draw_that_covers_it(grade_answer):
    code = read_solution("loupe").replace("gl.uniform1i(lensAt, 1);", "gl.uniform1i(lensAt, 0);")
    code = code.replace(
        "  requestAnimationFrame(frame);",
        "gl.viewport(0, 0, 1, 1);\ngl.drawArrays(gl.TRIANGLES, 0, 3);\nrequestAnimationFrame(frame);",
    )
    result = grade_answer("loupe", code)
    line = code[: code.rindex("gl.drawArrays(gl.TRIANGLE_STRIP")].count("\n") + 1
    assert {c.location.line for c in result.criteria if c.kind == "picture"} == {line}
    assert f'data-line="{line}"' in html.render_result(result)
    assert f"> {line:>5} |" in text.format_grading_result(result)


@pytest.mark.parametrize(
    ("code", "expected_excerpt"),
    [
        ('const gl = canvas.getContext("webgl");\ngl.lineWidth(1);', "gl.lineWidth(1);"),
        ("let unused;\nthrow Error();", "throw Error();"),
        ("let unused;", None),
    ],
)
def test_answer_that_draws_nothing_points_at_its_error_or_last_call(grade_answer, code, expected_excerpt):
    assert set(get_unmet_excerpts(grade_answer("loupe", code)).values()) == {expected_excerpt}


def test_silenced_rule_earns_nothing_while_its_cost_remains(grade_answer):
    readback = "gl.copyTexSubImage2D("
    # Each frame queries a different parameter, so no query recurs.
    stall = "gl.getParameter([gl.BLEND, gl.DITHER, gl.VIEWPORT, gl.CULL_FACE, gl.LINE_WIDTH][count++ % 5]);"
    result = grade_answer(
        "loupe", "let count = 0;\n" + read_solution("loupe").replace(readback, stall + readback)
    )
    assert (result.score, [f.rule for f in result.analysis.findings if f.severity != "hint"]) == (0, [])
