"""Matching file names to students."""

from pathlib import PurePosixPath

import pytest

from glassroom.classroom.lms.student import Student
from glassroom.classroom.lms.student_matching import SubmissionMatcher
from glassroom.grading.submission_files import SubmittedFile

ROSTER = [
    Student("007", "Zoë", "Müller", "z@x.edu"),
    Student("ana", "Ana de", "Silva", "a@x.edu", groups={"": ["Team_1"]}),
    Student("bo1", "Bo", "Kim", lms_id="51", participant_ids={"": ["81"]}, groups={"": ["Blue"]}),
    Student("bo2", "Bo", "Kim", lms_id="52", anonymous_ids={"week1": ["Ab3xZ"], "week2": ["Qq7rs"]}),
    Student("cy", "Cy", "Young", lms_id="53", groups={"": ["Team_1"], "week1": ["blue."]}),
    Student("lee", "Jordan", "Lee", lms_id="54", participant_ids={"": ["5"]}, groups={"": ["Team_1"]}),
    Student("d+e", "Di", "Eze", number="900123", aliases={"login": ["deze", "oldname_99"]}),
]


def create_bundles(paths, students=ROSTER):
    files = [SubmittedFile(path, PurePosixPath(path), bytes) for path in paths]
    return SubmissionMatcher(students, "week1", ["01-limits"]).create_bundles(files)


def get_owner_ids(bundle):
    return " ".join(owner.id for owner in bundle.owners)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["kimbo_52_9_w.ipynb", "kimbo_LATE_51_8_w_1_2_.ipynb"], [("bo2", "w.ipynb"), ("bo1", "w_1_2_.ipynb")]),
        (["mullerzoe_70_1_a.ipynb", "mullerzoe_70_2_b.zip"], [("007", "a.ipynb", "b.zip")]),
        (["kimbo_51_9_52_1_a.ipynb", "kimbo_51_text.html"], [("bo1", "52_1_a.ipynb", "text.html")]),
        (["youngcy_53_1_Bo Kim_81_assignsubmission_file_a.ipynb"], [("cy", "Bo Kim_81_assignsubmission_file_a.ipynb")]),
        (["Cy Young_7_assignsubmission_file_kimbo_51_1_a.ipynb"], [("cy", "kimbo_51_1_a.ipynb")]),
        (["Bo Kim_81_assignsubmission_file/a.ipynb", "Bo Kim_82_assignsubmission_file_/a.ipynb"], [("bo1", "a.ipynb"), ("", "a.ipynb")]),
        (["Cy Young_7_assignsubmission_file_a.ipynb", "Cy Young_6_assignsubmission_file_a.ipynb"], [("", "a.ipynb")] * 2),
        (["Zoe\u0308 Müller_7_assignsubmission_file/ana/a.ipynb"], [("007", "ana/a.ipynb")]),
        (["all/ANA/week1/a.ipynb", "all/7/a.ipynb", "all/who/cy.ipynb"], [("ana", "week1/a.ipynb"), ("007", "a.ipynb"), ("", "cy.ipynb")]),
        (["ana.ipynb", "ana_part2.ipynb", "z@x.edu.ipynb"], [("ana", "ana.ipynb", "ana_part2.ipynb"), ("007", "z@x.edu.ipynb")]),
        (["ana_2027_01_week1.ipynb"], [("ana", "week1.ipynb")]),
        (["blue_53_1_a.ipynb", "youngcy_53_2_b.ipynb"], [("bo1", "a.ipynb"), ("", "b.ipynb")]),
        (["Blue/bo1/a.ipynb", "Blue/cy/b.ipynb"], [("bo1", "a.ipynb"), ("cy", "b.ipynb")]),
    ],
)  # fmt: skip
def test_files_are_grouped_by_submission(paths, expected):
    bundles = create_bundles(paths)
    assert [(get_owner_ids(b), *(str(file.path) for file in b.files)) for b in bundles] == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("lee week1.ipynb", "lee"),
        ("Lee Jordan - graphics.ipynb", "lee"),
        ("lee_final (1).ipynb", "lee"),
        ("lee-01-limits.ipynb", "lee"),
        ("Jordan Lee_Graphics.ipynb", "lee"),
        ("de Silva, Ana.ipynb", "ana"),
        ("d+e_week1.ipynb", "d+e"),
        ("deze_shaders.ipynb", "d+e"),
        ("0900123 Di Eze/a.ipynb", "d+e"),
        ("Blue/a.ipynb", "bo1 cy"),
        ("desilvaana_70_1_a.ipynb", "ana"),
        ("müllerzoë_70_1_a.ipynb", "007"),
        ("kimrobert_51_1_a.ipynb", "bo1"),
        ("oldname_99_1_a.ipynb", "d+e"),
        ("blue_LATE_53_1_a.ipynb", "bo1 cy"),
        ("team_1_54_900_a.ipynb", "ana lee"),
        ("team_1_LATE_70_900_a.ipynb", "ana lee"),
        ("LATE_anon_Ab3xZ_9_a.ipynb", "bo2"),
        ("Blue_5_assignsubmission_file/a.ipynb", "bo1 cy"),
        ("Team 1_81_assignsubmission_file_a.ipynb", "ana lee"),
        ("Red-Jordan Lee_5_assignsubmission_file_/a.ipynb", "lee"),
        ("Blue-Cy Young_6_assignsubmission_file_/a.ipynb", "cy"),
        ("Participant_5_assignsubmission_file/a.ipynb", "lee"),
        ("Teilnehmerin_81_assignsubmission_file/a.ipynb", "bo1"),
    ],
)
def test_a_name_whose_identifiers_agree_is_matched(path, expected):
    (bundle,) = create_bundles([path])
    assert (get_owner_ids(bundle), bundle.problems) == (expected, [])


