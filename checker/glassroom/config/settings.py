"""A project's settings for `check`: `[tool.glassroom]` in pyproject.toml. docs/ci.md lists them."""

import math
import os
import tomllib
from collections.abc import Iterable
from fnmatch import fnmatchcase
from numbers import Real
from pathlib import Path
from typing import Any

import msgspec

from ..common.errors import GlassroomError
from ..common.files import get_absolute_path, read_bytes, read_text
from ..common.text import format_suggestion
from ..devices import BUILTIN_DEVICE_NAMES, resolve_devices
from ..execution.program import MAX_FRAME_COUNT
from ..gl.run_statistics import MEASURES
from ..rules.registry import get_all_rules
from .meta_rules import META_RULES


class Settings(msgspec.Struct, frozen=True):
    devices: tuple[str, ...] = ()
    frames: int | None = None
    root: str | None = None
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    thresholds: dict[
        str, dict[str, Any]
    ] = {}  # `__post_init__` validates the values, to name an invalid one.
    budgets: dict[str, Any] = {}
    baseline: str | None = None

    def __post_init__(self) -> None:
        if self.frames is not None and not 1 <= self.frames <= MAX_FRAME_COUNT:
            raise GlassroomError(
                f"The number of frames must be from 1 to {MAX_FRAME_COUNT}, not {self.frames}."
            )
        if self.select == ():
            raise GlassroomError("`select` is empty, so no rule would run. Omit it to enable every rule.")
        for pattern in (*(self.select or ()), *self.ignore):
            if not any(fnmatchcase(rule_id, pattern) for rule_id in list_rule_ids()):
                raise GlassroomError(format_unknown_rule(pattern))
        for rule_id, values in self.thresholds.items():
            if rule_id not in get_all_rules():
                raise GlassroomError(format_unknown_rule(rule_id))
            if not get_all_rules()[rule_id].thresholds:
                raise GlassroomError(f"The rule {rule_id} has no thresholds.")
            _validate_numbers(values, get_all_rules()[rule_id].thresholds, f"{rule_id} has no threshold")
        _validate_numbers(self.budgets, MEASURES, "There is no budget")

    def is_rule_enabled(self, rule: str) -> bool:
        is_selected = self.select is None or any(fnmatchcase(rule, pattern) for pattern in self.select)
        return is_selected and not any(fnmatchcase(rule, pattern) for pattern in self.ignore)

    def merge_overrides(self, overrides: Settings) -> Settings:
        """Return these settings with `overrides` applied. `overrides.select` replaces `select` and `ignore`."""
        rule_ids = self.thresholds.keys() | overrides.thresholds.keys()
        return Settings(
            devices=overrides.devices or self.devices,
            frames=overrides.frames or self.frames,
            root=overrides.root or self.root,
            select=overrides.select or (self.select and (*self.select, *META_RULES)),
            ignore=overrides.ignore + (() if overrides.select else self.ignore),
            thresholds={
                rule_id: self.thresholds.get(rule_id, {}) | overrides.thresholds.get(rule_id, {})
                for rule_id in rule_ids
            },
            budgets=self.budgets | overrides.budgets,
            baseline=overrides.baseline or self.baseline,
        )


def list_rule_ids() -> list[str]:
    return [*get_all_rules(), *META_RULES]


def format_unknown_rule(rule_id: str) -> str:
    suggestion = format_suggestion(rule_id, list_rule_ids(), "`glassroom rules` lists them.")
    return f"There is no rule '{rule_id}'. {suggestion}"


def _validate_numbers(values: dict[str, Any], valid_names: Iterable[str], error_prefix: str) -> None:
    for name, value in values.items():
        if name not in valid_names:
            raise GlassroomError(f"{error_prefix} '{name}'. {format_suggestion(name, valid_names)}")
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
            raise GlassroomError(f"'{name}' must be a number of 0 or more, not {value!r}.")


def parse_settings(table: dict[str, Any]) -> Settings:
    for key in table:
        if key not in Settings.__struct_fields__:
            raise GlassroomError(
                f"There is no setting '{key}'. {format_suggestion(key, Settings.__struct_fields__)}"
            )
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        raise GlassroomError(f"{str(error).replace('`$.', '`').replace(' | null', '')}.") from None


def _read_settings_table(path: Path) -> dict[str, Any] | None:
    """Return `[tool.glassroom]`. Without it, return None for pyproject.toml, and else the whole document."""
    try:
        document = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise GlassroomError(f"{path} is not valid TOML: {error}") from None
    match document:
        case {"tool": {"glassroom": dict(table)}}:
            return table
        case (
            {"tool": {"glassroom": _}}
            | {"tools": {"glassroom": _}}
            | {"glassroom": _}
            | {"tool": {"Glassroom": _}}
        ):
            raise GlassroomError(f"{path}: the settings belong under the heading [tool.glassroom].")
    return None if path.name == "pyproject.toml" else document


def load_settings(path: Path) -> Settings | None:
    """Return None if `path` has no settings. Paths in the file are resolved against its directory."""
    if (table := _read_settings_table(path)) is None:
        return None

    def resolve_path(name: str | None) -> str | None:
        return name and os.path.normpath(path.parent / Path(name.replace("\\", "/")).expanduser())

    try:
        settings = parse_settings(table)
        devices = tuple(
            name if name in BUILTIN_DEVICE_NAMES or not Path(name).suffix else str(resolve_path(name))
            for name in settings.devices
        )
        resolve_devices(devices)
    except GlassroomError as error:
        raise GlassroomError(f"{path}: {error}") from None
    return msgspec.structs.replace(
        settings, devices=devices, root=resolve_path(settings.root), baseline=resolve_path(settings.baseline)
    )


def find_nearest_settings(directory: Path) -> Settings:
    """Load the first pyproject.toml with settings in the ancestors of `directory`, then of the working
    directory.
    """
    start, working_directory = get_absolute_path(directory), Path.cwd()
    for parent in dict.fromkeys((start, *start.parents, working_directory, *working_directory.parents)):
        path = parent / "pyproject.toml"
        # An invalid file of another tool must not stop the check. NULs are removed to detect UTF-16.
        mentions_glassroom = path.is_file() and b"glassroom" in read_bytes(path).replace(b"\0", b"").lower()
        if mentions_glassroom and (settings := load_settings(path)):
            return settings
    return Settings()
