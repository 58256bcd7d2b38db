"""Finding the notebook among a student's files."""

import json
import zipfile

import pytest

from glassroom.grading.notebook_matching import match_notebooks
from glassroom.grading.submission_files import list_files
from tests.support.helpers import COURSE, write_json
from tests.support.submissions import (
    CURRENT_ANSWER,
    MEADOW,
    OLD_ANSWER,
    STARTER_ANSWER,
    create_code_notebook,
    create_zip,
    match_submission,
)


@pytest.mark.parametrize(
    ("files", "note"),
    [
        (
            {"week.ipynb": STARTER_ANSWER, "week-Copy1.ipynb": CURRENT_ANSWER},
            "week-Copy1.ipynb was graded as week.ipynb",
        ),
        ({"WEEK.ipynb.json": CURRENT_ANSWER, "scrap.ipynb": b"{"}, "scrap.ipynb is not a notebook"),
        (
            {"w.zip": create_zip({"w/x.ipynb": json.dumps(create_code_notebook(*CURRENT_ANSWER))})},
            "w.zip/w/x.ipynb was graded",
        ),
    ],
)
def test_intended_notebook_is_found(files, note):
    match = match_submission(files)
    assert [attempt.code.strip() for attempt in match.answers.attempts["meadow"]] == ["mine()"]
    assert note in " ".join(match.answers.notes)
    assert not match.read_error


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"week.ipynb": b"{", "old.ipynb": OLD_ANSWER}, "JSON is invalid"),
        ({"week.ipynb": STARTER_ANSWER, "mine.ipynb": b""}, "JSON is invalid"),
        ({"week.pdf": b""}, "only week.pdf"),
        ({"other.ipynb": ["1 + 1"]}, "only other.ipynb"),
        ({"week.ipynb": [""] * 2001}, "over 2,000 cells"),
        ({"w.zip": create_zip({f"{n}.ipynb": "" for n in range(51)})}, "over 50 notebooks"),
        ({"w.zip": create_zip({"week.ipynb": "{}"}, zipfile.ZIP_BZIP2)}, "not compressed with Deflate"),
    ],
)
def test_unreadable_submission_has_a_read_error(files, reason):
    assert reason in match_submission(files).read_error


def test_answers_in_every_copy_are_attempts():
    match = match_submission({"a.ipynb": OLD_ANSWER, "week.ipynb": CURRENT_ANSWER, "b.ipynb": CURRENT_ANSWER})
    attempts = match.answers.attempts["meadow"]
    assert [attempt.code.strip() for attempt in attempts] == ["mine()", "old()"]
    assert [match.notebook["cells"][attempt.cell_indices.start]["source"] for attempt in attempts] == [
        *CURRENT_ANSWER,
        *OLD_ANSWER,
    ]


def test_a_link_among_a_students_files_is_not_followed(tmp_path):
    (tmp_path / "ana").mkdir()
    (tmp_path / "ana/week.ipynb").symlink_to(
        write_json(tmp_path / "bo.ipynb", create_code_notebook(*CURRENT_ANSWER))
    )
    assert (
        "is a link"
        in match_notebooks(list_files(tmp_path / "ana"), {"week": [MEADOW]}, COURSE)["week"].read_error
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_zip_without_the_utf8_flag_keeps_accented_names(tmp_path, encoding):
    name = "Zoë Müller/a.ipynb".encode(encoding)
    (tmp_path / "a.zip").write_bytes(create_zip({"x" * len(name): "{}"}).replace(b"x" * len(name), name))
    assert [str(file.path) for file in list_files(tmp_path / "a.zip")] == ["Zoë Müller/a.ipynb"]
