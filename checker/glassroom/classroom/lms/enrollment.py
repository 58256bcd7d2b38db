"""Combine a roster's rows with a class's records. A row whose identifiers conflict changes nothing."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from .student import (
    ALL_ASSIGNMENTS,
    VALID_ID,
    IdentifierKind,
    Student,
    combine_students,
    normalize_identifier,
    split_name,
)

type _Key = tuple[IdentifierKind, str]
_LABELS: dict[IdentifierKind, str] = {
    "login": "id",
    "email": "email address",
    "number": "student number",
    "canvas_id": "Canvas id",
}
_MIN_NAME_SIMILARITY = 0.85  # Of two spellings of one name, as `SequenceMatcher.ratio` measures it.
_OVERWRITE_HINT = "If they are one student, add --overwrite. Otherwise correct the row."


class _ConflictError(Exception):
    pass


@dataclass
class Enrollment:
    records: dict[str, Student]  # Every record of the class, by id.
    added_ids: list[str] = field(default_factory=list)
    updated_ids: list[str] = field(default_factory=list)
    conflicts: dict[str, str] = field(default_factory=dict)  # The reason, by the id of a skipped row.
    namesakes: dict[str, str] = field(default_factory=dict)  # An existing id, by an added id with its name.


def plan_enrollment(
    records: Sequence[Student],
    rows: Sequence[Student],
    assignment: str = ALL_ASSIGNMENTS,
    overwrite: bool = False,
) -> Enrollment:
    """`assignment` scopes the rows' groups, participant ids and anonymous ids. `overwrite` trusts a matching id."""
    enrollment = Enrollment({record.id: record for record in records})
    rostered = [record for record in records if not record.is_provisional]
    record_index, row_index = _index_by_key(rostered), _index_by_key(rows)
    rows_by_record: defaultdict[str, list[Student]] = defaultdict(list)
    new_rows = []
    for row in rows:
        # A value that several rows share, such as a department's address, identifies none of them.
        keys = {key for key in _get_keys(row) if len(row_index[key]) == 1}
        keys.add(("login", _get_login_key(row.id)))
        try:
            if record := _find_record(row, keys, record_index, overwrite):
                rows_by_record[record.id].append(row)
            else:
                new_rows.append(row)
        except _ConflictError as error:
            enrollment.conflicts[row.id] = str(error)

    for record_id, matched_rows in rows_by_record.items():
        record = enrollment.records[record_id]
        for row in matched_rows:
            if len(matched_rows) > 1 and _get_login_key(row.id) not in record.get_keys("login"):
                row_ids = " and ".join(matched.id for matched in matched_rows)
                enrollment.conflicts[row.id] = f"the rows {row_ids} all match {record.describe()}."
                continue
            enrollment.records[record_id] = _update_record(
                enrollment.records[record_id], row, assignment, overwrite
            )
            enrollment.updated_ids.append(record_id)

    records_by_login = {key: record for record in records for key in record.get_keys("login")}
    unmatched_by_name = defaultdict(list)
    for record in rostered:
        if record.id not in rows_by_record:
            for name_key in record.get_name_keys():
                unmatched_by_name[name_key].append(record)
    for row in new_rows:
        record = records_by_login.get(_get_login_key(row.id), Student(row.id))
        # Only the email's local part is equal.
        if record.id in enrollment.records and not record.is_provisional:
            record = Student(row.email)
            row = copy.replace(row, id=row.email, is_id_from_email=False)
        record = copy.replace(record, is_id_from_email=row.is_id_from_email)
        enrollment.records[record.id] = _update_record(record, row, assignment, overwrite=False)
        enrollment.added_ids.append(record.id)
        for namesake in (other for key in sorted(row.get_name_keys()) for other in unmatched_by_name[key]):
            if not _get_differing_kinds(row, namesake, ("number", "canvas_id")):
                enrollment.namesakes[record.id] = namesake.id

    if assignment != ALL_ASSIGNMENTS and any(row.groups for row in rows):
        for record in enrollment.records.values():  # Another group set may reuse this one's group names.
            enrollment.records[record.id] = copy.replace(record, groups={assignment: []} | record.groups)
    return enrollment


def _get_login_key(login: str) -> str:
    return normalize_identifier("login", login)


def _get_keys(student: Student) -> set[_Key]:
    """A login may be another system's email address or student number, or the local part of an address."""
    keys = {(kind, key) for kind in _LABELS for key in student.get_keys(kind)}
    for login in student.get_identifiers("login"):
        if "@" in login:
            keys.add(("email", normalize_identifier("email", login)))
        elif not student.get_keys("number") and login != student.lms_id:
            keys.add(("number", normalize_identifier("number", login)))
    return {key for key in keys if key[1]}


