"""Compare and encode screenshots."""

import base64
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from . import Screenshot

CanvasScreenshots = Sequence[Sequence[Screenshot | None]]


class Tolerance(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A pixel mismatches if any channel differs by more than `max_channel_difference`.

    An image mismatches if more than `max_mismatch_ratio` of its foreground does. With `allow_edge_shift`, an
    edge may move by one pixel: a pixel need only lie within the range of the other image's 3×3 neighborhood.
    """

    max_channel_difference: Annotated[int, msgspec.Meta(ge=0, le=255)] = msgspec.field(
        name="level", default=4
    )
    max_mismatch_ratio: Annotated[float, msgspec.Meta(ge=0, lt=1)] = msgspec.field(
        name="share", default=0.002
    )
    allow_edge_shift: bool = msgspec.field(name="slip", default=False)


# The tolerance outside exercises.
DEFAULT_TOLERANCE = Tolerance(max_channel_difference=8, max_mismatch_ratio=0.005, allow_edge_shift=True)


@dataclass(frozen=True)
class Difference:
    """`mismatch_ratio` is relative to the foreground, since counting the background would let a blank canvas pass."""

    expected: Screenshot | None
    actual: Screenshot | None
    mismatch_ratio: float
    matches: bool
    mismatch_mask: NDArray[np.bool_] | None = None
    capture_index: int = 0

    def describe(self) -> str:
        if self.expected is None or self.actual is None:
            return "nothing was drawn" if self.actual is None else "nothing was expected yet"
        if self.expected.shape != self.actual.shape:
            return f"the canvas is {format_image_size(self.actual)}, not {format_image_size(self.expected)}"
        return f"{self.mismatch_ratio * 100:.3g}% of it differs"


def format_image_size(screenshot: Screenshot) -> str:
    return f"{screenshot.shape[1]}×{screenshot.shape[0]}"


def _pack_pixels(screenshot: Screenshot) -> NDArray[np.uint32]:
    return screenshot.view(np.uint32)[..., 0]


def _find_background_color(screenshot: Screenshot) -> np.uint32:
    colors, counts = np.unique(_pack_pixels(screenshot)[::3, ::3], return_counts=True)
    return np.uint32(colors[counts.argmax()])


def is_blank(screenshot: Screenshot | None) -> bool:
    return screenshot is None or bool((_pack_pixels(screenshot) == _pack_pixels(screenshot)[0, 0]).all())


def _find_outlier_pixels(screenshot: Screenshot, other: Screenshot, max_difference: int) -> NDArray[np.bool_]:
    """Return a mask of the pixels of `screenshot` outside the range of their 3×3 neighborhood in `other`."""
    padded, bounds = np.pad(other, ((1, 1), (1, 1), (0, 0)), "edge"), []
    for reduce in (np.minimum, np.maximum):
        rows = reduce(reduce(padded[:-2], padded[1:-1]), padded[2:])
        bounds.append(reduce(reduce(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))
    return _find_differing_pixels(screenshot, np.clip(screenshot, *bounds), max_difference)


def _find_differing_pixels(
    screenshot: Screenshot, other: Screenshot, max_difference: int
) -> NDArray[np.bool_]:
    channels = np.maximum(screenshot, other) - np.minimum(screenshot, other) > max_difference
    return np.not_equal(_pack_pixels(channels.view(np.uint8)), 0)


def compare_images(
    expected: Screenshot | None, actual: Screenshot | None, tolerance: Tolerance
) -> Difference:
    if expected is None or actual is None or expected.shape != actual.shape:
        return Difference(expected, actual, float(expected is not actual), expected is actual)
    if np.array_equal(expected, actual):
        return Difference(expected, actual, 0, True, np.zeros(expected.shape[:2], bool))
    mismatch_mask = _find_differing_pixels(expected, actual, tolerance.max_channel_difference)
    if tolerance.allow_edge_shift and mismatch_mask.any():
        mismatch_mask = _find_outlier_pixels(
            actual, expected, tolerance.max_channel_difference
        ) | _find_outlier_pixels(expected, actual, tolerance.max_channel_difference)
    foreground_count = np.count_nonzero(
        (_pack_pixels(expected) != _find_background_color(expected)) | mismatch_mask
    )
    mismatch_ratio = int(np.count_nonzero(mismatch_mask)) / max(int(foreground_count), 1)
    return Difference(
        expected, actual, mismatch_ratio, mismatch_ratio <= tolerance.max_mismatch_ratio, mismatch_mask
    )


def find_first_difference(
    expected: CanvasScreenshots, actual: CanvasScreenshots, tolerance: Tolerance
) -> Difference:
    """Return the earliest difference, over all canvases and captures, with at least 75% of the worst ratio."""
    no_captures: list[Screenshot | None] = [None] * 3
    differences: dict[tuple[int, int], Difference] = {}
    for capture_index in range(3):
        for expected_captures, actual_captures in zip_longest(
            expected or [no_captures], actual, fillvalue=no_captures
        ):
            if (
                key := (id(expected_captures[capture_index]), id(actual_captures[capture_index]))
            ) not in differences:
                differences[key] = replace(
                    compare_images(
                        expected_captures[capture_index], actual_captures[capture_index], tolerance
                    ),
                    capture_index=capture_index,
                )
    mismatches = [difference for difference in differences.values() if not difference.matches]
    if not mismatches:
        return max(
            differences.values(),
            key=lambda difference: (difference.expected is not None, difference.mismatch_ratio),
        )
    max_ratio = max(difference.mismatch_ratio for difference in mismatches)
    return next(difference for difference in mismatches if difference.mismatch_ratio >= 0.75 * max_ratio)


def select_capture_index(reference: CanvasScreenshots, differences: Iterable[Difference | None]) -> int:
    """Return the capture to display: the earliest mismatch in `differences`, else the first in `reference`."""
    first_index = next(
        (
            capture_index
            for capture_index in range(3)
            if reference and reference[0][capture_index] is not None
        ),
        0,
    )
    return min(
        (difference.capture_index for difference in differences if difference and not difference.matches),
        default=first_index,
    )


def highlight_mismatches(difference: Difference) -> Screenshot | None:
    """Return the expected image dimmed, with mismatches bright. They differ in lightness, not only in hue."""
    if difference.mismatch_mask is None or difference.expected is None:
        return None
    highlighted = np.full_like(difference.expected, 255)
    highlighted[..., :3] = 16 + difference.expected[..., 1:2] // 4
    highlighted[difference.mismatch_mask] = (255, 214, 64, 255)
    return highlighted


def encode_png(screenshot: Screenshot) -> bytes:
    image = Image.frombytes("RGBa", screenshot.shape[1::-1], screenshot.tobytes()).convert("RGBA")
    output = io.BytesIO()
    image.save(output, "PNG", compress_level=2)
    return output.getvalue()


def encode_data_url(screenshot: Screenshot) -> str:
    return f"data:image/png;base64,{base64.b64encode(encode_png(screenshot)).decode()}"
