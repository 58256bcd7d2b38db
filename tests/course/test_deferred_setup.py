"""Set-up that waits, or is lazy, costs no points. Per-frame cost that poses as set-up does."""

import pytest

from tests.support.helpers import COURSE, read_solution

pytestmark = pytest.mark.browser

WAIT = """for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame);
await new Promise((resolve) => setTimeout(resolve, 700));
"""


def list_unmet(result):
    return [criterion.subject for criterion in result.criteria if not criterion.met]


def add_to_frame(statement):
    code = read_solution("cockpit").replace("function frame(time) {", f"function frame(time) {{ {statement};")
    return f"let count = 0;\n{code}"


# Animated by time, by frame count and by a timer, and one that loses its context.
@pytest.mark.parametrize("exercise_id", ["hill-town", "life", "starlight", "agate"])
def test_solution_that_waits_first_passes(grade_answer, exercise_id):
    assert grade_answer(exercise_id, WAIT + read_solution(exercise_id)).outcome == "passed"


def test_starter_that_waits_first_still_violates_its_rule(grade_answer):
    result = grade_answer("cockpit", WAIT + COURSE.load_exercise("cockpit").starter)
    assert list_unmet(result) == ["blocking-query", "stalls"]


def test_stall_in_the_first_frame_alone_is_setup(grade_answer):
    assert grade_answer("cockpit", add_to_frame("if (count++ === 0) gl.getError()")).outcome == "passed"


@pytest.mark.parametrize("period", [2, 60])
def test_stall_in_every_nth_frame_is_charged(grade_answer, period):
    assert "stalls" in list_unmet(
        grade_answer("cockpit", add_to_frame(f"if (count++ % {period} === 0) gl.getError()"))
    )


def test_draws_spread_over_waiting_frames_add_up(grade_answer):
    offscreen_draws = """gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    const target = kit.texture(gl, gl.NEAREST, { width: 1, height: 1, data: null });
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j < 5; j++) gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
      await new Promise(requestAnimationFrame);
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.clearColor("""
    result = grade_answer("cockpit", read_solution("cockpit").replace("gl.clearColor(", offscreen_draws))
    assert [(c.subject, c.value) for c in result.criteria if not c.met] == [("draws", 15)]


def test_answer_that_waits_for_ever_fails_without_a_timeout(grade_answer):
    result = grade_answer(
        "cockpit", f"while (true) await new Promise(requestAnimationFrame);\n{read_solution('cockpit')}"
    )
    assert (result.outcome, result.score) == ("failed", 0)
