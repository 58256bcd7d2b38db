"""A large image that never changes is stored uncompressed.

A JPEG or PNG is unpacked to 4 bytes a texel. GPU formats stay compressed in video memory at 1 byte or
half a byte, and are quicker to sample. They lose some quality, so data, render targets and anything
read with NEAREST filters are left alone.
"""

from collections.abc import Iterator

from ...gl.enums import get_enum_name
from ...gl.formats import format_bytes
from ...gl.objects import Texture
from ...gl.state import State
from ...recording import Call
from ..api import Rule, Threshold
from ..helpers.samples import TEXTURED, build_sample, build_striped_texture
from ..helpers.texture_usage import TextureUsageVisitor, is_color_image
from ..violations import Violation
from ..visitors import CallVisitor

_COMPRESSED = """const s3tc = gl.getExtension("WEBGL_compressed_texture_s3tc");
const etc = gl.getExtension("WEBGL_compressed_texture_etc");
const format = s3tc?.COMPRESSED_RGB_S3TC_DXT1_EXT ?? etc.COMPRESSED_RGB8_ETC2;
kit.texture(gl, gl.LINEAR);
gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 512, 512, 0, new Uint8Array(512 * 256));"""
RULE = Rule(
    "uncompressed-texture",
    "hint",
    __doc__,
    lesson="04-compression",
    advice="Ship it as KTX2, or in S3TC and in ETC or ASTC, and upload the format that the device has.",
    bad_example=build_sample(build_striped_texture(512), TEXTURED),
    good_example=build_sample(_COMPRESSED, TEXTURED),
    role="cost",
    thresholds={"bytes": Threshold(1 << 20, "the size of a large texture")},
)
_COLOR_FORMATS = (
    "RGBA",
    "RGB",
    "RGBA8",
    "RGB8",
    "SRGB8",
    "SRGB8_ALPHA8",
    "SRGB",
    "SRGB_EXT",
    "SRGB_ALPHA_EXT",
)


@RULE.register_visitor
class StaticTextureVisitor(CallVisitor):
    method_pattern = "tex(Sub)?Image2D"

    def initialize_state(self) -> None:
        self.usages = self.visitors.get_visitor(TextureUsageVisitor).usages
        self.dynamic_textures: set[Texture] = set()

    def visit_call(self, call: Call, gl: State) -> None:
        if (texture := gl.get_bound_texture(call.args[0])) and texture.base:
            is_placeholder = texture.bytes < RULE.get_threshold(self.run, "bytes")
            if (texture in self.usages and not is_placeholder) or (
                gl.image_source and gl.image_source.is_video
            ):
                self.dynamic_textures.add(texture)

    def iter_violations(self) -> Iterator[Violation]:
        for texture, usage in self.usages.items():
            base, is_large = texture.base, texture.bytes >= RULE.get_threshold(self.run, "bytes")
            is_color = (
                base
                and is_color_image(texture)
                and get_enum_name(base.format) in _COLOR_FORMATS
                and min(base[:2]) >= 16
            )
            if base and is_color and is_large and usage.is_filtered and texture not in self.dynamic_textures:
                yield Violation(
                    f"At {base.width}×{base.height}, {texture.label} takes {format_bytes(texture.bytes)}. "
                    "Compressed, it would "
                    f"take {format_bytes(texture.bytes / 4)}, or {format_bytes(texture.bytes / 8)} without alpha.",
                    base.call_index,
                    subject="large",
                )
