"""Read a roster as a spreadsheet, Canvas or Moodle saves it."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ...common.errors import GlassroomError
from ...common.files import decode_text, read_bytes
from ...common.text import strip_control_characters
from .student import (
    ALL_ASSIGNMENTS,
    VALID_ID,
    LmsAccount,
    Student,
    combine_students,
    normalize_identifier,
    normalize_name,
)

_USERNAME = "username anmeldename benutzername nomdutilisateur"
_MOODLE_EMAIL = "emailaddress emailadresse adressedecourriel"
_MOODLE_NUMBER = "idnumber idnummer numerodidentification"
_NUMBER = f"studentid studentnumber {_MOODLE_NUMBER} matrikelnummer numerodetudiant numeroetudiant sisuserid"
_LOGIN = f"{_USERNAME} sisloginid loginid login netid"
# The normalized headings of each field, in order of preference.
_HEADINGS = {
    "id": f"{_LOGIN} userid {_NUMBER} sid id identifiant",
    "login": _LOGIN,
    "username": _USERNAME,
    "first_name": "firstname givenname forename first vorname prenom",
    "last_name": "lastname surname familyname last nachname familienname nomdefamille",
    "name": "fullname vollstandigername nomcomplet studentname student name nom",
    "email": f"{_MOODLE_EMAIL} email mail courriel adresseemail adressemail",
    "lms_id": "lmsuserid canvasid canvasuserid",
    "number": f"sisuserid {_MOODLE_NUMBER} {_NUMBER} sid",
    "section": "section sections",
    "participant": "identifier",
    "anonymous_id": "anonymousid",
    "group": "groupname group team teamname gruppe groupe",
    "groups": "groups gruppen groupes",  # Moodle's participant list joins them with ", ".
}
# The German and French grading worksheets head the participant column as other files head an id.
_PARTICIPANT = re.compile(r"(?:Teilnehmer\S*?|Participant\S*?) ?\d+", re.IGNORECASE)
_NUMBER_FORMAT = re.compile(r"\d+([.,]\d+)?E\+\d+|\d+[.,]0+", re.IGNORECASE)
_MAX_TITLE_ROWS = 50


@dataclass(frozen=True)
class _Header:
    columns: dict[str, list[int]]  # Each field's column indices, in order of preference.
    is_canvas: bool
    is_moodle: bool


def _parse_header(row: list[str], next_row: list[str]) -> _Header:
    headings = [normalize_name(cell) for cell in row]

    def has_any(names: str) -> bool:
        return not set(names.split()).isdisjoint(headings)

    if has_any("vollstandigername nomcomplet status statut"):
        for index, (heading, cell) in enumerate(zip(headings, next_row, strict=False)):
            if heading in ("id", "identifiant") and _PARTICIPANT.fullmatch(" ".join(cell.split())):
                headings[index] = "identifier"
    names_by_field = dict(_HEADINGS)
    if has_any("canvasuserid"):  # Canvas's group CSV, where user_id is the SIS id.
        names_by_field["number"] = "userid"
    elif has_any("sisloginid sisuserid"):
        names_by_field["lms_id"] += " id"
    if not has_any(_HEADINGS["email"]):
        names_by_field["id"] += f" {_HEADINGS['lms_id']}"
    columns = {
        field: indices
        for field, names in names_by_field.items()
        if (indices := [headings.index(name) for name in names.split() if name in headings])
    }
    if "first_name" in columns and "last_name" not in columns and has_any("nom name"):
        columns["last_name"] = [headings.index("nom" if "nom" in headings else "name")]
    is_canvas = has_any("sisloginid sisuserid canvasuserid")
    return _Header(columns, is_canvas, not is_canvas and has_any(f"{_MOODLE_EMAIL} {_MOODLE_NUMBER}"))


def _parse_table(text: str, path: Path) -> tuple[_Header, list[str], list[tuple[int, list[str]]]]:
    """Return the header that names the most fields under any delimiter, its cells, and the numbered rows below it."""
    candidates = []
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, cells) for row in reader if any(cells := [*map(_clean_cell, row)])]
        except csv.Error as error:
            raise GlassroomError(f"{path} is not a CSV file: {error}") from None
        for index, (_, row) in enumerate(rows[:_MAX_TITLE_ROWS]):
            header = _parse_header(row, rows[index + 1][1] if index + 1 < len(rows) else [])
            if header.columns.keys() & {"id", "email"}:
                candidates.append((header, row, rows[index + 1 :]))
    if not candidates:
        raise GlassroomError(f"{path} has no column headed id, username, student id or email.")
    return max(candidates, key=lambda candidate: len(candidate[0].columns))


def _clean_cell(cell: str) -> str:
    """Normalize whitespace, and remove the quoting that keeps a spreadsheet's cell text: '007 and ="007"."""
    return re.sub(r"""^'(?=\d)|^="(.*)"$""", r"\1", " ".join(strip_control_characters(cell).split()))


