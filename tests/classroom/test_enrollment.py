"""Combining rosters into one record for each student."""

import csv
import io
import random
from pathlib import PurePosixPath

import pytest

from glassroom.classroom.lms.enrollment import plan_enrollment
from glassroom.classroom.lms.roster import read_roster
from glassroom.classroom.lms.student import LmsAccount, Student
from glassroom.classroom.lms.student_matching import SubmissionMatcher
from glassroom.grading.submission_files import SubmittedFile

BO = Student("bkim", "Bo", "Kim", "bo@x.edu", "51", "0042")
CY = Student("cy", "Cy", "Young", "cy@x.edu", number="77")


@pytest.mark.parametrize(
    "row",
    [
        Student("k.bo", "Bo", "Park", "BO@x.edu"),
        Student("k.bo", "B.", "Kim", number="42"),
        Student("k.bo", "Robert", "Kim", lms_id="51"),
        Student("BKIM", "Bo Min", "Kim", "new@y.edu", number="N/A"),
        Student("bo@x.edu"),
        Student("0042"),
    ],
)
def test_a_row_with_a_shared_identifier_updates_the_record(row):
    enrollment = plan_enrollment([BO, CY], [row])
    assert ([*enrollment.records], enrollment.updated_ids) == (["bkim", "cy"], ["bkim"])
    record = enrollment.records["bkim"]
    assert row.id.casefold() in record.get_keys("login")
    assert "bo@x.edu" in record.get_keys("email")
    assert record.number == "0042"


@pytest.mark.parametrize(
    "rows",
    [
        [Student("bkim", number="43")],
        [Student("bkim", lms_id="52")],
        [Student("bkim", "Bea", "Kim")],
        [Student("new", email="bo@x.edu", number="77")],
        [Student("cy", email="bo@x.edu")],
        [Student("new", "Di", "Eze", number="42")],
        [Student("new", "Di", "Eze", "bo@x.edu")],
        [Student("one", email="bo@x.edu"), Student("two", number="42")],
    ],
)
def test_conflicting_rows_are_reported_and_change_nothing(rows):
    enrollment = plan_enrollment([BO, CY], rows)
    assert [*enrollment.conflicts] == [row.id for row in rows]
    assert [*enrollment.records.values()] == [BO, CY]


def test_overwrite_replaces_a_wrong_number():
    record = plan_enrollment([BO], [Student("bkim", number="43")], overwrite=True).records["bkim"]
    assert record.get_identifiers("number") == ["43"]


def test_a_namesake_with_no_shared_identifier_is_added_and_reported():
    enrollment = plan_enrollment(
        [BO, CY], [Student("k2", "Bo", "Kim"), Student("y2", "Cy", "Young", number="78")]
    )
    assert (enrollment.added_ids, enrollment.namesakes) == (["k2", "y2"], {"k2": "bkim"})


def test_an_equal_local_part_does_not_merge_different_students():
    row = Student("cy", "Cyrus", "Eze", "cy@y.edu", is_id_from_email=True)
    enrollment = plan_enrollment([CY], [row])
    assert (enrollment.added_ids, enrollment.records["cy"]) == (["cy@y.edu"], CY)


def test_an_address_that_rows_share_identifies_none_of_them():
    rows = [Student("one", email="office@x.edu"), Student("two", email="office@x.edu")]
    records = [*plan_enrollment([], rows).records.values()]
    assert plan_enrollment(records, rows).updated_ids == ["one", "two"]


def test_groups_for_one_assignment_leave_the_others_unchanged():
    records = [Student("a", groups={"": ["Red"]}), Student("b", groups={"": ["Red"]})]
    updated = plan_enrollment(records, [Student("a", groups={"": ["Blue"]})], "week2").records.values()
    assert [(s.get_groups("week1"), s.get_groups("week2")) for s in updated] == [
        (["Red"], ["Blue"]),
        (["Red"], []),
    ]


