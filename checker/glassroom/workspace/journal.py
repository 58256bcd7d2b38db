"""A learner's progress: every answer that they ran or replaced, and the hints that they read.

Each entry is a separate file, named by its content hash and written atomically. The journal is append-only,
so kernels need no lock, and a killed process or a corrupt file loses at most one entry.
"""

import copy
import hashlib
import logging
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from platformdirs import user_data_path

from ..common.errors import InputError
from ..common.files import read_text, write_atomically
from ..common.notebook_io import find_webgl_cells
from ..course.course import Exercise

JOURNAL_DIRECTORY_NAME = ".glassroom"
_logger = logging.getLogger(__name__)


class _Entry(msgspec.Struct, frozen=True, kw_only=True, tag_field="kind"):
    format: Literal[1] = 1
    time: Annotated[float, msgspec.Meta(ge=0, lt=2**34)] = msgspec.field(default_factory=time.time)


class RunEntry(_Entry, frozen=True, tag="ran"):
    """`source` is the whole cell. `outcome` is empty until it is graded. `score_ratio` is score / points."""

    source: str
    outcome: str = ""
    score_ratio: Annotated[float, msgspec.Meta(ge=0, le=1)] = msgspec.field(name="share", default=0)


class ReplacementEntry(_Entry, frozen=True, tag="replaced"):
    """The `source` of a cell before the reset or restore `action` overwrote it."""

    source: str
    action: Literal["reset", "restore"] = msgspec.field(name="by")


class HintEntry(_Entry, frozen=True, tag="hinted"):
    count: int


Entry = RunEntry | ReplacementEntry | HintEntry
_DECODER = msgspec.json.Decoder(Entry)


@dataclass
class ExerciseHistory:
    """`answers` holds each distinct source once, newest first, with its best result."""

    answers: list[RunEntry] = field(default_factory=list)
    undo_source: str = ""  # The source that the last reset replaced. Cleared by a restore.
    hint_count: int = 0
    unreadable_paths: list[Path] = field(default_factory=list)

    @property
    def best_answer(self) -> RunEntry | None:
        scored_answers = (answer for answer in self.answers if answer.score_ratio)
        return max(scored_answers, key=lambda answer: answer.score_ratio, default=None)

    @property
    def has_passed(self) -> bool:
        return any(answer.outcome == "passed" for answer in self.answers)


def differs_from_starter(exercise: Exercise, source: str) -> bool:
    """Return whether the cell `source` contains anything but the starter, including a leading comment."""
    cells = find_webgl_cells({"cells": [{"cell_type": "code", "source": source}]})
    return any(cell.has_leading_comment for cell in cells) or exercise.is_attempt(
        cells[0].code if cells else source
    )


def _get_user_journal_root(directory: Path) -> Path:
    return user_data_path("glassroom") / hashlib.sha256(bytes(directory.resolve())).hexdigest()[:16]


@dataclass(frozen=True)
class Journal:
    root: Path

    @classmethod
    def for_directory(cls, directory: Path) -> Journal:
        """Return the journal of the workspace that contains `directory`.

        Outside a workspace, the journal is in the user data directory, so that an instructor's answers are
        not copied into a release.
        """
        candidates = (
            parent / JOURNAL_DIRECTORY_NAME for parent in (directory.resolve(), *directory.resolve().parents)
        )
        return cls(next((root for root in candidates if root.is_dir()), _get_user_journal_root(directory)))

    @classmethod
    def create(cls, workspace: Path) -> Journal:
        """Open or create the journal in `workspace`. A new one inherits its entries in the user data directory."""
        root = workspace / JOURNAL_DIRECTORY_NAME
        if not root.is_dir() and _get_user_journal_root(workspace).is_dir():
            shutil.copytree(_get_user_journal_root(workspace), root)
        root.mkdir(exist_ok=True)
        return cls(root)

    @property
    def workspace(self) -> Path | None:
        return self.root.parent if self.root.name == JOURNAL_DIRECTORY_NAME else None

    def add_entry(self, exercise: Exercise, entry: Entry) -> None:
        """Write `entry`, or update the time of an identical one. Raises OSError if the write fails."""
        content_hash = hashlib.sha256(
            msgspec.json.encode(msgspec.structs.replace(entry, time=0))
        ).hexdigest()[:16]
        directory = self.root / exercise.id
        directory.mkdir(parents=True, exist_ok=True)
        write_atomically(directory / f"{content_hash}.json", msgspec.json.encode(entry).decode() + "\n")

    def read_history(self, exercise: Exercise) -> ExerciseHistory:
        history, entries = ExerciseHistory(), list[Entry]()
        for path in (self.root / exercise.id).glob("[!.]*.json"):
            try:
                entries.append(_DECODER.decode(read_text(path)))
            except (InputError, msgspec.DecodeError) as error:
                _logger.debug("Cannot read the journal entry %s: %s", path, error)
                history.unreadable_paths.append(path)
        answers: dict[str, RunEntry] = {}
        for entry in sorted(entries, key=lambda entry: entry.time):
            if isinstance(entry, HintEntry):
                history.hint_count = max(history.hint_count, entry.count)
                continue
            is_attempt = differs_from_starter(exercise, entry.source)
            if isinstance(entry, ReplacementEntry) and (is_attempt or entry.action == "restore"):
                history.undo_source = entry.source if entry.action == "reset" else ""
            if is_attempt:
                key = entry.source.strip()
                run_entries = (
                    candidate
                    for candidate in (entry, answers.pop(key, None))
                    if isinstance(candidate, RunEntry)
                )
                best = max(
                    run_entries,
                    key=lambda candidate: (candidate.score_ratio, bool(candidate.outcome)),
                    default=RunEntry(entry.source),
                )
                answers[key] = copy.replace(best, time=entry.time)
        history.answers = [*reversed(answers.values())]
        return history
