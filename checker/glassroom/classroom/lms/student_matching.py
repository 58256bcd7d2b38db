"""Group the files of a directory or zip by submission, from the names that Canvas, Moodle or a person gave them."""

import copy
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import Literal

from ...grading.submission_files import SubmittedFile
from .student import Student, normalize_identifier
from .student_index import OwnerMatch, StudentIndex, is_blind_name

type Origin = Literal["exchange", "canvas", "moodle", "files"]

# Canvas: NAME[_LATE]_USER_ATTACHMENT_FILE, with NAME[_LATE]_USER_text.html or _link.html for other entries.
_CANVAS_TAIL = r"(?:\d+_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_CANVAS_SUFFIX = re.compile(rf"(?P<late>_late)?_(?P<user>\d+)_{_CANVAS_TAIL}", re.IGNORECASE)
_CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]{{5}})_{_CANVAS_TAIL}")
# Moodle: NAME_NUMBER_assignsubmission_PLUGIN. NAME has no underscore, and the default group has no NUMBER.
_MOODLE = re.compile(r"(?P<name>(?:(?!_\d).)+?)(?:_(?P<user>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")


@dataclass
class SubmissionBundle:
    """The files of one submission. Each of `owners` gets them, and `problems` says who does not, and why."""

    label: str
    owners: list[Student]
    files: list[SubmittedFile] = field(default_factory=list)
    is_late: bool = False
    origin: Origin = "files"
    submitted_at: datetime | None = None  # Naive UTC. Only the exchange records one.
    group: str = ""
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _ParsedName:
    """The first component of a path. `user` is the LMS's id, and `file` is the part that the student chose."""

    origin: Origin
    name: str
    user: str = ""
    file: str = ""
    is_late: bool = False
    is_anonymous: bool = False

    @property
    def label(self) -> str:
        return "_".join(filter(None, (self.name, self.user)))


def create_provisional_id(label: str) -> str:
    return re.sub(r"[^\w.@+-]+", "-", unicodedata.normalize("NFC", label)).strip("-.@+")[:80] or "student"