@pytest.mark.parametrize(
    "path",
    [
        "Lee Chen week1.ipynb",
        "lee_chen_week1.ipynb",
        "lee.chen.ipynb",
        "Jordan Lee Park.ipynb",
        "ana and cy.ipynb",
        "ana_900123.ipynb",
        "Bo Kim.ipynb",
        "7_days.ipynb",
        "youngcy_99_1_a.ipynb",
        "youngcy_51_1_a.ipynb",
        "red_51_1_a.ipynb",
        "blue_52_1_a.ipynb",
        "blue_99_1_a.ipynb",
        "Red_5_assignsubmission_file/a.ipynb",
        "Cy Young_5_assignsubmission_file/a.ipynb",
        "Marie-Cy Young_6_assignsubmission_file/a.ipynb",
        "Standard-Gruppe_assignsubmission_file/a.ipynb",
    ],
)
def test_a_name_whose_identifiers_disagree_is_reported(path):
    (bundle,) = create_bundles([path])
    assert (bundle.owners, len(bundle.problems)) == ([], 1)


def test_a_full_name_takes_precedence_over_an_id_that_it_starts_with():
    (bundle,) = create_bundles(["Lee Chen week1.ipynb"], [*ROSTER, Student("lc", "Lee", "Chen")])
    assert get_owner_ids(bundle) == "lc"


def test_unknown_anonymous_ids_get_distinct_provisional_records():
    paths = ["anon_Qq7rs_1_a.ipynb", "anon_qq7rs_2_a.ipynb", "Participant_9_assignsubmission_file/a.ipynb"]
    bundles = create_bundles(paths)
    assert [*map(get_owner_ids, bundles)] == ["anon_Qq7rs", "anon_qq7rs_", "Participant_9"]
    assert all(b.owners[0].is_anonymous and not b.owners[0].lms_id for b in bundles)


def test_without_a_roster_names_give_valid_ids():
    paths = ["kimbo_51_9_w.ipynb", "Bo Kim_81_assignsubmission_file/w.ipynb", "../w.ipynb", "a+b*/w.ipynb"]
    assert [*map(get_owner_ids, create_bundles(paths, []))] == ["kimbo_51", "Bo-Kim_81", "student", "a+b"]
