"""The journal of a learner's answers, and the overview that is made from it."""

import re
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.sign import NotebookNotary

from glassroom import start
from glassroom.common.notebook_io import format_answer_source, set_cell_source
from glassroom.course.grader import GradingResult
from glassroom.workspace import journal as journals
from glassroom.workspace.journal import HintEntry, Journal, ReplacementEntry, RunEntry
from glassroom.workspace.overview import OVERVIEW_FILENAME, render_overview
from glassroom.workspace.workspace import stamp_lesson
from glassroom_widgets.help_panel import MAX_LISTED_ANSWERS, HelpPanel
from tests.support.helpers import (
    COURSE,
    LESSON_EXERCISE_IDS,
    LESSON_FILENAME,
    get_answer_cell,
    read_json,
    set_answers,
    write_json,
)

MEADOW = COURSE.load_exercise("meadow")
STARTER = format_answer_source("meadow", MEADOW.starter)
WRITER_SCRIPT = """import sys, pathlib
from glassroom.course.course import load_builtin_course
from glassroom.workspace.journal import Journal, RunEntry
journal, meadow = Journal(pathlib.Path(sys.argv[1])), load_builtin_course().load_exercise("meadow")
for n in range(10**6):
    journal.add_entry(meadow, RunEntry(f"{sys.argv[2]} {n} " + "x" * 50_000))
    print(n, flush=True)"""


@pytest.fixture(autouse=True)
def isolate_user_data(tmp_path_factory, monkeypatch):
    directory = tmp_path_factory.mktemp("data")
    monkeypatch.setattr(journals, "user_data_path", lambda name: directory / name)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(directory))


@pytest.fixture
def journal(tmp_path):
    return Journal.create(tmp_path)


def record_passes(journal, *ids):
    for id_ in ids:
        journal.add_entry(COURSE.load_exercise(id_), RunEntry("// mine", "passed", 1))


def get_next_step(journal):
    return re.search(r"\*\*(Next step|You have).*", render_overview(COURSE, journal))[0]


@settings(max_examples=20)
@given(
    st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from([None, 0, 0.5, 1])), min_size=1, max_size=8)
)
def test_history_orders_answers_by_time_and_finds_the_best(tmp_path_factory, runs):
    journal = Journal.create(tmp_path_factory.mktemp("w"))
    for timestamp, (code, score_ratio) in enumerate(runs):
        outcome = {None: "", 0: "failed", 0.5: "partly", 1: "passed"}[score_ratio]
        journal.add_entry(MEADOW, RunEntry(code, outcome, score_ratio or 0, time=timestamp))
    history, max_score_ratio = journal.read_history(MEADOW), max(score_ratio or 0 for _, score_ratio in runs)
    assert [answer.source for answer in history.answers] == [
        *dict.fromkeys(code for code, _ in reversed(runs))
    ]
    assert history.has_passed == (max_score_ratio == 1)
    assert (
        (history.best_answer.source, max_score_ratio) in runs
        if max_score_ratio
        else history.best_answer is None
    )


@pytest.mark.slow
def test_killed_concurrent_writers_lose_no_completed_entry(journal):
    command = [sys.executable, "-c", WRITER_SCRIPT, journal.root]
    writers = {name: subprocess.Popen([*command, name], stdout=subprocess.PIPE) for name in "ab"}
    for writer in writers.values():
        writer.stdout.readline()
    time.sleep(0.05)
    for writer in writers.values():
        writer.kill()
    completed = {
        (name, str(n))
        for name, writer in writers.items()
        for n in range(1 + writer.communicate()[0].count(b"\n"))
    }
    history = journal.read_history(MEADOW)
    assert history.unreadable_paths == []
    assert {tuple(answer.source.split()[:2]) for answer in history.answers} >= completed


def test_corrupt_and_newer_entries_are_reported_and_not_modified(journal):
    record_passes(journal, "meadow")
    (valid_path,) = (journal.root / "meadow").iterdir()
    valid_path.write_bytes(b"\xef\xbb\xbf" + valid_path.read_bytes().replace(b"\n", b"\r\n"))
    valid_data = valid_path.read_bytes()
    invalid_contents = [
        b"",
        valid_data[:30],
        b"\xff\0",
        b"[]",
        valid_data.replace(b'"format":1', b'"format":2'),
    ]
    for number, data in enumerate(invalid_contents):
        valid_path.with_name(f"{number}.json").write_bytes(data)
    valid_path.with_name(f"._{valid_path.name}").write_bytes(b"macOS")
    record_passes(journal, "airfield")
    page = render_overview(COURSE, journal)
    assert f"2 of {len(COURSE.exercise_ids)} exercises passed" in page
    assert "Not counted: 5 files" in page
    assert "(meadow/0.json, meadow/1.json, meadow/2.json, …)" in page
    assert [valid_path.with_name(f"{number}.json").read_bytes() for number in range(5)] == invalid_contents


