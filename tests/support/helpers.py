import json
import os
import subprocess
import sys
from pathlib import Path

from glassroom.common.notebook_io import find_webgl_cells, format_answer_source, set_cell_source
from glassroom.course.course import load_builtin_course

ROOT = Path(__file__).parents[2]
COURSE = load_builtin_course()
LESSON_FILENAME = "01-limits.ipynb"
LESSON_EXERCISE_IDS = COURSE.exercise_ids_by_lesson["01-limits"]


def run_python(*arguments, cwd=None, executable=sys.executable, **env):
    path = f"{Path(executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        [executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PATH": path, **env},
        capture_output=True,
        text=True,
    )


def run_glassroom(*arguments, **options):
    return run_python("-m", "glassroom", *arguments, **options)


def read_solution(exercise_id, file="solution.js"):
    return COURSE.load_exercise(exercise_id).read_solution(file)


def read_json(path):
    return json.loads(Path(path).read_text())


def write_json(path, notebook):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))
    return path


def get_answer_cell(notebook, exercise_id):
    return notebook["cells"][
        next(cell.index for cell in find_webgl_cells(notebook) if cell.exercise_id == exercise_id)
    ]


def set_answers(notebook, answers):
    for exercise_id, code in answers.items():
        set_cell_source(get_answer_cell(notebook, exercise_id), format_answer_source(exercise_id, code))
    return notebook


class JobLoggingHost:
    """Delegates to `host`, and appends every job to `jobs`."""

    def __init__(self, host):
        self.host, self.jobs = host, []

    def run(self, job):
        self.jobs.append(job)
        return self.host.run(job)
