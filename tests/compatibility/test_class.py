"""A class that 0.1.0 graded. Dee's manual zeros and Eve's scores were given for work that they have replaced."""

import csv
import tarfile
from pathlib import Path

import pytest

from glassroom.classroom.classroom import Classroom
from glassroom.classroom.final_grades import load_final_grades
from glassroom.classroom.submission import SubmittedWork
from glassroom.classroom.submission_store import IncomingSubmission
from glassroom.cli.main import main
from tests.support.class_driver import ClassDriver

pytestmark = pytest.mark.slow
FIXTURES = Path(__file__).with_name("format-1")


@pytest.fixture
def old_class(tmp_path, fake_grader):
    with tarfile.open(FIXTURES / "class.tar.xz") as archive:
        archive.extractall(tmp_path)
    return ClassDriver(tmp_path / "graphics")


def test_stored_hashes_keep_their_values(old_class):
    """Grade records hold these values. If one changes, an upgrade invalidates every recorded grade."""
    assignment = Classroom(old_class.root).get_assignment("week")
    work = SubmittedWork.from_student(assignment, "ana")
    incoming = IncomingSubmission({"week.ipynb": b"{}"}, "source", None, None)
    actual = {
        "exercises": assignment.exercise_hashes,
        "release": assignment.release_hash,
        "submission": work.content_hash,
        "questions": work.compute_versions("week"),
        "collected": incoming.create_version().content_hash,
        "seed": assignment.compute_seed(assignment.course.load_exercise("meadow")),
        "feedback": load_final_grades(assignment)["ana"].version,
    }
    assert actual == {
        "exercises": {
            "meadow": "f3c0bd6a22af803b616a771bef91c285",
            "mosaic": "2ded024ca10b3cc5588ef878efb413ae",
        },
        "release": "bf6e0a8ea2b8c2711edb41830f7c0af6",
        "submission": "fc2abcf4200c4741f855c3a0620dfca1",
        "questions": {
            "webgl-score-meadow": "782cc2f5fc3eb72b189a963572489d03",
            "webgl-score-mosaic": "cf929abcd8c06e4716a65ddef5b2f30f",
            "question-1": "f09c0304f7ec9a432d7d40a7e5704d3b",
        },
        "collected": "69d2e3d2e6e971b04c03858ca3db4518",
        "seed": 503895439,
        "feedback": "42ce1b260eacceee9abed0414547de12",
    }


def test_scores_for_current_work_are_exported_as_before(old_class):
    with (FIXTURES / "class.csv").open() as file:
        expected = {row["id"]: row for row in csv.DictReader(file)}
    expected["gus"]["hours_late"] = ""  # His work has no time, which 0.1.0 exported as 0.
    rows = old_class.export()
    assert (rows.pop("dee")["status"], rows.pop("eve")["status"]) == ("held for review", "not graded yet")
    assert rows == {id_: row for id_, row in expected.items() if id_ not in ("dee", "eve")}
    assert old_class.list_feedback() == ["ana"]


def test_grading_runs_only_the_answers_that_changed(old_class, fake_grader):
    result = old_class.run("grade", exit_code=2)
    assert (result["ran"], result["entered"], result["other_version"]) == (1, 1, 10)
    old_class.run("review", "--discard")
    expected = {"ana": 17.5, "bo": 4, "cy": 12.5, "dee": 15, "eve": 15, "gus": "needs a manual grade"}
    assert old_class.get_totals() == expected
    old_class.run("release", "--force")
    assert old_class.run("grade")["ran"] == 0
    assert old_class.get_totals() == expected
    assert "data:image/png" in (old_class.root / "autograded/bo/week/week.ipynb").read_text()
    changes = old_class.run("grade", "--regrade")["changes"]
    assert [(change["student"], change["exercise"]) for change in changes] == [
        ("bo", "mosaic"),
        ("cy", "meadow"),
    ]


def test_old_sources_are_recognized(old_class):
    before = old_class.get_totals()
    old_class.run("collect", old_class.root.with_name("first"))
    old_class.run("collect", old_class.root.with_name("second"))
    assert old_class.get_totals() == before


def test_comments_findings_and_unused_extensions_are_kept(old_class):
    old_class.run("feedback", "--student", "ana")
    assert "Name the precision." in old_class.read_feedback("ana")
    assert "low-precision-int" in [rule["rule"] for rule in old_class.run("report")["rules"]]
    old_class.submit("fay", {"mosaic": 10}, time="2026-02-03 12:00")
    old_class.run("grade", "--student", "fay")
    assert old_class.get_totals()["fay"] == 10


def test_a_merge_keeps_the_scores_that_count(old_class):
    for arguments in (["ana", "fay"], ["cy", "bo"], ["cy", "bo", "--keep", "cy"]):
        main(["class", "merge", *arguments, "-C", str(old_class.root)])
    totals = old_class.get_totals()
    assert (totals["fay"], totals["bo"], totals.keys() & {"ana", "cy"}) == (17.5, 12.5, set())
