"""A wheel and a git URL each install outside the checkout, and run the lesson."""

import json
import os
import shutil
import subprocess
import venv

import pytest
from playwright.sync_api import expect, sync_playwright

from glassroom.browser.launch import launch_browser
from tests.support.helpers import LESSON_FILENAME, ROOT, read_solution, run_glassroom, run_python
from tests.support.lab import LabDriver, start_lab_server

pytestmark = pytest.mark.browser


def run_git(*arguments, cwd):
    identity = ["-c", "user.name=Glassroom", "-c", "user.email=tests@example.invalid"]
    return subprocess.run(
        ["git", *identity, *arguments], cwd=cwd, check=True, capture_output=True, text=True
    ).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a fresh repository, so that uncommitted work is what gets tested."""
    directory = tmp_path_factory.mktemp("repository")
    for name in run_git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, directory / name)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run_git(*arguments, cwd=directory)
    return directory


@pytest.fixture(scope="module")
def fresh_python(tmp_path_factory):
    venv_directory = tmp_path_factory.mktemp("fresh") / "env"
    venv.create(venv_directory, with_pip=True)
    return venv_directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_grades_and_runs_a_lesson(repository, fresh_python, tmp_path, source):
    if source == "wheel":
        build_process = run_python("-m", "build", "--outdir", tmp_path / "dist", repository)
        assert build_process.returncode == 0, build_process.stderr
        (target,) = (tmp_path / "dist").glob("*.whl")
    else:
        target = f"git+{repository.as_uri()}"
    options = {"executable": fresh_python, "cwd": tmp_path}
    run_python("-m", "pip", "uninstall", "--yes", "glassroom", **options)
    install_process = run_python("-m", "pip", "install", "--no-compile", target, **options)
    assert install_process.returncode == 0, install_process.stderr
    assert (
        "site-packages" in run_python("-c", "import glassroom; print(glassroom.__file__)", **options).stdout
    )

    assert run_glassroom("start", "solved", "--solved", **options).returncode == 0
    grade_process = run_glassroom("grade", f"solved/{LESSON_FILENAME}", "--format", "json", **options)
    assert json.loads(grade_process.stdout)["submissions"][0]["score"] == 70

    with start_lab_server(tmp_path, fresh_python) as url, sync_playwright() as playwright:
        lab = LabDriver(launch_browser(playwright, "swiftshader")[0].new_page(), url).open(LESSON_FILENAME)
        lab.run_cell(lab.find_cell("%load_ext"))
        index = lab.find_cell("%%webgl airfield")
        expect(lab.get_cell(index).locator(".cm-content")).to_have_attribute("data-language", "javascript")
        expect(lab.run_and_get_view(index, "%%webgl airfield\n" + read_solution("airfield"))).to_contain_text(
            "10 of 10 points"
        )
