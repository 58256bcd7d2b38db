"""Sample the frames to analyze in full. Most frames repeat an earlier one, and a page makes millions of calls."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..recording import Recording, trace_events
from ..recording.calls import Mask

MAX_SAMPLES_PER_SIGNATURE = 4
MAX_DENSELY_SAMPLED_CALLS = 100_000  # Beyond this, only every SPARSE_SAMPLE_INTERVAL-th frame.
SPARSE_SAMPLE_INTERVAL = 8


class FrameSample:
    """Frames have the same signature if they call the same methods in the same order. Setup is frame 0."""

    def __init__(self, recording: Recording) -> None:
        starts = [
            (event.frame_index, event.call_index) for event in recording.get_events(trace_events.FrameStart)
        ]
        spans = {
            frame: (start, end) for (frame, start), (_, end) in pairwise([*starts, (0, recording.call_count)])
        }
        self.call_counts = {frame: end - start for frame, (start, end) in spans.items() if end > start}
        self.active_frames = [frame for frame in self.call_counts if frame]  # Frames after setup with calls.
        frames_by_signature: defaultdict[int, list[int]] = defaultdict(list)
        samples_by_signature: defaultdict[int, list[int]] = defaultdict(list)
        sampled_call_count = 0
        for frame in self.active_frames:
            signature = recording.compute_signature(*spans[frame])
            frames_by_signature[signature].append(frame)
            if len(samples_by_signature[signature]) < MAX_SAMPLES_PER_SIGNATURE and (
                sampled_call_count < MAX_DENSELY_SAMPLED_CALLS or frame % SPARSE_SAMPLE_INTERVAL == 0
            ):
                samples_by_signature[signature].append(frame)
                sampled_call_count += self.call_counts[frame]
        # The number of frames that each sampled frame represents.
        self.weights = {0: 1.0} | {
            frame: len(frames_by_signature[signature]) / len(frames)
            for signature, frames in samples_by_signature.items()
            for frame in frames
        }
        self._frame_starts = np.array([call_index for _, call_index in starts])
        self._is_sampled = np.array([True, *(frame in self.weights for frame, _ in starts)])

    def get_sampled_mask(self, call_indices: NDArray[np.int64]) -> Mask:
        """Return a mask of the `call_indices` that are in sampled frames."""
        return self._is_sampled[np.searchsorted(self._frame_starts, call_indices, "right")]
