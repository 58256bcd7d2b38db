"""The model behind the canvas lesson's explorer."""

import pytest

from glassroom_widgets.explorers.moire import (
    Moire,
    compute_buffer_widths,
    compute_device_width,
    resample_stripes,
)


@pytest.mark.parametrize(
    ("width", "left", "ratio", "expected"),
    [
        (123, 0, 1, [123, 123, 123, 123]),
        (123, 0, 1.25, [123, 153, 154, 154]),
        (123, 2, 1.25, [123, 153, 154, 153]),
        (122, 0, 1.25, [122, 152, 153, 153]),
        (123.4, 0, 3, [123, 369, 369, 370]),
    ],
)
def test_buffer_width_of_each_sizing_expression(width, left, ratio, expected):
    assert list(compute_buffer_widths(width, left, ratio).values()) == expected
    assert compute_device_width(width, left, ratio) == expected[-1]


def test_one_pixel_mismatch_blurs_the_center():
    assert resample_stripes(154, 154) == [0, 255] * 77
    grays = resample_stripes(153, 154)
    assert abs(grays[0] - grays[1]) > 245
    assert abs(grays[76] - grays[77]) < 10


def test_canvas_offset_makes_the_rounded_width_wrong():
    explorer = Moire()
    assert "gives 154: <strong>✓" in explorer.output.value
    explorer.left.value = 2
    assert "gives 154: <strong>✕ resampled to 153" in explorer.output.value


def test_the_widest_canvas_is_still_magnified():
    explorer = Moire()
    explorer.ratio.value, explorer.width.value = 3, explorer.width.max
    assert '<rect x="2" width="2"' in explorer.output.value
