"""Random sequences of an instructor's actions, against a model of which scores are final."""

import copy
import itertools
import math
import os
import random
import shutil
import sys
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest
from sqlalchemy import Engine, event

DUE_DATE = datetime(2020, 2, 1, 12)
GRADE_IDS = {"meadow": "webgl-score-meadow", "mosaic": "webgl-score-mosaic", "why": "question-1"}
SEED_COUNT, STEP_COUNT = int(os.environ.get("GLASSROOM_MODEL_SEEDS", 3)), 30


@dataclass
class StudentModel:
    answers: dict = field(default_factory=dict)  # By question. Empty until work is collected.
    submitted_at: datetime | None = None
    extension: timedelta | datetime = timedelta()
    graded_versions: dict | None = None  # What formgrader shows; None if that is unknown.
    manual_grades: dict = field(default_factory=dict)  # By question, the score and its version.
    is_graded: bool = False


@dataclass
class ClassModel:
    students: dict = field(default_factory=lambda: {id_: StudentModel() for id_ in ("ana", "bo")})
    points: dict = field(default_factory=lambda: {"meadow": 10, "mosaic": 10, "why": 3})
    due_date: datetime = DUE_DATE

    def get_versions(self, student):
        return {name: (student.answers[name], points) for name, points in self.points.items()}

    def compute_total(self, student):
        """The only score that may be exported, or None if none may."""
        total = 0
        for name, version in self.get_versions(student).items():
            if name in student.manual_grades:
                score, graded_version = student.manual_grades[name]
                if graded_version != version:
                    return None
                total += score
            elif name != "why":
                total += student.answers[name] * self.points[name] / 10
            elif student.answers[name]:
                return None
        if isinstance(student.extension, datetime):
            deadline = max(student.extension, self.due_date)
        else:
            deadline = self.due_date + student.extension
        days_late = max(0, math.ceil((student.submitted_at - deadline) / timedelta(days=1)))
        return round(total - round(total * min(1, days_late / 10), 2), 2)

    def compute_totals(self):
        return {id_: self.compute_total(student) for id_, student in self.students.items() if student.answers}


def run_until_killed(action, operation_count):
    """Run `action` in a child that dies without any cleanup at its Nth write to a file or the database."""
    if pid := os.fork():
        assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) in (0, 9)
        return
    counter = itertools.count(1)

    def count_operation(*_):
        if next(counter) >= operation_count:
            os._exit(9)

    def audit(name, arguments):
        is_write = name == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if is_write or name in ("os.rename", "os.remove", "os.rmdir"):
            count_operation()

    exit_code = 1
    try:
        sys.addaudithook(audit)
        event.listen(Engine, "commit", count_operation)
        action()
        exit_code = 0
    finally:
        os._exit(exit_code)


