"""A learner's workspace that release 0.1.0 created."""

import shutil

import pytest

import glassroom
from glassroom.common.notebook_io import get_cell_source
from glassroom.workspace.journal import Journal
from glassroom.workspace.overview import OVERVIEW_FILENAME
from tests.compatibility.fixtures import copy_fixture, read_expected
from tests.support.helpers import COURSE, get_answer_cell, read_json

EXPECTED = read_expected("workspace")
LESSON = "01-limits.ipynb"
ANSWERED_IDS = ("meadow", "island-map")


@pytest.fixture
def workspace():
    return copy_fixture("workspace")


def summarize_history(workspace, exercise_id):
    history = Journal.for_directory(workspace).read_history(COURSE.load_exercise(exercise_id))
    assert history.unreadable_paths == []
    answers = [[answer.source, answer.outcome, answer.score_ratio] for answer in history.answers]
    return {"answers": answers, "undo": history.undo_source, "hints": history.hint_count}


def test_journal_gives_the_original_history(workspace):
    assert {id_: summarize_history(workspace, id_) for id_ in EXPECTED} == EXPECTED


def test_update_keeps_every_edit_and_journal_entry(workspace):
    original = read_json(workspace / LESSON)
    entries = {path: path.read_bytes() for path in (workspace / ".glassroom").rglob("*.json")}
    # A different edition forces a merge, even while the lesson is the same as in 0.1.0.
    edition = original["metadata"]["glassroom"]["edition"].encode()
    (workspace / LESSON).write_bytes((workspace / LESSON).read_bytes().replace(edition, b"0" * len(edition)))

    result = glassroom.start(workspace)

    updated = read_json(workspace / LESSON)
    edited_cells = [original["cells"][0], original["cells"][3]]
    edited_cells += [get_answer_cell(original, id_) for id_ in (*ANSWERED_IDS, "lanterns")]
    assert [cell for cell in edited_cells if cell not in updated["cells"]] == []
    assert [(lesson.action, lesson.answers) for lesson in result.lessons if lesson.answers] == [
        ("updated", 3)
    ]
    assert {path: path.read_bytes() for path in entries} == entries
    assert result.overview == str(workspace / OVERVIEW_FILENAME)
    assert "60%" in (workspace / OVERVIEW_FILENAME).read_text()


def test_start_recovers_answers_after_the_journal_is_deleted(workspace):
    shutil.rmtree(workspace / ".glassroom")
    (workspace / OVERVIEW_FILENAME).unlink()
    glassroom.start(workspace)
    assert {id_: summarize_history(workspace, id_)["answers"] for id_ in ANSWERED_IDS} == {
        "meadow": [[get_cell_source(get_answer_cell(read_json(workspace / LESSON), "meadow")), "", 0]],
        "island-map": [
            [get_cell_source(get_answer_cell(read_json(workspace / LESSON), "island-map")), "", 0]
        ],
    }
