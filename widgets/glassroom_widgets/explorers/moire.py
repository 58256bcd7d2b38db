"""A model of resampling when the drawing buffer size differs from the canvas size in device pixels."""

import math

import ipywidgets as widgets
import numpy as np

from ._common import create_reactive_html, render_status

_WIDTH, _HEIGHT = 780, 36


def _round_half_up(value: float) -> int:
    """Round like JavaScript's `Math.round`."""
    return math.floor(value + 0.5)


def compute_device_width(width: float, left: float, pixel_ratio: float) -> int:
    """Each edge is snapped to the nearest device pixel, so the size depends on the position."""
    return _round_half_up((left + width) * pixel_ratio) - _round_half_up(left * pixel_ratio)


def compute_buffer_widths(width: float, left: float, pixel_ratio: float) -> dict[str, int]:
    """Map each JavaScript expression for `canvas.width` to its value."""
    client_width = _round_half_up(width)
    return {
        "clientWidth": client_width,
        "clientWidth * devicePixelRatio": int(client_width * pixel_ratio),
        "Math.round(clientWidth * devicePixelRatio)": _round_half_up(client_width * pixel_ratio),
        "devicePixelContentBoxSize[0].inlineSize": compute_device_width(width, left, pixel_ratio),
    }


def resample_stripes(buffer_width: int, device_width: int) -> list[int]:
    """Return the gray level of each device pixel after linear filtering of 1-pixel black and white stripes."""
    centers = (np.arange(device_width) + 0.5) * buffer_width / device_width - 0.5
    return [
        _round_half_up(gray)
        for gray in np.interp(centers, np.arange(buffer_width), np.arange(buffer_width) % 2 * 255)
    ]


def _render_stripes(grays: list[int]) -> str:
    zoom = _WIDTH // len(grays)  # An integer, so that magnification adds no moiré.
    columns = (
        f'<rect x="{x * zoom}" width="{zoom}" height="{_HEIGHT}" fill="rgb({gray},{gray},{gray})"/>'
        for x, gray in enumerate(grays)
    )
    return (
        f'<svg width="{len(grays) * zoom}" height="{_HEIGHT}" shape-rendering="crispEdges" aria-hidden="true" '
        f'style="outline:1px solid var(--gr-rule)">{"".join(columns)}</svg>'
    )


def render_html(width: float, left: float, pixel_ratio: float) -> str:
    device_width, rows = compute_device_width(width, left, pixel_ratio), []
    for code, buffer_width in compute_buffer_widths(width, left, pixel_ratio).items():
        fit_text = "✓ an exact fit" if buffer_width == device_width else f"✕ resampled to {device_width}"
        summary = f"<code>canvas.width = {code}</code> gives {buffer_width}: <strong>{fit_text}</strong>"
        rows.append(
            f"<div>{summary}<br>{_render_stripes(resample_stripes(buffer_width, device_width))}</div>"
        )
    title = f"The canvas covers {device_width} device pixels. Its buffer holds stripes one pixel wide."
    legend = '<div class="gr-muted">A model of the browser\'s layout and filter, magnified.</div>'
    body = f"<div>{title}</div>{''.join(rows)}{legend}"
    return render_status(body)


class Moire(widgets.VBox):  # type: ignore[misc]
    """Set the pixel ratio, and the canvas's CSS width and position."""

    def __init__(self) -> None:
        self.ratio = widgets.SelectionSlider(
            options=[1, 1.25, 1.5, 2, 2.625, 3], value=1.25, description="Pixel ratio"
        )
        self.width = widgets.FloatSlider(123, min=100, max=129, step=0.2, description="CSS width")
        self.left = widgets.FloatSlider(0, min=0, max=4, step=0.1, description="CSS left")
        self.output = create_reactive_html(render_html, self.width, self.left, self.ratio)
        controls = self.ratio, self.width, self.left
        super().__init__([widgets.HBox(controls, layout={"flex_flow": "row wrap"}), self.output])