class Simulation:
    """Each `do_` method applies one action to both the class and the model."""

    def __init__(self, classroom, rng):
        self.classroom, self.rng, self.model = classroom, rng, ClassModel()
        self.template, self.sources = classroom.load_release(), []
        self.clock, self.final_count = DUE_DATE - timedelta(days=1), 0
        classroom.load_release = lambda: copy.deepcopy(self.template)

    def choose_student(self):
        return self.rng.choice(list(self.model.students.items()))

    def run_command(self, update_model, *arguments, max_operations):
        """The command may first be killed. Until it is repeated, a final score is the old or the new one."""
        old_totals = self.model.compute_totals()
        update_model()
        if self.rng.random() < 0.3:
            operation_count = self.rng.randint(1, max_operations)
            run_until_killed(lambda: self.classroom.run(*arguments, exit_code=None), operation_count)
            for id_, total in self.export_totals().items():
                assert total in (None, old_totals.get(id_), self.model.compute_totals().get(id_)), id_
        self.classroom.run(*arguments)

    def export_totals(self):
        return {
            id_: float(row["score"]) if row["score"] else None for id_, row in self.classroom.export().items()
        }

    def do_roster(self):
        id_ = self.rng.choice(["ana", "cy", "dee"])
        source = self.classroom.create_source({"roster.csv": f"id,email\n{id_},{id_}@example.org\n"})
        self.classroom.run("roster", source / "roster.csv")
        self.model.students.setdefault(id_, StudentModel())

    def do_submit(self, id_=None):
        id_, rng = id_ or self.choose_student()[0], self.rng
        student = self.model.students[id_]
        self.clock += timedelta(hours=rng.randint(1, 12))
        answers = {
            "meadow": rng.choice([0, 4, 10]),
            "mosaic": rng.choice([5, 10]),
            "why": rng.choice(["", "", "A", "B"]),
        }
        answers |= {name: value for name, value in student.answers.items() if rng.random() < 0.5}
        notebook = self.classroom.create_notebook(
            {name: answers[name] for name in ("meadow", "mosaic")},
            {"question-1": answers["why"]} if answers["why"] else {},
        )

        def update_model():
            student.answers, student.submitted_at, student.is_graded = answers, self.clock, False

        if rng.random() < 0.3:
            self.classroom.collect_with_formgrader(id_, notebook, self.clock)
            update_model()
        else:
            files = {f"{id_}/week.ipynb": notebook, f"{id_}/timestamp.txt": f"{self.clock} UTC"}
            self.sources.append(source := self.classroom.create_source(files))
            self.run_command(update_model, "collect", source, max_operations=25)

    def do_collect_old_source(self):
        if self.sources:
            self.classroom.run("collect", self.rng.choice(self.sources))

    def do_release(self):
        points = {"meadow": self.rng.choice([10, 10, 5]), "mosaic": 10, "why": 3}
        points.pop(self.rng.choice(["mosaic", "why", "", ""]), None)
        arguments = [name for name in points if name != "why"] + ["--points", f"meadow={points['meadow']}"]
        shutil.rmtree(self.classroom.root / "source/week")
        self.classroom.run("assign", *arguments, *(["--question", "3: Why?"] if "why" in points else []))

        def update_model():
            self.model.points = points
            for student in self.model.students.values():
                student.is_graded, student.graded_versions = False, None

        self.run_command(update_model, "release", "--force", max_operations=90)

    def do_grade(self):
        if students := [student for student in self.model.students.values() if student.answers]:
            self.classroom.run("grade", *(["--regrade"] if self.rng.random() < 0.2 else []), exit_code=None)
            for student in students:
                student.is_graded, student.graded_versions = True, self.model.get_versions(student)

    def do_kill_grade(self):
        if students := [s for s in self.model.students.values() if s.answers and not s.is_graded]:
            operation_count = self.rng.randint(1, 30 * len(students))
            run_until_killed(lambda: self.classroom.run("grade", exit_code=None), operation_count)
            for student in students:
                student.graded_versions = None

    def do_manual_grade(self):
        id_, student = self.choose_student()
        if student.graded_versions:
            name, score = self.rng.choice(list(student.graded_versions)), self.rng.choice([0, 1, 2, None])
            self.classroom.set_manual_score(id_, GRADE_IDS[name], score)
            student.manual_grades[name] = score, student.graded_versions[name]
            if score is None:
                del student.manual_grades[name]

    def do_resubmit_after_manual_grades(self):
        """Independent actions rarely produce this sequence."""
        id_, student = self.choose_student()
        for name, version in (student.graded_versions or {}).items():
            self.classroom.set_manual_score(id_, GRADE_IDS[name], 1)
            student.manual_grades[name] = 1, version
        self.do_submit(id_)
        self.check_export()
        self.do_grade()

    def do_review(self):
        (id_, student), decision = self.choose_student(), self.rng.choice(["--keep", "--discard"])
        if student.is_graded:
            self.classroom.run("review", "--student", id_, decision)
            for name, version in student.graded_versions.items():
                if name in student.manual_grades and student.manual_grades[name][1] != version:
                    student.manual_grades[name] = student.manual_grades[name][0], version
                    if decision == "--discard":
                        del student.manual_grades[name]

    def do_extend(self):
        (id_, student), days = self.choose_student(), self.rng.randint(0, 3)
        if self.rng.random() < 0.5:
            student.extension = timedelta(days=days)
            self.classroom.run("extend", id_, "--days", days)
        else:
            student.extension = self.model.due_date + timedelta(days=days)
            self.classroom.run("extend", id_, "--until", student.extension)

    def do_move_deadline(self):
        self.model.due_date = DUE_DATE + timedelta(days=self.rng.randint(-2, 2))
        self.classroom.run("deadline", "--due", self.model.due_date)

    def check_export(self):
        expected_totals = self.model.compute_totals()
        for id_, total in self.export_totals().items():
            is_graded = id_ in expected_totals and self.model.students[id_].is_graded
            assert total == expected_totals.get(id_) or (total is None and not is_graded), id_
            self.final_count += total is not None


ACTION_WEIGHTS = {
    Simulation.do_roster: 1,
    Simulation.do_submit: 6,
    Simulation.do_collect_old_source: 2,
    Simulation.do_release: 2.5,
    Simulation.do_grade: 5,
    Simulation.do_kill_grade: 3,
    Simulation.do_manual_grade: 5,
    Simulation.do_resubmit_after_manual_grades: 3,
    Simulation.do_review: 3,
    Simulation.do_extend: 2,
    Simulation.do_move_deadline: 1,
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("seed", range(SEED_COUNT))
def test_no_exported_score_is_disputed_by_the_model(classroom, seed):
    simulation = Simulation(classroom, rng := random.Random(seed))
    for id_ in simulation.model.students:
        simulation.do_submit(id_)
    simulation.do_grade()
    for action in rng.choices(list(ACTION_WEIGHTS), list(ACTION_WEIGHTS.values()), k=STEP_COUNT):
        print(action.__name__)
        action(simulation)
        simulation.check_export()
    assert simulation.final_count
