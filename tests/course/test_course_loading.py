"""Finding exercises: Glassroom's, an instructor's own, and those of a release."""

import os
import shutil

import nbformat
import pytest

from glassroom import GlassroomError
from glassroom.cli.main import main
from glassroom.course.course import Course, load_adjacent_course
from glassroom.course.verification import find_lesson_problems
from tests.support.helpers import COURSE, read_json


def copy_meadow(notebooks, id_):
    return shutil.copytree(COURSE.notebooks_directory / "exercises/meadow", notebooks / "exercises" / id_)


def test_directory_without_exercises_falls_back_to_builtin_course(tmp_path):
    assert load_adjacent_course(tmp_path).load_exercise("meadow") is COURSE.load_exercise("meadow")


def test_a_release_has_its_own_exercises_and_no_solutions(tmp_path):
    copy_meadow(tmp_path / "week1", "meadow")
    copy_meadow(tmp_path / "week1", "orchard")
    shutil.copytree(COURSE.root / "solutions/meadow", tmp_path / "solutions/meadow")
    course = load_adjacent_course(tmp_path / "week1")
    assert course.load_exercise("meadow").read_solution() == ""
    with pytest.raises(GlassroomError, match="Did you mean 'orchard'"):
        course.load_exercise("orchad")


def test_edited_exercise_is_reloaded_with_its_solutions(tmp_path):
    starter = copy_meadow(tmp_path / "notebooks", "orchard") / "starter.js"
    shutil.copytree(COURSE.root / "solutions/meadow", tmp_path / "solutions/orchard")
    first = load_adjacent_course(tmp_path / "notebooks").load_exercise("orchard")
    assert first.read_solution() == COURSE.load_exercise("meadow").read_solution()
    assert load_adjacent_course(tmp_path / "notebooks").load_exercise("orchard") is first
    starter.write_text("// new")
    os.utime(starter, (1, 1))
    assert load_adjacent_course(tmp_path / "notebooks").load_exercise("orchard").starter == "// new"


def test_new_course_is_valid_and_nothing_is_overwritten(tmp_path, capsys):
    assert main(["class", "new-course", str(tmp_path)]) == 0
    assert (
        main(
            [
                "class",
                "new-exercise",
                "second",
                "--course",
                str(tmp_path),
                "--like",
                "meadow",
                "--lesson",
                "02-more",
            ]
        )
        == 0
    )
    course = Course(tmp_path)
    assert course.exercise_ids_by_lesson == {"01-lesson": ["first"], "02-more": ["second"]}
    assert list(find_lesson_problems(course)) == []
    nbformat.validate(read_json(tmp_path / "notebooks/02-more.ipynb"))
    for id_ in ("second", "meadow", "../x"):
        assert main(["class", "new-exercise", id_, "--course", str(tmp_path)]) == 2
    assert main(["class", "new-course", str(tmp_path)]) == 2
    assert "is not empty" in capsys.readouterr().err
