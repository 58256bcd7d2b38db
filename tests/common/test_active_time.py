import queue
from itertools import count
from types import SimpleNamespace

import pytest

from glassroom.common import active_time


@pytest.fixture(autouse=True)
def suspend_for_a_minute_between_ticks(monkeypatch):
    monkeypatch.setattr(active_time._SuspensionMonitor, "_tick_forever", lambda _: None)
    monitor, times = active_time._SuspensionMonitor(), count(60, 60)
    monitor._last_tick = 0
    monkeypatch.setattr(active_time, "_get_monitor", lambda: monitor)
    monkeypatch.setattr(
        active_time, "time", SimpleNamespace(monotonic=times.__next__, sleep=active_time.time.sleep)
    )
    monkeypatch.setattr(active_time, "POLL_SECONDS", 0.001)


def test_suspended_time_does_not_count_towards_a_timeout():
    polls = []
    with pytest.raises(TimeoutError):
        active_time.wait_for_item(queue.SimpleQueue(), 10, lambda: polls.append(None))
    assert len(polls) == 10 / active_time.MAX_TICK_SECONDS
