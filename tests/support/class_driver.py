"""Drives a real class through the command line. Only the browser is replaced: `score(N)` earns N points."""

import csv
import io
import json
import os
import re
import shutil
import zipfile
from contextlib import contextmanager, redirect_stdout
from datetime import datetime

from nbgrader.api import Gradebook

from glassroom.cli.main import main
from glassroom.common.notebook_io import get_cell_source
from glassroom.grading.answers import get_grade_id
from glassroom.grading.cache import AnswerGrade, create_unchecked_grade
from tests.support.helpers import read_json, set_answers, write_json


class FakeGrader:
    """`offset` is added to every score, as an upgrade might. With `is_broken`, nothing can be checked."""

    def __init__(self):
        self.offset, self.is_broken, self.run_count = 0, False, 0

    def grade_task(self, task):
        self.run_count += 1
        if self.is_broken:
            return create_unchecked_grade("The browser stopped."), ""
        match = re.search(r"score\((\d+)\)", task.code)
        fraction = min(10, (int(match[1]) if match else 10) + self.offset) / 10
        status = "passed" if fraction == 1 else "partly"
        return AnswerGrade(
            status, fraction * task.exercise.config.points, "Fake.", text="fake"
        ), "<p>view</p>"


class ClassDriver:
    def __init__(self, root):
        self.root, self._source_count = root, 0

    def run(self, command, *arguments, exit_code=0):
        """Run a command on the assignment `week`, and return its JSON result."""
        positional = [] if command == "roster" else ["week"]
        text = self._call([command, *positional, *arguments, "--format", "json"], exit_code)
        return json.loads(text) if text else None

    def _call(self, arguments, exit_code):
        with redirect_stdout(io.StringIO()) as output:
            actual_code = main(["class", *map(str, arguments), "-C", str(self.root)])
        assert exit_code in (None, actual_code), output.getvalue()
        self.exit_code = actual_code
        return output.getvalue()

    def export(self, layout="exercises"):
        rows = csv.DictReader(io.StringIO(self._call(["export", "week", "--format", layout], None)))
        return {row.get("id") or row.get("SIS Login ID") or row.get("Username"): row for row in rows}

    def get_totals(self):
        """The final score of each student who has work, or else the status."""
        return {
            id_: float(row["score"]) if row["score"] else row["status"]
            for id_, row in self.export().items()
            if row["status"] != "not handed in"
        }

    def create_notebook(self, scores, texts=None):
        notebook = set_answers(self.load_release(), {id_: f"score({value})" for id_, value in scores.items()})
        for cell in notebook["cells"]:
            cell["source"] = (texts or {}).get(get_grade_id(cell), get_cell_source(cell))
        return notebook

    def load_release(self):
        return read_json(self.root / "release/week/week.ipynb")

    def create_source(self, files, modified_at=None, as_zip=False):
        """`files` maps each path to a notebook or to text."""
        self._source_count += 1
        directory = self.root.with_name(f"source-{self._source_count}")
        for name, content in files.items():
            path = write_json(directory / name, content)
            if isinstance(content, str):
                path.write_text(content)
            if modified_at:
                os.utime(path, (datetime.fromisoformat(modified_at).timestamp(),) * 2)
        if as_zip:
            with zipfile.ZipFile(directory.with_suffix(".zip"), "w") as archive:
                for name in files:
                    archive.write(directory / name, name)
            return directory.with_suffix(".zip")
        return directory

    def submit(self, student, scores, texts=None, time=None):
        files = {f"{student}/week.ipynb": self.create_notebook(scores, texts)}
        source = self.create_source(files | ({f"{student}/timestamp.txt": f"{time} UTC"} if time else {}))
        self.run("collect", source)
        return source

    def collect_with_formgrader(self, student, notebook, time):
        """Write the files that nbgrader's Collect writes."""
        directory = self.root / "submitted" / student / "week"
        shutil.rmtree(directory, ignore_errors=True)
        write_json(directory / "week.ipynb", notebook)
        (directory / "timestamp.txt").write_text(f"{time} UTC")
        (directory / "submission_secret.txt").write_text(f"secret-{student}-{time}")

    def reassign(self, *arguments):
        shutil.rmtree(self.root / "source/week")
        self.run("assign", *arguments)
        self.run("release", "--force")

    @contextmanager
    def open_gradebook(self):
        with Gradebook(f"sqlite:///{self.root / 'gradebook.db'}") as book:
            yield book
            book.db.commit()

    def set_manual_score(self, student, grade_id, score, extra_credit=None, notebook="week"):
        """Update the grade as formgrader does on save or resolve."""
        with self.open_gradebook() as book:
            grade = book.find_grade(grade_id, notebook, "week", student)
            grade.manual_score, grade.extra_credit = score, extra_credit
            grade.needs_manual_grade = score is None and grade.auto_score is None

    def set_comment(self, student, grade_id, text):
        with self.open_gradebook() as book:
            book.find_comment(grade_id, "week", "week", student).manual_comment = text

    def list_feedback(self):
        return sorted(path.parts[-3] for path in self.root.glob("feedback/*/week/*.html"))

    def read_feedback(self, student):
        return (self.root / "feedback" / student / "week/week.html").read_text()
