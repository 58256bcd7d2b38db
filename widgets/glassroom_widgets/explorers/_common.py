"""Helpers that the explorers share."""

from collections.abc import Callable

import ipywidgets as widgets

from glassroom.reports.html import add_stylesheet


def render_status(body: str, style: str = "") -> str:
    """Wrap `body` in the result view styles, as a live region that screen readers announce."""
    attribute = f' style="{style}"' if style else ""
    return add_stylesheet(f'<div class="gr-view" role="status"{attribute}>{body}</div>')


def observe_controls(update: Callable[[], None], *controls: widgets.ValueWidget) -> None:
    """Call `update` now, and whenever the value of one of `controls` changes."""
    for control in controls:
        control.observe(lambda _: update(), "value")
    update()


def create_reactive_html(render_html: Callable[..., str], *controls: widgets.ValueWidget) -> widgets.HTML:
    """Return an HTML widget that displays `render_html(*values)` for the current values of `controls`."""
    output = widgets.HTML()

    def update() -> None:
        output.value = render_html(*(control.value for control in controls))

    observe_controls(update, *controls)
    return output
