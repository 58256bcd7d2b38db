"""A score is final only for the work, the release and the grader version that it was given for."""

import csv
import shutil
from contextlib import chdir

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.apps import ExportApp

from glassroom.classroom import autograding
from glassroom.classroom.commands import grade as grade_command
from glassroom.classroom.released_notebook import create_nbgrader_metadata
from glassroom.cli.main import main
from glassroom.common.errors import InputError
from glassroom.grading import cache
from tests.support.helpers import read_json, write_json

pytestmark = pytest.mark.slow
FULL, MEADOW, QUESTION = {"meadow": 10, "mosaic": 10}, "webgl-score-meadow", "question-1"
HELD, NOT_GRADED = "held for review", "not graded yet"


@pytest.fixture
def graded(classroom):
    """Ana has 4 + 10 automatic points, and a manual 2 for the question."""
    classroom.submit("ana", {"meadow": 4, "mosaic": 10}, {QUESTION: "Because."})
    classroom.run("grade")
    classroom.set_manual_score("ana", QUESTION, 2)
    assert classroom.get_totals() == {"ana": 16}
    return classroom


def export_with_nbgrader(classroom):
    """Run nbgrader's own `export`, and return its rows by student id."""
    with chdir(classroom.root):
        (app := ExportApp()).initialize([])
        app.start()
    with (classroom.root / "grades.csv").open() as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def test_manual_zero_for_a_pdf_is_held_after_a_resubmission(classroom):
    classroom.run("collect", classroom.create_source({"ana/week.pdf": "first"}), exit_code=2)
    classroom.run("grade", exit_code=2)
    for grade_id in (MEADOW, "webgl-score-mosaic", QUESTION):
        classroom.set_manual_score("ana", grade_id, 0)
    assert classroom.get_totals() == {"ana": 0}
    classroom.run("collect", classroom.create_source({"ana/week.pdf": "second"}), exit_code=2)
    assert classroom.get_totals() == {"ana": NOT_GRADED}
    classroom.submit("ana", FULL)
    classroom.run("grade", exit_code=2)
    assert (classroom.get_totals(), classroom.exit_code) == ({"ana": HELD}, 2)
    held = classroom.run("review", exit_code=2)["held"]
    assert [
        (held_grade["question"], held_grade["manual_score"], held_grade["auto_score"]) for held_grade in held
    ] == [
        ("meadow", 0, 10),
        ("mosaic", 0, 10),
        (QUESTION, 0, 0),
    ]
    classroom.run("review", "--keep", "--question", "mosaic")
    assert classroom.get_totals() == {"ana": HELD}
    classroom.run("review", "--discard")
    assert classroom.get_totals() == {"ana": 10}


def test_only_the_changed_answer_is_held_and_formgrader_resolves_it(graded):
    graded.set_manual_score("ana", MEADOW, 5)
    graded.submit("ana", {"meadow": 4, "mosaic": 9}, {QUESTION: "Because of precision."})
    graded.run("grade", exit_code=2)
    row = graded.export()["ana"]
    assert (row["meadow"], row["mosaic"], row[QUESTION], row["score"]) == ("5", "9", "", "")
    graded.set_manual_score("ana", QUESTION, 2)
    assert graded.get_totals() == {"ana": 16}
    graded.run("release", "--force")
    graded.run("grade")
    assert graded.get_totals() == {"ana": 16}


def test_comment_and_extra_credit_are_held(graded):
    graded.set_comment("ana", "webgl-answer-meadow", "Too many attributes.")
    graded.set_manual_score("ana", "webgl-score-mosaic", None, extra_credit=1)
    graded.submit("ana", {"meadow": 10, "mosaic": 8}, {QUESTION: "Because."})
    graded.run("grade", exit_code=2)
    graded.run("grade", "--regrade", exit_code=2)
    assert [held_grade["question"] for held_grade in graded.run("review", exit_code=2)["held"]] == [
        "meadow",
        "mosaic",
    ]
    graded.set_comment("ana", "webgl-answer-meadow", "Good.")
    graded.run("review", "--keep")
    assert graded.get_totals() == {"ana": 21}


