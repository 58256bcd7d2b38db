"""Grade each distinct answer once: from the cache, in local worker processes, or on a Dask cluster."""

import logging
import queue
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol, Self

from ..browser.capacity import get_max_browser_count
from ..common.errors import GlassroomError
from .cache import AnswerGrade, GradeCache, GradingTask
from .task_lock import TaskLock
from .worker import NoticeHandler, TaskResult, Worker
lazy from .dask_backend import DaskBackend

logger = logging.getLogger("glassroom")


class GradingBackend(Protocol):
    max_concurrency: int  # The number of tasks to submit to it at once.

    def grade_task(self, task: GradingTask) -> TaskResult: ...
    def close(self) -> None: ...


class LocalBackend:
    def __init__(self, max_concurrency: int | None, lock: TaskLock, on_notice: NoticeHandler) -> None:
        self._on_notice = on_notice
        self.max_concurrency = max_concurrency or get_max_browser_count()
        self._workers = [Worker(lock) for _ in range(self.max_concurrency)]
        self._idle_workers: queue.LifoQueue[Worker] = queue.LifoQueue()  # LIFO, to reuse started workers.
        for worker in self._workers:
            self._idle_workers.put(worker)

    def grade_task(self, task: GradingTask) -> TaskResult:
        worker = self._idle_workers.get()
        try:
            return worker.grade_task(task, self._on_notice)
        finally:
            self._idle_workers.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class GradingScheduler:
    """`run_count` counts the tasks that were not in `cache`."""

    def __init__(
        self, cache: GradeCache | None, jobs: int | None = None, scheduler: str | None = None
    ) -> None:
        if jobs is not None and jobs < 1:
            raise GlassroomError("The number of jobs must be at least 1.")
        self.cache, self.run_count = cache, 0
        self.notices: list[str] = []  # Warnings for the instructor, such as a missing browser sandbox.
        self._notice_lock, self._task_lock = threading.Lock(), TaskLock()
        self._backend: GradingBackend
        if scheduler:
            self._backend = DaskBackend(scheduler, jobs, self._add_notice)
        else:
            self._backend = LocalBackend(jobs, self._task_lock, self._add_notice)
        self._executor = ThreadPoolExecutor(self._backend.max_concurrency)
        self._futures: dict[tuple[str, str], Future[AnswerGrade]] = {}
        self._closing = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._executor.shutdown(wait=False, cancel_futures=True)
        self._backend.close()
        self._executor.shutdown()
        self._backend.close()  # A thread may have been starting its worker.

    def clear_tasks(self) -> Self:
        """Forget the submitted tasks but keep the workers. Unchecked answers will run again."""
        self._futures = {}
        return self

    def submit(self, task: GradingTask) -> Future[AnswerGrade]:
        if (key := (task.key, task.detail_level)) not in self._futures:
            if cached_grade := self.cache and self.cache.get(task):
                self._futures[key] = Future()
                self._futures[key].set_result(cached_grade)
            else:
                self._futures[key] = self._executor.submit(self._grade_and_cache, task)
                self.run_count += 1
        return self._futures[key]

    def _add_notice(self, message: str) -> None:
        with self._notice_lock:
            if message not in self.notices:
                self.notices.append(message)
                logger.warning(message)

    def _run_task(self, task: GradingTask, exclusive: bool) -> TaskResult:
        with self._task_lock.share():
            if exclusive:
                self._task_lock.upgrade()
            if self._closing.is_set():
                raise GlassroomError("Grading was stopped.")
            return self._backend.grade_task(task)

    def _grade_and_cache(self, task: GradingTask) -> AnswerGrade:
        """An error, or an answer that could not be checked, gets one retry while no other task runs."""
        first_result = None
        try:
            first_result = self._run_task(task, exclusive=False)
        except GlassroomError:
            logger.debug("Task %s failed, and will be retried.", task.key, exc_info=True)
        grade, view = (
            first_result
            if first_result and first_result[0].score is not None
            else self._run_task(task, exclusive=True)
        )
        if self.cache:
            try:
                self.cache.put(task, grade, view)
            except OSError as error:
                if view:  # A grade without a view is cached only for speed.
                    raise GlassroomError(
                        f"Cannot write to {self.cache.directory}: {error.strerror}"
                    ) from None
                logger.debug("Cannot cache the grade of task %s.", task.key, exc_info=True)
        return grade
