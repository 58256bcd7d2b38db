"""Move all of one student's work and identifiers to another record. An interrupted merge can be resumed."""

import copy
import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment

from ..common.errors import GlassroomError
from ..common.files import write_atomically
from .assignment import Assignment
from .classroom import Classroom
from .grade_records import read_records
from .lms.student import combine_students
from .state import STATE_DIRECTORY
from .students import PendingMerge

_STEPS = ("submitted", "autograded", "feedback")


def list_assignments_with_work(classroom: Classroom, student_id: str) -> set[str]:
    with classroom.open_gradebook() as gradebook:
        rows = gradebook.db.query(SubmittedAssignment).filter_by(student_id=student_id)
        names = {row.assignment.name for row in rows}
    return names | {
        name
        for name in _list_assignment_names(classroom)
        if any(
            _create_assignment(classroom, name).get_directory(step, student_id).is_dir()
            for step in _STEPS[:2]
        )
    }


def get_archive_directory(classroom: Classroom, merge: PendingMerge) -> Path:
    return classroom.root / STATE_DIRECTORY / "merged" / merge.archive_name


def start_merge(
    classroom: Classroom, source_id: str, target_id: str, kept_ids: Mapping[str, str]
) -> PendingMerge:
    """Save the journal. `kept_ids` must say whose work counts for each assignment that both have work for."""
    source_work, target_work = (list_assignments_with_work(classroom, id_) for id_ in (source_id, target_id))
    if undecided_names := sorted(source_work & target_work - kept_ids.keys()):
        raise GlassroomError(
            f"{source_id} and {target_id} both have work for {', '.join(undecided_names)}. Say whose counts, with "
            f"`glassroom class merge {source_id} {target_id} --keep ID`."
        )
    owners = dict.fromkeys(source_work, source_id) | dict.fromkeys(target_work, target_id)
    owners |= {name: kept_ids[name] for name in source_work & target_work}
    archives_directory = classroom.root / STATE_DIRECTORY / "merged"
    archive_name = next(
        name for n in itertools.count(1) if not (archives_directory / (name := f"{source_id}-{n}")).exists()
    )
    kept_ids_by_assignment = {name: owners.get(name, "") for name in _list_assignment_names(classroom)}
    merge = PendingMerge(source_id, target_id, kept_ids_by_assignment, archive_name)
    classroom.registry.save_records([], pending_merge=merge)
    return merge


def finish_merge(classroom: Classroom, merge: PendingMerge) -> None:
    """Every step can be repeated. `is_archived` keeps work that has moved from being archived as the target's."""
    registry, source_id, target_id = classroom.registry, merge.source_id, merge.target_id
    records = {record.id: record for record in registry.load_records(during_merge=True)}
    if not merge.is_archived:
        for name, kept_id in merge.kept_ids.items():
            if kept_id:
                _archive_work(classroom, merge, name, target_id if kept_id == source_id else source_id)
        merge = copy.replace(merge, is_archived=True)
        # The source's record is saved because its grade book row is deleted before the last step.
        registry.save_records([records[source_id]], pending_merge=merge)
    for name in merge.kept_ids:
        target_paths = dict(_iter_student_paths(classroom, name, target_id))
        for key, path in _iter_student_paths(classroom, name, source_id):
            target_exists = target_paths[
                key
            ].exists()  # Only if neither has work, and both have leftover state.
            archive_path = get_archive_directory(classroom, merge) / name / source_id / key
            _move_path(path, archive_path if target_exists else target_paths[key])
        _merge_late_policy(classroom, merge, name)
    for name, step in itertools.product(merge.kept_ids, _STEPS):
        with suppress(OSError):  # It is absent, or holds files of the instructor's.
            _create_assignment(classroom, name).get_directory(step, source_id).parent.rmdir()
    with classroom.open_gradebook() as gradebook:
        gradebook.db.query(SubmittedAssignment).filter_by(student_id=source_id).update(
            {"student_id": target_id}
        )
        gradebook.db.commit()
        with suppress(MissingEntry):  # `remove_student` would also remove the user from the hub's course.
            gradebook.db.delete(gradebook.find_student(source_id))
            gradebook.db.commit()
    target = records[target_id]
    combined = copy.replace(
        combine_students(target, records[source_id], target_id), is_dropped=target.is_dropped
    )
    registry.save_records([combined], removed_id=source_id)


def _list_assignment_names(classroom: Classroom) -> list[str]:
    with classroom.open_gradebook() as gradebook:
        names = {assignment.name for assignment in gradebook.assignments}
    for directory in (
        classroom.root / STATE_DIRECTORY / "assignments",
        classroom.root / classroom.create_course_directory().source_directory,
    ):
        names |= {path.name for path in directory.glob("[!.]*/")}
    return sorted(names)


def _create_assignment(classroom: Classroom, name: str) -> Assignment:
    """Unlike `Classroom.get_assignment`, accepts any name that nbgrader did, with or without a source."""
    return Assignment(classroom.create_course_directory(assignment_id=name), name, classroom.config)


def _iter_student_paths(classroom: Classroom, name: str, student_id: str) -> Iterator[tuple[str, Path]]:
    """Yield each path that may hold the student's files for an assignment, with its relative path in an archive."""
    for step in _STEPS:
        yield step, _create_assignment(classroom, name).get_directory(step, student_id)
    for directory in sorted((classroom.root / STATE_DIRECTORY / "assignments" / name).glob("*/")):
        yield f"state/{directory.name}", directory / student_id


def _move_path(source: Path, destination: Path) -> None:
    if source.exists():
        destination.parent.mkdir(parents=True, exist_ok=True)
        source.move(destination)


def _archive_work(classroom: Classroom, merge: PendingMerge, name: str, student_id: str) -> None:
    archive = get_archive_directory(classroom, merge) / name / student_id
    for key, path in _iter_student_paths(classroom, name, student_id):
        _move_path(path, archive / key)
    with classroom.open_gradebook() as gradebook, suppress(MissingEntry):
        _archive_grades(gradebook, gradebook.find_submission(name, student_id), archive / "grades.json")


def _archive_grades(gradebook: Gradebook, submission: SubmittedAssignment, path: Path) -> None:
    """Write the grades and comments to `path`, then delete their rows in one transaction."""
    notebooks = submission.notebooks
    grades = [grade for notebook in notebooks for grade in notebook.grades]
    comments = [comment for notebook in notebooks for comment in notebook.comments]
    content: dict[str, object] = {
        "grades": [row.to_dict() for row in grades],
        "comments": [row.to_dict() for row in comments],
    }
    content["records"] = [*read_records(gradebook, {submission.student_id: submission}).values()]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, msgspec.json.format(msgspec.json.encode(content).decode()))
    for row in (*grades, *comments, *notebooks, submission):
        gradebook.db.delete(row)
    gradebook.db.commit()


def _merge_late_policy(classroom: Classroom, merge: PendingMerge, name: str) -> None:
    """An extension of either record stays. If both have one, that of the work that counts does."""
    assignment = _create_assignment(classroom, name)
    late_policy = assignment.load_late_policy()
    tables = [value for value in msgspec.structs.astuple(late_policy) if isinstance(value, dict)]
    ids = [id_ for id_ in (merge.target_id, merge.source_id) if any(id_ in table for table in tables)]
    if merge.source_id not in ids:
        return
    kept_id = merge.kept_ids[name] if merge.kept_ids[name] in ids else ids[0]
    for table in tables:
        values = {id_: table.pop(id_) for id_ in ids if id_ in table}
        if kept_id in values:
            table[merge.target_id] = values[kept_id]
    assignment.save_late_policy(late_policy)
