"""A student's record, and the normalized keys by which its identifiers are compared."""

import copy
import re
import unicodedata
from typing import Literal

import msgspec

# nbgrader puts an id in paths and glob patterns, so it has no separator or wildcard.
VALID_ID = re.compile(r"\w[\w.@'+-]{0,99}")
ALL_ASSIGNMENTS = ""  # The key, in a dict by assignment, of values that name no assignment.

type IdentifierKind = Literal["login", "email", "number", "canvas_id", "name"]
type Lms = Literal["canvas", "moodle"]
_PRIMARY_FIELDS: dict[IdentifierKind, str] = {
    "login": "id",
    "email": "email",
    "number": "number",
    "canvas_id": "lms_id",
    "name": "name",
}


class LmsAccount(msgspec.Struct, omit_defaults=True):
    """A student's identifiers exactly as one LMS exported them, which its grade import expects back."""

    login: str = ""
    number: str = ""
    email: str = ""


class Student(msgspec.Struct, omit_defaults=True):
    """One row of a roster, or the record that all of a student's rows were combined into."""

    id: str  # Names the student's directories and grade book row.
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_id: str = ""  # Canvas's user id.
    number: str = ""
    section: str = ""
    username: str = ""  # From a column with Moodle's heading for a login, in any file.
    aliases: dict[IdentifierKind, list[str]] = {}  # Identifiers other than the fields above.
    accounts: dict[Lms, LmsAccount] = {}
    # These three are by assignment name. Moodle and Canvas issue new ids for each assignment.
    participant_ids: dict[str, list[str]] = {}
    anonymous_ids: dict[str, list[str]] = {}
    groups: dict[str, list[str]] = {}
    is_id_from_email: bool = False  # The roster had no id, so `id` is the local part of `email`.
    is_provisional: bool = False  # Created from a collected file's name, and on no roster.
    is_dropped: bool = False

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def is_anonymous(self) -> bool:
        """Whether the record holds anonymous work whose student is still unknown."""
        return self.is_provisional and bool(self.anonymous_ids or self.participant_ids)

    def get_identifiers(self, kind: IdentifierKind) -> list[str]:
        return [
            value for value in (getattr(self, _PRIMARY_FIELDS[kind]), *self.aliases.get(kind, ())) if value
        ]

    def get_keys(self, kind: IdentifierKind) -> set[str]:
        return {normalize_identifier(kind, value) for value in self.get_identifiers(kind)} - {""}

    def get_name_keys(self) -> set[str]:
        """Return every rotation of each name, since "Ana de Silva" does not show where the surname starts."""
        names = [name.split() for name in self.get_identifiers("name")]
        rotations = (words[index:] + words[:index] for words in names for index in range(len(words)))
        return {normalize_name("".join(words)) for words in rotations} - {""}

    def get_name_words(self) -> set[str]:
        return {word for name in self.get_identifiers("name") for word in split_name(name)}

    def get_groups(self, assignment: str) -> list[str]:
        return self.groups.get(assignment, self.groups.get(ALL_ASSIGNMENTS, []))

    def get_account(self, lms: Lms) -> LmsAccount:
        """Return the identifiers for `lms`'s grade import, from that LMS's roster if the student was on one."""
        is_file_name = self.is_anonymous or (self.is_provisional and self.lms_id)
        login = "" if is_file_name else self.id
        if lms == "canvas":
            return self.accounts.get(lms, LmsAccount(login, self.number))
        # Moodle imports by one column of the instructor's choice, and its rosters often have only the address.
        account = self.accounts.get(lms, LmsAccount())
        return LmsAccount(
            account.login or self.username or login,
            account.number or self.number,
            account.email or self.email,
        )

    def describe(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id


def normalize_name(text: str) -> str:
    """Remove case, accents, spaces and punctuation."""
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if char.isalnum())


def split_name(text: str) -> list[str]:
    return [word for part in re.split(r"[\s,._-]+", text) if (word := normalize_name(part))]


def normalize_identifier(kind: IdentifierKind, value: str) -> str:
    """Return the comparison key of `value`, or "" for a placeholder such as N/A."""
    key = unicodedata.normalize("NFC", value).casefold()
    match kind:
        case "email":
            return key if "@" in key else ""
        case "number" | "canvas_id":  # A spreadsheet may have removed leading zeros.
            return key.lstrip("0") if re.search(r"\d", key) else ""
        case _:
            return key


def combine_students(preferred: Student, other: Student, student_id: str) -> Student:
    """Return a record with `student_id` and every identifier of both. `preferred` decides where they differ."""
    combined = Student(student_id)
    for field in ("first_name", "last_name", "email", "lms_id", "number", "section", "username"):
        setattr(combined, field, getattr(preferred, field) or getattr(other, field))
    if not normalize_identifier("number", combined.number):
        combined.number = other.number or combined.number
    if preferred.first_name and preferred.last_name and other.name == preferred.name:
        # A full name is split at its last space, so the longer surname is the one that a roster stated.
        named = max(preferred, other, key=lambda student: len(student.last_name) * bool(student.first_name))
        combined.first_name, combined.last_name = named.first_name, named.last_name
    if other.number.endswith(combined.number) and not other.number.removesuffix(combined.number).strip("0"):
        combined.number = other.number
    for kind, field in _PRIMARY_FIELDS.items():
        values = {
            normalize_identifier(kind, value): value
            for student in (other, preferred)
            for value in student.get_identifiers(kind)
        }
        primary_key = normalize_identifier(kind, getattr(combined, field))
        if aliases := [value for key, value in values.items() if key not in ("", primary_key)]:
            combined.aliases[kind] = aliases
    for student in (other, preferred):
        for lms, account in student.accounts.items():
            changes = {field: value for field, value in msgspec.structs.asdict(account).items() if value}
            combined.accounts[lms] = copy.replace(combined.accounts.get(lms, LmsAccount()), **changes)
    combined.participant_ids = _union_by_key(other.participant_ids, preferred.participant_ids)
    combined.anonymous_ids = _union_by_key(other.anonymous_ids, preferred.anonymous_ids)
    combined.groups = other.groups | preferred.groups
    combined.is_id_from_email = all(s.is_id_from_email for s in (preferred, other) if s.id == student_id)
    combined.is_provisional = preferred.is_provisional and other.is_provisional
    return combined


def _union_by_key(first: dict[str, list[str]], second: dict[str, list[str]]) -> dict[str, list[str]]:
    return {key: [*dict.fromkeys(first.get(key, []) + second.get(key, []))] for key in first | second}