def test_formgraders_collect_makes_the_grade_stale_everywhere(graded):
    graded.run("feedback")
    assert graded.list_feedback() == ["ana"]
    graded.collect_with_formgrader(
        "ana", graded.create_notebook(FULL, {QUESTION: "Because."}), "2099-01-01 00:00"
    )
    assert graded.get_totals() == {"ana": NOT_GRADED}
    assert graded.list_feedback() == []
    graded.run("feedback", exit_code=2)
    assert graded.run("replay", "ana", exit_code=2) is None
    assert graded.run("report")["totals"]["count"] == 0
    assert export_with_nbgrader(graded)["ana"]["score"] == ""


def test_nbgrader_export_omits_dropped_students_and_quotes_names(graded):
    with graded.open_gradebook() as gradebook:
        gradebook.update_or_create_student("ana", last_name="Silva, Jr.")
    assert main(["class", "drop", "bo", "-C", str(graded.root)]) == 0
    rows = export_with_nbgrader(graded)
    assert rows.keys() == {"ana", "cy"}
    assert (rows["ana"]["last_name"], rows["ana"]["score"]) == ("Silva, Jr.", "16.0")


def test_nbgrader_export_fails_if_the_release_is_unreadable(graded):
    graded.submit("ana", FULL)
    (graded.root / "release/week/week.ipynb").write_text("{")
    with pytest.raises(InputError):
        export_with_nbgrader(graded)
    assert not (graded.root / "grades.csv").exists()


@pytest.mark.parametrize(("is_resubmitted", "expected"), [(False, 16), (True, NOT_GRADED)])
def test_archiving_submissions_keeps_only_current_grades_final(graded, is_resubmitted, expected):
    if is_resubmitted:
        graded.submit("ana", FULL)
    shutil.rmtree(graded.root / "submitted")
    assert graded.get_totals() == {"ana": expected}


def test_partial_score_of_a_copy_is_not_final_if_the_notebook_is_unreadable(classroom):
    backup = classroom.create_notebook({"meadow": 4, "mosaic": 10})
    classroom.run("collect", classroom.create_source({"ana/week.ipynb": "{", "ana/backup.ipynb": backup}))
    classroom.run("grade", exit_code=2)
    row = classroom.export()["ana"]
    assert (row["meadow"], row["mosaic"], row["score"]) == ("", "10", "")
    assert classroom.run("grade", exit_code=2)["entered"] == 0
    classroom.set_manual_score("ana", MEADOW, 4)
    classroom.run("feedback")
    assert classroom.get_totals() == {"ana": 14}


def test_manual_grade_above_the_new_points_is_never_final(graded):
    graded.run("feedback")
    graded.reassign("meadow", "mosaic", "--points", 5, "--question", "1: Why?")
    assert (graded.get_totals(), graded.list_feedback()) == ({"ana": NOT_GRADED}, [])
    graded.run("grade", exit_code=2)
    graded.run("review", "--keep", exit_code=2)
    assert graded.get_totals() == {"ana": HELD}
    graded.set_manual_score("ana", QUESTION, 1)
    assert graded.get_totals() == {"ana": 8}


def test_questions_and_exercises_are_added_and_removed_after_grading(graded, fake_grader):
    run_count = fake_grader.run_count
    graded.reassign("mosaic", "tide", "--question", "4: How?", "--question", "3: Why?")
    graded.run("grade")
    row = graded.export()["ana"]
    assert [row[name] for name in ("mosaic", "tide", "question-2", QUESTION, "max_score")] == [
        "10",
        "0",
        "",
        "2",
        "27",
    ]
    graded.reassign("meadow", "mosaic")
    graded.run("grade")
    assert graded.get_totals() == {"ana": 14}
    graded.reassign("meadow", "mosaic", "--question", "3: Why?")
    graded.run("grade")
    assert graded.get_totals() == {"ana": 16}
    assert fake_grader.run_count == run_count


