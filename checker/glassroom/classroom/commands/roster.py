"""Import a roster, and merge or drop students."""

import copy
from collections import Counter
from collections.abc import Sequence

from ...common.errors import GlassroomError
from ...common.text import format_count
from ..classroom import Classroom
from ..command_result import CommandResult
from ..lms.enrollment import plan_enrollment
from ..lms.student import ALL_ASSIGNMENTS, Student
from ..lms.student_matching import SubmissionMatcher
from ..student_merge import finish_merge, get_archive_directory, list_assignments_with_work, start_merge
from ..students import PendingMerge, find_record


def import_roster(
    classroom: Classroom, rows: Sequence[Student], assignment: str | None = None, overwrite: bool = False
) -> CommandResult:
    """Add or update a record for each of `rows`. No student is removed."""
    registry, result = classroom.registry, CommandResult()
    scope = classroom.get_assignment(assignment).name if assignment else ALL_ASSIGNMENTS
    if merge := registry.get_pending_merge():
        finish_merge(classroom, merge)
    records = {record.id: record for record in registry.load_records()}
    enrollment = plan_enrollment([*records.values()], rows, scope, overwrite)
    registry.save_records(record for record in enrollment.records.values() if not record.is_provisional)
    result.problems += [
        f"The row for {id_} was skipped: {reason}" for id_, reason in enrollment.conflicts.items()
    ]
    result.problems += [
        f"{added_id} was added, and has the name of {records[other_id].describe()} but no identifier in common. "
        f"If they are one student, run `glassroom class merge {added_id} {other_id}`."
        for added_id, other_id in enrollment.namesakes.items()
    ]
    result.notes += [
        f"{id_} is on this roster, but stays dropped until `glassroom class drop --undo {id_}`."
        for id_ in enrollment.updated_ids
        if records[id_].is_dropped
    ]
    _merge_provisional_records(classroom, result)
    result.summary.append(
        f"Read {format_count(len(rows), 'student')}, {len(enrollment.added_ids)} of them new."
    )
    return result


def _merge_provisional_records(classroom: Classroom, result: CommandResult) -> None:
    """Give work that was collected under a file's name to the student whom the roster now shows it to be from."""
    records = classroom.registry.load_records()
    matchers: dict[str, SubmissionMatcher] = {}
    merges: list[tuple[str, str, set[str]]] = []
    for record in records:
        if not record.is_provisional or record.is_dropped:
            continue
        names = list_assignments_with_work(classroom, record.id)
        matchers |= {name: SubmissionMatcher(records, name) for name in names - matchers.keys()}
        matches = [matchers[name].match_provisional(record) for name in sorted(names)]
        owner_ids = {owner.id for match in matches for owner in match.owners}
        if group := next((match.group for match in matches if match.group), ""):
            result.problems.append(
                f"{record.id} is the work of the group {group}. Collect it again to give it to every member, "
                f"then run `glassroom class drop {record.id}`."
            )
        elif len(owner_ids) == 1 and all(match.owners for match in matches):
            merges.append((record.id, owner_ids.pop(), names))
        elif matches:
            reason = next((match.reason for match in matches if match.reason), "it matches several students")
            result.problems.append(
                f"{record.id} has work but is not on the roster: {reason}. Run `glassroom class merge {record.id} ID` "
                f"or `glassroom class drop {record.id}`."
            )
    claim_counts = Counter((target_id, name) for _, target_id, names in merges for name in names)
    for source_id, target_id, names in merges:
        target_work = list_assignments_with_work(classroom, target_id)
        if contested_names := sorted(n for n in names if n in target_work or claim_counts[target_id, n] > 1):
            result.problems.append(
                f"{source_id} matches {target_id}, and so does other work for {', '.join(contested_names)}. Run "
                f"`glassroom class merge {source_id} {target_id} --keep ID` or `glassroom class drop {source_id}`."
            )
        else:
            finish_merge(classroom, start_merge(classroom, source_id, target_id, {}))
            result.notes.append(f"The work collected as {source_id} now belongs to {target_id}.")


def merge_students(classroom: Classroom, source: str, target: str, keep: Sequence[str] = ()) -> CommandResult:
    """Merge `source` into `target`. Each of `keep` is `ID` or `ASSIGNMENT=ID`, and says whose work counts."""
    registry, result = classroom.registry, CommandResult()
    if merge := registry.get_pending_merge():
        _finish_and_report(classroom, merge, result)
    records = registry.load_records()
    source_id, target_id = find_record(records, source).id, find_record(records, target).id
    if source_id == target_id:
        result.summary = result.summary or [f"{source} and {target} are already one student, {target_id}."]
        return result
    shared_names = list_assignments_with_work(classroom, source_id) & list_assignments_with_work(
        classroom, target_id
    )
    kept_ids: dict[str, str] = {}
    for option in sorted(keep, key=lambda option: "=" in option):
        name, _, identifier = option.rpartition("=")
        if (kept_id := find_record(records, identifier).id) not in (source_id, target_id):
            raise GlassroomError(f"--keep must name {source_id} or {target_id}, not '{identifier}'.")
        if name and name not in shared_names:
            raise GlassroomError(
                f"--keep {option}: {source_id} and {target_id} do not both have work for '{name}'."
            )
        kept_ids |= dict.fromkeys([name] if name else shared_names, kept_id)
    _finish_and_report(classroom, start_merge(classroom, source_id, target_id, kept_ids), result)
    return result


def _finish_and_report(classroom: Classroom, merge: PendingMerge, result: CommandResult) -> None:
    finish_merge(classroom, merge)
    if (archive := get_archive_directory(classroom, merge)).exists():
        result.notes.append(f"The work that does not count is in {archive}, with its grades and comments.")
    result.summary.append(f"Merged {merge.source_id} into {merge.target_id}. Both ids now name that student.")


def drop_students(classroom: Classroom, identifiers: Sequence[str], undo: bool = False) -> CommandResult:
    """Set or, with `undo`, clear the students' `is_dropped`. Their work and grades stay where they are."""
    records = classroom.registry.load_records()
    students = {record.id: record for record in (find_record(records, text) for text in identifiers)}
    classroom.registry.save_records(copy.replace(record, is_dropped=not undo) for record in students.values())
    ids = ", ".join(students)
    summary = f"Restored {ids}." if undo else f"Dropped {ids}. Their work is kept, and --undo restores them."
    return CommandResult(summary=[summary])
