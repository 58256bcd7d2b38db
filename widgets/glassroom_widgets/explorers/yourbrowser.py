"""A table that compares the learner's browser with the virtual devices."""

import tomllib
from collections.abc import Callable
from html import escape
from typing import NamedTuple

import anywidget
import ipywidgets as widgets
import msgspec
import traitlets

from glassroom.devices import Device, resolve_devices
from glassroom.devices.listing import create_capture_call
from glassroom.reports.html import load_stylesheet

_STYLE = """
.gr-comparison { overflow-x: auto; }
.gr-comparison table { border-collapse: collapse; }
.gr-comparison :is(td, th) { padding: 3px 10px; border-bottom: 1px solid var(--gr-rule); text-align: right; white-space: nowrap; }
.gr-comparison :is(td, th):first-child { text-align: left; }
.gr-comparison :is(td, th):nth-child(2) { background: var(--gr-tint); font-weight: 700; }
.gr-comparison .gr-bad { background: color-mix(in srgb, var(--gr-hue) 16%, var(--gr-background)); }
"""  # noqa: E501


class Row(NamedTuple):
    """`read(device, webgl_version)` returns a number or a bool. A higher value is always better."""

    label: str
    read: Callable[[Device, int], float]


def _create_limit_reader(name: str) -> Callable[[Device, int], float]:
    return lambda device, version: device.get_limits(version)[name]


def _create_extension_reader(*names_by_version: str) -> Callable[[Device, int], float]:
    return lambda device, version: (
        names_by_version[min(version, len(names_by_version)) - 1] in device.extensions
    )


def _get_mediump_bits(device: Device, version: int) -> int:
    number_format = device.get_number_formats("fragment", version).get("mediump_float")
    return number_format.precision if number_format else 23


ROWS = (
    Row("Longest side of a texture", _create_limit_reader("MAX_TEXTURE_SIZE")),
    Row("Textures in a fragment shader", _create_limit_reader("MAX_TEXTURE_IMAGE_UNITS")),
    Row("Textures in a vertex shader", _create_limit_reader("MAX_VERTEX_TEXTURE_IMAGE_UNITS")),
    Row("Rows of fragment uniforms", _create_limit_reader("MAX_FRAGMENT_UNIFORM_VECTORS")),
    Row("Rows of varyings", _create_limit_reader("MAX_VARYING_VECTORS")),
    Row("Bits of depth", lambda device, _: device.depth_bits),
    Row("Bits of fraction in mediump", _get_mediump_bits),
    Row("highp in a fragment shader", Device.has_fragment_highp),
    Row(
        "Draws to 32-bit floats",
        _create_extension_reader("WEBGL_color_buffer_float", "EXT_color_buffer_float"),
    ),
    Row("Filters 32-bit floats", _create_extension_reader("OES_texture_float_linear")),
    Row("S3TC textures", _create_extension_reader("WEBGL_compressed_texture_s3tc")),
    Row("ASTC textures", _create_extension_reader("WEBGL_compressed_texture_astc")),
    Row("Largest point", lambda device, _: device.max_point_size),
)


def _evaluate_cell(row: Row, device: Device, user_device: Device, version: int) -> tuple[str, bool]:
    """Return the cell's text, and whether the value of `device` is lower than that of `user_device`."""
    if version not in device.versions:
        return "none", True
    value = row.read(device, version)
    text = ("no", "yes")[value] if isinstance(value, bool) else f"{value:g}"
    return text, value < row.read(user_device, version)


def render_comparison(user_device: Device, version: int) -> str:
    if version not in user_device.versions:
        return f"Your browser has no WebGL {version}."
    devices = [user_device, *resolve_devices(["all"])]
    grid = [[_evaluate_cell(row, device, user_device, version) for device in devices] for row in ROWS]
    header = "".join(f'<th title="{escape(device.description)}">{device.name}</th>' for device in devices)
    body = "".join(
        f"<tr><td>{row.label}</td>"
        + "".join(
            f'<td class="gr-bad">▾ {text}</td>' if is_lower else f"<td>{text}</td>"
            for text, is_lower in cells
        )
        + "</tr>"
        for row, cells in zip(ROWS, grid, strict=True)
    )
    totals = "".join(
        f"<th>{sum(is_lower for _, is_lower in column)}</th>" for column in [*zip(*grid, strict=True)][1:]
    )
    return (
        f"<div>Your browser draws with <strong>{escape(user_device.description)}</strong>.</div>"
        f'<div class="gr-comparison">'
        f"<table><tr><th>WebGL {version}</th>{header}</tr>{body}"
        f"<tr><th>▾ Less than yours, of {len(ROWS)}</th><th></th>{totals}</tr></table></div>"
    )


class _Probe(anywidget.AnyWidget):
    _esm = f"""export default {{ initialize({{ model }}) {{
      model.set("profile", {create_capture_call("readProfile")});
      model.save_changes();
    }} }};"""

    profile = traitlets.Unicode(
        None, allow_none=True, help="The device profile from capture.js, as TOML."
    ).tag(sync=True)


class YourBrowser(widgets.VBox):  # type: ignore[misc]
    """The browser's profile is sent only to the kernel."""

    def __init__(self) -> None:
        self.probe = _Probe()
        self.version = widgets.RadioButtons(options={"WebGL 1": 1, "WebGL 2": 2}, orientation="horizontal")
        self.table = widgets.HTML()
        super().__init__([self.version, self.table, self.probe])
        self.probe.observe(self._update, "profile")
        self.version.observe(self._update, "value")
        self._update()

    def _update(self, _change: object = None) -> None:
        if self.probe.profile:
            fields = {**tomllib.loads(self.probe.profile), "format": 1, "name": "yours"}
            markup = render_comparison(msgspec.convert(fields, Device), self.version.value)
        elif self.probe.profile is None:
            markup = "Asking your browser…"
        else:
            markup = "Your browser has no WebGL. Turn on its graphics acceleration, or try another browser."
        self.table.value = f'<style>{load_stylesheet()}{_STYLE}</style><div class="gr-view">{markup}</div>'
