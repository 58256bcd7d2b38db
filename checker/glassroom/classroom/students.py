"""A class's student records: `roster.json`, and the students that only nbgrader's grade book knows."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal

import msgspec
from nbgrader.api import Gradebook

from ..common.errors import GlassroomError
from ..common.text import format_suggestion
from .assignment import Assignment
from .lms.student import ALL_ASSIGNMENTS, LmsAccount, Student
from .lms.student_index import StudentIndex
from .state import STATE_DIRECTORY, load_state, save_state

_ESCAPE_MARKUP = str.maketrans("<>", "\u2039\u203a")


class PendingMerge(msgspec.Struct):
    """The journal of a merge that has started. It is saved before the first change, and removed with the last."""

    source_id: str
    target_id: str
    kept_ids: dict[str, str]  # By assignment, the student whose work counts.
    archive_name: str  # The directory in `merged/` for the work that does not count.
    is_archived: bool = False


class _RosterFile(msgspec.Struct, omit_defaults=True):
    format: Literal[1, 2] = 1
    students: list[Student] = []
    pending_merge: PendingMerge | None = None


class _Format1Student(msgspec.Struct):
    participant: str = ""


class _Format1File(msgspec.Struct):
    students: list[_Format1Student] = []


class StudentRegistry:
    def __init__(self, root: Path, open_gradebook: Callable[[], Gradebook]) -> None:
        self._path, self._open_gradebook = root / STATE_DIRECTORY / "roster.json", open_gradebook

    def _load_file(self) -> _RosterFile:
        roster = load_state(self._path, _RosterFile)
        if roster.format == 1:
            for student, old in zip(
                roster.students, load_state(self._path, _Format1File).students, strict=True
            ):
                if old.participant:
                    student.participant_ids[ALL_ASSIGNMENTS] = [old.participant]
                if student.lms_id:
                    student.accounts["canvas"] = LmsAccount(student.id, student.number)
                elif student.id != student.email.partition("@")[0]:
                    student.username = student.id  # Moodle's export keeps this id after a merge.
        return roster

    def get_pending_merge(self) -> PendingMerge | None:
        return self._load_file().pending_merge

    def load_records(self, *, during_merge: bool = False) -> list[Student]:
        """Return every record, dropped and provisional ones included, sorted by id."""
        roster = self._load_file()
        if (merge := roster.pending_merge) and not during_merge:
            raise GlassroomError(
                f"A merge was interrupted. To finish it, run "
                f"`glassroom class merge {merge.source_id} {merge.target_id}`."
            )
        with self._open_gradebook() as gradebook:
            rows = [(s.id, s.first_name, s.last_name, s.email, s.lms_user_id) for s in gradebook.students]
        records = {
            id_: Student(
                id_,
                first or "",
                last or "",
                email or "",
                lms_id or "",
                is_provisional=not (first or last or email),
            )
            for id_, first, last, email, lms_id in rows
        }
        # A student who was removed with nbgrader's own commands stays removed.
        records |= {student.id: student for student in roster.students if student.id in records or merge}
        return sorted(records.values(), key=lambda student: student.id.casefold())

    def save_records(
        self,
        changed_records: Iterable[Student],
        *,
        removed_id: str = "",
        pending_merge: PendingMerge | None = None,
    ) -> None:
        """Write `changed_records` and `pending_merge` to `roster.json` atomically, and copy names to the grade
        book.
        """
        students = list(changed_records)
        records = {student.id: student for student in (*self._load_file().students, *students)}
        records.pop(removed_id, None)
        save_state(self._path, _RosterFile(2, [*records.values()], pending_merge))
        with self._open_gradebook() as gradebook:
            for student in students:
                # Formgrader writes these into its pages unescaped.
                fields = {
                    field: getattr(student, field).translate(_ESCAPE_MARKUP) or None
                    for field in ("first_name", "last_name", "email")
                }
                gradebook.update_or_create_student(student.id, lms_user_id=student.lms_id or None, **fields)

    def list_students(self) -> list[Student]:
        """Return the records of the students who are not dropped."""
        return [student for student in self.load_records() if not student.is_dropped]

    def resolve_id(self, identifier: str) -> str:
        return find_record(self.load_records(), identifier).id

    def list_ids_with_work(self, assignment: Assignment, step: str, only: Sequence[str] = ()) -> list[str]:
        """Return the active students with `submitted` or `autograded` work. Each of `only` must have some."""
        records = self.load_records()
        dropped_ids = {student.id for student in records if student.is_dropped}
        ids = [
            student_id for student_id in assignment.list_student_ids(step) if student_id not in dropped_ids
        ]
        if not ids:
            command = "collect" if step == "submitted" else "grade"
            raise GlassroomError(
                f"There is no {step} work. Run `glassroom class {command} {assignment.name}` first."
            )
        ids_by_key = {student_id.casefold(): student_id for student_id in ids}
        selected_ids = []
        for identifier in only:
            # A directory that was copied into `submitted/` has no record until it is graded.
            student_id = ids_by_key.get(identifier.casefold()) or find_record(records, identifier).id
            if student_id in dropped_ids:
                raise GlassroomError(
                    f"{student_id} is dropped. Run `glassroom class drop --undo {student_id}`."
                )
            if student_id.casefold() not in ids_by_key:
                raise GlassroomError(f"There is no {step} work from {student_id}.")
            selected_ids.append(ids_by_key[student_id.casefold()])
        return [*dict.fromkeys(selected_ids)] or ids


def find_record(records: Sequence[Student], identifier: str) -> Student:
    """Return the one record with `identifier` as its id, alias, email address or student number."""
    exact_matches = [record for record in records if record.id == identifier]
    match exact_matches or StudentIndex(records).find_by_identifier(identifier):
        case [record]:
            return record
        case []:
            suggestion = format_suggestion(identifier, (record.id for record in records), "See the roster.")
            raise GlassroomError(f"There is no student '{identifier}'. {suggestion}")
        case matches:
            ids = " and ".join(record.id for record in matches)
            raise GlassroomError(f"'{identifier}' matches {ids}. Give one of those ids.")
