"""Final grades and exports after a second roster, a merge and a drop, through the command line."""

import pytest

from glassroom.cli.main import main

pytestmark = pytest.mark.slow


def run_command(classroom, *arguments):
    return main(["class", *map(str, arguments), "-C", str(classroom.root)])


def test_grades_follow_a_student_through_a_second_roster_a_merge_and_a_drop(classroom, tmp_path):
    (roster := tmp_path / "moodle.csv").write_text(
        "Anmeldename,Vorname,Nachname,E-Mail-Adresse\nana,Ana,Silva,a@x.edu\nb+kim,Bo,Kim,b@x.edu\n"
    )
    assert run_command(classroom, "roster", roster) == 2  # Bo's two rows share only the name.
    classroom.submit("ana", {"meadow": 10, "mosaic": 10})
    classroom.submit("b+kim", {"meadow": 5, "mosaic": 5})
    classroom.run("grade")
    classroom.set_manual_score("b+kim", "question-1", 2)
    classroom.run("feedback")
    totals = classroom.get_totals()

    assert run_command(classroom, "merge", "b+kim", "bo") == 0
    assert classroom.get_totals() == {"ana": totals["ana"], "bo": totals["b+kim"]}
    assert classroom.list_feedback() == ["ana", "bo"]
    assert classroom.run("grade", "--student", "b+kim")["entered"] == 0
    assert run_command(classroom, "roster", roster) == 0
    assert classroom.export("canvas")["bo"]["ID"] == "52"
    assert float(classroom.export("moodle")["b+kim"]["week"]) == totals["b+kim"]

    assert run_command(classroom, "drop", "a@x.edu") == 0
    assert [*classroom.export("moodle")] == ["b+kim"]
    assert classroom.run("report")["totals"]["count"] == 1
    assert run_command(classroom, "drop", "--undo", "ana") == 0
    assert classroom.get_totals()["ana"] == totals["ana"]


def test_merge_completes_beside_an_assignment_that_nbgrader_named(classroom):
    (classroom.root / "source/problem set 1").mkdir()
    assert main(["class", "merge", "bo", "ana", "-C", str(classroom.root)]) == 0
    assert classroom.export().keys() == {"ana", "cy"}
