"""`verify` holds each sample answer to the score that its directory names."""

from copy import replace

import pytest

from glassroom.course.grader import AnswerGrader
from glassroom.course.verification import verify_answers, verify_reference, verify_sample
from tests.support.helpers import COURSE, read_solution

pytestmark = pytest.mark.browser

EXERCISE = COURSE.load_exercise("mosaic")
UNREPAIRED = f"{EXERCISE.starter}\n// Edited."


@pytest.mark.parametrize(
    ("directory", "code", "is_valid"),
    [
        ("full-score", read_solution("mosaic"), True),
        ("full-score", UNREPAIRED, False),
        ("partial-score", UNREPAIRED, True),
        ("partial-score", read_solution("mosaic"), False),
        ("partial-score", "throw Error();", False),
        ("no-score", UNREPAIRED, True),
        ("no-score", read_solution("mosaic"), False),
        ("no-score", "throw Error();", False),
    ],
    ids=range(8),
)
def test_sample_must_earn_its_score_without_crashing(host, directory, code, is_valid):
    problems = list(verify_sample(EXERCISE, f"{directory}/sample.js", code, 1, AnswerGrader(), host))
    assert (not problems) == is_valid


@pytest.mark.parametrize(
    ("reference", "problem_count"), [(read_solution("mosaic"), 1), (UNREPAIRED, 0)], ids=range(2)
)
def test_reference_must_not_earn_points(host, reference, problem_count):
    assert len(list(verify_reference(replace(EXERCISE, reference=reference), host))) == problem_count


@pytest.mark.parametrize("exercise_id", COURSE.exercise_ids)
def test_every_published_answer_earns_its_expected_score(host, exercise_id):
    exercise = COURSE.load_exercise(exercise_id)
    assert [
        *verify_answers(exercise, host, seed_count=1, sample_seed_count=1),
        *verify_reference(exercise, host),
    ] == []
