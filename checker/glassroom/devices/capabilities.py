"""The capabilities that a program can query on a device, by their WebGL names."""

import copy
from collections.abc import Iterable
from fnmatch import fnmatchcase

from . import Device

PIXEL_RATIO_CAPABILITY = "devicePixelRatio"
PRECISION_CAPABILITY = "getShaderPrecisionFormat"
# The `Device` fields behind each capability that is neither an extension nor an entry of a limit table.
_DEVICE_FIELDS = {
    PIXEL_RATIO_CAPABILITY: ("pixel_ratio",),
    PRECISION_CAPABILITY: ("vertex_precisions", "fragment_precisions"),
    "DEPTH_BITS": ("depth_bits",),
    "ALIASED_POINT_SIZE_RANGE": ("max_point_size",),
}


def list_capabilities(devices: Iterable[Device]) -> set[str]:
    names = (
        name
        for device in devices
        for name in (*device.webgl1_limits, *device.webgl2_limits, *device.extensions)
    )
    return {*_DEVICE_FIELDS, *names}


def match_capabilities(patterns: Iterable[str], devices: Iterable[Device]) -> set[str]:
    """Return the capabilities of `devices` that match any of the glob `patterns`."""
    names = list_capabilities(devices)
    return {name for pattern in patterns for name in names if fnmatchcase(name, pattern)}


def create_hybrid_device(device: Device, donor: Device, retained: set[str]) -> Device:
    """Return `device` with the values of `donor` for every capability that is not in `retained`.

    Its WebGL versions, and behavior that cannot be queried, such as point clipping, do not change.
    """
    changes = {
        field: getattr(donor, field)
        for name, fields in _DEVICE_FIELDS.items()
        if name not in retained
        for field in fields
    }
    for version in (1, 2):
        retained_limits = {
            name: value for name, value in device.get_limits(version).items() if name in retained
        }
        changes[f"webgl{version}_limits"] = donor.get_limits(version) | retained_limits
    extensions = set(donor.extensions) - retained | retained.intersection(device.extensions)
    return copy.replace(device, **changes, extensions=tuple(sorted(extensions)))
