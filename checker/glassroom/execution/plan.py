"""Plans: generators that request runs without doing I/O, so that one implementation serves every host."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import islice
from typing import Protocol

from ..common.errors import GlassroomError
from ..common.run_status import RunStatus
from ..recording import Recording
from .job import Job

# A plan yields the jobs that it needs next, is sent their recordings, and finally returns its result.
# The recordings are lazy, so that one can be analyzed while the next is being recorded.
type Plan[T] = Generator[list[Job], Iterator[Recording], T]


class IncompleteRunError(GlassroomError):
    """A run that a result depends on did not complete. `status` and `detail` replace that result."""

    def __init__(self, status: RunStatus, detail: str) -> None:
        super().__init__(status, detail)
        self.status, self.detail = status, detail

    def __str__(self) -> str:
        return self.detail


class Host(Protocol):
    def run(self, job: Job) -> Recording: ...


def run_plan[T](plan: Plan[T], run_all: Callable[[list[Job]], Iterator[Recording]]) -> T:
    try:
        jobs = next(plan)
        while True:
            jobs = plan.send(run_all(jobs))
    except StopIteration as stop:
        result: T = stop.value
        return result


def run_plan_serially[T](plan: Plan[T], host: Host) -> T:
    """Run the jobs of `plan` on `host`, one at a time."""
    return run_plan(plan, lambda jobs: map(host.run, jobs))


def gather_plans[T](plans: Sequence[Plan[T]]) -> Plan[list[T]]:
    """Advance several plans in lockstep, so that the host can run their jobs concurrently."""
    results: dict[int, T] = {}
    replies: dict[int, Iterator[Recording] | None] = dict.fromkeys(range(len(plans)))
    recordings: Iterator[Recording] = iter(())
    while True:
        pending_jobs: dict[int, list[Job]] = {}
        for index, reply in replies.items():
            try:
                pending_jobs[index] = next(plans[index]) if reply is None else plans[index].send(reply)
            except StopIteration as stop:
                results[index] = stop.value
            except IncompleteRunError:
                deque(recordings, 0)  # The caller may continue, and must not be sent this batch's recordings.
                raise
        if not pending_jobs:
            return [results[index] for index in range(len(plans))]
        recordings = yield [job for jobs in pending_jobs.values() for job in jobs]
        replies = {index: islice(recordings, len(jobs)) for index, jobs in pending_jobs.items()}