def read_roster(path: Path, encoding: str | None = None) -> list[Student]:
    """Return one `Student` for each distinct student. Values by assignment are under `ALL_ASSIGNMENTS`."""
    data = read_bytes(path)
    if data.startswith((b"PK\3\4", b"\xd0\xcf")):
        raise GlassroomError(f"{path} is a workbook. Save it as CSV UTF-8.")
    try:
        text = decode_text(data.decode(encoding).encode() if encoding else data, path)
    except (LookupError, UnicodeError) as error:
        raise GlassroomError(f"Cannot read {path} as {encoding}: {error}") from None
    header, header_row, rows = _parse_table(text, path)
    parsed_rows = []
    for line_number, row in rows:
        values = {
            field: next((row[index] for index in indices if index < len(row) and row[index]), "")
            for field, indices in header.columns.items()
        }
        if row != header_row and not _is_placeholder_row(values, header):
            parsed_rows.append((line_number, _parse_student(values, header, f"{path}, line {line_number}")))
    if not parsed_rows:
        raise GlassroomError(f"{path} has headings, but no students.")
    return _combine_duplicate_rows(parsed_rows, path)


def _is_placeholder_row(values: dict[str, str], header: _Header) -> bool:
    """Canvas's row of maximum scores, its test student, and the row of a group with no member."""
    name = values.get("name") or ", ".join(filter(None, (values.get("last_name"), values.get("first_name"))))
    return (
        name == "Points Possible"
        or (name == "Student, Test" and (header.is_canvas or "name" in values))
        or not any(value for field, value in values.items() if field not in ("group", "groups"))
    )


def _parse_student(values: dict[str, str], header: _Header, location: str) -> Student:
    fields = ("id", "first_name", "last_name", "email", "lms_id", "number", "section", "username")
    student = msgspec.convert({field: values.get(field, "") for field in fields}, Student)
    if (name := values.get("name")) and not student.name:
        if "," in name:
            student.last_name, _, student.first_name = (part.strip() for part in name.partition(","))
        else:
            student.first_name, _, student.last_name = name.rpartition(" ")
    if not student.id:
        student.id, student.is_id_from_email = student.email.partition("@")[0], True
    student.id = student.id.removeprefix("'")
    if not student.id:
        raise GlassroomError(f"{location}: the student has neither an id nor an email address.")
    for label, value in (("id", student.id), ("number", student.number), ("Canvas id", student.lms_id)):
        if _NUMBER_FORMAT.fullmatch(value):
            raise GlassroomError(
                f"{location}: the {label} '{value}' was saved as a number. Format that column as text."
            )
    if not VALID_ID.fullmatch(student.id):
        raise GlassroomError(
            f"{location}: the id '{student.id[:100]}' may only have letters, digits and . _ - + @ '."
        )
    login = values.get("login", "")
    if header.is_canvas:
        student.accounts["canvas"] = LmsAccount(login, student.number)
    elif header.is_moodle:
        student.accounts["moodle"] = LmsAccount(student.username, student.number, student.email)
    if participant_id := re.sub(r"\D", "", values.get("participant", "")):
        student.participant_ids[ALL_ASSIGNMENTS] = [participant_id]
    if anonymous_id := values.get("anonymous_id", "").removeprefix("anon_"):
        student.anonymous_ids[ALL_ASSIGNMENTS] = [anonymous_id]
    if values.keys() & {"group", "groups"}:
        groups = [values.get("group", ""), *values.get("groups", "").split(", ")]
        student.groups[ALL_ASSIGNMENTS] = [*filter(None, groups)]
    return student


def _combine_duplicate_rows(rows: list[tuple[int, Student]], path: Path) -> list[Student]:
    """A student has a row for each section or group."""
    emails_by_id: dict[str, set[str]] = {}
    for _, student in rows:
        emails_by_id.setdefault(student.id.casefold(), set()).add(student.email.casefold())
    students: dict[str, tuple[int, Student]] = {}
    for line_number, student in rows:
        is_shared_local_part = student.is_id_from_email and len(emails_by_id[student.id.casefold()]) > 1
        if is_shared_local_part and VALID_ID.fullmatch(student.email):
            student.id, student.is_id_from_email = student.email, False
        first_line_number, first = students.setdefault(student.id.casefold(), (line_number, student))
        if first is student:
            continue
        if _get_identity(first) != _get_identity(student):
            raise GlassroomError(
                f"{path}: lines {first_line_number} and {line_number} give the id '{student.id}' to "
                "different students."
            )
        combined = combine_students(first, student, first.id)
        for key, groups in student.groups.items():
            combined.groups[key] = [*dict.fromkeys(first.groups[key] + groups)]
        students[student.id.casefold()] = first_line_number, combined
    return [student for _, student in students.values()]


def _get_identity(student: Student) -> tuple[str, ...]:
    number = normalize_identifier("number", student.number)
    return student.name, student.email.casefold(), number, student.lms_id
