"""The representable numbers near a value, for each precision qualifier."""

import math

import ipywidgets as widgets

from glassroom.devices import load_builtin_device
from glassroom.glsl.formats import NumberFormat

from ._common import create_reactive_html, render_status

_WIDTH, _MARGIN = 640, 10
_FORMATS = {
    "highp": NumberFormat(127, 127, 23),
    "mediump": load_builtin_device("phone").get_number_formats("fragment", 2)["mediump_float"],
    "lowp on budget-phone": load_builtin_device("budget-phone").get_number_formats("fragment", 2)[
        "lowp_float"
    ],
}


def _render_number_line(format_: NumberFormat, value: float, span: float) -> str:
    """Draw a tick per representable number in [`value`, `value + span`], or a bar if under 2 px apart."""
    step, end = format_.get_step_size(value), min(value + span, format_.max_value)
    scale = _WIDTH / span
    if step * scale < 2:
        ticks = f'<rect x="{_MARGIN}" y="4" width="{max(end - value, 0) * scale}" height="16" opacity=".75"/>'
    else:
        grid = (index * step for index in range(math.ceil(value / step), math.floor(end / step) + 1))
        x_positions = (
            _MARGIN + (number - value) * scale for number in grid if format_.round_value(number) == number
        )
        ticks = "".join(f'<rect x="{x - 0.75:.1f}" y="2" width="1.5" height="20"/>' for x in x_positions)
    axis = f'<rect x="{_MARGIN}" y="11.5" width="{_WIDTH}" height="1" opacity=".4"/>'
    return f'<svg width="{_WIDTH + 2 * _MARGIN}" height="24" fill="currentColor" aria-hidden="true">{axis}{ticks}</svg>'


def render_html(value: float, span: float) -> str:
    rows = []
    for name, format_ in _FORMATS.items():
        if value > format_.max_value:
            summary = f"cannot hold it: its numbers end at {format_.max_value:g}"
        else:
            step = format_.get_step_size(value)
            step_text = f"{step:g}" if step >= 1 else f"1/{1 / step:,.0f}"
            summary = (
                f"holds it as {format_.round_value(value):.8g}, and its numbers here are {step_text} apart"
            )
        rows.append(
            f"<div><strong>{name}</strong> {summary}<br>{_render_number_line(format_, value, span)}</div>"
        )
    title = f'<div class="gr-muted">Each line runs from {value:.8g} to {value + span:.8g}.</div>'
    return render_status(title + "".join(rows))


class NumberLine(widgets.VBox):  # type: ignore[misc]
    """Set a value, and the length of the displayed interval."""

    def __init__(self) -> None:
        layout = {"width": f"{_WIDTH}px"}
        self.value = widgets.FloatLogSlider(60, min=-1, max=5, step=0.01, description="Value", layout=layout)
        self.value.readout_format = ".6g"
        self.span = widgets.RadioButtons(
            options=[0.1, 1, 10], value=1, description="Show", orientation="horizontal"
        )
        self.output = create_reactive_html(render_html, self.value, self.span)
        super().__init__([self.value, self.span, self.output])
