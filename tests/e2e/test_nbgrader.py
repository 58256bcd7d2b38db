"""The lesson through nbgrader's own commands."""

import copy

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.api import Gradebook

from glassroom import start
from glassroom.common.notebook_io import get_cell_source
from glassroom.workspace.journal import Journal, RunEntry
from tests.support.helpers import (
    COURSE,
    LESSON_EXERCISE_IDS,
    LESSON_FILENAME,
    get_answer_cell,
    read_json,
    read_solution,
    run_python,
    set_answers,
    write_json,
)
from tests.support.lab import KERNEL_METADATA

pytestmark = pytest.mark.browser

CONFIG = """from glassroom.classroom.nbgrader import configure
c = get_config()
configure(c)
"""


def run_nbgrader(course, *arguments):
    return run_python("-m", "nbgrader", *arguments, cwd=course)


def create_python_test_cell():
    fields = {"grade": True, "solution": False, "locked": True, "task": False, "schema_version": 3}
    return new_code_cell("assert 1 == 2", metadata={"nbgrader": {**fields, "grade_id": "sums", "points": 2}})


@pytest.fixture
def course(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text(CONFIG)
    start(tmp_path / "source/week1", solved=True)
    for path in (tmp_path / "source/week1").glob("*.ipynb"):
        if path.name != LESSON_FILENAME:
            path.unlink()
    Journal.for_directory(tmp_path / "source/week1").add_entry(
        COURSE.load_exercise("meadow"), RunEntry(read_solution("meadow"))
    )
    return tmp_path


def test_release_autograde_and_feedback_give_the_expected_scores(course):
    python_notebook = new_notebook(cells=[create_python_test_cell()], metadata=KERNEL_METADATA)
    write_json(course / "source/week1/python.ipynb", python_notebook)
    process = run_nbgrader(course, "generate_assignment", "week1")
    assert process.returncode == 0, process.stderr
    assert {path.name for path in (course / "release/week1").iterdir()} == {
        LESSON_FILENAME,
        "python.ipynb",
        "exercises",
    }
    release = read_json(course / "release/week1" / LESSON_FILENAME)
    text = "".join(map(get_cell_source, release["cells"]))
    assert "UNPACK_SKIP_PIXELS" not in text
    assert "must_pass" not in text

    def create_submission(student, answers):
        return student, set_answers(copy.deepcopy(release), answers)

    partial_answer = read_solution("panorama").replace("1600", "3200")
    unreadable_shader_answer = read_solution("meadow").replace(
        "attribute vec3 tint;", "attribute vec3 tint; float odd[int(length(vec2(3, 4)))];"
    )
    submissions = dict(
        [
            create_submission("full", {id_: read_solution(id_) for id_ in LESSON_EXERCISE_IDS}),
            create_submission("idle", {}),
            create_submission(
                "some",
                {"panorama": partial_answer, "airfield": read_solution("airfield"), "lanterns": "throw 1"},
            ),
            create_submission("messy", {"meadow": read_solution("meadow")}),
            create_submission(
                "unchecked", {"meadow": unreadable_shader_answer, "airfield": read_solution("airfield")}
            ),
        ]
    )
    messy = submissions["messy"]
    messy["cells"].append({**copy.deepcopy(get_answer_cell(messy, "meadow")), "id": "pasted"})
    messy["cells"].remove(get_answer_cell(messy, "lanterns"))
    messy["cells"].append(new_code_cell(f"open({str(course / 'ran')!r}, 'w')"))
    for cell in messy["cells"]:
        if get_cell_source(cell).startswith("%webgl_score"):
            cell.update(source="10", outputs=[{"output_type": "stream", "name": "stdout", "text": "passed"}])
            cell["metadata"]["nbgrader"]["points"] = 99
    for student, notebook in submissions.items():
        write_json(course / "submitted" / student / "week1" / LESSON_FILENAME, notebook)
    write_json(course / "submitted/idle/week1/python.ipynb", read_json(course / "release/week1/python.ipynb"))

    process = run_nbgrader(course, "autograde", "week1")
    assert process.returncode == 0, process.stderr
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        submission_rows = {student: gradebook.find_submission("week1", student) for student in submissions}
        assert {student: row.score for student, row in submission_rows.items()} == {
            "full": 70,
            "idle": 0,
            "some": 15,
            "messy": 10,
            "unchecked": 10,
        }
        assert {row.max_score for row in submission_rows.values()} == {72}
        assert [student for student, row in submission_rows.items() if row.needs_manual_grade] == [
            "unchecked"
        ]
    assert not (course / "ran").exists()

    assert run_nbgrader(course, "generate_feedback", "week1", "--student", "some").returncode == 0
    feedback = (course / "feedback/some/week1/01-limits.html").read_text()
    assert "The picture is wrong on spec-minimum." in feedback
    assert (course / ".glassroom-secret").read_text().strip() not in feedback


def test_python_test_in_an_exercise_notebook_is_rejected(course):
    notebook = read_json(course / "source/week1" / LESSON_FILENAME)
    notebook["cells"].append(create_python_test_cell())
    write_json(course / "source/week1" / LESSON_FILENAME, notebook)
    process = run_nbgrader(course, "generate_assignment", "week1")
    assert process.returncode != 0
    assert "Move it to a notebook of its own" in process.stderr
