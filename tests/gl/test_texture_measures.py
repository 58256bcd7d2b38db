import pytest

from glassroom.gl.enums import GL
from glassroom.gl.memoized_replay import replay_memoized
from tests.support.recording_builder import RecordingBuilder


@pytest.fixture
def builder():
    builder = RecordingBuilder()
    builder.start_frame(0)
    builder.open_context()
    return builder


def create_texture(builder):
    texture = builder.create_object("createTexture")
    builder.add_call("bindTexture", GL.TEXTURE_2D, texture)
    return texture


def define_image(builder, size):
    builder.add_call("texImage2D", GL.TEXTURE_2D, 0, GL.RGBA8, size, size, 0, GL.RGBA, GL.UNSIGNED_BYTE, None)


def get_measures(builder):
    return replay_memoized(builder.build_recording()).compute_measures()


def test_redefined_and_deleted_texture_counts_at_its_peak(builder):
    texture = create_texture(builder)
    define_image(builder, 16)
    define_image(builder, 1)
    builder.add_call("deleteTexture", texture)
    measures = get_measures(builder)
    assert (measures["uncompressed"], measures["mutable"]) == (1024, 1024)


@pytest.mark.parametrize(("format_", "expected"), [(GL.COMPRESSED_RGB8_ETC2, 0), (GL.RGB565, 512)])
def test_immutable_storage_is_uncompressed_by_its_format(builder, format_, expected):
    create_texture(builder)
    builder.add_call("texStorage2D", GL.TEXTURE_2D, 1, format_, 16, 16)
    measures = get_measures(builder)
    assert (measures["uncompressed"], measures["mutable"]) == (expected, 0)


@pytest.mark.parametrize(
    ("parameter", "value", "expected"),
    [
        (GL.TEXTURE_MIN_FILTER, GL.LINEAR_MIPMAP_LINEAR, 4),
        (GL.TEXTURE_MIN_FILTER, GL.LINEAR, 1024),
        (GL.TEXTURE_MAX_LEVEL, 1, 256),
        (GL.TEXTURE_MAX_LOD, 2, 64),
    ],
)
def test_last_mips_follows_the_texture_parameters(builder, parameter, value, expected):
    create_texture(builder)
    builder.add_call("texStorage2D", GL.TEXTURE_2D, 5, GL.RGBA8, 16, 16)
    builder.add_call("texParameteri", GL.TEXTURE_2D, parameter, value)
    assert get_measures(builder)["last_mips"] == expected


def test_late_uploads_counts_only_those_after_the_first_draw_call(builder):
    create_texture(builder)
    for frame in (1, 2, 3):
        builder.start_frame(frame)
        for _ in range(3):
            define_image(builder, 1)
            builder.add_call("drawArrays", GL.POINTS, 0, 1)
    assert get_measures(builder)["late_uploads"] == 2
