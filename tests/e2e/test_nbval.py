import pytest

from glassroom import start
from glassroom.common.notebook_io import find_webgl_cells
from tests.support.helpers import (
    COURSE,
    LESSON_FILENAME,
    read_json,
    read_solution,
    run_python,
    set_answers,
    write_json,
)

pytestmark = pytest.mark.browser


def run_nbval(path, **env):
    return run_python("-m", "pytest", "--nbval", "-q", "-p", "no:cacheprovider", path, cwd=path.parent, **env)


def test_the_untouched_lessons_pass(is_exhaustive):
    process = run_nbval(COURSE.notebooks_directory / ("" if is_exhaustive else LESSON_FILENAME))
    assert process.returncode == 0, process.stdout


def test_the_solved_lessons_pass(tmp_path):
    start(tmp_path, solved=True)
    process = run_nbval(tmp_path)
    assert process.returncode == 0, process.stdout
    assert list((tmp_path / ".glassroom").iterdir()) == [], "A headless run wrote journal entries."


def test_broken_solutions_fail(tmp_path):
    start(tmp_path, solved=True)
    broken = {
        "meadow": read_solution("meadow").replace("0.625", "0.7"),
        "airfield": COURSE.load_exercise("airfield").starter,
    }
    process = run_nbval(
        write_json(tmp_path / LESSON_FILENAME, set_answers(read_json(tmp_path / LESSON_FILENAME), broken))
    )
    assert "2 failed" in process.stdout
    assert "meadow: failed, 0 of 10" in process.stdout
    assert "airfield: not attempted" in process.stdout


def test_no_browser_is_a_failure_and_not_a_pass():
    process = run_nbval(COURSE.notebooks_directory / LESSON_FILENAME, GLASSROOM_BROWSER="no-such-browser")
    assert (
        f"{len(find_webgl_cells(read_json(COURSE.notebooks_directory / LESSON_FILENAME)))} failed"
        in process.stdout
    )
    assert "Could not be checked" in process.stdout
