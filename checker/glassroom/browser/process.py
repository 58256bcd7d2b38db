"""The process that owns the headless browser, with limits on time and memory. This module is quick to import."""

import os
import shutil
import subprocess
import tempfile
import weakref
from contextlib import ExitStack, suppress
from typing import Any

import psutil

from ..common.active_time import get_active_time
from ..common.child_process import ChildExitedError, ChildProcess
from ..common.run_status import RunStatus
from .capacity import OUT_OF_MEMORY_DETAIL, is_exhausting_container
from .cgroups import get_oom_kill_count
from .renderers import DEFAULT_RENDERER
from .rpc_server import RpcServer


class RunAbortedError(Exception):
    """Carries the status and detail of a run that left no recording."""


class _UsageMonitor:
    """Samples the browser's processes during one wait, and raises RunAbortedError at a limit."""

    def __init__(
        self, process: subprocess.Popen[bytes], max_memory: int, max_cpu_seconds: float | None
    ) -> None:
        self._process, self._max_memory, self._max_cpu_seconds = process, max_memory, max_cpu_seconds
        self._start_time = get_active_time()
        self._min_memory: int | None = None
        self._cpu_times: dict[int, tuple[float, float]] = {}  # The first and the latest sample, by pid.
        self.saw_stopped_process = False

    def sample_usage(self) -> None:
        memory = 0
        for process in _get_descendants(self._process):
            with suppress(psutil.Error), process.oneshot():
                memory += process.memory_info().rss
                cpu_time = sum(process.cpu_times()[:2])
                self._cpu_times[process.pid] = self._cpu_times.get(process.pid, (cpu_time,))[0], cpu_time
                self.saw_stopped_process |= process.status() == psutil.STATUS_STOPPED
        self._min_memory = memory if self._min_memory is None else min(self._min_memory, memory)
        if memory - self._min_memory > self._max_memory:
            raise RunAbortedError(
                RunStatus.TOO_LARGE, f"The program used more than {self._max_memory / 2**30:g} GiB of memory."
            )
        # The growth is within `max_memory`, so this is not the program's fault.
        if is_exhausting_container(memory - self._min_memory):
            raise RunAbortedError(RunStatus.HOST_FAULT, OUT_OF_MEMORY_DETAIL)
        cpu_seconds = sum(latest - first for first, latest in self._cpu_times.values())
        if (
            self._max_cpu_seconds
            and min(cpu_seconds, get_active_time() - self._start_time) > self._max_cpu_seconds
        ):
            raise RunAbortedError(RunStatus.TIMED_OUT, "")


class BrowserProcess(ChildProcess):
    def __init__(self, renderer: str) -> None:
        self.rpc_server = RpcServer()
        self.exit_stack = ExitStack()  # Closed after the browser is killed.
        self.exit_stack.push(self.rpc_server)
        # A killed browser leaves its files behind. It also puts a socket here, whose path has to be short.
        is_path_too_long = os.name == "posix" and len(tempfile.gettempdir()) > 40
        temp_directory = tempfile.mkdtemp(prefix="glassroom-", dir="/tmp" if is_path_too_long else None)
        self.exit_stack.callback(shutil.rmtree, temp_directory, ignore_errors=True)
        env = {**os.environ, **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temp_directory)}
        super().__init__("glassroom.browser.driver", renderer, self.rpc_server.address, env=env)
        self.kill = weakref.finalize(self, _kill_process_tree, self.process, self.exit_stack)
        self.browser_info: dict[str, Any] = {}
        self.initial_oom_kill_count = get_oom_kill_count()
        self.was_stopped = False  # Whether a process of the browser was suspended during the last wait.

    def wait_for_reply(
        self, timeout_seconds: float, max_memory: int, max_cpu_seconds: float | None = None
    ) -> Any:
        """The wait also times out once both the browser's CPU time and active time pass `max_cpu_seconds`."""
        monitor = _UsageMonitor(self.process, max_memory, max_cpu_seconds)
        self.was_stopped = False
        try:
            reply = self.receive(timeout_seconds, monitor.sample_usage)
        except TimeoutError:
            raise RunAbortedError(RunStatus.TIMED_OUT, "") from None
        except ChildExitedError:
            raise RunAbortedError(
                RunStatus.HOST_FAULT, "The headless browser stopped unexpectedly."
            ) from None
        finally:
            self.was_stopped = monitor.saw_stopped_process
        if isinstance(reply, tuple):  # A status and its detail.
            raise RunAbortedError(*reply)
        return reply


def _get_descendants(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return psutil.Process(process.pid).children(recursive=True)
    return []


def _kill_process_tree(process: subprocess.Popen[bytes], exit_stack: ExitStack) -> None:
    """Kill every process, since closing a hung browser takes 30 s."""
    for descendant in _get_descendants(process):
        with suppress(psutil.Error):
            descendant.kill()
    process.kill()
    process.wait()
    exit_stack.close()


_PRESTARTED_PROCESSES: dict[str, BrowserProcess] = {}


def prestart_process(renderer: str = DEFAULT_RENDERER) -> None:
    """Let the browser start while the rest of Glassroom is still being imported."""
    _PRESTARTED_PROCESSES[renderer] = acquire_process(renderer)


def acquire_process(renderer: str) -> BrowserProcess:
    return _PRESTARTED_PROCESSES.pop(renderer, None) or BrowserProcess(renderer)
