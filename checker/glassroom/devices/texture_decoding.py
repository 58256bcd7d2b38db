"""Decode compressed textures, for a host whose GPU lacks a format that the device has."""

import base64
import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import texture2ddecoder as codec
from PIL import Image

from ..gl.enums import ENUM_VALUES
from ..gl.formats import get_block_size
from ..recording.trace_events import DecodeRequest

_FORMAT_PATTERNS = {
    "WEBGL_compressed_texture_s3tc": r"COMPRESSED_RGBA?_S3TC",
    "WEBGL_compressed_texture_s3tc_srgb": r"COMPRESSED_SRGB\w*_S3TC",
    "WEBGL_compressed_texture_etc1": r"COMPRESSED_RGB_ETC1",
    "WEBGL_compressed_texture_etc": r"COMPRESSED_\w+_(ETC2|EAC)$",
    "WEBGL_compressed_texture_astc": r"COMPRESSED_\w+_ASTC",
}
_BCN_NUMBERS = {"DXT1": 1, "DXT3": 2, "DXT5": 3}
_ETC_DECODERS: dict[str, Callable[[bytes, int, int], bytes]] = {
    "ETC1": codec.decode_etc1,
    "PUNCHTHROUGH": codec.decode_etc2a1,
    "ETC2_EAC": codec.decode_etc2a8,
    "ETC2": codec.decode_etc2,
    "_R11": codec.decode_eacr,
    "_RG11": codec.decode_eacrg,
}


# For runtime/emulation/compressed_textures.js: (enum value, block width, block height, bytes per block), by
# extension and format name.
DECODABLE_FORMATS = {
    extension: {
        name: (value, *get_block_size(name)) for name, value in ENUM_VALUES.items() if re.match(pattern, name)
    }
    for extension, pattern in _FORMAT_PATTERNS.items()
}
_FORMAT_NAMES = {
    fields[0]: name for formats in DECODABLE_FORMATS.values() for name, fields in formats.items()
}


@lru_cache(maxsize=64)
def decode_texture(request: DecodeRequest) -> str | None:
    """Return RGBA8 pixels in base64, or None for a signed format, which RGBA8 cannot represent."""
    name, size = _FORMAT_NAMES[request.format], (request.width, request.height)
    data = base64.b64decode(request.data)
    if "SIGNED" in name:
        return None
    if bcn_number := next((number for key, number in _BCN_NUMBERS.items() if key in name), None):
        pixels = np.array(Image.frombytes("RGBA", size, data, "bcn", bcn_number))
        if "RGB_S3TC" in name:
            pixels[..., 3] = 255
    else:
        etc_decoder = next((function for key, function in _ETC_DECODERS.items() if key in name), None)
        bgra = (
            etc_decoder(data, *size)
            if etc_decoder
            else codec.decode_astc(data, *size, *get_block_size(name)[:2])
        )
        pixels = np.frombuffer(bgra, np.uint8).reshape(-1, 4)[:, [2, 1, 0, 3]]
        if "PUNCHTHROUGH" in name:  # The format defines a transparent texel as black; the decoder does not.
            pixels[pixels[:, 3] == 0] = 0
    return base64.b64encode(pixels.tobytes()).decode()
