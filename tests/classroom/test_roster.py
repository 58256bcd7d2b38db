"""Reading rosters."""

import pytest

from glassroom import GlassroomError
from glassroom.classroom.lms.roster import read_roster
from glassroom.classroom.lms.student import LmsAccount, Student

CLEAN = "id,first name,last name,email\n007,Zoë,Müller,z@x.edu\nana,Ana,de Silva,a@x.edu\n"
EXPECTED = [("007", "Zoë", "Müller", "z@x.edu"), ("ana", "Ana", "de Silva", "a@x.edu")]


def parse_roster(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "roster.csv", encoding)


def get_fields(students):
    return [(student.id, student.first_name, student.last_name, student.email) for student in students]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\nGraphics, spring;;;\n;;;\n" + CLEAN.replace(",", ";") + ";;;\n\n",
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace("id , first name", "ID , First_Name"),
        CLEAN.replace("007", '"=""007"""') + CLEAN.replace("007", "'007"),
        'E-mail,Name,Username,Year\nz@x.edu,"Müller, Zoë",007,2\na@x.edu,"de Silva, Ana",ana\n',
        CLEAN.replace("id,first name,last name,email", "Anmeldename,Vorname,Nachname,E-Mail-Adresse"),
        CLEAN.replace("id,first name,last name,email", "Matrikelnummer,Vorname,Name,E-Mail"),
        CLEAN.replace("id,first name,last name,email", "Nom d\u2019utilisateur,Prénom,Nom de famille,Adresse de courriel"),
        CLEAN.replace("id,first name,last name,email", "Identifiant,Pre\u0301nom,Nom,Courriel"),
    ],
)  # fmt: skip
def test_delimiters_title_rows_and_languages_give_the_same_students(tmp_path, text):
    assert get_fields(parse_roster(tmp_path, text)) == EXPECTED


def test_another_encoding_is_read_when_named(tmp_path):
    assert get_fields(parse_roster(tmp_path, CLEAN, "cp1252")) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        'Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n"Kim, Bo",51,0042,b+k,A,9\n"Student, Test",52,,f00d,A,\n',
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n    Points Possible,,,,,,10\nKim,Bo,51,0042,b+k,A,9\nStudent,Test,52,,f00d,A,\n",
    ],
)  # fmt: skip
def test_canvas_grade_book_export(tmp_path, text):
    accounts = {"canvas": LmsAccount("b+k", "0042")}
    assert parse_roster(tmp_path, text) == [
        Student("b+k", "Bo", "Kim", "", "51", "0042", "A", accounts=accounts)
    ]


def test_canvas_group_export(tmp_path):
    text = 'name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"Kim, Bo",51,0042,bkim,A,"Red, dark",7,\n'
    (student,) = parse_roster(tmp_path, text)
    assert (student.id, student.lms_id, student.number, student.groups) == (
        "bkim",
        "51",
        "0042",
        {"": ["Red, dark"]},
    )


@pytest.mark.parametrize(
    "text",
    [
        'Identifier,"Full name","Email address",Status,Group\nParticipant 88,Bo Kim,bkim@x.edu,No submission,Red\n',
        'ID,"Vollständiger Name",E-Mail-Adresse,Status,Gruppe\nTeilnehmer/in88,Bo Kim,bkim@x.edu,Keine Abgabe,Red\n',
        'Identifiant,"Nom complet","Adresse de courriel",Statut,Groupe\nParticipant\xa088,Bo Kim,bkim@x.edu,,Red\n',
    ],
)  # fmt: skip
def test_moodle_grading_worksheet(tmp_path, text):
    (student,) = parse_roster(tmp_path, text)
    assert get_fields([student]) == [("bkim", "Bo", "Kim", "bkim@x.edu")]
    assert (student.participant_ids, student.groups) == ({"": ["88"]}, {"": ["Red"]})


@pytest.mark.parametrize(
    "text",
    [
        'First name,Last name,Email address,Groups\nBo,Kim,b@x.edu,"Red, Lab 2"\n',
        "Grouping,Group,First name,Last name,Email address\nA,Red,Bo,Kim,b@x.edu\nA,Empty,,,\nB,Lab 2,Bo,Kim,b@x.edu\n",
    ],
)  # fmt: skip
def test_a_student_may_be_in_several_moodle_groups(tmp_path, text):
    assert [student.groups for student in parse_roster(tmp_path, text)] == [{"": ["Red", "Lab 2"]}]


def test_equal_local_parts_give_whole_addresses_as_ids(tmp_path):
    students = parse_roster(tmp_path, "email\nbo@x.edu\nbo@y.edu\ncy+gl@x.edu\n")
    assert [student.id for student in students] == ["bo@x.edu", "bo@y.edu", "cy+gl"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nAna\n", "no column headed id"),
        ("Identifiant,Statut\nParticipant88,Remis\n", "no column headed id"),
        ("id,name\n", "no students"),
        (CLEAN + "ANA,Another,Ana,b@x.edu", "lines 3 and 4"),
        (CLEAN + "1.23E+11,A,B,", "line 4: the id '1.23E\\+11' was saved as a number"),
        ("login,student number\nana,1.23E+11", "line 2: the number '1.23E\\+11'"),
        (CLEAN + "../x,A,B,", "may only have"),
        (CLEAN + ",A,B,", "neither an id nor"),
        ("PK\3\4", "is a workbook"),
    ],
)
def test_an_invalid_roster_is_rejected_with_the_cause(tmp_path, text, message):
    with pytest.raises(GlassroomError, match=message):
        parse_roster(tmp_path, text)
