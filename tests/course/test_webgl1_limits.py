"""Requesting WebGL 2 does not repair a program that exceeds a WebGL 1 limit."""

import pytest

from glassroom.course.webgl1_limits import list_restricted_devices
from tests.support.helpers import COURSE, read_solution

pytestmark = pytest.mark.browser

EXERCISE = COURSE.load_exercise("meadow")


def switch_to_webgl2(code):
    return code.replace('getContext("webgl")', 'getContext("webgl2")')


def test_starter_in_webgl2_fails_only_the_limit_criterion(grade_answer):
    result = grade_answer("meadow", switch_to_webgl2(EXERCISE.starter))
    assert result.score == 0
    unmet = [(c.kind, c.subject, c.location.line) for c in result.criteria if not c.met]
    assert unmet == [("limit", "spec-minimum", 2)]


def test_solution_in_webgl2_earns_full_score(grade_answer):
    assert grade_answer("meadow", switch_to_webgl2(read_solution("meadow"))).score == 10


def test_webgl1_answer_needs_no_extra_run(grade_answer):
    run = grade_answer("meadow", read_solution("meadow")).analysis.runs["spec-minimum"].run
    assert list_restricted_devices(run, EXERCISE.config.webgl1_limits) == []
