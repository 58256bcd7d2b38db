"""The readback lesson's model of the CPU and the GPU."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassroom_widgets.explorers.pipeline import READBACK_MODES, Pipeline, simulate_frames, summarize_frames


def compute_summary(mode, cpu, gpu, refresh_rate=60):
    return summarize_frames(mode, simulate_frames(mode, cpu, gpu, refresh_rate))


@pytest.mark.parametrize(
    ("mode", "cpu", "gpu", "refresh_rate", "frame_rate", "stall_ms", "latency_frames"),
    [
        ("never", 9, 11, 60, 60, 0, None),
        ("blocking", 9, 11, 60, 30, 12, 0),
        ("fence", 9, 11, 60, 60, 0, 2),
        ("blocking", 3, 3, 60, 60, 4, 0),
        ("fence", 3, 3, 60, 60, 0, 1),
        ("blocking", 5, 5, 120, 60, 6, 0),
        ("fence", 5, 5, 120, 120, 0, 2),
        ("fence", 3, 25, 60, 40, 0, 2),
    ],
)
def test_summary_matches_the_lesson(mode, cpu, gpu, refresh_rate, frame_rate, stall_ms, latency_frames):
    summary = compute_summary(mode, cpu, gpu, refresh_rate)
    assert (round(summary.frame_rate), round(summary.stall_ms), summary.latency_frames) == (
        frame_rate,
        stall_ms,
        latency_frames,
    )


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(1, 30), st.integers(1, 30), st.sampled_from([60, 120]))
def test_frames_never_overlap_and_fences_do_not_reduce_the_frame_rate(cpu, gpu, refresh_rate):
    for mode in READBACK_MODES:
        for previous, frame in pairwise(simulate_frames(mode, cpu, gpu, refresh_rate)):
            assert frame.start >= previous.cpu_end - 1e-6
            assert frame.gpu_start >= max(previous.gpu_end, frame.submit_time)
    never, blocking, fence = (
        compute_summary(mode, cpu, gpu, refresh_rate).frame_rate for mode in READBACK_MODES
    )
    assert blocking <= fence + 1e-6
    assert fence == never <= min(refresh_rate, 1000 / cpu, 1000 / gpu) * 1.01


def test_output_updates_with_the_controls():
    explorer = Pipeline()
    assert "30 frames a second, waits 12 ms in each, answer at once" in explorer.output.value
    explorer.cpu.value = explorer.gpu.value = 3
    assert "60 frames a second, waits 4 ms in each" in explorer.output.value
    assert "answer 1 frame late" in explorer.output.value
