"""Grade answers on a Dask cluster. Its workers need Glassroom and a browser, but no shared file system."""

import threading
import uuid

from ..common.errors import GlassroomError
from .cache import GradingTask, compute_package_hash, create_unchecked_grade
from .task_lock import TaskLock
from .worker import NoticeHandler, TaskResult, Worker

try:
    from distributed import Client, KilledWorker, get_worker
except ImportError:
    raise GlassroomError(
        "--scheduler needs Dask. Install Glassroom with its extra, `glassroom[dask]`."
    ) from None

_MIN_IN_FLIGHT = 64  # So that workers that join later also get tasks.
_POLL_TIMEOUT_SECONDS = 60
_thread_state = threading.local()
# Exclusive within one Dask worker process only. Across processes, a retry relies on its CPU time limit.
_task_lock = TaskLock()


def _grade_task(task: GradingTask, expected_hash: str, topic: str) -> tuple[TaskResult, list[str]]:
    """Runs on the cluster. Notices are published on `topic` at once, and returned too, as an event may be late."""
    if compute_package_hash() != expected_hash:
        raise GlassroomError("A Dask worker has another version of Glassroom, so its grades could differ.")
    if not hasattr(_thread_state, "worker"):
        _thread_state.worker = Worker(_task_lock)
    worker: Worker = _thread_state.worker
    notices = []

    def publish_notice(message: str) -> None:
        notices.append(f"On a Dask worker: {message}")
        get_worker().log_event(topic, notices[-1])

    with _task_lock.share():
        return worker.grade_task(task, publish_notice), notices


class DaskBackend:
    def __init__(self, address: str, max_concurrency: int | None, on_notice: NoticeHandler) -> None:
        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise GlassroomError(f"Cannot reach the Dask scheduler at {address}: {error}") from None
        self._on_notice, self._topic = on_notice, f"glassroom-{uuid.uuid4()}"
        self._client.subscribe_topic(self._topic, lambda event: on_notice(event[1]))
        self.max_concurrency = max_concurrency or max(
            _MIN_IN_FLIGHT, 2 * sum(self._client.nthreads().values())
        )

    def grade_task(self, task: GradingTask) -> TaskResult:
        """Dask reassigns the tasks of a lost worker."""
        try:
            future = self._client.submit(_grade_task, task, compute_package_hash(), self._topic, pure=False)
            while True:
                try:
                    result: TaskResult
                    result, notices = future.result(_POLL_TIMEOUT_SECONDS)
                    for message in notices:
                        self._on_notice(message)
                    return result
                except TimeoutError:
                    self._client.wait_for_workers(1, _POLL_TIMEOUT_SECONDS)
        except KilledWorker:
            return create_unchecked_grade("Every Dask worker that took it stopped."), ""
        except GlassroomError:
            raise
        except Exception as error:
            raise GlassroomError(f"The Dask cluster failed, with {type(error).__name__}: {error}") from None

    def close(self) -> None:
        self._client.close()
