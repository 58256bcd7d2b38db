"""Store the versions of each student's work: the current one in submitted/, and earlier ones in replaced/."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from pathlib import Path
from typing import Literal

import msgspec
from nbgrader.utils import rmtree

from ..common.errors import GlassroomError, InputError
from ..common.files import read_text
from ..grading.cache import compute_digest
from .assignment import SUBMISSION_SECRET_FILE, TIMESTAMP_FILE, Assignment
from .locking import create_draft_directory
from .state import load_state, save_state
from .submission import FILE_LIST
from .timezones import parse_nbgrader_time

MIN_FREE_BYTES = 500_000_000
_FILE_TIME_TOLERANCE = timedelta(minutes=1)


class SubmissionVersion(msgspec.Struct):
    """One collected version. Times are in UTC. `source` is empty for a version that 0.1.0 collected."""

    content_hash: str
    source: str = ""
    submitted_at: datetime | None = None
    modified_at: datetime | None = None  # Of its newest file.
    collected_at: datetime | None = None

    @property
    def estimated_time(self) -> datetime | None:
        """The best estimate of the submission time. It cannot have been after its collection."""
        time = self.submitted_at or self.modified_at
        return time and min(time, self.collected_at or _get_current_time())


class _History(msgspec.Struct):
    format: Literal[1] = 1
    versions: list[SubmissionVersion] = []  # The last is the current one.


class Ordering(Enum):
    """How incoming work relates to the work that is stored."""

    NEWER = auto()
    SAME = auto()
    OLDER = auto()
    AMBIGUOUS = auto()


@dataclass
class IncomingSubmission:
    """`contents` is by file name."""

    contents: dict[str, bytes]
    source: str
    submitted_at: datetime | None
    modified_at: datetime | None

    def create_version(self) -> SubmissionVersion:
        return SubmissionVersion(
            compute_digest(self.contents),
            self.source,
            self.submitted_at,
            self.modified_at,
            _get_current_time(),
        )

    def is_copy_of(self, version: SubmissionVersion) -> bool:
        contents = {name: data for name, data in self.contents.items() if version.source or name != FILE_LIST}
        return compute_digest(contents) == version.content_hash


def _get_current_time() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def parse_submission_time(text: str) -> datetime | None:
    return parse_nbgrader_time(text) if text.strip() else None


def read_submission_time(directory: Path) -> datetime | None:
    """Return None if timestamp.txt is missing or invalid."""
    try:
        return parse_submission_time(read_text(directory / TIMESTAMP_FILE))
    except InputError, ValueError, OverflowError:
        return None


def validate_submission_time(directory: Path) -> None:
    """nbgrader fails on an invalid timestamp.txt without naming it."""
    if (path := directory / TIMESTAMP_FILE).exists():
        try:
            parse_submission_time(path.read_text())
        except ValueError, OverflowError:
            raise InputError(
                f"{path} is not a time in plain text. Write it as 2027-02-01 16:59 UTC."
            ) from None


def list_replaced_directories(assignment: Assignment, student_id: str) -> list[Path]:
    """Oldest first."""
    directories = (assignment.state_directory / "replaced" / student_id).glob("*/")
    return sorted((path for path in directories if path.name.isdecimal()), key=lambda path: int(path.name))


def _read_contents(directory: Path) -> dict[str, bytes]:
    return {
        path.name: path.read_bytes() for path in directory.iterdir() if path.is_file(follow_symlinks=False)
    }


def _load_history(assignment: Assignment, student_id: str) -> _History:
    """0.1.0 stored only the hash of the current version, and the directories of the replaced ones."""
    path, hash_path = (assignment.state_directory / kind / student_id for kind in ("history", "collected"))
    if path.exists() or not hash_path.exists():
        return load_state(path, _History)
    hashes = [
        compute_digest(_read_contents(directory))
        for directory in list_replaced_directories(assignment, student_id)
    ]
    return _History(versions=[*map(SubmissionVersion, hashes), SubmissionVersion(read_text(hash_path))])


def compare_with_stored(assignment: Assignment, student_id: str, incoming: IncomingSubmission) -> Ordering:
    """Submission times decide if both versions have one. Otherwise the history and the files' times do."""
    directory = assignment.get_directory("submitted", student_id)
    if not directory.is_dir():
        return Ordering.NEWER
    versions, stored_time = _load_history(assignment, student_id).versions, read_submission_time(directory)
    if versions and incoming.is_copy_of(versions[-1]):
        return Ordering.SAME
    if incoming.submitted_at and stored_time and incoming.submitted_at != stored_time:
        return Ordering.NEWER if incoming.submitted_at > stored_time else Ordering.OLDER
    if incoming.submitted_at and stored_time and SUBMISSION_SECRET_FILE in incoming.contents:
        return Ordering.SAME  # nbgrader has collected it from the exchange already.
    # submitted/ may hold a version that nbgrader collected, which the history lacks.
    is_in_history = versions and stored_time in (None, versions[-1].submitted_at)
    current_time = (
        versions[-1] if is_in_history else SubmissionVersion("", submitted_at=stored_time)
    ).estimated_time
    incoming_time = incoming.create_version().estimated_time
    is_earlier = incoming_time and current_time and incoming_time < current_time - _FILE_TIME_TOLERANCE
    if copies := [version for version in versions if incoming.is_copy_of(version)]:
        # Either an old source is collected again, or the student has submitted an earlier version again.
        is_same_source = any(
            not copy.source or (copy.source, copy.modified_at) == (incoming.source, incoming.modified_at)
            for copy in copies
        )
        return Ordering.OLDER if is_same_source or is_earlier else Ordering.AMBIGUOUS
    if is_earlier:
        return Ordering.OLDER if incoming.submitted_at else Ordering.AMBIGUOUS
    return Ordering.NEWER


