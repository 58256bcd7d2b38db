"""`class roster`, `merge`, `drop` and `collect` on a class's directory and grade book, without grading."""

import itertools
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from glassroom import GlassroomError
from glassroom.classroom.classroom import Classroom, create_classroom
from glassroom.classroom.commands.assign import create_assignment
from glassroom.classroom.commands.collect import collect_submissions
from glassroom.classroom.commands.export import export_grades
from glassroom.classroom.commands.release import release_assignment
from glassroom.classroom.commands.roster import drop_students, import_roster, merge_students
from glassroom.classroom.lms.student import LmsAccount, Student
from glassroom.classroom.students import StudentRegistry

pytestmark = pytest.mark.slow
BO = Student("b+k", "Bo", "Kim", lms_id="51", groups={"": ["Red"]})
CY = Student("cy", "Cy", "Young", lms_id="53", groups={"": ["Red"]})


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    classroom = create_classroom(tmp_path_factory.mktemp("template") / "course")
    create_assignment(classroom, "week", ["meadow"])
    release_assignment(classroom, "week")
    return classroom.root


@pytest.fixture
def classroom(template, tmp_path):
    return Classroom(shutil.copytree(template, tmp_path / "course"))


def create_notebook(text):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": text, "metadata": {}}], "nbformat": 4})


def collect_files(classroom, *paths):
    """Each notebook's content is its path."""
    with zipfile.ZipFile(classroom.root / "work.zip", "w") as archive:
        for path in paths:
            archive.writestr(path, create_notebook(path))
    return collect_submissions(classroom, "week", classroom.root / "work.zip")


def get_submitted(classroom):
    paths = classroom.root.glob("submitted/*/week/*.ipynb")
    return {path.parts[-3]: json.loads(path.read_text())["cells"][0]["source"] for path in paths}


def get_ids(classroom):
    return [student.id for student in classroom.list_students()]


def add_manual_grade(classroom, student_id, score):
    with classroom.open_gradebook() as gradebook:
        submission = gradebook.add_submission("week", student_id)
        submission.notebooks[0].grades[0].manual_score = score
        gradebook.db.commit()
        row_id = submission.id
    for step in ("autograded", "feedback"):
        (directory := classroom.root / step / student_id / "week").mkdir(parents=True)
        (directory / "owner.txt").write_text(student_id)
    return row_id


def get_manual_grades(classroom):
    with classroom.open_gradebook() as gradebook:
        rows = gradebook.assignment_submissions("week")
        return {row.student_id: (row.id, row.notebooks[0].grades[0].manual_score) for row in rows}


def test_every_member_gets_group_work_and_later_groups_do_not_move_it(classroom):
    import_roster(classroom, [BO, CY, Student("di", "Di", "Eze", groups={"": ["Blue"]})])
    paths = ["Red_5_assignsubmission_file/a.ipynb", "Blue_6_assignsubmission_file/a.ipynb"]
    assert not collect_files(classroom, *paths).problems
    import_roster(classroom, [Student("cy", groups={"": ["Blue"]})])
    collect_files(classroom, *paths)
    assert get_submitted(classroom) == {"b+k": paths[0], "cy": paths[0], "di": paths[1]}


def test_work_collected_without_a_roster_joins_a_later_one(classroom):
    paths = [
        "kimbo_51_9_a.ipynb",
        "Cy Young_7_assignsubmission_file/a.ipynb",
        "Red_5_assignsubmission_file/a.ipynb",
    ]
    assert len(collect_files(classroom, *paths).notes) >= 1
    row_id = add_manual_grade(classroom, "kimbo_51", 3)
    result = import_roster(classroom, [BO, CY, Student("lee", "Jordan", "Lee", participant_ids={"": ["5"]})])
    assert get_ids(classroom) == ["b+k", "cy", "lee", "Red_5"]
    assert get_submitted(classroom) == dict(zip(["b+k", "cy", "Red_5"], paths, strict=True))
    assert get_manual_grades(classroom) == {"b+k": (row_id, 3)}
    assert [problem.split()[0] for problem in result.problems] == ["Red_5"]


def test_anonymous_work_is_collected_and_identified_later(classroom):
    import_roster(classroom, [BO, CY])
    paths = ["anon_Ab3xZ_9_a.ipynb", "LATE_anon_Qq7rs_8_a.ipynb"]
    assert collect_files(classroom, *paths).exit_code == 2
    assert ["anonymous" in problem for problem in export_grades(classroom, "week", "canvas")[1].problems] == [
        True
    ] * 2
    import_roster(classroom, [Student("cy", anonymous_ids={"": ["Ab3xZ"]})], "week")
    merge_students(classroom, "anon_Qq7rs", "b+k")
    assert not collect_files(classroom, *paths).problems
    assert get_submitted(classroom) == {"cy": paths[0], "b+k": paths[1]}
    assert get_ids(classroom) == ["b+k", "cy"]


def test_the_exchange_gives_the_latest_submission_under_any_login(classroom, tmp_path):
    import_roster(classroom, [BO, Student("b"), Student("cy", aliases={"login": ["young"]})])
    classroom.config.Exchange.root = str(tmp_path / "exchange")
    names = [
        "b+k+week+2027-01-01 10:00:00.000000 UTC+a-Z_",
        "b+k+week+2027-01-01 12:00:00.000000 +0300+a-Z_",
        "cy+week+2027-01-01 10:00:00.000000 UTC",
        "young+week+2027-01-02 10:00:00.000000 UTC",
        "b+week+never",
    ]
    for name in names:
        (directory := tmp_path / "exchange/course/inbound" / name).mkdir(parents=True)
        (directory / "week.ipynb").write_text(create_notebook(name))
    assert len(collect_submissions(classroom, "week").problems) == 1
    assert get_submitted(classroom) == {"b+k": names[0], "cy": names[3]}