def _index_by_key(students: Iterable[Student]) -> defaultdict[_Key, list[Student]]:
    index = defaultdict(list)
    for student in students:
        for key in _get_keys(student):
            index[key].append(student)
    return index


def _find_record(
    row: Student, keys: set[_Key], index: defaultdict[_Key, list[Student]], overwrite: bool
) -> Student | None:
    """Return the one record that all of `keys` agree on, or None if `row` is a new student."""
    matches = {key: index[key] for key in sorted(keys) if index[key]}
    login_key: _Key = ("login", _get_login_key(row.id))
    if login_key in matches:
        record = matches[login_key][0]
        is_only_local_part = row.is_id_from_email and not row.get_keys("email") & record.get_keys("email")
        if overwrite and not is_only_local_part:
            return record
        is_other_student = (
            record.email and VALID_ID.fullmatch(row.email) and not _are_names_similar(row, record)
        )
        if is_only_local_part and (is_other_student or any(kind == "email" for kind, _ in matches)):
            del matches[login_key]
    if not matches:
        return None
    common_ids = set.intersection(*({record.id for record in records} for records in matches.values()))
    if len(common_ids) != 1:
        clauses = (
            f"its {_LABELS[kind]} matches {' and '.join(record.describe() for record in records)}"
            for (kind, _), records in matches.items()
        )
        raise _ConflictError(
            f"{', but '.join(clauses)}. If those are one student, run `glassroom class merge` on them. "
            "Otherwise correct the row."
        )
    record = next(record for record in next(iter(matches.values())) if record.id in common_ids)
    if not overwrite:
        _check_agreement(row, record, {kind for kind, _ in matches})
    return record


def _get_differing_kinds(
    row: Student, record: Student, kinds: Iterable[IdentifierKind]
) -> list[IdentifierKind]:
    key_sets = ((kind, row.get_keys(kind), record.get_keys(kind)) for kind in kinds)
    return [kind for kind, first, second in key_sets if first and second and first.isdisjoint(second)]


def _check_agreement(row: Student, record: Student, matched_kinds: set[IdentifierKind]) -> None:
    """Names and email addresses change, but student numbers and Canvas ids do not."""
    prefix = (
        f"its {' and '.join(sorted(_LABELS[kind] for kind in matched_kinds))} matches {record.describe()}"
    )
    for kind in _get_differing_kinds(row, record, ("number", "canvas_id")):
        raise _ConflictError(
            f"{prefix}, but its {_LABELS[kind]} is {row.get_identifiers(kind)[0]}, not "
            f"{record.get_identifiers(kind)[0]}. {_OVERWRITE_HINT}"
        )
    # Two systems can issue the same login, and an id that is all digits counts as both login and number.
    is_weak_match = matched_kinds <= {"login", "number"} and not (
        len(matched_kinds) == 2 and row.number and record.number and row.number != row.id
    )
    is_weak_match |= matched_kinds == {"email"} and row.get_name_words().isdisjoint(record.get_name_words())
    if is_weak_match and not _are_names_similar(row, record):
        raise _ConflictError(f"{prefix}, but its name is {row.name}. {_OVERWRITE_HINT}")


def _are_names_similar(row: Student, record: Student) -> bool:
    """Whether one is missing, or they differ only by word order, added or shortened words, or a misspelling."""
    if not (row.name and record.name) or row.get_name_keys() & record.get_name_keys():
        return True
    row_words = split_name(row.name)
    for name in record.get_identifiers("name"):
        shorter, longer = sorted((row_words, split_name(name)), key=len)
        if all(any(a.startswith(b) or b.startswith(a) for b in longer) for a in shorter):
            return True
        if (
            SequenceMatcher(None, " ".join(row_words), " ".join(split_name(name))).ratio()
            >= _MIN_NAME_SIMILARITY
        ):
            return True
    return False


def _update_record(record: Student, row: Student, assignment: str, overwrite: bool) -> Student:
    scoped: dict[str, Any] = {
        name: {assignment: values[ALL_ASSIGNMENTS]}
        for name in ("groups", "participant_ids", "anonymous_ids")
        if ALL_ASSIGNMENTS in (values := getattr(row, name))
    }
    row = copy.replace(row, **scoped)
    if row.is_id_from_email or row.id == row.lms_id:  # It is no login, so it must not become an alias.
        row = copy.replace(row, id=record.id)
    updated = combine_students(row, record, record.id)
    if overwrite:  # The replaced values were mistakes, and may be another student's.
        for kind in _get_differing_kinds(row, record, ("number", "canvas_id", "email", "name")):
            updated.aliases.pop(kind, None)
    return copy.replace(updated, is_dropped=record.is_dropped)
