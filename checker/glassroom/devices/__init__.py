"""Virtual devices. Each is a TOML file, whose format docs/devices.md describes."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from ..common.errors import GlassroomError
from ..common.files import read_text
from ..glsl.formats import NumberFormat

BUILTIN_DEVICE_NAMES = ("desktop", "laptop", "phone", "budget-phone", "legacy-phone", "spec-minimum")
DEFAULT_DEVICE_NAMES = BUILTIN_DEVICE_NAMES[:4]
Limits = dict[str, Annotated[int, msgspec.Meta(ge=0, lt=2**31)]]

_Bits = Annotated[int, msgspec.Meta(ge=0, le=1024)]
Precisions = dict[
    Annotated[str, msgspec.Meta(pattern="^(low|medium|high)p_(float|int)$")], tuple[_Bits, _Bits, _Bits]
]


class Device(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format_version: Literal[1] = msgspec.field(name="format")
    name: Annotated[str, msgspec.Meta(pattern=r"^\w[\w .-]{0,59}\Z")]
    description: str
    pixel_ratio: Annotated[float, msgspec.Meta(ge=0.5, le=5)]
    depth_bits: Annotated[int, msgspec.Meta(ge=16, le=24)]
    versions: Annotated[tuple[Literal[1, 2], ...], msgspec.Meta(min_length=1)]
    extensions: tuple[str, ...]
    webgl1_limits: Limits = msgspec.field(name="webgl1", default_factory=dict)
    webgl2_limits: Limits = msgspec.field(name="webgl2", default_factory=dict)
    vertex_precisions: Precisions = msgspec.field(name="vertex", default_factory=dict)
    fragment_precisions: Precisions = msgspec.field(name="fragment", default_factory=dict)
    max_point_size: Annotated[float, msgspec.Meta(ge=1)] = msgspec.field(name="point_size", default=1024)
    # Discards a point whose center is outside the viewport.
    clips_points: bool = msgspec.field(name="clips_points", default=False)
    shuffles_attribute_locations: bool = msgspec.field(name="shuffles_attributes", default=False)
    # Built-in functions return arbitrary values outside their domains.
    corrupts_undefined_results: bool = msgspec.field(name="spoils_undefined", default=True)
    # Supports only the framebuffer and readPixels formats that the specification guarantees.
    guaranteed_formats_only: bool = msgspec.field(name="guaranteed_only", default=False)

    def has_fragment_highp(self, version: int) -> bool:
        return version == 2 or self.fragment_precisions.get("highp_float") != (0, 0, 0)

    def get_number_formats(self, stage: str, version: int) -> dict[str, NumberFormat]:
        """Return the mediump and lowp formats below 32 bits. WebGL 2 requires a 16-bit mediump int at least."""
        precisions = self.vertex_precisions if stage == "vertex" else self.fragment_precisions
        formats = {
            name: NumberFormat(*values) for name, values in precisions.items() if not name.startswith("highp")
        }
        if version == 2 and "mediump_int" in formats:
            formats["mediump_int"] = max(formats["mediump_int"], NumberFormat(15, 14, 0))
        # Some drivers report 24 bits, because they implement integers as floats.
        return {
            name: number_format
            for name, number_format in formats.items()
            if (0 < number_format.precision < 23 if "float" in name else number_format.range_min < 23)
        }

    def get_limits(self, version: int) -> dict[str, int]:
        return self.webgl1_limits if version == 1 else self.webgl2_limits


@cache
def load_builtin_device(name: str) -> Device:
    if name not in BUILTIN_DEVICE_NAMES:
        raise GlassroomError(f"There is no device '{name}'. Choose from {', '.join(BUILTIN_DEVICE_NAMES)}.")
    return _load_device_file(Path(__file__).with_name(f"{name}.toml"))


def _load_device_file(path: Path) -> Device:
    text = read_text(path)
    try:
        fields: dict[str, Any] = tomllib.loads(text)
        if "base" in fields:
            base = msgspec.to_builtins(load_builtin_device(str(fields.pop("base"))))
            del base["name"], base["format"]
            for table in ("webgl1", "webgl2", "vertex", "fragment"):
                overrides = msgspec.convert(fields.get(table, {}), dict[str, object])
                fields[table] = base[table] | overrides
            fields = base | fields
        device = msgspec.convert(fields, Device)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, GlassroomError) as error:
        raise GlassroomError(f"{path} is not a device file: {error}") from None
    if path.parent != Path(__file__).parent:
        for version in device.versions:
            expected_names = load_builtin_device("desktop").get_limits(version).keys()
            actual_names = device.get_limits(version).keys()
            if mismatched_names := sorted(expected_names ^ actual_names):
                problem = "has an unknown limit" if mismatched_names[0] in actual_names else "lacks the limit"
                raise GlassroomError(f"{path}: [webgl{version}] {problem} {mismatched_names[0]}")
    return device


def resolve_devices(choices: Iterable[str | Path | Device]) -> list[Device]:
    """Return the devices for `choices`: built-in names, paths of device files, `all`, or `Device` objects."""
    devices_by_name: dict[str, Device] = {}
    for choice in choices:
        if isinstance(choice, Device):
            devices = [choice]
        elif choice == "all":
            devices = [load_builtin_device(name) for name in BUILTIN_DEVICE_NAMES]
        elif choice not in BUILTIN_DEVICE_NAMES and Path(choice).suffix:
            devices = [_load_device_file(Path(choice))]
            if devices[0].name in BUILTIN_DEVICE_NAMES:
                raise GlassroomError(f"{choice}: the name '{devices[0].name}' belongs to a built-in device")
        else:
            devices = [load_builtin_device(str(choice))]
        for device in devices:
            if devices_by_name.setdefault(device.name, device) != device:
                raise GlassroomError(f"Two different devices are named '{device.name}'")
    return list(devices_by_name.values())
