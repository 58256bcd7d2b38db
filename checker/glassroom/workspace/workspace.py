"""Create and update a learner's workspace, preserving edited and added cells."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal

import msgspec
lazy from nbformat.sign import NotebookNotary
lazy from nbformat.v4 import reads

from ..common.errors import GlassroomError
from ..common.files import prepare_output, remove_on_error, write_atomically
from ..common.notebook_io import (
    LOAD_EXTENSION_SOURCE,
    MUST_PASS_SOURCE,
    Cell,
    Notebook,
    dump_notebook,
    find_answer_cells,
    find_webgl_cells,
    format_answer_source,
    get_cell_source,
    get_glassroom_metadata,
    set_cell_source,
)
from ..course.course import Course, Exercise, load_builtin_course, read_lesson
from .journal import JOURNAL_DIRECTORY_NAME, Journal, RunEntry
from .overview import OVERVIEW_FILENAME, write_overview

_logger = logging.getLogger(__name__)


class LessonCopy(msgspec.Struct):
    """`answers` is the number of exercises whose cells differ from the starter."""

    path: str
    action: Literal["created", "updated", "unchanged"]
    answers: int


class Workspace(msgspec.Struct):
    """`overview` is the path of the progress page, or None if a learner's file has that name."""

    directory: str
    lessons: list[LessonCopy]
    overview: str | None = None


def _hash_text(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:16]


def stamp_lesson(path: Path) -> Notebook:
    """Read the lesson at `path` and store each cell's source hash, so that an update can detect edits."""
    notebook = read_lesson(path)
    for cell in notebook["cells"]:
        cell["metadata"]["glassroom"] = {"issued": _hash_text(get_cell_source(cell))}
    edition = _hash_text(dump_notebook(notebook))
    notebook["metadata"]["glassroom"] = {"format": 1, "lesson": path.stem, "edition": edition}
    return notebook


def merge_notebooks(old: Notebook, new: Notebook) -> Notebook:
    """Return `new` with the edited cells of `old` substituted, and its added cells after their predecessors."""
    new_index_by_id = {cell.get("id"): index for index, cell in enumerate(new["cells"])}
    new_index_by_exercise = {cell.exercise_id: cell.index for cell in find_answer_cells(new)}
    exercise_by_old_index = {cell.index: cell.exercise_id for cell in find_webgl_cells(old)}
    # groups[0] holds cells added at the top; groups[i + 1] holds new cell i and the cells added after it.
    groups: list[list[Cell]] = [[], *([cell] for cell in new["cells"])]
    matched_indices, last_matched_index = set(), -1
    for index, cell in enumerate(old["cells"]):
        new_index = new_index_by_exercise.get(
            exercise_by_old_index.get(index, ""), new_index_by_id.get(cell.get("id"))
        )
        is_edited = get_glassroom_metadata(cell).get("issued") != _hash_text(get_cell_source(cell))
        if new_index is not None and new_index not in matched_indices:
            last_matched_index = new_index
            if is_edited or get_cell_source(cell) == get_cell_source(new["cells"][new_index]):
                groups[new_index + 1][0] = cell
                matched_indices.add(new_index)
        elif is_edited:
            groups[last_matched_index + 1].append(cell)
    cells, seen_ids = [cell for group in groups for cell in group], set()
    for index, cell in enumerate(cells):
        if cell.get("id") in seen_ids or "id" not in cell:
            cell["id"] = _hash_text(f"{index}{get_cell_source(cell)}")
        seen_ids.add(cell["id"])
    return {
        **new,
        "cells": cells,
        "metadata": {**new["metadata"], **old["metadata"], "glassroom": get_glassroom_metadata(new)},
    }


def _iter_answers(notebook: Notebook, course: Course) -> Iterator[tuple[Exercise, str, Cell]]:
    """Yield the exercise, code and cell of each answer in `notebook` to an exercise of `course`."""
    for answer in find_answer_cells(notebook):
        if answer.exercise_id in course.exercise_ids:
            yield course.load_exercise(answer.exercise_id), answer.code, notebook["cells"][answer.index]


