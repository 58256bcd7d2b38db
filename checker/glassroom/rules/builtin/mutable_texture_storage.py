"""A WebGL 2 program allocates a texture with `texImage`.

Each level can then be redefined at any time, so the browser checks them all again before a draw, and a
driver may reserve a whole mip chain in case. `texStorage` fixes size, format and levels once. Video
frames and one-texel placeholders are left alone.
"""

from collections.abc import Iterator

from ...gl.events import CallEvent
from ...gl.uploads import parse_image_arguments
from ..api import Rule
from ..helpers.samples import TEXTURED, build_sample
from ..violations import Violation

_CREATE_TEXTURE = "const data = new Uint8Array(16).fill(200);\nkit.texture(gl, gl.NEAREST);\n"
RULE = Rule(
    "mutable-texture-storage",
    "hint",
    __doc__,
    lesson="08-memory",
    advice="Allocate with texStorage2D or texStorage3D, and fill with texSubImage.",
    bad_example=build_sample(
        _CREATE_TEXTURE
        + "gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);",
        TEXTURED,
        version=2,
    ),
    good_example=build_sample(
        _CREATE_TEXTURE + "gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 2, 2);\n"
        "gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, data);",
        TEXTURED,
        version=2,
    ),
    role="cost",
)


@RULE.register_handler(CallEvent, "texImage")
def check_texture_allocation(event: CallEvent) -> Iterator[Violation]:
    gl, call = event.gl, event.call
    is_video = gl.image_source and gl.image_source.is_video
    if gl.version == 2 and not is_video and max(parse_image_arguments(gl, call)[:3]) > 1:
        yield Violation(f"{call.name} makes storage that can change at any time.", call.index)
