"""What `glassroom grade` does with no browser."""

import csv
import io

from glassroom import grade
from glassroom.cli.main import main
from glassroom.common.spreadsheet import format_csv
from glassroom.course.copying import copy_exercise, set_points
from tests.support.helpers import COURSE, LESSON_FILENAME, read_json, write_json
from tests.support.submissions import STARTER_ANSWER, create_code_notebook


def test_formulas_are_escaped_in_csv():
    rows = list(csv.reader(io.StringIO(format_csv([["=1+1", " @x", "-2", 'a,"b"\nc', -2.5, 10.0, 0, None]]))))
    assert rows == [["'=1+1", "' @x", "'-2", 'a,"b"\nc', "-2.5", "10", "0", ""]]


def test_grade_writes_csv_with_no_zero_for_an_unreadable_file(tmp_path, capsys):
    write_json(tmp_path / "a.ipynb", read_json(COURSE.notebooks_directory / LESSON_FILENAME))
    (tmp_path / "b.ipynb").write_text("{")
    assert main(["grade", str(tmp_path), "--format", "csv"]) == 2
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [(row["status"], row["score"], row["meadow"]) for row in rows] == [
        ("graded", "0", "0"),
        ("unreadable", "", ""),
    ]


def test_exercises_beside_a_submission_are_not_trusted(tmp_path):
    set_points(copy_exercise(COURSE, "meadow", tmp_path), 99)
    write_json(tmp_path / "week.ipynb", create_code_notebook(*STARTER_ANSWER))
    assert grade(tmp_path).submissions[0].max_score == 70
    assert grade(tmp_path, course=tmp_path).submissions[0].max_score == 99
