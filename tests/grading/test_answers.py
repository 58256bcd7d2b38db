"""Finding the answers among a notebook's cells."""

import random
import time

import pytest

from glassroom.common.notebook_io import create_cell, create_notebook
from glassroom.grading.answers import read_answers
from tests.support.helpers import read_solution
from tests.support.submissions import MEADOW, create_code_notebook


def read_attempts(notebook):
    result = read_answers(notebook, [MEADOW])
    return [attempt.code.strip() for attempt in result.attempts["meadow"]], " ".join(result.notes)


def test_a_cell_split_at_any_line_is_read_whole():
    lines = read_solution("meadow").strip().split("\n")
    for line_index in range(len(lines)):
        halves = "\n".join(["%%webgl meadow", *lines[:line_index]]), "\n".join(lines[line_index:])
        result, notes = read_attempts(create_code_notebook(*halves, "PackingGrid()", "%webgl_score meadow"))
        assert result[0] == read_solution("meadow").strip()
        assert "Cells 1 to 2 were read as one answer" in notes


def test_a_split_starter_is_no_attempt():
    head, _, tail = MEADOW.starter.partition("\n\n")
    assert read_attempts(create_code_notebook(f"%%webgl meadow\n{head}", tail))[0] == []


@pytest.mark.parametrize(
    "source",
    ["/* Ana,\n   try 2 */\n%%webgl meadow\nmine();", "%%webgl meadow\nmine();\n\n%webgl_score meadow", "mine();", "%%webgl\nmine();"],
)  # fmt: skip
def test_a_damaged_cell_is_still_the_answer(source):
    assert read_attempts(create_notebook([create_cell("code", source, "meadow")]))[0] == ["mine();"]


def test_only_the_last_five_answers_count():
    result, notes = read_attempts(
        create_code_notebook(*(f"%%webgl meadow\ntry{n // 2}()" for n in range(16)))
    )
    assert result == [f"try{n}()" for n in (7, 6, 5, 4, 3)]
    assert "meadow has 8 answers" in notes


def test_reading_answers_takes_linear_time():
    rng = random.Random(0)
    sources = ["%%webgl meadow\na;", "b;", "/*" * 500, "\n" * 1000, " " * 1000]
    start = time.process_time()
    read_attempts(
        create_code_notebook(
            *rng.choices(sources, k=2000), "%%webgl meadow\n", "\n " * 200_000 + "x", "/* " * 200_000
        )
    )
    assert time.process_time() - start < 2
