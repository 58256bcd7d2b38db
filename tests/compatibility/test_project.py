"""A project's settings, device file and baseline, and a user's course, as release 0.1.0 read them."""

import copy
import tomllib

import msgspec
import pytest

import glassroom
from glassroom.config import baseline
from glassroom.config.settings import Settings, load_settings
from glassroom.course.course import Course
from glassroom.devices import resolve_devices
from tests.compatibility.fixtures import FORMAT_1, copy_fixture

KNOWN_FINDINGS = [
    ("blocking-readback", 35),
    ("gl-error", 30),
    ("low-precision-float", 11),
    ("over-budget", None),
    ("over-budget", None),
]


@pytest.fixture
def project(monkeypatch):
    directory = copy_fixture("project")
    monkeypatch.chdir(directory)
    return directory


def read_toml(path):
    return tomllib.loads(path.read_text())


def select_stored_fields(loaded, stored):
    """Return `loaded` in its JSON form, with only the keys that `stored` has at each level."""
    value = msgspec.json.decode(msgspec.json.encode(loaded))
    if isinstance(stored, dict):
        return {key: select_stored_fields(value[key], item) for key, item in stored.items()}
    if isinstance(stored, list):
        return [select_stored_fields(*pair) for pair in zip(value, stored, strict=True)]
    return value


def test_baseline_matches_every_finding(project):
    report = glassroom.check("site.glassroom", views=False)
    (program,) = report.programs
    assert (program.findings, program.unjudged, report.notes, report.exit_code) == ([], [], [], 0)
    assert sorted((finding.rule, finding.line) for finding in program.known) == KNOWN_FINDINGS
    assert program.devices == ["desktop", "kiosk"]


def test_baseline_matches_after_messages_are_reworded(project):
    (program,) = glassroom.check("site.glassroom", views=False).programs
    program.findings, program.known = (
        [copy.replace(finding, message="Reworded.") for finding in program.known],
        [],
    )
    baseline.apply_baseline(project / "glassroom-baseline.json", [(program, Settings())], update=False)
    assert (program.findings, len(program.known)) == ([], len(KNOWN_FINDINGS))


def test_baseline_update_writes_the_same_entries(project):
    path = project / "glassroom-baseline.json"
    original = msgspec.json.decode(path.read_bytes())
    glassroom.check("site.glassroom", views=False, update_baseline=True)
    assert msgspec.json.decode(path.read_bytes()) == original


def test_settings_keep_every_value():
    directory = FORMAT_1 / "project"
    stored = read_toml(directory / "pyproject.toml")["tool"]["glassroom"]
    expected = stored | {
        "devices": ["desktop", str(directory / "devices/kiosk.toml")],
        "root": str(directory / "site"),
        "baseline": str(directory / "glassroom-baseline.json"),
    }
    assert select_stored_fields(load_settings(directory / "pyproject.toml"), stored) == expected


def test_device_file_keeps_every_value_and_inherits_the_rest():
    path = FORMAT_1 / "project/devices/kiosk.toml"
    stored = read_toml(path)
    device, base = resolve_devices([path, stored.pop("base")])
    assert select_stored_fields(device, stored) == stored
    assert device.get_limits(1) == base.get_limits(1) | {"MAX_TEXTURE_SIZE": 2048}


def test_user_course_keeps_its_lesson_and_exercise():
    course = Course(FORMAT_1 / "course")
    stored = read_toml(FORMAT_1 / "course/notebooks/exercises/tiles/exercise.toml")
    exercise = course.load_exercise("tiles")
    assert course.exercise_ids_by_lesson == {"01-lesson": ["tiles"]}
    assert select_stored_fields(exercise.config, stored) == stored
    assert exercise.is_attempt(exercise.read_solution()) and exercise.starter and exercise.scene
