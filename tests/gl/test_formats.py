"""Estimates of the video memory of an image."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassroom.gl.enums import ENUM_VALUES, GL
from glassroom.gl.formats import compute_image_bytes


@pytest.mark.parametrize(
    ("format_", "type_", "expected"),
    [
        ("RGB8", 0, 256),
        ("RGB", GL.UNSIGNED_BYTE, 256),
        ("RGB", GL.UNSIGNED_SHORT_5_6_5, 128),
        ("RGBA", GL.HALF_FLOAT_OES, 512),
        ("RGB32F", 0, 1024),
        ("RG16UI", 0, 256),
        ("SRGB8_ALPHA8", 0, 256),
        ("LUMINANCE", GL.FLOAT, 256),
        ("R11F_G11F_B10F", 0, 256),
        ("DEPTH_COMPONENT16", 0, 256),
        ("DEPTH32F_STENCIL8", 0, 512),
        ("COMPRESSED_RGB_S3TC_DXT1_EXT", 0, 32),
        ("COMPRESSED_RGBA8_ETC2_EAC", 0, 64),
        ("COMPRESSED_RGBA_ASTC_6x6_KHR", 0, 64),
        ("COMPRESSED_RED_RGTC1_EXT", 0, 32),
        ("COMPRESSED_RGBA_BPTC_UNORM_EXT", 0, 64),
    ],
)
def test_image_bytes_of_64_texels(format_, type_, expected):
    assert compute_image_bytes(8, 8, ENUM_VALUES[format_], type_) == expected


@given(st.integers(-9, 5000), st.integers(-9, 5000), st.sampled_from(sorted(ENUM_VALUES.values())))
def test_no_format_exceeds_16_bytes_per_texel(width, height, format_):
    assert 0 <= compute_image_bytes(width, height, format_, GL.FLOAT) <= 16 * max(0, width) * max(0, height)