def store_submission(assignment: Assignment, student_id: str, incoming: IncomingSubmission) -> None:
    """Make `incoming` the student's current work. After an interruption, collecting again completes this."""
    if shutil.disk_usage(assignment.root).free < MIN_FREE_BYTES:
        raise GlassroomError(
            f"Stopped before {student_id}, as the disk has under {MIN_FREE_BYTES // 10**6} MB free."
        )
    history, original_directory = (
        _load_history(assignment, student_id),
        assignment.state_directory / "originals" / student_id,
    )
    history.versions.append(incoming.create_version())
    _replace_submitted_directory(assignment, student_id, incoming.contents)
    shutil.rmtree(original_directory, ignore_errors=True)
    if not incoming.submitted_at:  # For restore_overwritten_submission.
        with create_draft_directory(assignment.root) as draft_directory:
            draft = shutil.copytree(
                assignment.get_directory("submitted", student_id), draft_directory / "draft"
            )
            original_directory.parent.mkdir(exist_ok=True, parents=True)
            draft.rename(original_directory)
    save_state(assignment.state_directory / "history" / student_id, history)


def restore_overwritten_submission(assignment: Assignment, student_id: str) -> bool:
    """Undo nbgrader's collection of older work, and return whether there was any.

    nbgrader, and so formgrader's Collect, deletes a submission that has no timestamp.txt in favour of
    whatever the exchange holds.
    """
    directory, original_directory = (
        assignment.get_directory("submitted", student_id),
        assignment.state_directory / "originals" / student_id,
    )
    if not (original_directory.is_dir() and (directory / SUBMISSION_SECRET_FILE).exists()):
        return False
    versions, exchange_time = _load_history(assignment, student_id).versions, read_submission_time(directory)
    original_time = versions[-1].estimated_time or versions[-1].collected_at if versions else None
    if not (exchange_time and original_time and exchange_time < original_time):
        return False
    _replace_submitted_directory(assignment, student_id, _read_contents(original_directory))
    return True


def _replace_submitted_directory(assignment: Assignment, student_id: str, contents: dict[str, bytes]) -> None:
    directory = assignment.get_directory("submitted", student_id)
    with create_draft_directory(assignment.root) as draft_directory:
        (draft := draft_directory / "draft").mkdir()
        for name, data in contents.items():
            (draft / name).write_bytes(data)
        if (autograded := assignment.get_directory("autograded", student_id)).exists():
            rmtree(str(autograded))
        if directory.exists():
            last_number = max(
                (int(path.name) for path in list_replaced_directories(assignment, student_id)), default=0
            )
            (replaced := assignment.state_directory / "replaced" / student_id).mkdir(
                parents=True, exist_ok=True
            )
            shutil.move(directory, replaced / str(last_number + 1))
        directory.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, directory)
