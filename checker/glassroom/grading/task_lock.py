"""A readers-writer lock that lets one grading task run while no other does."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class TaskLock:
    def __init__(self) -> None:
        self._condition = threading.Condition()
        self._shared_threads: set[int] = set()
        self._exclusive_queue: list[int] = []  # The first thread holds the lock once no thread shares it.

    @contextmanager
    def share(self) -> Iterator[None]:
        """Hold the lock for one task. No task starts while another holds or awaits exclusive access."""
        thread_id = threading.get_ident()
        with self._condition:
            self._condition.wait_for(lambda: not self._exclusive_queue)
            self._shared_threads.add(thread_id)
        try:
            yield
        finally:
            with self._condition:
                self._shared_threads.discard(thread_id)
                if thread_id in self._exclusive_queue:
                    self._exclusive_queue.remove(thread_id)
                self._condition.notify_all()

    def upgrade(self) -> None:
        """Inside `share`, wait for exclusive access, which lasts until that block ends."""
        thread_id = threading.get_ident()
        with self._condition:
            if thread_id in self._shared_threads:
                self._shared_threads.remove(thread_id)
                self._exclusive_queue.append(thread_id)
                self._condition.notify_all()
                self._condition.wait_for(
                    lambda: not self._shared_threads and self._exclusive_queue[0] == thread_id
                )
