"""The notebook that nbgrader gets, made from the student's."""

import copy
import json

import nbformat
from hypothesis import given
from hypothesis import strategies as st

from glassroom.classroom.notebook_builder import build_notebook
from glassroom.classroom.released_notebook import ReleasedCell, ReleasedNotebook, create_nbgrader_metadata
from glassroom.common.notebook_io import create_cell, create_notebook
from glassroom.grading.answers import read_answers
from tests.support.submissions import CURRENT_ANSWER, MEADOW, STARTER_ANSWER, match_submission

RELEASED_CELLS = {
    "webgl-answer-meadow": ReleasedCell(
        "code", STARTER_ANSWER[0], create_nbgrader_metadata("webgl-answer-meadow", solution=True)
    ),
    "webgl-score-meadow": ReleasedCell(
        "code",
        "%webgl_score meadow",
        create_nbgrader_metadata("webgl-score-meadow", 10, grade=True, locked=True),
    ),
    "q-text": ReleasedCell("markdown", "Why <b>so</b>?", create_nbgrader_metadata("q-text", locked=True)),
    "q": ReleasedCell(
        "markdown", "YOUR ANSWER HERE", create_nbgrader_metadata("q", 3, grade=True, solution=True)
    ),
}
RELEASED = ReleasedNotebook(RELEASED_CELLS, frozenset(cell.source for cell in RELEASED_CELLS.values()))


def rebuild_notebook(cells):
    notebook = create_notebook(cells)
    attempt = next(iter(read_answers(notebook, [MEADOW]).attempts["meadow"]), None)
    built = build_notebook(notebook, RELEASED, {"meadow": attempt}, ["a <b>note</b>"])
    return built, {
        cell["metadata"]["nbgrader"]["grade_id"]: cell["source"]
        for cell in built["cells"]
        if cell["metadata"]
    }


ARBITRARY_CELLS = st.builds(
    lambda kind, source, fields: {
        "cell_type": kind,
        "source": source,
        "id": "q",
        "metadata": {"nbgrader": fields},
    },
    st.sampled_from(["code", "markdown", "raw", None]),
    st.sampled_from(
        [*CURRENT_ANSWER, "gl.more();", "<script>x</script>", "```\n<img>", "![](attachment:a)", ""]
    ),
    st.sampled_from(
        [None, 3, {"grade_id": "other", "grade": True}, *(cell.metadata for cell in RELEASED_CELLS.values())]
    ),
)


@given(
    st.lists(
        ARBITRARY_CELLS | st.sampled_from(list(RELEASED_CELLS.values())).map(ReleasedCell.create_cell),
        max_size=9,
    )
)
def test_arbitrary_cells_become_a_valid_notebook_without_losing_text(cells):
    built, _ = rebuild_notebook(copy.deepcopy(cells))
    nbformat.validate(built)
    ids = [cell["metadata"]["nbgrader"]["grade_id"] for cell in built["cells"] if cell["metadata"]]
    assert sorted(ids) == sorted(RELEASED_CELLS)
    text = "\n".join(cell["source"] for cell in built["cells"])
    assert all(cell["source"] in text for cell in cells if cell["source"] not in RELEASED.sources)
    for cell in built["cells"]:
        if cell["cell_type"] != "code" and "<" in cell["source"] and cell["source"] not in RELEASED.sources:
            assert cell["source"].endswith("```")


def test_a_written_answer_is_found_when_split_or_stripped_or_typed_below():
    question, stub = RELEASED_CELLS["q-text"], RELEASED_CELLS["q"]
    assert (
        rebuild_notebook([question.create_cell(), stub.create_cell("One."), stub.create_cell("Two.")])[1]["q"]
        == "One.\n\nTwo."
    )
    assert (
        rebuild_notebook([create_cell("markdown", question.source), create_cell("markdown", "One.")])[1]["q"]
        == "One."
    )
    assert (
        rebuild_notebook([question.create_cell(), stub.create_cell(), create_cell("markdown", "One.")])[1][
            "q"
        ]
        == "One."
    )
    assert rebuild_notebook([question.create_cell(), stub.create_cell()])[1]["q"] == stub.source
    assert "No cell holds this answer" in rebuild_notebook([question.create_cell()])[1]["q"]


ARBITRARY_JSON = st.recursive(
    st.none()
    | st.integers()
    | st.sampled_from([*CURRENT_ANSWER, "code", "markdown", "meadow", "q", "\ud800", "attachment:a"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["nbgrader", "grade_id", "a", "image/png"]), inner)
    ),
    max_leaves=3,
)


@given(
    st.lists(
        st.fixed_dictionaries(
            {},
            optional=dict.fromkeys(["source", "cell_type", "id", "metadata", "attachments"], ARBITRARY_JSON),
        ),
        max_size=3,
    )
)
def test_arbitrary_json_is_rejected_or_rebuilt_without_an_exception(cells):
    match = match_submission({"week.ipynb": json.dumps({"cells": cells, "metadata": None}).encode()})
    attempt = next(iter(match.answers.attempts.get("meadow", ())), None)
    built = build_notebook(match.notebook, RELEASED, {"meadow": attempt}, match.answers.notes)
    assert json.dumps(built, ensure_ascii=False).encode().count(b'"grade_id"') == len(RELEASED_CELLS)
