"""A monotonic clock that leaves out the time for which this process was suspended, and timeouts on it."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

POLL_SECONDS = 0.25
MAX_TICK_SECONDS = 1.0  # The rest of a longer interval between two ticks counts as suspension.


class _SuspensionMonitor:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_tick, self._suspended_seconds = time.monotonic(), 0.0
        threading.Thread(target=self._tick_forever, daemon=True).start()

    def _tick_forever(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            self.tick()

    def tick(self) -> tuple[float, float]:
        """Return the monotonic time, and the total suspension so far."""
        with self._lock:
            now = time.monotonic()
            self._suspended_seconds += max(0, now - self._last_tick - MAX_TICK_SECONDS)
            self._last_tick = now
            return now, self._suspended_seconds


@cache
def _get_monitor() -> _SuspensionMonitor:
    return _SuspensionMonitor()


def get_suspended_seconds() -> float:
    return _get_monitor().tick()[1]


def get_active_time() -> float:
    now, suspended_seconds = _get_monitor().tick()
    return now - suspended_seconds


def wait_for_item[T](
    items: queue.SimpleQueue[T], timeout_seconds: float, on_poll: Callable[[], None] = lambda: None
) -> T:
    """Raise TimeoutError after `timeout_seconds` of active time. `on_poll` may raise to end the wait sooner."""
    deadline = get_active_time() + timeout_seconds
    while True:
        with suppress(queue.Empty):
            return items.get(timeout=POLL_SECONDS)
        on_poll()
        if get_active_time() >= deadline:
            raise TimeoutError
