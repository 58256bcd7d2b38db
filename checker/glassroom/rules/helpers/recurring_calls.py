"""Count calls by frame, for the rules about per-frame cost."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from ...gl.run_statistics import MIN_RECURRING_FRAMES
from ...recording import Call
from ..violations import Violation
from ..visitors import CallVisitor, CallVisitors

MIN_RECURRING_RATIO = 0.5  # Of the frames that make any call. Loading is intermittent, and stays below it.


@dataclass
class RecurringCall:
    """The calls that share `key`. `payload` is the value that the rule recorded with the latest one."""

    key: Hashable
    payload: Any = None
    first_call_indices: dict[int, int] = field(default_factory=dict)  # By frame.
    counts_by_frame: Counter[int] = field(default_factory=Counter)
    total_count: int = 0  # Extrapolated to the unsampled frames.

    @property
    def max_count(self) -> int:
        return max(self.counts_by_frame.values())

    @property
    def rate_text(self) -> str:
        return "once a frame" if self.max_count == 1 else f"{self.max_count:,} times a frame"

    def create_violation(self, message: str, subject: Hashable = None, **fields: Any) -> Violation:
        """Locate the violation a few frames after the first occurrence, which may be lazy set-up."""
        call_index = list(self.first_call_indices.values())[:MIN_RECURRING_FRAMES][-1]
        return Violation(
            message, call_index, self.key if subject is None else subject, count=self.total_count, **fields
        )


class RecurringCallTracker(CallVisitor):
    def __init__(self, visitors: CallVisitors) -> None:
        self.tracked_calls: dict[Hashable, RecurringCall] = {}
        super().__init__(visitors)

    def record_call(self, key: Hashable, call: Call, payload: Any = None) -> None:
        recurring_call = self.tracked_calls.get(key) or self.tracked_calls.setdefault(key, RecurringCall(key))
        recurring_call.payload = payload
        recurring_call.first_call_indices.setdefault(self.replay.frame_index, call.index)
        recurring_call.counts_by_frame[self.replay.frame_index] += 1

    def iter_tracked_calls(self) -> Iterator[RecurringCall]:
        for recurring_call in self.tracked_calls.values():
            recurring_call.total_count = round(
                sum(
                    count * self._get_weight(frame) for frame, count in recurring_call.counts_by_frame.items()
                )
            )
            yield recurring_call

    def _get_weight(self, frame: int) -> float:
        return 1 if self.visits_every_frame else self.replay.frames.weights[frame]

    @property
    def first_frame(self) -> int:
        """The first frame that is not only set-up. It may still hold the rest of the set-up."""
        return max(self.replay.setup_end, 1)

    def is_recurring(self, recurring_call: RecurringCall) -> bool:
        first_frame = self.first_frame
        frame_count = sum(
            self._get_weight(frame) for frame in recurring_call.counts_by_frame if frame >= first_frame
        )
        active_count = sum(frame >= first_frame for frame in self.replay.frames.active_frames)
        return round(frame_count) >= max(MIN_RECURRING_FRAMES, MIN_RECURRING_RATIO * active_count)

    def iter_recurring_calls(self) -> Iterator[RecurringCall]:
        """Remove set-up from the counts, and return the calls that recur."""
        for frame, recurring_call in product(range(self.first_frame), self.tracked_calls.values()):
            recurring_call.first_call_indices.pop(frame, None)
            del recurring_call.counts_by_frame[frame]
        return filter(self.is_recurring, self.iter_tracked_calls())