def create_people(rng):
    """Names repeat, logins are other people's names, and every kind of number overlaps with the others."""
    words = ["Lee", "Chen", "Kim", "Jordan", "Zoë"]
    logins = rng.sample(["lee", "chen", "kim", "jordan", "a+b", "o'x", "z.m", "s_1"], 7)
    canvas_ids, participant_ids = rng.sample(range(1, 12), 7), rng.sample(range(1, 12), 7)
    return [
        {
            "first": rng.choice(words),
            "last": rng.choice(words),
            "login": login,
            "username": f"m{index}",
            "email": f"u{index}@x.edu",
            "number": f"00{1000 + index}",
            "canvas": canvas_ids[index],
            "participant": participant_ids[index],
            "group": rng.choice(["Red", "Team 1", "Team_2"]),
        }
        for index, login in enumerate(logins)
    ]


ROSTER_FORMATS = [
    {"LastName": "{last}", "FirstName": "{first}", "ID": "{canvas}", "SIS User ID": "{number}", "SIS Login ID": "{login}"},
    {"Anmeldename": "{username}", "Vorname": "{first}", "Nachname": "{last}", "ID-Nummer": "{number}", "E-Mail-Adresse": "{email}"},
    {"Identifier": "Participant {participant}", "Full name": "{first} {last}", "ID number": "{number}", "Email address": "{email}"},
    {"name": "{last}, {first}", "canvas_user_id": "{canvas}", "user_id": "{number}", "login_id": "{login}", "group_name": "{group}"},
]  # fmt: skip


def find_owner_numbers(records, path):
    (bundle,) = SubmissionMatcher(records, "week1").create_bundles(
        [SubmittedFile(path, PurePosixPath(path), bytes)]
    )
    return {owner.number for owner in bundle.owners}


@pytest.mark.parametrize("seed", range(25))
def test_rosters_in_any_order_give_one_record_each_and_no_wrong_owner(seed, tmp_path):
    rng = random.Random(seed)
    *people, outsider = create_people(rng)
    records = []
    partial = [(rng.choice(ROSTER_FORMATS), rng.sample(people, 3)) for _ in range(3)]
    for columns, members in partial + [(columns, people) for columns in rng.sample(ROSTER_FORMATS, 4)]:
        csv.writer(text := io.StringIO(), delimiter=rng.choice(",;\t")).writerows(
            [columns, *([cell.format(**person) for cell in columns.values()] for person in members)]
        )
        (tmp_path / "roster.csv").write_text(text.getvalue())
        enrollment = plan_enrollment(records, read_roster(tmp_path / "roster.csv"))
        assert not enrollment.conflicts
        records = [*enrollment.records.values()]

    assert sorted(record.number for record in records) == [person["number"] for person in people]
    for person in people:
        number = person["number"]
        (record,) = (record for record in records if record.number == number)
        assert record.get_account("canvas") == LmsAccount(person["login"], number)
        assert record.get_account("moodle") == LmsAccount(person["username"], number, person["email"])
        for template in (
            "{last}{first}_{canvas}_9_a.ipynb",
            "{first} {last}_{participant}_assignsubmission_file/a.ipynb",
            "Participant_{participant}_assignsubmission_file/a.ipynb",
            "{login}/a.ipynb",
            "{username}_week1.ipynb",
            "{email}.ipynb",
        ):
            assert find_owner_numbers(records, template.format(**person)) == {number}, template
        assert find_owner_numbers(records, "{first} {last} week1.ipynb".format(**person)) <= {number}
        member_numbers = {other["number"] for other in people if other["group"] == person["group"]}
        group = person["group"].lower().replace(" ", "")
        assert find_owner_numbers(records, f"{group}_{person['canvas']}_900_a.ipynb") == member_numbers
        directory = f"{person['group'].replace('_', ' ')}_{rng.randrange(1, 12)}_assignsubmission_file"
        assert find_owner_numbers(records, f"{directory}/a.ipynb") == member_numbers
        assert not find_owner_numbers(records, f"Green_{person['participant']}_assignsubmission_file/a.ipynb")
    assert not find_owner_numbers(records, "{last}{first}_{canvas}_9_a.ipynb".format(**outsider))
    assert not find_owner_numbers(records, "{first} Okafor week1.ipynb".format(**outsider))
