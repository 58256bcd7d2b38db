"""A model of a full-screen program's video memory use, compared with a per-pixel budget."""

import math
from dataclasses import dataclass
from itertools import accumulate

import ipywidgets as widgets

from glassroom.gl.enums import ENUM_VALUES
from glassroom.gl.formats import format_bytes
from glassroom.gl.objects import Image
from glassroom.gl.state import State
from glassroom.recording.trace_events import DrawingBufferAttributes

from ._common import observe_controls, render_status

SCREENS = {  # Width and height in CSS pixels, and the pixel ratio.
    "Cheap phone, 360×640 at 2": (360, 640, 2),
    "Phone, 390×844 at 3": (390, 844, 3),
    "Laptop, 1536×864 at 1.25": (1536, 864, 1.25),
    "4K monitor, 1920×1080 at 2": (1920, 1080, 2),
}
FORMATS = {
    "RGBA16F": "RGBA16F",
    "RGBA8": "RGBA8",
    "RGB8": "RGB8",
    "DXT5 or ETC2 with alpha": "COMPRESSED_RGBA8_ETC2_EAC",
    "DXT1 or ETC2": "COMPRESSED_RGB8_ETC2",
}
_COLORS = ("#3b8cf0", "#9a6ee8", "#1fa35c", "#d68a00")
_COLUMNS, _ROWS, _PITCH = 50, 12, 14


@dataclass(frozen=True)
class MemoryConfig:
    screen: str
    antialias: bool
    target_count: int
    texture_count: int
    texture_size: int
    format: str
    mipmaps: bool
    budget_per_pixel: int

    @property
    def size(self) -> tuple[int, int]:
        width, height, ratio = SCREENS[self.screen]
        return round(width * ratio), round(height * ratio)

    @property
    def budget(self) -> int:
        return self.budget_per_pixel * math.prod(self.size)

    def compute_byte_counts(self) -> dict[str, int]:
        """Return the size in bytes of each category of allocation."""
        base_level, texture_target = (
            Image(self.texture_size, self.texture_size, 1, ENUM_VALUES[FORMATS[self.format]]),
            ENUM_VALUES["TEXTURE_2D"],
        )
        mipmap_bytes = sum(
            base_level.get_mip_level(level, texture_target).bytes
            for level in range(1, base_level.count_mip_levels(texture_target))
        )
        target_bytes = sum(
            Image(*self.size, 1, ENUM_VALUES[name]).bytes for name in ("RGBA16F", "DEPTH_COMPONENT24")
        )
        buffers = DrawingBufferAttributes(depth=True, stencil=False, antialias=self.antialias)
        return {
            "Canvas": State(2, buffers, size=self.size).drawing_buffer_bytes,
            "Render targets": self.target_count * target_bytes,
            "Textures": self.texture_count * base_level.bytes,
            "Their mipmaps": self.texture_count * mipmap_bytes * self.mipmaps,
        }


def _render_grid(byte_counts: list[int], budget: int, bytes_per_cell: int) -> str:
    """Draw squares within `budget` and dots beyond it, so that the excess is visible without color."""
    ends, shapes = list(accumulate(byte_counts)), []
    cell_count = round(max(ends[-1], budget) / bytes_per_cell)
    for index in range(cell_count):
        middle = (index + 0.5) * bytes_per_cell
        fill = next((color for color, end in zip(_COLORS, ends, strict=True) if middle < end), "none")
        x, y = index % _COLUMNS * _PITCH + 1, index // _COLUMNS * _PITCH + 1
        shapes.append(
            f'<rect x="{x}" y="{y}" width="11" height="11" fill="{fill}" stroke="currentColor" stroke-opacity=".5"/>'
            if middle < budget
            else f'<circle cx="{x + 5.5}" cy="{y + 5.5}" r="4" fill="{fill}"/>'
        )
    size = f'width="{_COLUMNS * _PITCH}" height="{_ROWS * _PITCH}"'
    return f'<svg {size} aria-hidden="true">{"".join(shapes)}</svg>'


def render_html(config: MemoryConfig) -> str:
    byte_counts, budget = config.compute_byte_counts(), config.budget
    total = sum(byte_counts.values())
    bytes_per_cell = 1 << math.ceil(math.log2(max(total, budget) / (_COLUMNS * _ROWS)))
    budget_text = f"{format_bytes(total - budget)} over" if total > budget else "within"
    legend = "".join(
        f'<span style="border-bottom: 4px solid {color}; margin-right: 16px">{name} {format_bytes(size)}</span>'
        for (name, size), color in zip(byte_counts.items(), _COLORS, strict=True)
    )
    return render_status(
        f"<div><strong>{format_bytes(total)}</strong>, which is {budget_text} the budget of {format_bytes(budget)} "
        f"for {config.size[0]}×{config.size[1]} device pixels.</div>"
        f"{_render_grid(list(byte_counts.values()), budget, bytes_per_cell)}<div>{legend}</div>"
        f'<div class="gr-muted">Each square is {format_bytes(bytes_per_cell)} of the budget, and dots are over it. '
        "A render target is full-screen RGBA16F with depth. This is a model: drivers pad, and some "
        "phones never store their samples.</div>"
    )


class MemoryMap(widgets.VBox):  # type: ignore[misc]
    """Configure a program and a screen, and compare the memory use with the budget."""

    def __init__(self) -> None:
        self.controls = {
            "screen": widgets.Dropdown(options=list(SCREENS), index=3, description="Screen"),
            "budget_per_pixel": widgets.IntSlider(256, min=32, max=512, step=32, description="Bytes/pixel"),
            "target_count": widgets.IntSlider(2, min=0, max=6, description="Targets"),
            "antialias": widgets.Checkbox(True, description="Antialias"),
            "texture_count": widgets.IntSlider(24, min=0, max=60, description="Textures"),
            "texture_size": widgets.Dropdown(options=[512, 1024, 2048, 4096], value=2048, description="Side"),
            "format": widgets.Dropdown(options=list(FORMATS), value="RGBA8", description="Format"),
            "mipmaps": widgets.Checkbox(True, description="Mipmaps"),
        }
        self.output, controls = widgets.HTML(), list(self.controls.values())
        super().__init__(
            [widgets.HBox([widgets.VBox(controls[:4]), widgets.VBox(controls[4:])]), self.output]
        )
        observe_controls(self._update, *controls)

    @property
    def config(self) -> MemoryConfig:
        return MemoryConfig(**{name: control.value for name, control in self.controls.items()})

    def _update(self) -> None:
        self.output.value = render_html(self.config)
