"""A texture or renderbuffer has a format that GPUs often lack.

Few store three channels, so RGB8 and RGB32F are padded to four: nothing is saved, uploads are converted,
and drawing into one has to mask the spare channel. Luminance and alpha formats may be stored as RGBA too.
"""

import re
from collections.abc import Iterator

from ...gl.enums import GL, get_enum_name
from ...gl.events import CallEvent
from ...gl.uploads import parse_image_arguments
from ..api import Rule
from ..helpers.samples import TEXTURED, build_sample
from ..violations import Violation

_UPLOAD = """kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.{0}, 4, 4, 0, gl.{0}, gl.UNSIGNED_BYTE, null);"""
RULE = Rule(
    "emulated-format",
    "hint",
    __doc__,
    lesson="08-memory",
    advice="Use the RGBA format of the same depth, or R8 and RG8 in WebGL 2.",
    bad_example=build_sample(_UPLOAD.format("RGB"), TEXTURED),
    good_example=build_sample(_UPLOAD.format("RGBA"), TEXTURED),
    role="cost",
)
_EMULATED_FORMATS = re.compile(r"S?RGB((8|16|32)(F|I|UI|_SNORM)?)?(_EXT)?|LUMINANCE|LUMINANCE_ALPHA|ALPHA")


@RULE.register_handler(CallEvent, "texImage|texStorage|copyTexImage|renderbufferStorage")
def check_allocation_format(event: CallEvent) -> Iterator[Violation]:
    call = event.call
    if call.name.startswith("render"):
        format_, is_significant = call.args[1 + call.name.endswith("Multisample")], True
    else:
        image = parse_image_arguments(event.gl, call)
        format_ = image.format
        is_significant = image.width * image.height > 1 and image.type != GL.UNSIGNED_SHORT_5_6_5
    if is_significant and _EMULATED_FORMATS.fullmatch(get_enum_name(format_)):
        yield Violation(f"{get_enum_name(format_)} is often emulated with four channels.", call.index)
