"""Store the notebooks among students' files, with size limits and safe names, unless they are outdated."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from ..common.errors import InputError
from ..common.files import decode_text
from ..common.notebook_io import dump_notebook, get_cell_source, parse_notebook
from ..grading.submission_files import MAX_NOTEBOOKS, NOT_COLLECTED_PREFIX, SubmittedFile, iter_notebook_files
from .assignment import SUBMISSION_SECRET_FILE, TIMESTAMP_FILE, Assignment
from .command_result import CommandResult
from .feedback_pages import remove_stale_pages
from .grade_records import write_record
from .late_penalties import describe_unknown_lateness
from .migration import ensure_records, load_records
from .submission import FILE_LIST, hash_file
from .submission_store import (
    IncomingSubmission,
    Ordering,
    compare_with_stored,
    parse_submission_time,
    store_submission,
)

MAX_SUBMISSION_BYTES = 20_000_000
_MAX_METADATA_BYTES = 200
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)


class SubmissionIntake:
    """Stores the submissions of one `collect`, and reports in `result` those that it skips.

    The work of the students in `forced_ids` is stored even if it is older than their stored work.
    """

    def __init__(
        self, assignment: Assignment, result: CommandResult, forced_ids: Collection[str] = ()
    ) -> None:
        self._assignment, self._result, self._forced_ids = assignment, result, forced_ids
        self._untimed_ids: list[str] = []
        if assignment.list_student_ids("autograded"):
            ensure_records(assignment)

    def add_submission(
        self, student_id: str, files: Sequence[SubmittedFile], origin: str, submitted_at: datetime | None
    ) -> bool:
        """Return whether `files` became the student's current work."""
        assignment, problems = self._assignment, list[str]()
        incoming = _read_submission(files, assignment.name, origin, submitted_at, problems)
        is_forced = student_id in self._forced_ids
        ordering = Ordering.NEWER if is_forced else compare_with_stored(assignment, student_id, incoming)
        if ordering == Ordering.OLDER:
            self._result.notes.append(
                f"{student_id}: this is older than the work already collected, which stays."
            )
        elif ordering == Ordering.AMBIGUOUS:
            self._result.problems.append(
                f"{student_id}: this may be older than the work already collected, which stays. "
                f"If it is the one that counts, collect it with --replace {student_id}."
            )
        else:
            self._result.problems += [f"{student_id}: {problem}" for problem in problems]
        if ordering != Ordering.NEWER:
            return False
        remove_stale_pages(assignment, student_id, None)
        if assignment.get_directory("autograded", student_id).is_dir():
            _invalidate_record(assignment, student_id)
        store_submission(assignment, student_id, incoming)
        if not incoming.submitted_at:
            self._untimed_ids.append(student_id)
        return True

    def report_lateness(self) -> None:
        with self._assignment.open_gradebook() as gradebook:
            has_due_date = gradebook.update_or_create_assignment(self._assignment.name).duedate is not None
        if has_due_date and self._untimed_ids:
            self._result.notes.append(describe_unknown_lateness(self._untimed_ids))


def _invalidate_record(assignment: Assignment, student_id: str) -> None:
    """Mark the grade as stale, so that it stays so if submitted/ is archived before the next grading."""
    with assignment.open_gradebook() as gradebook:
        for submission, record in load_records(assignment, gradebook, student_id).values():
            for notebook_record in record.notebooks.values():
                notebook_record.submission_hash = ""
            write_record(gradebook, submission, record)
        gradebook.db.commit()


