"""Find each student's submission in the `inbound` directory of nbgrader's file system exchange."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nbgrader.exchange.default import ExchangeCollect

from ..common.errors import GlassroomError, InputError
from ..grading.submission_files import list_files
from .assignment import TIMESTAMP_FILE, Assignment
from .lms.student import VALID_ID, Student
from .lms.student_matching import SubmissionBundle, SubmissionMatcher
from .timezones import parse_nbgrader_time

# A directory is named LOGIN+ASSIGNMENT+TIME[+RANDOM]. LOGIN may contain +, and so may TIME's UTC offset.
_AFTER_TIME = re.compile(r"(?<! )\+.*")


@dataclass(frozen=True)
class _InboundEntry:
    login: str
    directory: Path
    submitted_at: datetime


def iter_exchange_bundles(
    collector: ExchangeCollect, assignment: Assignment, matcher: SubmissionMatcher
) -> Iterator[SubmissionBundle]:
    """nbgrader's own collection follows links, stops at one malformed name, and treats a login as a pattern."""
    inbound = Path(collector.root, collector.coursedir.course_id, "inbound")
    if not inbound.is_dir():
        raise GlassroomError(
            f"There is no exchange at {inbound.parent}. Name a directory or a zip to collect from."
        )
    owners: dict[str, Student] = {}
    entries_by_id: defaultdict[str, list[_InboundEntry]] = defaultdict(list)
    problems: dict[str, str] = {}
    for directory in sorted(inbound.iterdir()):
        login, separator, suffix = directory.name.rpartition(f"+{assignment.name}+")
        if not separator:
            continue
        try:
            entry = _parse_entry(login, directory, suffix)
        except InputError as error:
            problems[login] = str(error)
            continue
        match = matcher.match_login(login)
        for owner in match.owners:
            owners[owner.id] = owner
            entries_by_id[owner.id].append(entry)
        if match.reason:
            problems[login] = match.reason
    for login, reason in problems.items():
        yield SubmissionBundle(
            login, [], origin="exchange", problems=[f"{login} was not collected: {reason}."]
        )

    with assignment.open_gradebook() as gradebook:
        due_date = (
            gradebook.update_or_create_assignment(assignment.name).duedate
            if collector.before_duedate
            else None
        )
    for student_id, entries in entries_by_id.items():
        on_time_entries = [entry for entry in entries if due_date and entry.submitted_at <= due_date]
        entry = max(on_time_entries or entries, key=lambda entry: entry.submitted_at)
        files = [file for file in list_files(entry.directory) if str(file.path) != TIMESTAMP_FILE]
        bundle = SubmissionBundle(
            entry.login, [owners[student_id]], files, origin="exchange", submitted_at=entry.submitted_at
        )
        with suppress(KeyError):  # A container's user may have no name here.
            if collector.check_owner and (user := entry.directory.owner()) != entry.login:
                bundle.notes.append(f"{entry.login}: the submission's directory belongs to {user}.")
        yield bundle


def _parse_entry(login: str, directory: Path, suffix: str) -> _InboundEntry:
    if not VALID_ID.fullmatch(login):
        raise InputError("that is not a valid login")
    if directory.is_symlink() or not directory.is_dir():
        raise InputError(f"{directory} is not a directory")
    try:
        return _InboundEntry(login, directory, parse_nbgrader_time(_AFTER_TIME.sub("", suffix)))
    except ValueError, OverflowError:
        raise InputError(f"the name of {directory} has no valid time") from None
