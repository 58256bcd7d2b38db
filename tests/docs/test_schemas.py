"""The schemas in docs/schemas/ must be current, and must accept real outputs and input files."""

import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from tools.generate_schemas import SCHEMA_DIRECTORY, generate_schemas

from glassroom.browser.headless import HeadlessHost
from glassroom.cli.main import main
from glassroom.common.notebook_io import create_cell, create_notebook, dump_notebook, format_answer_source
from glassroom.course.course import load_builtin_course

from ..compatibility.fixtures import FORMAT_1

ROOT = Path(__file__).parents[2]
SCHEMAS = {path.name: json.loads(path.read_text()) for path in SCHEMA_DIRECTORY.iterdir()}


def get_validator(name):
    return Draft202012Validator(SCHEMAS[f"{name}.json"])


@pytest.fixture
def run_and_validate(tmp_path, monkeypatch, capsys):
    def run(*argv):
        main([*argv, "--format", "json"])
        result = json.loads(capsys.readouterr().out)
        get_validator(f"{argv[0]}-result").validate(result)
        return result

    monkeypatch.chdir(tmp_path)
    return run


def test_schemas_are_current():
    assert json.loads(json.dumps(generate_schemas())) == SCHEMAS, "Run `python -m tools.generate_schemas`."


@pytest.mark.parametrize(
    ("argv", "list_field"),
    [
        (["check", str(FORMAT_1 / "recordings/frieze.glassroom")], "programs"),
        (["class", "new-course", "course"], "summary"),
        (["devices"], "devices"),
        (["rules", "all"], "rules"),
        (["start", "workspace"], "lessons"),
    ],
)
def test_command_output_is_valid(run_and_validate, argv, list_field):
    assert run_and_validate(*argv)[list_field]


def test_verify_and_doctor_output_is_valid(run_and_validate, monkeypatch):
    monkeypatch.setattr(HeadlessHost, "get_browser_info", lambda _: {"renderer": "SwiftShader"})
    monkeypatch.delattr(HeadlessHost, "run")
    assert run_and_validate("verify", "--only", "meadow")["exercises"][0]["problems"]
    assert {item["ok"] for item in run_and_validate("doctor")["checks"]} == {True, False}


@pytest.mark.browser
def test_grade_output_is_valid(run_and_validate):
    code = load_builtin_course().load_exercise("mosaic").starter + "\n// Edited."
    notebook = create_notebook([create_cell("code", format_answer_source("mosaic", code))])
    Path("answers.ipynb").write_text(dump_notebook(notebook))
    (submission,) = run_and_validate("grade", "answers.ipynb")["submissions"]
    assert any(exercise["criteria"] and exercise["findings"] for exercise in submission["exercises"])


@pytest.mark.parametrize(
    ("name", "directory", "pattern"),
    [
        ("device", ROOT / "checker", "**/devices/*.toml"),
        ("device", FORMAT_1, "**/devices/*.toml"),
        ("exercise", ROOT / "notebooks", "**/exercise.toml"),
        ("exercise", FORMAT_1, "**/exercise.toml"),
    ],
)
def test_toml_files_are_valid(name, directory, pattern):
    paths = list(directory.glob(pattern))
    assert paths
    for path in paths:
        get_validator(name).validate(tomllib.loads(path.read_text()))


def test_settings_are_valid():
    document = tomllib.loads((FORMAT_1 / "project/pyproject.toml").read_text())
    get_validator("settings").validate(document["tool"]["glassroom"])


@pytest.mark.parametrize(
    ("name", "document", "expected"),
    [
        ("settings", {"frames": 3, "budgets": {"draws": 50}}, True),
        ("settings", {"frame": 3}, False),
        ("settings", {"budgets": {"draw": 50}}, False),
        ("settings", {"thresholds": {"line-width": {"most": "2"}}}, False),
        ("device", {"format": 1, "name": "téléphone", "base": "phone"}, True),
        ("device", {"format": 1, "name": "kiosk"}, False),
        ("device", {"format": 1, "name": "a/b", "base": "phone"}, False),
        ("exercise", {"format": 1, "title": "Tiles"}, False),
    ],
)
def test_schema_distinguishes_valid_from_invalid_input(name, document, expected):
    assert get_validator(name).is_valid(document) == expected
