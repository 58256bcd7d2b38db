"""Collect the images, console output and inspector data that the HTML report shows for one program."""

from dataclasses import dataclass

from ..analysis.pipeline import ProgramAnalysis
from ..common.text import format_count
from ..execution.plan import Plan
from .device_grid import DeviceGrid, build_device_grid
from .inspector import Inspection, inspect_page

MAX_CONSOLE_LINES, MAX_IMAGE_SIDE = 100, 800


@dataclass
class ProgramViews:
    """The HTML report's data for one program, other than findings. It holds no recording, to save memory."""

    grid: DeviceGrid
    console: list[tuple[str, str, list[str]]]
    inspection: Inspection | None


def collect_views(analysis: ProgramAnalysis) -> Plan[ProgramViews]:
    devices = {device.name: device for device in (analysis.runs["desktop"].run.device, *analysis.devices)}
    grid = build_device_grid(analysis, [*devices.values()], max_side=MAX_IMAGE_SIDE)
    console = analysis.console_lines
    if (omitted_count := len(console) - MAX_CONSOLE_LINES) > 0:
        console[MAX_CONSOLE_LINES:] = [("log", f"… and {format_count(omitted_count, 'more line')}", [])]
    return ProgramViews(grid, console, (yield from inspect_page(analysis)))
