"""Retries run while no other task does, and a missing sandbox is reported once."""

import threading
import time

from glassroom.grading.cache import AnswerGrade, GradeCache, GradingTask, create_unchecked_grade
from glassroom.grading.scheduler import GradingScheduler
from glassroom.grading.worker import Worker
from tests.support.helpers import COURSE

PASSED = AnswerGrade("passed", 10, "")


def grade_answers(codes, cache=None):
    with GradingScheduler(cache, 3) as scheduler:
        futures = [
            scheduler.submit(GradingTask(COURSE.load_exercise("meadow"), code, 1, "score")) for code in codes
        ]
        return [future.result(10).score for future in futures], scheduler.notices


def test_retries_and_exclusive_jobs_overlap_with_no_other_task(monkeypatch):
    running, attempts, observed_counts, all_started = set(), [], [], threading.Barrier(3)

    def run_briefly(code, is_exclusive):
        running.add(code)
        for _ in range(2):
            if is_exclusive:
                observed_counts.append(len(running))
            time.sleep(0.01)
        running.remove(code)

    def grade_task(worker, task, on_notice):
        is_retry = task.code in attempts
        attempts.append(task.code)
        if len(attempts) <= 3:
            all_started.wait(10)
        run_briefly(task.code, is_retry)
        if task.code.startswith("timeout"):
            worker._lock.upgrade()
            run_briefly(task.code, True)
        return create_unchecked_grade("") if task.code == "fault" and not is_retry else PASSED, ""

    monkeypatch.setattr(Worker, "grade_task", grade_task)
    assert grade_answers(["timeout 1", "timeout 2", "fault", "a", "b", "c"])[0] == [10] * 6
    assert observed_counts == [1] * 6


def test_notice_is_logged_once_and_not_for_cached_results(monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(
        Worker, "grade_task", lambda _, task, on_notice: on_notice("No sandbox.") or (PASSED, "")
    )
    assert grade_answers("abc", GradeCache(tmp_path))[1] == ["No sandbox."]
    assert grade_answers("abc", GradeCache(tmp_path))[1] == []
    assert [(record.name, record.levelname) for record in caplog.records] == [("glassroom", "WARNING")]
