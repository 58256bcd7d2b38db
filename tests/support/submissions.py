"""Sample students and submissions."""

import io
import json
import zipfile
from pathlib import PurePosixPath

from glassroom.classroom.lms.student import Student
from glassroom.common.notebook_io import create_cell, create_notebook
from glassroom.grading.notebook_matching import match_notebooks
from glassroom.grading.submission_files import SubmittedFile
from tests.support.helpers import COURSE

MEADOW = COURSE.load_exercise("meadow")
STUDENTS = [Student("007", "Zoë", "Müller", "z@x.edu"), Student("ana", "Ana", "de Silva", "a@x.edu")]
CURRENT_ANSWER, OLD_ANSWER = ["%%webgl meadow\nmine()"], ["%%webgl meadow\nold()"]
STARTER_ANSWER = [f"%%webgl meadow\n{MEADOW.starter}"]


def create_code_notebook(*sources):
    return create_notebook([create_cell("code", source, f"c{index}") for index, source in enumerate(sources)])


def match_submission(files):
    data = {
        name: json.dumps(create_code_notebook(*content)).encode() if isinstance(content, list) else content
        for name, content in files.items()
    }
    submitted_files = [
        SubmittedFile(name, PurePosixPath(name), value.__bytes__) for name, value in data.items()
    ]
    return match_notebooks(submitted_files, {"week": [MEADOW]}, COURSE)["week"]


def create_zip(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
