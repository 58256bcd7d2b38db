"""An instructor's own exercise works wherever a built-in one does."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from glassroom import check, grade, verify
from glassroom.browser.launch import launch_browser
from glassroom.cli.main import main
from glassroom.course.course import Course
from glassroom.course.variants import create_variant
from tests.support.helpers import read_json, read_solution, run_python, set_answers, write_json
from tests.support.lab import LabDriver, start_lab_server

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("own") / "mon cours"
    create_variant(root, "aurora", "skies", seed=1)
    return Course(root)


def test_variant_verifies_and_the_original_solution_scores_zero(course, tmp_path):
    assert verify(course.root).exit_code == 0
    lesson = course.list_lesson_paths()[0]
    assert "unguarded-highp" in [finding.rule for finding in check(lesson).programs[0].findings]
    for name, code in {
        "own": course.load_exercise("skies").read_solution(),
        "pasted": read_solution("aurora"),
    }.items():
        write_json(tmp_path / f"{name}.ipynb", set_answers(read_json(lesson), {"skies": code}))
    assert [submission.score for submission in grade(tmp_path, course=course.root).submissions] == [10, 0]


def test_release_runs_live_and_under_nbval_without_the_solution(course, tmp_path):
    class_options = ["-C", str(tmp_path / "class")]
    assert main(["class", "create", class_options[1]]) == 0
    assert (
        main(
            [
                "class",
                "assign",
                "week",
                "01-lesson",
                "--course",
                str(course.root),
                "--points",
                "4",
                *class_options,
            ]
        )
        == 0
    )
    assert main(["class", "release", "week", *class_options]) == 0
    week = shutil.copytree(tmp_path / "class/release/week", tmp_path / "course/week")
    assert sorted(path.name for path in week.rglob("*.*")) == [
        "01-lesson.ipynb",
        "exercise.toml",
        "scene.js",
        "starter.js",
    ]
    path = week / "01-lesson.ipynb"
    write_json(path, set_answers(read_json(path), {"skies": course.load_exercise("skies").read_solution()}))
    process = run_python(
        "-m",
        "pytest",
        "--nbval",
        "-q",
        "-p",
        "no:cacheprovider",
        path,
        course.notebooks_directory,
        cwd=tmp_path,
    )
    assert process.returncode == 0, process.stdout

    with start_lab_server(tmp_path) as url, sync_playwright() as playwright:
        lab = LabDriver(launch_browser(playwright, "swiftshader")[0].new_page(), url).open(
            "week/01-lesson.ipynb"
        )
        lab.run_cell(lab.find_cell("%load_ext"))
        expect(lab.run_and_get_view(cell_index := lab.find_cell("%%webgl skies"))).to_contain_text(
            "4 of 4 points"
        )
        expect(lab.get_cell(cell_index).get_by_role("button", name="Reset")).to_be_visible()
        expect(lab.get_cell(cell_index).get_by_role("button", name="Show the solution")).to_have_count(0)
