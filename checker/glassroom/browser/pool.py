"""Several headless hosts, so that a program's slow runs share the machine's cores."""

import queue
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Self
from weakref import WeakSet

from ..execution.job import Job
from ..recording import Recording
from .capacity import get_max_browser_count
from .headless import HeadlessHost

MAX_BROWSERS = 4
SCALE_UP_THRESHOLD_SECONDS = 0.6  # The duration of a run. Starting a browser takes about as long.


class HostPool:
    """`on_job_start` is called with each job as it starts, on any thread."""

    def __init__(self, on_job_start: Callable[[Job], None] = lambda _: None) -> None:
        self._on_job_start = on_job_start
        self._hosts = [HeadlessHost() for _ in range(min(MAX_BROWSERS, get_max_browser_count()))]
        self._idle_hosts: queue.LifoQueue[HeadlessHost] = queue.LifoQueue()  # Prefers a started host.
        self._idle_hosts.put(self._hosts[0])
        self._active_host_count = 1
        self._executor = ThreadPoolExecutor(len(self._hosts))
        self._futures: WeakSet[Future[Recording]] = WeakSet()  # The executor holds the unfinished ones.
        self._last_run_seconds = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        for host in self._hosts:
            host.shut_down()
        self._executor.shutdown()

    def cancel_jobs(self) -> None:
        """Cancel the queued jobs of an abandoned plan and wait for its running ones, so that none overlaps the next."""
        wait([future for future in self._futures if not future.cancel()])

    def _run_job(self, job: Job) -> Recording:
        host = self._idle_hosts.get()
        try:
            self._on_job_start(job)
            host.start()
            start_time = time.monotonic()
            recording = host.run(job)
            self._last_run_seconds = time.monotonic() - start_time
            return recording
        finally:
            self._idle_hosts.put(host)

    def run_all(self, jobs: list[Job]) -> Iterator[Recording]:
        while self._last_run_seconds > SCALE_UP_THRESHOLD_SECONDS and self._active_host_count < min(
            len(jobs), len(self._hosts)
        ):
            self._idle_hosts.put(self._hosts[self._active_host_count])
            self._active_host_count += 1
        futures = [None if job.exclusive else self._executor.submit(self._run_job, job) for job in jobs]
        self._futures.update(filter(None, futures))
        for job, future in zip(jobs, futures, strict=True):
            if future is None:
                wait([other for other in futures if other])
            yield future.result() if future else self._run_job(job)