def _insert_solutions(notebook: Notebook, course: Course) -> None:
    for exercise, code, cell in _iter_answers(notebook, course):
        if exercise.is_starter(code):
            set_cell_source(cell, format_answer_source(exercise.id, exercise.read_solution()))
            cell.update(outputs=[], execution_count=None)
    for cell in notebook["cells"]:
        source = get_cell_source(cell)
        if (
            cell.get("cell_type") == "code"
            and LOAD_EXTENSION_SOURCE in source
            and MUST_PASS_SOURCE not in source
        ):
            set_cell_source(
                cell, source.replace(LOAD_EXTENSION_SOURCE, f"{LOAD_EXTENSION_SOURCE}\n{MUST_PASS_SOURCE}")
            )


def _record_answers(notebook: Notebook, course: Course, journal: Journal) -> int:
    """Add unrecorded answers to `journal`, and return the number of attempted exercises."""
    answered_ids = set()
    for exercise, code, cell in _iter_answers(notebook, course):
        if exercise.is_attempt(code):
            answered_ids.add(exercise.id)
            source = get_cell_source(cell)
            # A solution was inserted by `start(solved=True)`, not written by the learner.
            is_solution = code.split() == exercise.read_solution().split()
            recorded_sources = (answer.source.strip() for answer in journal.read_history(exercise).answers)
            if not is_solution and source.strip() not in recorded_sources:
                journal.add_entry(exercise, RunEntry(source))
    return len(answered_ids)


def _transfer_signature(old_json: str, new_json: str) -> None:
    """Sign `new_json` if `old_json` is trusted. Jupyter strips output styles from an unsigned notebook."""
    if '"output_type"' not in old_json:
        return
    try:
        notary = NotebookNotary()
        with closing(notary.store):
            if notary.check_signature(reads(old_json)):
                notary.sign(reads(new_json))
    except OSError, AttributeError, KeyError, sqlite3.Error:
        _logger.debug("Cannot sign the updated notebook. Jupyter will not trust it.", exc_info=True)


def start(directory: str | Path, *, solved: bool = False) -> Workspace:
    """Copy the lessons into `directory`, or update the existing copies.

    `solved` inserts the reference solution into every exercise that still has its starter.
    """
    course, root = load_builtin_course(), Path(directory)
    if root.resolve() == course.notebooks_directory.resolve():
        raise GlassroomError(f"{root} contains the course's original notebooks. Choose another directory.")
    workspace = Workspace(str(root), [])
    output_names = [
        JOURNAL_DIRECTORY_NAME,
        OVERVIEW_FILENAME,
        *(path.name for path in course.list_lesson_paths()),
    ]
    with prepare_output(root), remove_on_error(*(root / name for name in output_names)):
        root.mkdir(exist_ok=True)
        journal = Journal.create(root)
        for path in course.list_lesson_paths():
            workspace.lessons.append(_copy_lesson(path, root / path.name, journal, solved))
        if overview_path := write_overview(course, journal):
            workspace.overview = str(overview_path)
    return workspace


def _copy_lesson(original_path: Path, target_path: Path, journal: Journal, solved: bool) -> LessonCopy:
    course = load_builtin_course()
    notebook, old_json = stamp_lesson(original_path), None
    if target_path.exists():
        try:
            old = read_lesson(target_path)
        except GlassroomError as error:
            raise GlassroomError(
                f"{error} The file was not changed. Repair it, or move it to get a new copy."
            ) from None
        old_json = dump_notebook(old)
        notebook = (
            old
            if get_glassroom_metadata(old).get("edition") == get_glassroom_metadata(notebook)["edition"]
            else merge_notebooks(old, notebook)
        )
    answer_count = _record_answers(notebook, course, journal)
    if solved:
        _insert_solutions(notebook, course)
    if (new_json := dump_notebook(notebook)) == old_json:
        return LessonCopy(str(target_path), "unchanged", answer_count)
    if old_json:
        _transfer_signature(old_json, new_json)
    write_atomically(target_path, new_json)
    return LessonCopy(str(target_path), "updated" if old_json else "created", answer_count)
