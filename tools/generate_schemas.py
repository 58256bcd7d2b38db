"""Write the JSON Schemas in docs/schemas/ from the msgspec types: `python -m tools.generate_schemas`."""

import json
from pathlib import Path
from typing import Any

import msgspec

from glassroom import CheckReport, Diagnosis, GradeReport, VerifyReport
from glassroom.classroom.command_result import CommandResult
from glassroom.config.settings import Settings
from glassroom.course.course import ExerciseConfig
from glassroom.devices import BUILTIN_DEVICE_NAMES, Device
from glassroom.devices.listing import DeviceListing
from glassroom.gl.run_statistics import MEASURES
from glassroom.reports.reference import RuleReference
from glassroom.workspace.workspace import Workspace

type Schema = dict[str, Any]

SCHEMA_DIRECTORY = Path(__file__).parents[1] / "docs" / "schemas"
_RESULT_TYPES = {
    "check": CheckReport,
    "class": CommandResult,
    "devices": DeviceListing,
    "doctor": Diagnosis,
    "grade": GradeReport,
    "rules": RuleReference,
    "start": Workspace,
    "verify": VerifyReport,
}


def _convert_pattern(pattern: str) -> str:
    r"""Convert a Python regular expression for ECMA-262, which has no `\Z`, and whose `\w` is ASCII only."""
    word = r"\w\u0080-\uffff"
    return pattern.replace(r"\Z", "$").replace(r"[\w", f"[{word}").replace(r"^\w", f"^[{word}]")


def _generate_schema(type_: type, title: str) -> Schema:
    """Inline every definition without its class name and docstring, which are not part of the format."""
    root = msgspec.json.schema(type_)
    definitions = root.pop("$defs")
    for definition in definitions.values():
        del definition["title"]
        definition.pop("description", None)

    def inline_references(node: Any) -> Any:
        match node:
            case {"$ref": str(reference), **keywords}:
                return inline_references(definitions[reference.rpartition("/")[2]] | keywords)
            case {"pattern": str(pattern)}:
                return node | {"pattern": _convert_pattern(pattern)}
            case dict():
                return {key: inline_references(value) for key, value in node.items()}
            case list():
                return [inline_references(item) for item in node]
        return node

    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        **inline_references(root),
    }


def _generate_settings_schema() -> Schema:
    """Add the constraints that `Settings` checks in code."""
    schema = _generate_schema(Settings, "The [tool.glassroom] table, or a file for --config")
    number = {"type": "number", "minimum": 0}
    schema["additionalProperties"] = False
    schema["properties"]["thresholds"]["additionalProperties"]["additionalProperties"] = number
    schema["properties"]["budgets"] |= {
        "propertyNames": {"enum": list(MEASURES)},
        "additionalProperties": number,
    }
    return schema


def _generate_device_schema() -> Schema:
    """A file with a `base` inherits every field but `format` and `name`, so the defaults of `Device` do not apply."""
    schema = _generate_schema(Device, "A device file")
    for property_schema in schema["properties"].values():
        property_schema.pop("default", None)
    schema["properties"]["base"] = {"enum": list(BUILTIN_DEVICE_NAMES)}
    schema["anyOf"] = [{"required": ["base"]}, {"required": schema["required"]}]
    schema["required"] = ["format", "name"]
    return schema


def generate_schemas() -> dict[str, Schema]:
    """Return each schema by its file name."""
    schemas = {
        f"{command}-result": _generate_schema(type_, f"The output of `glassroom {command} --format json`")
        for command, type_ in _RESULT_TYPES.items()
    }
    schemas |= {
        "device": _generate_device_schema(),
        "exercise": _generate_schema(ExerciseConfig, "An exercise.toml"),
        "settings": _generate_settings_schema(),
    }
    return {f"{name}.json": schema for name, schema in schemas.items()}


def main() -> None:
    SCHEMA_DIRECTORY.mkdir(exist_ok=True)
    for name, schema in generate_schemas().items():
        (SCHEMA_DIRECTORY / name).write_text(json.dumps(schema, indent=2) + "\n", newline="\n")


if __name__ == "__main__":
    main()
