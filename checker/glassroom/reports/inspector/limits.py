"""Limits that bound the inspector's size and run time, whatever the number of calls."""

from typing import NamedTuple


class DisplayLimits(NamedTuple):
    max_calls: int  # Calls replayed for the timeline strips and the state view.
    max_rows: int  # Rows per table.
    max_frames: int  # Frames whose draw calls are listed.
    max_draws: int  # Entries per listed frame.


CELL_LIMITS = DisplayLimits(max_calls=20_000, max_rows=12, max_frames=2, max_draws=12)
PAGE_LIMITS = DisplayLimits(max_calls=150_000, max_rows=40, max_frames=4, max_draws=60)
MAX_TRACED_RESOURCES = 2000  # `inspect_page` records creation stacks for this many of the largest.


def format_frame_range(first: int, last: int) -> str:
    return "Set-up" if not first else f"Frame {first}" if first == last else f"Frames {first} to {last}"
