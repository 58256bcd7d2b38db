"""`glassroom devices`: list the devices, or write the page that captures a real device's profile."""

import json
from collections.abc import Iterable
from pathlib import Path

import msgspec

from ..common.files import prepare_output, write_atomically
from ..runtime import bundle_modules
from . import DEFAULT_DEVICE_NAMES, Device, load_builtin_device, resolve_devices

_PACKAGE_DIRECTORY = Path(__file__).parent


class DeviceListing(msgspec.Struct):
    devices: list[Device]
    default: tuple[str, ...] = DEFAULT_DEVICE_NAMES
    capture_page: str | None = None


def create_capture_call(function_name: str) -> str:
    """Return JavaScript that calls `function_name` of capture.js with the limit names of a device file."""
    limit_names = json.dumps([list(load_builtin_device("desktop").get_limits(version)) for version in (1, 2)])
    return f"{bundle_modules(_PACKAGE_DIRECTORY / 'capture.js')}.{function_name}({limit_names})"


def create_capture_page() -> str:
    script = f"{create_capture_call('initCapturePage')};"
    return (_PACKAGE_DIRECTORY / "capture.html").read_text().replace("/* script */", script)


def list_devices(choices: Iterable[str] = (), capture: str | None = None) -> DeviceListing:
    if capture is None:
        return DeviceListing(resolve_devices(choices or ["all"]))
    with prepare_output(Path(capture)):
        write_atomically(Path(capture), create_capture_page(), exclusive=True)
    return DeviceListing([], capture_page=capture)
