"""One image in several compressed formats, with the size and error of each."""

import base64
from functools import cache

import ipywidgets as widgets
import numpy as np
from PIL import Image

from glassroom.course.course import load_builtin_course
from glassroom.devices.texture_decoding import decode_texture
from glassroom.gl.enums import ENUM_VALUES
from glassroom.gl.formats import compute_image_bytes, format_bytes
from glassroom.recording import Screenshot
from glassroom.recording.images import encode_data_url
from glassroom.recording.trace_events import DecodeRequest

from ._common import create_reactive_html, render_status

SAMPLES = ("Tile", "Sunset", "Pixel art", "Noise", "Normals")  # Left to right in card.png.
FORMATS = {
    "RGBA8": ("card.png", "RGBA8"),
    "DXT1": ("card-dxt1.bin", "COMPRESSED_RGB_S3TC_DXT1_EXT"),
    "ETC1": ("card-etc1.bin", "COMPRESSED_RGB_ETC1_WEBGL"),
    "ETC2": ("card-etc2.bin", "COMPRESSED_RGB8_ETC2"),
    **{
        f"ASTC {n}×{n}": (f"card-astc{n}x{n}.bin", f"COMPRESSED_RGBA_ASTC_{n}x{n}_KHR") for n in (4, 6, 8, 12)
    },
}
_ERROR_GAIN, _DISPLAY_SIZE = 4, 144


def decode_blocks(blocks: bytes, enum_name: str, width: int, height: int) -> Screenshot:
    """Return the RGBA texels that a GPU would decode from `blocks`."""
    pixels = decode_texture(
        DecodeRequest(ENUM_VALUES[enum_name], width, height, base64.b64encode(blocks).decode())
    )
    return np.frombuffer(base64.b64decode(pixels or ""), np.uint8).reshape(height, width, 4)


@cache
def _load_samples(format_: str) -> dict[str, Screenshot]:
    (filename, enum_name), get_asset_path = FORMATS[format_], load_builtin_course().get_asset_path
    with Image.open(get_asset_path("card.png")) as image:
        atlas = np.asarray(image.convert("RGBA"))
    if enum_name != "RGBA8":
        atlas = decode_blocks(
            get_asset_path(filename).read_bytes(), enum_name, atlas.shape[1], atlas.shape[0]
        )
    return dict(zip(SAMPLES, np.hsplit(atlas, len(SAMPLES)), strict=True))


def compute_texel_errors(format_: str, sample: str) -> Screenshot:
    """Return the maximum absolute RGB error of each texel, relative to RGBA8."""
    difference = _load_samples(format_)[sample].astype(int) - _load_samples("RGBA8")[sample]
    return np.asarray(abs(difference[..., :3]).max(2), np.uint8)


def _render_figure(format_: str, sample: str, texture_size: int, show_error: bool) -> str:
    error, byte_count = (
        compute_texel_errors(format_, sample),
        compute_image_bytes(texture_size, texture_size, ENUM_VALUES[FORMATS[format_][1]]),
    )
    amplified_error = np.minimum(_ERROR_GAIN * error.astype(int), 255).astype(np.uint8)
    image = (
        np.asarray(Image.fromarray(amplified_error).convert("RGBA"))
        if show_error
        else _load_samples(format_)[sample]
    )
    error_text = f"error {error.mean():.1f}, worst {error.max()}" if error.any() else "no error"
    return (
        f'<figure style="margin: 0"><img alt="{sample} in {format_}" style="display: block; '
        f'width: {_DISPLAY_SIZE}px; height: {_DISPLAY_SIZE}px; image-rendering: pixelated" '
        f'src="{encode_data_url(image)}">'
        f"<figcaption><strong>{format_}</strong><br>{format_bytes(byte_count)}, "
        f"{8 * byte_count / texture_size**2:.2g} bits a texel"
        f"<br>{error_text}</figcaption></figure>"
    )


def render_html(sample: str, texture_size: int, show_error: bool) -> str:
    figures = "".join(_render_figure(format_, sample, texture_size, show_error) for format_ in FORMATS)
    legend = (
        f"Sizes are for {texture_size}×{texture_size} texels. "
        f"Error is the mean of each texel's worst channel, out of 255"
        + (f", and is drawn {_ERROR_GAIN} times as bright. " if show_error else ". ")
        + "The blocks come from etcpak, which favours speed, and from Arm's astcenc."
    )
    grid = f'<div style="display: grid; grid-template-columns: repeat(auto-fill, 168px); gap: 12px">{figures}</div>'
    return render_status(f'{grid}<div class="gr-muted">{legend}</div>', "max-width: 720px")


class FormatTable(widgets.VBox):  # type: ignore[misc]
    """Select a sample image, and compare it across formats."""

    def __init__(self) -> None:
        self.sample = widgets.ToggleButtons(options=SAMPLES, style={"button_width": "90px"})
        self.texture_size = widgets.Dropdown(
            options=[256, 1024, 2048, 4096], value=2048, description="Texture side"
        )
        self.show_error = widgets.Checkbox(False, description="Show the error", indent=False)
        self.output = create_reactive_html(render_html, self.sample, self.texture_size, self.show_error)
        super().__init__([self.sample, widgets.HBox([self.show_error, self.texture_size]), self.output])
