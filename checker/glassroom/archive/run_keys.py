"""The key of a saved run: its device's name, and a digest of what the rerun overrides.

Keys are stored, so they are built from wire names. To rename a Python name in a table below, change the table's
key and keep its value. A field that no table lists is stored under its Python name.
"""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from typing import Any

import msgspec

from ..devices import Device
from ..devices.compiler import Compiler
from ..execution.job import JobOverrides
from ..glsl.rounding import RewriteSite

# None excludes a field: it changes how the run is observed or hosted, and not what the program does.
JOB_WIRE_NAMES = {
    "frame_count": "frames",
    "lose_context": "lose_context",
    "mip_test_textures": "mip_probes",
    "texture_overrides": "stand_ins",
    "probe_call_indices": None,
    "probe_frame_indices": None,
    "timeout_seconds": None,
}
COMPILER_WIRE_NAMES = {
    "bounds_loops": "bounded",
    "is_in_library": "in_library",
    "enabled_sites": "only",
    "point_viewports": "points",
    "keep_clipped_points": "rescue",
    "discard_on_loop_limit": "spoil",
    "device": None,
    "host_has_real_mediump": None,
}
SITE_KIND_WIRE_NAMES = {"float": "float", "int": "int", "sampler": "sampler", "undefined": "undefined"}


def _encode_value(value: Any) -> Any:
    if isinstance(value, RewriteSite):
        return f"{SITE_KIND_WIRE_NAMES[value.kind]} {value.node.text}"
    if isinstance(value, set | frozenset):
        return sorted(map(_encode_value, value), key=str)
    return msgspec.to_builtins(value, str_keys=True, enc_hook=repr)


def _to_wire_names(values: Mapping[str, Any], wire_names: Mapping[str, str | None]) -> dict[str, Any]:
    return {wire_name: value for name, value in values.items() if (wire_name := wire_names.get(name, name))}


def _get_settings(compiler: Compiler) -> dict[str, Any]:
    """Return the fields of `compiler` and of its device, by wire name. A device's are those of a device file."""
    traits = dict(zip(Device.__struct_encode_fields__, msgspec.structs.astuple(compiler.device), strict=True))
    options = {field.name: getattr(compiler, field.name) for field in dataclasses.fields(compiler)}
    return traits | _to_wire_names(options, COMPILER_WIRE_NAMES)


class RunKeyBuilder:
    """Builds the keys of one program's runs. Overrides are relative to the first run on the same device."""

    def __init__(self, frame_count: int) -> None:
        self._frame_count = frame_count
        self._base_settings: dict[str, dict[str, Any]] = {}  # By device name.

    def build_key(self, compiler: Compiler, job_overrides: JobOverrides) -> str:
        device_name, settings = compiler.device.name, _get_settings(compiler)
        base = self._base_settings.setdefault(device_name, settings)
        overrides = {name: value for name, value in settings.items() if value != base[name]}
        overrides |= _to_wire_names(job_overrides, JOB_WIRE_NAMES)
        if overrides.get("frames", 0) <= self._frame_count and len(job_overrides) > 1:
            overrides.pop("frames", None)  # Stopping early only saves time.
        if not overrides:
            return device_name
        encoded = json.dumps(
            {name: _encode_value(value) for name, value in overrides.items()}, sort_keys=True
        )
        digest = hashlib.sha256(encoded.encode()).hexdigest()[:16]
        return f"{device_name}: {', '.join(sorted(overrides))} {digest}"
