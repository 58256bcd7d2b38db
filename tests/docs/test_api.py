"""docs/api.md must match the public API."""

import inspect
import re
from pathlib import Path

import glassroom
from glassroom_widgets import explorers

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"
SECTIONS = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", (DOCS_DIRECTORY / "api.md").read_text(), re.M))


def read_table(heading):
    """Return the code spans in each cell of each body row of the section's table."""
    rows = [line.split("|")[1:-1] for line in SECTIONS[heading].splitlines() if line.startswith("| `")]
    return [[re.findall("`(.+?)`", cell) for cell in row] for row in rows]


def format_signature(function):
    """Omit annotations and `self`, and write a default that is a function as `...`."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return function.__name__ + re.sub("<function .*? at 0x\\w+>", "...", str(inspect.Signature(parameters)))


def get_exports(predicate):
    return {name: value for name in glassroom.__all__ if predicate(value := getattr(glassroom, name))}


def test_every_exported_function_is_listed_with_its_signature():
    expected = map(format_signature, get_exports(lambda value: not inspect.isclass(value)).values())
    assert sorted(row[0][0] for row in read_table("Functions")) == sorted(expected)


def test_every_exported_class_is_listed_with_its_fields():
    classes = get_exports(inspect.isclass)
    expected = {name: list(getattr(class_, "__struct_fields__", ())) for name, class_ in classes.items()}
    assert {name: fields for (name,), fields, _ in read_table("Classes")} == expected


def test_every_listed_property_and_method_exists():
    for (class_name,), _, members in read_table("Classes"):
        for member in members:
            attribute = getattr(getattr(glassroom, class_name), member.partition("(")[0])
            assert isinstance(attribute, property) or format_signature(attribute) == member


def test_every_explorer_is_listed():
    assert re.findall(r"`([A-Z]\w+)`", SECTIONS["Explorers"]) == sorted(explorers.__all__)


def test_every_schema_is_linked():
    links = re.findall(r"\(schemas/(.+?)\)", SECTIONS["JSON Schemas"])
    assert sorted(links) == sorted(path.name for path in (DOCS_DIRECTORY / "schemas").iterdir())
