"""The model behind the shaders lesson's explorer."""

import random
from itertools import combinations

import pytest

from glassroom_widgets.explorers.compiling import FRAME_MS, CompileTimeline, simulate_strategies


def test_six_programs_on_two_threads():
    serial, parallel, polled = simulate_strategies(6, 100, 2, can_poll=True)
    assert (serial.ready_ms, serial.blocked_ms) == (600, 600)
    assert [build.thread for build in parallel.builds] == [0, 1, 1, 0, 0, 1]
    assert (parallel.ready_ms, parallel.blocked_ms) == (300, 300)
    assert (polled.ready_ms, polled.blocked_ms) == (pytest.approx(18 * FRAME_MS), 0)


def test_builds_never_overlap_and_polling_adds_less_than_a_frame():
    rng = random.Random(1)
    for _ in range(200):
        programs, threads = rng.randint(1, 20), rng.randint(1, 8)
        serial, parallel, polled = simulate_strategies(programs, rng.randint(5, 120), threads, can_poll=True)
        assert len(parallel.builds) == programs
        for earlier, later in combinations(parallel.builds, 2):
            assert earlier.thread != later.thread or earlier.end <= later.start
        assert serial.ready_ms / threads - 1e-6 <= parallel.ready_ms <= serial.ready_ms + 1e-6
        assert -1e-3 < polled.ready_ms - parallel.ready_ms < FRAME_MS


def test_main_thread_is_blocked_without_the_extension():
    explorer = CompileTimeline()
    assert explorer.output.value.count("never frozen") == 1
    explorer.can_poll.value = False
    explorer.threads.value = 1
    explorer.programs.value = 6
    assert explorer.output.value.count("ready after 360 ms, frozen for 360 ms") == 3
