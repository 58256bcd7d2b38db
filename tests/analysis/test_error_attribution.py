"""When a device's GL errors need the rerun that attributes them to their calls."""

import pytest

from glassroom.analysis.rule_engine import analyze_run, apply_rules
from glassroom.gl.enums import GL
from tests.support.recording_builder import RecordingBuilder


def add_texture(builder, format_=GL.RGBA8, size=4):
    texture = builder.create_object("createTexture")
    builder.add_call("bindTexture", GL.TEXTURE_2D, texture)
    if size > 4096:
        builder.add_event(
            "refusal", limit="MAX_TEXTURE_SIZE", asked=size, allowed=4096, code=GL.INVALID_VALUE
        )
    builder.add_call("texStorage2D", GL.TEXTURE_2D, 1, format_, size, size)
    return texture


def clear_texture(builder, target):
    builder.add_call("bindFramebuffer", GL.FRAMEBUFFER, builder.create_object("createFramebuffer"))
    builder.add_call("framebufferTexture2D", GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, target, 0)
    builder.add_call("clear", GL.COLOR_BUFFER_BIT)


def generate_mipmaps(builder, **texture_options):
    add_texture(builder, **texture_options)
    builder.add_call("generateMipmap", GL.TEXTURE_2D)


def add_error(builder, code=GL.INVALID_OPERATION):
    builder.add_event("error", code=code, exact=False, segment=0)


def add_cascading_error(builder):
    generate_mipmaps(builder, size=8192)
    add_error(builder)


def add_cascading_framebuffer_error(builder):
    clear_texture(builder, add_texture(builder, GL.RGBA16F, 8192))
    add_error(builder, GL.INVALID_FRAMEBUFFER_OPERATION)


def add_independent_mipmap_error(builder):
    generate_mipmaps(builder, size=8192)
    generate_mipmaps(builder, format_=GL.RGBA32F)
    add_error(builder)


def add_independent_framebuffer_error(builder):
    clear_texture(builder, add_texture(builder, size=8192))
    clear_texture(builder, add_texture(builder, GL.RGBA16F))
    add_error(builder, GL.INVALID_FRAMEBUFFER_OPERATION)


def add_error_before_cause(builder):
    add_error(builder)
    add_cascading_error(builder)


def add_unexplained_error(builder):
    add_texture(builder, size=8192)
    add_error(builder)


def build_run(add_calls, device):
    builder = RecordingBuilder()
    builder.start_frame(0)
    builder.open_context(device=device)
    add_calls(builder)
    return builder.build_run(device)


@pytest.mark.parametrize(
    ("add_calls", "expects_probe"),
    [
        (add_cascading_error, False),
        (add_cascading_framebuffer_error, False),
        (add_independent_mipmap_error, True),
        (add_independent_framebuffer_error, True),
        (add_error_before_cause, True),
        (add_unexplained_error, True),
    ],
)
def test_error_probing_is_skipped_only_for_cascading_errors(add_calls, expects_probe):
    desktop = apply_rules(build_run(add_texture, "desktop"))
    jobs = next(analyze_run(build_run(add_calls, "phone"), desktop), [])
    assert [job.probe_frame_indices for job in jobs] == ([(0,)] if expects_probe else [])
