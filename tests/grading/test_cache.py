"""Each distinct answer is graded once, and an unchecked result is never cached."""

import pytest

from glassroom.course.copying import copy_exercise
from glassroom.course.course import Course
from glassroom.grading.cache import AnswerGrade, GradeCache, GradingTask, create_unchecked_grade
from glassroom.grading.scheduler import GradingScheduler, LocalBackend
from tests.support.helpers import COURSE
from tests.support.submissions import MEADOW

PASSED = AnswerGrade("passed", 10, "")


@pytest.fixture
def backend_replies(monkeypatch):
    """The grades that the backend will return, in order. A task beyond them raises an error."""
    queued_grades = []
    monkeypatch.setattr(LocalBackend, "grade_task", lambda *_: (queued_grades.pop(0), ""))
    return queued_grades


def get_scores(cache, *tasks):
    with GradingScheduler(cache, 1) as scheduler:
        return [scheduler.submit(task).result().score for task in tasks]


def test_an_answer_runs_once_for_each_exercise_text_and_seed(tmp_path, backend_replies):
    cache, task = GradeCache(tmp_path / "marks"), GradingTask(MEADOW, "a", 1, "findings")
    backend_replies.append(PASSED)
    assert (
        get_scores(cache, task, task)
        == get_scores(cache, task, GradingTask(MEADOW, "a", 1, "score"))
        == [10, 10]
    )
    copy_exercise(COURSE, "meadow", tmp_path)
    assert get_scores(
        cache, GradingTask(Course(tmp_path, released=True).load_exercise("meadow"), "a", 1, "score")
    ) == [10]
    (tmp_path / "exercises/meadow/scene.js").write_text(MEADOW.scene + "// changed")
    changed = Course(tmp_path, released=True).load_exercise("meadow")
    backend_replies += [AnswerGrade("partly", n, "") for n in range(4)]
    other_tasks = [
        (changed, "a", 1, "score"),
        (MEADOW, "b", 1, "score"),
        (MEADOW, "a", 2, "score"),
        (MEADOW, "a", 1, "pictures"),
    ]
    assert get_scores(cache, *(GradingTask(*fields) for fields in other_tasks)) == [0, 1, 2, 3]


def test_unchecked_result_is_retried_and_never_cached(tmp_path, backend_replies):
    cache, task = GradeCache(tmp_path), GradingTask(MEADOW, "a", 1, "score")
    backend_replies += [
        create_unchecked_grade("once"),
        create_unchecked_grade("twice"),
        create_unchecked_grade("again"),
        PASSED,
    ]
    assert get_scores(cache, task) == [None]
    assert get_scores(cache, task) == get_scores(cache, task) == [10]