def test_undo_source_is_kept_until_a_restore(journal):
    journal.add_entry(MEADOW, ReplacementEntry("%%webgl meadow\n// never run", "reset", time=1))
    journal.add_entry(MEADOW, ReplacementEntry(STARTER, "reset", time=2))
    assert journal.read_history(MEADOW).undo_source == "%%webgl meadow\n// never run"
    journal.add_entry(MEADOW, ReplacementEntry(f"// A note\n{STARTER}", "restore", time=3))
    history = journal.read_history(MEADOW)
    assert (history.undo_source, [answer.source[:9] for answer in history.answers]) == (
        "",
        ["// A note", "%%webgl m"],
    )


def test_panel_lists_the_best_answer_and_hides_the_solution_until_passed(journal):
    help_panel = HelpPanel(MEADOW, Journal(journal.root / "no-overview"), offer_solution=False)
    help_panel.record_run("\n// best", GradingResult(MEADOW, "passed", 10, ""))
    assert help_panel.get_state()["solution"]
    for number in range(MAX_LISTED_ANSWERS + 2):
        help_panel.record_run(f"\n// {number}")
    help_panel.record_run("\n" + MEADOW.starter)
    help_panel.save_entry(HintEntry(2))
    panel = help_panel.get_state()
    assert (panel["solution"], panel["hintCount"], len(panel["answers"])) == ("", 2, MAX_LISTED_ANSWERS + 1)
    assert [answer["source"] for answer in panel["answers"] if answer["isBest"]] == [
        "%%webgl meadow\n// best"
    ]


def test_journal_write_error_is_reported(journal):
    (journal.root / "meadow").write_text("in the way")
    help_panel = HelpPanel(MEADOW, journal, offer_solution=True)
    help_panel.record_run("// mine")
    assert str(journal.root) in help_panel.get_state()["saveError"]


def test_journal_outside_a_workspace_uses_the_user_data_directory(tmp_path):
    HelpPanel(MEADOW, Journal.for_directory(tmp_path), offer_solution=True).record_run(
        "// mine", GradingResult(MEADOW, "passed", 10, "")
    )
    assert list(tmp_path.iterdir()) == []
    start(tmp_path)
    assert Journal.for_directory(tmp_path / "a" / "subfolder").read_history(MEADOW).has_passed


def test_the_overview_links_to_every_lesson_and_exercise(tmp_path):
    page = Path(start(tmp_path).overview).read_text()
    links = re.findall(r"\]\(([^)#]+)(?:#cell-id=([^)]+))?\)", page)
    assert {file for file, _ in links} == {path.name for path in COURSE.list_lesson_paths()}
    ids = {file: {cell["id"] for cell in read_json(tmp_path / file)["cells"]} for file in dict(links)}
    assert [cell in ids[file] for file, cell in links if cell] == [True] * len(COURSE.exercise_ids)


def test_next_step_follows_the_latest_answer(journal):
    assert "(00-start.ipynb)" in get_next_step(journal)
    record_passes(journal, LESSON_EXERCISE_IDS[0])
    assert COURSE.load_exercise(LESSON_EXERCISE_IDS[1]).config.title in get_next_step(journal)
    record_passes(journal, *LESSON_EXERCISE_IDS)
    assert "(02-precision.ipynb)" in get_next_step(journal)
    record_passes(journal, *(id_ for id_ in COURSE.exercise_ids if id_ != "quilt"))
    assert COURSE.load_exercise("quilt").config.title in get_next_step(journal)
    record_passes(journal, "quilt")
    assert "You have passed every exercise" in get_next_step(journal)


def test_overview_does_not_overwrite_a_learners_file(tmp_path):
    (tmp_path / OVERVIEW_FILENAME).write_text("My own")
    assert (start(tmp_path).overview, (tmp_path / OVERVIEW_FILENAME).read_text()) == (None, "My own")


def create_outdated_lesson(directory):
    """Save a copy of LESSON that has a different edition, and an answer with an output."""
    original = read_json(COURSE.notebooks_directory / LESSON_FILENAME)
    set_cell_source(original["cells"][0], "# An older title")
    notebook = set_answers(
        stamp_lesson(write_json(directory / "originals" / LESSON_FILENAME, original)),
        {"meadow": "// my answer"},
    )
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/plain": "Any text"}}
    get_answer_cell(notebook, "meadow")["outputs"] = [output]
    return write_json(directory / LESSON_FILENAME, notebook)


def test_start_records_unexecuted_answers_but_not_inserted_solutions(tmp_path):
    path = create_outdated_lesson(tmp_path)
    start(tmp_path, solved=True)
    start(tmp_path)
    journal = Journal.for_directory(tmp_path)
    answers = [(entry.source, entry.outcome) for entry in journal.read_history(MEADOW).answers]
    assert answers == [("%%webgl meadow\n// my answer", "")]
    assert [directory.name for directory in journal.root.iterdir()] == ["meadow"]
    assert get_answer_cell(read_json(path), "meadow")["outputs"]


@pytest.mark.parametrize("trusted", [True, False])
def test_update_preserves_the_notebooks_trust_status(tmp_path, trusted):
    path, notary = create_outdated_lesson(tmp_path), NotebookNotary()
    with closing(notary.store):
        if trusted:
            notary.sign(nbformat.read(path, 4))
        assert "updated" in {lesson.action for lesson in start(tmp_path).lessons}
        assert notary.check_signature(nbformat.read(path, 4)) == trusted