def test_notebook_is_added_and_removed_after_grading(graded):
    metadata = {"nbgrader": create_nbgrader_metadata("sums", 2, grade=True, locked=True)}
    path = write_json(
        graded.root / "source/week/python.ipynb", new_notebook(cells=[new_code_cell("1", metadata=metadata)])
    )
    graded.run("release", "--force")
    graded.run("grade")
    assert (graded.get_totals(), graded.export()["ana"]["max_score"]) == ({"ana": 16}, "25")
    path.unlink()
    graded.run("release", "--force")
    graded.run("grade")
    assert (graded.get_totals(), graded.export()["ana"]["max_score"]) == ({"ana": 16}, "23")


def test_failed_release_changes_nothing(graded):
    notebook = read_json(path := graded.root / "source/week/week.ipynb")
    notebook["cells"].append(new_code_cell("%%webgl no-such-exercise"))
    write_json(path, notebook)
    graded.run("release", "--force", exit_code=2)
    assert graded.get_totals() == {"ana": 16}
    assert not [*graded.root.glob(".glassroom-class/drafts/*")]


def test_upgrade_changes_no_score_until_a_regrade(graded, fake_grader, monkeypatch):
    fake_grader.offset = 1
    monkeypatch.setattr(cache, "compute_package_hash", lambda: "upgraded")
    for module in (autograding, grade_command):
        monkeypatch.setattr(module, "get_grader_version", lambda: "9.0")
    result = graded.run("grade")
    assert (result["ran"], result["entered"], result["other_version"]) == (0, 0, 2)
    graded.submit("ana", {"meadow": 4, "mosaic": 7}, {QUESTION: "Because."})
    assert graded.run("grade")["other_version"] == 1
    assert graded.get_totals() == {"ana": 4 + 8 + 2}
    result = graded.run("grade", "--regrade", "--student", "ana")
    assert result["changes"] == [{"student": "ana", "exercise": "meadow", "old_score": 4, "new_score": 5}]
    assert (result["ran"], result["other_version"], graded.get_totals()) == (2, 0, {"ana": 15})


def test_regrade_ignores_the_cache_and_keeps_a_score_that_it_cannot_check(graded, fake_grader):
    fake_grader.is_broken = True
    assert len(graded.run("grade", "--regrade", exit_code=2)["problems"]) == 2
    assert graded.get_totals() == {"ana": 16}
    fake_grader.is_broken, fake_grader.offset = False, 2
    graded.run("grade", "--regrade")
    assert graded.get_totals() == {"ana": 18}


def test_unchecked_answer_is_run_again(classroom, fake_grader):
    classroom.submit("ana", FULL)
    fake_grader.is_broken = True
    classroom.run("grade", exit_code=2)
    assert classroom.get_totals() == {"ana": "needs a manual grade"}
    fake_grader.is_broken = False
    classroom.run("grade")
    assert classroom.get_totals() == {"ana": 20}


def test_grades_stay_final_when_the_files_are_archived(graded):
    for name in ("submitted", "autograded"):
        shutil.rmtree(graded.root / name)
    assert graded.get_totals() == {"ana": 16}


@pytest.mark.parametrize("layout", ["canvas", "moodle"])
def test_lms_export_has_only_final_scores(graded, layout):
    graded.submit("bo", FULL)
    assert {id_: row["week"] for id_, row in graded.export(layout).items() if id_} == {"ana": "16"}
    assert graded.exit_code == 2


def test_feedback_and_replay_state_the_score_that_counts(graded):
    graded.set_manual_score("ana", MEADOW, 7)
    graded.set_comment("ana", QUESTION, "A <canvas> has `<b>` and more.")
    graded.run("feedback")
    page = graded.read_feedback("ana")
    assert "Your instructor gave 7 of 10 points." in page
    assert "A &lt;canvas&gt; has <code>&lt;b&gt;</code> and more." in page
    assert "Test cell" not in page and "Grade cell" not in page
    assert page.count("meadow: Ten attributes for one flower") == 2
    result = graded.run("replay", "ana")
    assert result["same"] and "7 counts" in result["summary"][0]
    graded.set_manual_score("ana", MEADOW, 8)
    graded.export()
    assert graded.list_feedback() == []