def _read_submission(
    files: Sequence[SubmittedFile],
    assignment_name: str,
    origin: str,
    submitted_at: datetime | None,
    problems: list[str],
) -> IncomingSubmission:
    """`submitted_at` is the exchange's time. What cannot be kept is described in `problems`.

    A timestamp.txt counts only at the top of a directory that the instructor provides. In the exchange and in
    an LMS's archive, the student chooses every file.
    """
    contents = _read_notebooks(files, problems)
    trusted_names = {"exchange": [SUBMISSION_SECRET_FILE], "files": [TIMESTAMP_FILE, SUBMISSION_SECRET_FILE]}
    for name in trusted_names.get(origin, ()):
        if file := next((f for f in files if f.path.parts in ((name,), (assignment_name, name))), None):
            try:
                text = decode_text(_read_within_limit(file, _MAX_METADATA_BYTES), file.name)
                if name == TIMESTAMP_FILE:
                    submitted_at = parse_submission_time(text)
                contents[name] = text.encode()
            except InputError, ValueError, OverflowError:
                problems.append(f"{file.name} cannot be read, and was left out.")
    if origin == "exchange":
        contents[TIMESTAMP_FILE] = f"{submitted_at:%Y-%m-%d %H:%M:%S.%f} UTC".encode()
    modified_at = max((file.modified_at for file in files if file.modified_at), default=None)
    return IncomingSubmission(contents, files[0].name if files else origin, submitted_at, modified_at)


def _read_notebooks(files: Sequence[SubmittedFile], problems: list[str]) -> dict[str, bytes]:
    """A notebook that cannot be kept is replaced by the reason, which is graded as unreadable."""
    contents: dict[str, bytes] = {}

    def reject_file(name: str, reason: str) -> None:
        contents[name] = NOT_COLLECTED_PREFIX + reason.encode(errors="replace")
        problems.append(reason)

    for file in iter_notebook_files(sorted(files, key=lambda file: len(file.path.parts))):
        if len(contents) == MAX_NOTEBOOKS:
            problems.append(f"Only the first {MAX_NOTEBOOKS} notebooks were collected.")
            break
        name = _create_safe_name(file.path.name, contents)
        try:
            contents[name] = _read_within_limit(file, MAX_SUBMISSION_BYTES - sum(map(len, contents.values())))
        except (InputError, RecursionError) as error:
            reject_file(name, str(error).replace(file.name, str(file.path)))
    if not contents:
        reject_file(
            "nothing.ipynb", f"There is no notebook among {', '.join(f.path.name for f in files[:5])}."
        )
    if any(data.startswith(NOT_COLLECTED_PREFIX) for data in contents.values()):
        # The instructor grades the original files, so a change to them must make a new version.
        lines = sorted(f"{hash_file(file)}  {file.path}\n" for file in files[:MAX_NOTEBOOKS])
        contents[FILE_LIST] = "".join(lines).encode(errors="replace")
    return contents


def _create_safe_name(file_name: str, used_names: Iterable[str]) -> str:
    """Return a notebook name that every file system allows, and that is unique even where case is ignored."""
    stem = re.sub(r"(?i)\.(ipynb.*|zip)$", "", unicodedata.normalize("NFC", file_name))
    stem = re.sub(r"[^\w ()-]+", "_", stem)[:60].strip() or "_"
    if _WINDOWS_DEVICE.fullmatch(stem):
        stem += "_"
    names = (f"{stem}{f' ({n})' if n > 1 else ''}.ipynb" for n in itertools.count(1))
    folded_names = set(map(str.casefold, used_names))
    return next(name for name in names if name.casefold() not in folded_names)


def _read_within_limit(file: SubmittedFile, max_bytes: int) -> bytes:
    data = file.read()
    if len(data) > max_bytes and file.suffix == ".ipynb":  # Outputs are not graded, and are most of the size.
        notebook = parse_notebook(data, file.name)
        cells = [{**cell, "source": get_cell_source(cell), "outputs": []} for cell in notebook["cells"]]
        data = dump_notebook({**notebook, "cells": cells, "metadata": {}}).encode(errors="replace")
    if len(data) > max_bytes:
        raise InputError(
            f"{file.name} is too large: one student's notebooks may take {MAX_SUBMISSION_BYTES // 10**6} MB."
        )
    return data