def test_a_dropped_student_keeps_their_work_and_can_be_restored(classroom):
    import_roster(classroom, [BO, CY, Student("di")])
    drop_students(classroom, ["CY", "di"])
    result = collect_files(classroom, "b+k/a.ipynb", "cy/a.ipynb")
    import_roster(classroom, [CY])
    assignment = classroom.get_assignment("week")
    assert (get_ids(classroom), classroom.list_students_with_work(assignment, "submitted")) == (
        ["b+k"],
        ["b+k"],
    )
    assert not any("Nothing yet" in note for note in result.notes)
    drop_students(classroom, ["cy"], undo=True)
    assert classroom.list_students_with_work(assignment, "submitted") == ["b+k", "cy"]


@pytest.fixture
def row_ids(classroom):
    """Both `old` and `b+k` have graded work, and `old` has an extension."""
    import_roster(classroom, [BO, Student("old", email="bo@x.edu")])
    collect_files(classroom, "b+k/a.ipynb", "old/a.ipynb")
    assignment = classroom.get_assignment("week")
    (late_policy := assignment.load_late_policy()).extensions["old"] = 60
    assignment.save_late_policy(late_policy)
    return {"old": add_manual_grade(classroom, "old", 1), "b+k": add_manual_grade(classroom, "b+k", 2)}


def assert_merged(classroom, row_ids, kept_id):
    (archived_id,) = row_ids.keys() - {kept_id}
    scores = {"old": 1, "b+k": 2}
    assert [(s.id, s.email) for s in classroom.list_students()] == [("b+k", "bo@x.edu")]
    assert get_submitted(classroom) == {"b+k": f"{kept_id}/a.ipynb"}
    assert get_manual_grades(classroom) == {"b+k": (row_ids[kept_id], scores[kept_id])}
    assert [path.read_text() for path in classroom.root.glob("*/*/week/owner.txt")] == [kept_id] * 2
    assert not [*classroom.root.glob(".glassroom-class/assignments/week/*/old")]
    assert classroom.get_assignment("week").load_late_policy().extensions == {"b+k": 60}
    archive = classroom.root / ".glassroom-class/merged/old-1/week" / archived_id
    assert (archive / "submitted/a.ipynb").read_text() == create_notebook(f"{archived_id}/a.ipynb")
    assert (
        json.loads((archive / "grades.json").read_text())["grades"][0]["manual_score"] == scores[archived_id]
    )


@pytest.mark.parametrize(("keep", "kept_id"), [(["old"], "old"), (["week=b+k", "old"], "b+k")])
def test_merge_needs_a_choice_and_archives_the_other_work(classroom, row_ids, keep, kept_id):
    with pytest.raises(GlassroomError, match="both have work for week"):
        merge_students(classroom, "old", "b+k")
    merge_students(classroom, "old", "b+k", keep)
    assert_merged(classroom, row_ids, kept_id)
    assert classroom.list_students_with_work(classroom.get_assignment("week"), "submitted", ["OLD"]) == [
        "b+k"
    ]
    collect_files(classroom, "old/new.ipynb")
    assert get_submitted(classroom) == {"b+k": "old/new.ipynb"}


def test_a_merge_interrupted_before_any_write_can_be_repeated(classroom, row_ids, tmp_path, monkeypatch):
    def interrupt_when_due(function):
        def wrapper(*args, **kwargs):
            if next(countdown) == 0:
                raise KeyboardInterrupt
            return function(*args, **kwargs)

        return wrapper

    monkeypatch.setattr(Path, "move", interrupt_when_due(Path.move))
    monkeypatch.setattr(StudentRegistry, "save_records", interrupt_when_due(StudentRegistry.save_records))
    for write_index in itertools.count():
        copied = Classroom(shutil.copytree(classroom.root, tmp_path / str(write_index)))
        countdown = itertools.count(write_index, -1)
        try:
            merge_students(copied, "old", "b+k", ["old"])
            break
        except KeyboardInterrupt:
            if write_index:
                with pytest.raises(GlassroomError, match="interrupted"):
                    copied.list_students()
            merge_students(copied, "old", "b+k", ["old"])
        assert_merged(copied, row_ids, "old")
    assert write_index > 8


def test_a_roster_file_of_format_1_keeps_every_identifier(classroom):
    with classroom.open_gradebook() as gradebook:
        gradebook.add_student("bkim", first_name="Bo", last_name="Kim")
    fields = {
        "id": "bkim",
        "first_name": "Bo",
        "last_name": "Kim",
        "email": "",
        "lms_id": "51",
        "number": "042",
    }
    content = {"students": [{**fields, "section": "A", "participant": "88"}], "format": 1}
    (classroom.root / ".glassroom-class").mkdir(exist_ok=True)
    (classroom.root / ".glassroom-class/roster.json").write_text(json.dumps(content))
    import_roster(classroom, [CY])
    accounts = {"canvas": LmsAccount("bkim", "042")}
    assert classroom.list_students()[0] == Student(
        **fields, section="A", participant_ids={"": ["88"]}, accounts=accounts
    )
