"""Build a Gradescope autograder bundle, and run it there. Running it needs neither nbgrader nor Jupyter."""

import json
import sys
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

from ..common.files import open_atomically, prepare_output, read_text, write_atomically
from ..course.course import PRACTICE_SEED, Course
from .cache import GradingTask
from .notebook_grader import NotebookGrader, format_student_summary
from .notebook_matching import match_notebooks
from .scheduler import GradingScheduler
from .submission_files import list_files

_JUPYTER_PACKAGES = (
    "anywidget",
    "ipykernel",
    "ipywidgets",
    "jupyterlab",
    "nbconvert",
    "nbformat",
    "nbgrader",
    "nbval",
    "pythreejs",
    "sqlalchemy",
)
# Gradescope's Ubuntu has neither Python 3.15 nor a Chromium that runs without snap.
_SETUP_SCRIPT = """#!/usr/bin/env bash
set -euo pipefail
apt-get update
apt-get install -y python3-venv
python3 -m venv /autograder/uv
/autograder/uv/bin/pip install uv
/autograder/uv/bin/uv venv --python {python} /autograder/venv
/autograder/uv/bin/uv pip install --python /autograder/venv -r /autograder/source/requirements.txt
PLAYWRIGHT_BROWSERS_PATH=/autograder/browsers /autograder/venv/bin/playwright install --with-deps chromium
"""
_RUN_SCRIPT = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
export PYTHONPATH="$PWD/source" PLAYWRIGHT_BROWSERS_PATH="$PWD/browsers"
venv/bin/python -m glassroom.grading.gradescope "$PWD"
"""


def write_bundle(release_directory: Path, secret: str, path: Path) -> None:
    """Write a zip of this package, the `release_directory` directory and `secret`, with mode 0600."""
    package = Path(__file__).parents[1]
    requirements = [r for r in map(Requirement, metadata.requires("glassroom") or ()) if not r.marker]
    names = {r.name for r in requirements if r.name not in _JUPYTER_PACKAGES}
    texts = {
        "setup.sh": _SETUP_SCRIPT.format(python=f"{sys.version_info.major}.{sys.version_info.minor}"),
        "run_autograder": _RUN_SCRIPT,
        "requirements.txt": "".join(f"{name}=={metadata.version(name)}\n" for name in sorted(names)),
        "secret": secret,
        "glassroom_course/notebooks/exercises/.keep": "",  # The built-in course is omitted.
    }
    files = {
        f"{prefix}/{file.relative_to(directory).as_posix()}": file
        for directory, prefix in ((package, "glassroom"), (release_directory, "assignment"))
        for file in sorted(directory.rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    with (
        prepare_output(path),
        open_atomically(path, private=True) as output,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle,
    ):
        for name, text in texts.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = (
                3,
                (0o100755 if text.startswith("#!") else 0o100644) << 16,
            )
            bundle.writestr(member, text)
        for name, file in files.items():
            bundle.write(file, name)


def compute_results(root: Path) -> dict[str, Any]:
    """Students see the results immediately and can resubmit, so the findings come from the practice inputs."""
    course, secret = Course(root / "source/assignment", released=True), read_text(root / "source/secret")
    exercises_by_lesson = {
        name: [course.load_exercise(id_) for id_ in ids]
        for name, ids in course.exercise_ids_by_lesson.items()
        if ids
    }
    tests: list[dict[str, Any]] = []
    notes = []
    with GradingScheduler(None) as scheduler:
        matches = match_notebooks(list_files(root / "submission"), exercises_by_lesson, course)
        for name, matched_notebook in matches.items():
            grader = NotebookGrader(
                scheduler,
                exercises_by_lesson[name],
                matched_notebook.answers,
                lambda e: e.compute_grading_seed(secret),
                "score",
                matched_notebook.read_error,
            )
            notes += [*matched_notebook.answers.notes, matched_notebook.read_error]
            for exercise in grader.exercises:
                grade, attempt, _ = grader.get_best_attempt(exercise)
                output = grade.detail
                if attempt:
                    practice_grade = scheduler.submit(
                        GradingTask(exercise, attempt.code, PRACTICE_SEED, "findings")
                    ).result()
                    summary = format_student_summary(grade, exercise)
                    output = f"{summary}\n\nOn the practice inputs:\n{practice_grade.text}"
                test = {
                    "name": f"{exercise.id}: {exercise.config.title}",
                    "max_score": exercise.config.points,
                }
                if grade.score is None:
                    notes.append(
                        f"{exercise.id} has NO SCORE YET. Hand in again, or ask your instructor to grade it."
                    )
                    tests.append(
                        {**test, "status": "failed", "output": output, "tags": ["needs a manual grade"]}
                    )
                else:
                    tests.append({**test, "score": grade.score, "output": output})
    return {
        "score": round(sum(test.get("score", 0) for test in tests), 2),
        "output": "\n".join(dict.fromkeys(filter(None, notes))),
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "stdout_visibility": "hidden",
        "tests": tests,
    }


if __name__ == "__main__":
    # After an internal error no file is written, and Gradescope reports that the autograder failed.
    write_atomically(
        Path(sys.argv[1], "results/results.json"), json.dumps(compute_results(Path(sys.argv[1])), indent=2)
    )
