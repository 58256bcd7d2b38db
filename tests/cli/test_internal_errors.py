"""An unexpected exception exits 2, since 1 means findings."""

import json

import pytest

from glassroom import GlassroomError
from glassroom.browser.headless import HeadlessHost
from glassroom.cli import check, diagnosis
from glassroom.cli.main import main
from glassroom.common.run_status import RunStatus
from glassroom.course import verification
from glassroom.execution.plan import IncompleteRunError


def create_failing_function(error):
    def raise_error(*_):
        raise error

    return raise_error


def test_command_prints_one_line_and_verbose_adds_the_traceback(monkeypatch, capsys):
    monkeypatch.setattr(check, "_run_rules", create_failing_function(ValueError("two\nlines")))
    assert main(["rules"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "ValueError: two lines" in line and "--verbose" in line
    assert main(["rules", "--verbose"]) == 2
    assert "in raise_error" in capsys.readouterr().err


def test_verify_continues_with_the_next_exercise(monkeypatch, capsys):
    def verify_answers(exercise, *_):
        if exercise.id == "meadow":
            raise RecursionError
        return []

    monkeypatch.setattr(HeadlessHost, "get_browser_info", lambda _: {"renderer": "SwiftShader"})
    monkeypatch.setattr(verification, "verify_answers", verify_answers)
    assert main(["verify", "--only", "meadow", "--only", "mosaic", "--format", "json"]) == 2
    failed, verified = json.loads(capsys.readouterr().out)["exercises"]
    assert not failed["checked"] and "RecursionError" in failed["problems"][0]
    assert verified == {"id": "mosaic", "problems": [], "checked": True}


@pytest.mark.parametrize(
    ("error", "expected_exit_code"),
    [
        (GlassroomError("No browser."), 1),
        (ModuleNotFoundError(name="playwright"), 1),
        (IncompleteRunError(RunStatus.NOT_CHECKED, "Overloaded."), 2),
        (KeyError("renderer"), 2),
    ],
)
def test_doctor_distinguishes_a_missing_item_from_a_failed_probe(
    monkeypatch, capsys, error, expected_exit_code
):
    monkeypatch.setattr(HeadlessHost, "get_browser_info", create_failing_function(error))
    monkeypatch.setattr(diagnosis, "_LAB_EXTENSIONS", ())
    assert main(["doctor", "--format", "json"]) == expected_exit_code
    *other_items, browser_item = json.loads(capsys.readouterr().out)["checks"]
    assert all(item["ok"] for item in other_items)
    assert (browser_item["ok"], browser_item["checked"]) == (False, expected_exit_code == 1)
