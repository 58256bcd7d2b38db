"""A texture, renderbuffer, viewport or canvas is larger than the device allows.

Desktops take 8192 or 16384 texels a side, and many phones stop at 4096. The limit is on each side, not
on the area. An upload over it fails and the texture samples black; a canvas over it silently shrinks.
"""

from ..api import Rule
from ..helpers.limits import register_call_limits
from ..helpers.samples import TEXTURED, build_sample

_UPLOAD = """const width = {};
kit.texture(gl, gl.NEAREST, {{ width, height: 1, data: new Uint8Array(width * 4).fill(200) }});"""
RULE = Rule(
    "size-limit",
    "error",
    __doc__,
    lesson="01-limits",
    advice="Read the limit with getParameter, then split, rearrange or scale down to fit it.",
    bad_example=build_sample(_UPLOAD.format("6000"), TEXTURED),
    good_example=build_sample(
        _UPLOAD.format("Math.min(6000, gl.getParameter(gl.MAX_TEXTURE_SIZE))"), TEXTURED
    ),
    role="cause",
)

register_call_limits(
    RULE,
    {
        "MAX_TEXTURE_SIZE": "asks for a texture with a side of {asked} texels",
        "MAX_CUBE_MAP_TEXTURE_SIZE": "asks for a cube map with a side of {asked} texels",
        "MAX_3D_TEXTURE_SIZE": "asks for a 3D texture with a side of {asked} texels",
        "MAX_ARRAY_TEXTURE_LAYERS": "asks for {asked} layers",
        "MAX_RENDERBUFFER_SIZE": "asks for a renderbuffer with a side of {asked} pixels",
        "MAX_VIEWPORT_DIMS": "asks for a side of {asked} pixels to draw on",
    },
)
