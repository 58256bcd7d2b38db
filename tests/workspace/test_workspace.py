import copy

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassroom import GlassroomError, start
from glassroom.common.notebook_io import find_webgl_cells, get_cell_source, set_cell_source
from glassroom.workspace.workspace import merge_notebooks, stamp_lesson
from tests.support.helpers import (
    COURSE,
    LESSON_FILENAME,
    get_answer_cell,
    read_json,
    read_solution,
    set_answers,
    write_json,
)


def test_repeated_start_changes_nothing(tmp_path):
    directory = tmp_path / "mon cours été"
    assert {lesson.action for lesson in start(directory).lessons} == {"created"}
    path = write_json(
        directory / LESSON_FILENAME,
        set_answers(read_json(directory / LESSON_FILENAME), {"meadow": "// mine"}),
    )
    original_bytes = path.read_bytes()
    (lesson_copy,) = (lesson for lesson in start(directory).lessons if lesson.path.endswith(LESSON_FILENAME))
    assert (lesson_copy.action, lesson_copy.answers, path.read_bytes()) == ("unchanged", 1, original_bytes)


def test_solved_inserts_solutions_except_over_learner_answers(tmp_path):
    start(tmp_path)
    write_json(
        tmp_path / LESSON_FILENAME, set_answers(read_json(tmp_path / LESSON_FILENAME), {"meadow": "// mine"})
    )
    start(tmp_path, solved=True)
    start(tmp_path)
    code_by_exercise = {
        cell.exercise_id: cell.code.strip()
        for cell in find_webgl_cells(read_json(tmp_path / LESSON_FILENAME))
    }
    assert (code_by_exercise["meadow"], code_by_exercise["airfield"]) == (
        "// mine",
        read_solution("airfield").strip(),
    )
    nbformat.validate(nbformat.read(tmp_path / LESSON_FILENAME, 4))


def test_update_replaces_unedited_cells_and_keeps_edited_ones(tmp_path):
    old_lesson = read_json(COURSE.notebooks_directory / LESSON_FILENAME)
    set_cell_source(old_lesson["cells"][0], "# An older title")
    set_answers(old_lesson, {"lanterns": "// an older starter"})
    old_lesson["cells"].append(
        {"cell_type": "markdown", "id": "gone", "metadata": {}, "source": "Since removed"}
    )
    lesson_copy = set_answers(
        stamp_lesson(write_json(tmp_path / "older" / LESSON_FILENAME, old_lesson)), {"meadow": "// mine"}
    )
    added_cell = {"cell_type": "markdown", "id": "note", "metadata": {}, "source": "My note"}
    lesson_copy["cells"].insert(
        lesson_copy["cells"].index(get_answer_cell(lesson_copy, "meadow")) + 1, added_cell
    )
    write_json(tmp_path / LESSON_FILENAME, lesson_copy)

    start(tmp_path)
    expected = [
        get_cell_source(cell)
        for cell in set_answers(
            read_json(COURSE.notebooks_directory / LESSON_FILENAME), {"meadow": "// mine"}
        )["cells"]
    ]
    expected.insert(expected.index("%%webgl meadow\n// mine") + 1, "My note")
    assert [get_cell_source(cell) for cell in read_json(tmp_path / LESSON_FILENAME)["cells"]] == expected


@given(
    st.lists(
        st.tuples(st.sampled_from(["edit", "copy", "move", "drop", "strip"]), st.integers(0), st.integers(0))
    )
)
def test_merge_preserves_every_edit(steps):
    old = stamp_lesson(COURSE.notebooks_directory / LESSON_FILENAME)
    cells = old["cells"]
    for number, (action, source, target) in enumerate(steps[:12]):
        cell = cells[source % len(cells)]
        if action == "edit":
            set_cell_source(cell, f"{get_cell_source(cell)}\n// edit {number}")
        elif action == "strip":
            cell["metadata"] = {}
        elif action == "copy":
            cells.insert(target % len(cells), copy.deepcopy(cell))
        else:
            del cells[source % len(cells)]
            cells[target % len(cells) : 0] = [cell] if action == "move" else []
    edited = sorted(get_cell_source(cell) for cell in cells if "// edit" in get_cell_source(cell))
    merged = merge_notebooks(old, stamp_lesson(COURSE.notebooks_directory / LESSON_FILENAME))
    assert (
        sorted(get_cell_source(cell) for cell in merged["cells"] if "// edit" in get_cell_source(cell))
        == edited
    )
    assert len({cell["id"] for cell in merged["cells"]}) == len(merged["cells"])
    assert {cell.exercise_id for cell in find_webgl_cells(merged)} >= set(
        COURSE.exercise_ids_by_lesson["01-limits"]
    )


def test_invalid_notebook_is_reported_and_not_modified(tmp_path):
    (tmp_path / LESSON_FILENAME).write_text("<<<<<<< merge conflict")
    with pytest.raises(GlassroomError, match=r"01-limits.ipynb is not a notebook.*was not changed"):
        start(tmp_path)
    assert (tmp_path / LESSON_FILENAME).read_text() == "<<<<<<< merge conflict"