class SubmissionMatcher:
    def __init__(self, records: Sequence[Student], assignment: str = "", titles: Iterable[str] = ()) -> None:
        """`records` are all of a class's, provisional and dropped ones included."""
        roster = [record for record in records if not record.is_provisional]
        self._assignment, self._has_roster = assignment, bool(roster)
        self._index = StudentIndex(roster, assignment, titles)
        self._provisional = {
            key: record for record in records if record.is_provisional for key in record.get_keys("login")
        }

    def create_bundles(self, files: Sequence[SubmittedFile]) -> list[SubmissionBundle]:
        """Only the first component of a path identifies the owner, since a student chose the rest."""
        bundles: dict[tuple[str, ...], SubmissionBundle] = {}
        for file in self._remove_wrapper_directories(files):
            top, *rest = file.path.parts
            parsed, match = self._match_name(top, is_directory=bool(rest))
            is_loose_file = parsed.origin == "files" and not rest and match.owners and not match.group
            key = (match.owners[0].id,) if is_loose_file else (parsed.origin, parsed.label)
            bundle = bundles.setdefault(key, self._create_bundle(parsed, match))
            bundle.files.append(copy.replace(file, path=PurePosixPath(parsed.file, *rest)))
            bundle.is_late |= parsed.is_late
        _remove_contested_owners(bundles.values())
        return list(bundles.values())

    def match_login(self, login: str) -> OwnerMatch:
        return (
            self._index.match_login(login) if self._has_roster else OwnerMatch([self._get_provisional(login)])
        )

    def match_provisional(self, student: Student) -> OwnerMatch:
        """Match the file name that `student` was created from against the roster."""
        for anonymous_id in student.anonymous_ids.get(self._assignment, ()):
            return self._index.match_anonymous_id(anonymous_id)
        name, _, user = student.id.rpartition("_")
        if student.lms_id:
            return self._index.match_canvas_name(name if user == student.lms_id else "", student.lms_id)
        if name and user.isdigit() and not self._index.find_by_identifier(student.id):
            return self._index.match_moodle_name(name, user)
        return self._index.match_label(student.id)

    def _create_bundle(self, parsed: _ParsedName, match: OwnerMatch) -> SubmissionBundle:
        bundle = SubmissionBundle(
            parsed.label,
            [*match.owners],
            origin=parsed.origin,
            group=match.group,
        )
        if match.reason:
            bundle.problems.append(f"{parsed.label} was not collected: {match.reason}.")
        if match.note:
            bundle.notes.append(f"{parsed.label}: {match.note}.")
        return bundle

    def _match_name(self, text: str, is_directory: bool) -> tuple[_ParsedName, OwnerMatch]:
        parsed = self._parse_name(text, is_directory)
        match = self._match_roster(parsed)
        if match.owners:
            return parsed, match
        student_id = create_provisional_id(parsed.label)
        for merged in self._index.find_by_login(student_id) if parsed.origin != "files" else ():
            if student_id in merged.get_identifiers("login"):  # A merge made it an alias. Case matters.
                return parsed, OwnerMatch([merged])
        if self._has_roster and not parsed.is_anonymous:
            return parsed, match
        return parsed, OwnerMatch([self._get_provisional(student_id, parsed)])

    def _match_roster(self, parsed: _ParsedName) -> OwnerMatch:
        match parsed.origin:
            case "canvas" if parsed.is_anonymous:
                return self._index.match_anonymous_id(parsed.user)
            case "canvas":
                return self._index.match_canvas_name(parsed.name, parsed.user)
            case "moodle":
                return self._index.match_moodle_name(parsed.name, parsed.user)
            case _:
                return self._index.match_label(parsed.name)

    def _get_provisional(self, student_id: str, parsed: _ParsedName | None = None) -> Student:
        student = Student(student_id, is_provisional=True)
        if parsed and parsed.origin == "canvas" and parsed.is_anonymous:
            student.anonymous_ids[self._assignment] = [parsed.user]
        elif parsed and parsed.origin == "canvas":
            student.lms_id = parsed.user
        elif parsed and parsed.is_anonymous:
            student.participant_ids[self._assignment] = [parsed.user]
        while True:
            existing = self._provisional.setdefault(normalize_identifier("login", student.id), student)
            if (
                not student.anonymous_ids
                or existing.anonymous_ids.get(self._assignment) == student.anonymous_ids[self._assignment]
            ):
                return existing
            student.id += "_"  # Anonymous ids are case-sensitive and per assignment, and student ids are not.

    def _parse_name(self, text: str, is_directory: bool) -> _ParsedName:
        canvas = None if is_directory else self._parse_canvas_name(text)
        if (moodle := _MOODLE.fullmatch(text)) and not (canvas and canvas.is_anonymous):
            name, user = moodle["name"], moodle["user"] or ""
            return _ParsedName("moodle", name, user, moodle["file"], is_anonymous=is_blind_name(name))
        if is_directory:
            return _ParsedName("files", text)
        plain = _ParsedName("files", re.sub(r"\.ipynb.*|\.\w+$", "", text, flags=re.IGNORECASE), file=text)
        return canvas or plain

    def _parse_canvas_name(self, text: str) -> _ParsedName | None:
        if anonymous := _CANVAS_ANONYMOUS.fullmatch(text):
            file = anonymous["file"] or anonymous["page"]
            return _ParsedName("canvas", "anon", anonymous["user"], file, bool(anonymous["late"]), True)
        readings: list[_ParsedName] = []
        for underscore in re.finditer("_", text):
            suffix = _CANVAS_SUFFIX.fullmatch(text, underscore.start())
            if suffix and not text[: underscore.start()].lower().endswith("_late"):
                name, file = text[: underscore.start()], suffix["file"] or suffix["page"]
                readings.append(_ParsedName("canvas", name, suffix["user"], file, bool(suffix["late"])))
        if len(readings) > 1:
            # A group's name may end in a number: team_1_51_900_a.ipynb. Canvas removes _N_ from inside a name,
            # so later readings would take the owner from the part that the student chose.
            first, second = readings[:2]
            is_plausible = (
                second.is_late or self._match_roster(second).group or self._index.has_canvas_id(second.user)
            )
            if is_plausible and second.name == first.label and not self._match_roster(first).owners:
                return second
        return readings[0] if readings else None

    def _remove_wrapper_directories(self, files: Sequence[SubmittedFile]) -> list[SubmittedFile]:
        """Remove the leading directories that hold every file, as when a directory was zipped."""
        depth = 0
        while len(tops := {file.path.parts[depth] for file in files}) == 1 and all(
            len(file.path.parts) > depth + 1 for file in files
        ):
            (top,) = tops
            is_only_student = (
                not self._has_roster and len(files) == 1 and len(files[0].path.parts) == depth + 2
            )
            if is_only_student or _MOODLE.match(top) or self._is_owner_directory(top, files, depth):
                break
            depth += 1
        return [copy.replace(file, path=PurePosixPath(*file.path.parts[depth:])) for file in files]

    def _is_owner_directory(self, name: str, files: Sequence[SubmittedFile], depth: int) -> bool:
        """One that is named after a group or a teacher may instead hold several students' submissions."""
        match = self._index.match_label(name)
        if not match.group and not match.has_candidates:
            return bool(match.owners)
        children = {(file.path.parts[depth + 1], len(file.path.parts) > depth + 2) for file in files}
        matches = (self._match_roster(self._parse_name(*child)) for child in children)
        return len({child.owners[0].id for child in matches if child.owners}) < 2


def _remove_contested_owners(bundles: Iterable[SubmissionBundle]) -> None:
    """A student whom several submissions name gets none of them."""
    bundles_by_id: defaultdict[str, list[SubmissionBundle]] = defaultdict(list)
    for bundle in bundles:
        for owner in bundle.owners:
            bundles_by_id[owner.id].append(bundle)
    for student_id, claims in bundles_by_id.items():
        for bundle in claims if len(claims) > 1 else ():
            bundle.owners = [owner for owner in bundle.owners if owner.id != student_id]
            others = " and ".join(other.label for other in claims if other is not bundle)
            bundle.problems.append(
                f"{bundle.label} was not collected for {student_id}, who also matches {others}."
            )
