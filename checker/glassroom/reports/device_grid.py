"""Build the device grid: a tile for each device, with its screenshot and a caption."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..analysis.pipeline import ProgramAnalysis
from ..common.run_status import RunStatus
from ..devices import Device
from ..execution.run import Run
from ..execution.status import INCONCLUSIVE_STATUSES, get_status
from ..recording import Screenshot
from ..recording.images import (
    Difference,
    encode_data_url,
    format_image_size,
    highlight_mismatches,
    select_capture_index,
)
from ..rules.api import RuleTag


class CaptureTime(NamedTuple):
    label: str
    milliseconds: int


_CAPTURE_TIMES = (
    CaptureTime("", 0),
    CaptureTime("after a minute", 60_000),
    CaptureTime("after an hour", 3_600_000),
)


@dataclass
class Tile:
    name: str
    description: str
    tone: str
    caption: str
    image_url: str = ""
    difference_url: str = ""


@dataclass
class DeviceGrid:
    tiles: list[Tile]
    capture_time: CaptureTime


class _ImageEncoder:
    """Encodes screenshots as data URLs, with a cache, since most devices render the same image."""

    def __init__(self, max_side: int | None) -> None:
        self._max_side = max_side
        self._urls: dict[tuple[tuple[int, ...], bytes], str] = {}

    def __call__(self, screenshot: Screenshot | None) -> str:
        if screenshot is None:
            return ""
        if self._max_side and max(screenshot.shape[:2]) > self._max_side:
            image = Image.frombytes("RGBa", screenshot.shape[1::-1], screenshot.tobytes())
            screenshot = np.asarray(image.reduce(-(-max(image.size) // self._max_side)))
        key = screenshot.shape, screenshot.tobytes()
        if key not in self._urls:
            self._urls[key] = encode_data_url(screenshot)
        return self._urls[key]


def _describe_device(
    analysis: ProgramAnalysis,
    device: Device,
    difference: Difference | None,
    capture_index: int,
    has_expected_run: bool,
) -> tuple[str, str, Screenshot | None]:
    """Return the tone, the caption and the screenshot of the tile of `device`."""
    run_analysis = analysis.runs[device.name]
    screenshot, status = (
        run_analysis.run.get_screenshot(capture_index),
        get_status(run_analysis.run, device.name == "desktop")[0],
    )
    if status != RunStatus.CHECKED:
        return "note" if status in INCONCLUSIVE_STATUSES else "bad", status.replace("-", " "), screenshot
    if run_analysis.is_discarded and not has_expected_run:
        return "note", "not checked", screenshot
    if difference is None:
        return (
            "plain",
            "the reference" + (f", {format_image_size(screenshot)}" if screenshot is not None else ""),
            screenshot,
        )
    if difference.matches:
        # The match proves nothing if the desktop's image at this pixel ratio has the same defect.
        if any(
            violation.severity is None
            for violation in run_analysis.find_violations(RuleTag.INVALIDATES_REFERENCE)
        ):
            return "bad", "wrong at this pixel ratio", screenshot
        return "good", "matches", screenshot
    is_failure = has_expected_run or any(
        device.name in f.devices and f.severity != "hint" for f in analysis.findings
    )
    tone, caption = ("bad", difference.describe()) if is_failure else ("note", "adapted")
    if difference.capture_index > capture_index:  # The other tiles show an earlier capture.
        caption += f" {_CAPTURE_TIMES[difference.capture_index].label}"
    return tone, caption, difference.actual


def build_device_grid(
    analysis: ProgramAnalysis,
    devices: Sequence[Device],
    expected_run: Run | None = None,
    differences: Mapping[str, Difference] | None = None,
    max_side: int | None = None,
) -> DeviceGrid:
    """An exercise passes `expected_run` and the `differences` from it. By default, compare with the desktop.

    With `max_side`, images are reduced to that many pixels per side, and a difference image is included only
    if the difference exceeds the tolerance.
    """
    if differences is None:
        differences = {
            name: run_analysis.difference
            for name, run_analysis in analysis.runs.items()
            if run_analysis.difference
        }
    encode_image, tiles = _ImageEncoder(max_side), []
    capture_index = select_capture_index(
        (expected_run or analysis.runs["desktop"].run).screenshots, differences.values()
    )
    if expected_run:
        expected_url = encode_image(expected_run.get_screenshot(capture_index))
        tiles.append(
            Tile("expected", "The reference program on the desktop", "plain", "the goal", expected_url)
        )
    for device in devices:
        if device.name not in analysis.runs:
            tiles.append(Tile(device.name, device.description, "note", "not run"))
            continue
        difference = differences.get(device.name)
        tone, caption, screenshot = _describe_device(
            analysis, device, difference, capture_index, expected_run is not None
        )
        difference_url = (
            encode_image(highlight_mismatches(difference))
            if difference and not (max_side and difference.matches)
            else ""
        )
        tiles.append(
            Tile(device.name, device.description, tone, caption, encode_image(screenshot), difference_url)
        )
    return DeviceGrid(tiles, _CAPTURE_TIMES[capture_index])
