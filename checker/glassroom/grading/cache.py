"""The task of grading one answer, its result, and the disk cache of results."""

import copy
import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal, get_args

import msgspec

from ..common.files import read_text, write_atomically
from ..course.course import Exercise
from ..course.criteria import Criterion
from ..course.scoring import Outcome
from ..findings import Finding

# Each level includes the previous ones, and takes longer to compute. The score is the same.
DetailLevel = Literal["score", "findings", "pictures"]
_SOURCE_SUFFIXES = (".py", ".js", ".json", ".toml", ".html", ".css")


def compute_digest(*parts: object) -> str:
    """Grade records store these hashes, so the result for the same `parts` must never change."""
    return hashlib.sha256(json.dumps(msgspec.to_builtins(parts), sort_keys=True).encode()).hexdigest()[:32]


@cache
def compute_package_hash() -> str:
    """Identify this Glassroom by its source files, which change more often than its version number."""
    package = Path(__file__).parents[1]
    files = (path for path in package.rglob("*.*") if path.suffix in _SOURCE_SUFFIXES)
    return compute_digest({path.relative_to(package).as_posix(): read_text(path) for path in files})


@lru_cache(maxsize=256)
def compute_exercise_hash(exercise: Exercise) -> str:
    return compute_digest(copy.replace(exercise, solutions_directory=None))


@dataclass(frozen=True)
class GradingTask:
    exercise: Exercise
    code: str
    seed: int
    detail_level: DetailLevel

    @cached_property
    def key(self) -> str:
        """A hash of everything that the score depends on."""
        return compute_digest(
            compute_package_hash(), compute_exercise_hash(self.exercise), self.seed, self.code
        )


class AnswerGrade(msgspec.Struct):
    """`score` is None when the answer could not be checked. `text` is the formatted result, for a terminal."""

    status: Outcome
    score: float | None
    detail: str
    criteria: list[Criterion] = []
    findings: list[Finding] = []
    text: str = ""


def create_unchecked_grade(reason: str) -> AnswerGrade:
    return AnswerGrade("could not be checked", None, reason, text=f"Could not be checked. {reason}")


class GradeCache:
    """One file for each grade, written atomically. The key includes the package hash, and so the format.

    With `refresh`, every lookup by task misses, and new grades replace the cached ones.
    """

    def __init__(self, directory: Path, refresh: bool = False) -> None:
        self.directory, self._refresh = directory, refresh

    def get(self, task: GradingTask) -> AnswerGrade | None:
        return None if self._refresh else self.get_by_key(task.key, task.detail_level)

    def get_by_key(self, key: str, min_level: DetailLevel) -> AnswerGrade | None:
        levels = get_args(DetailLevel)
        for level in levels[levels.index(min_level) :]:
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode(
                    (self.directory / f"{key}.{level}.json").read_bytes(), type=AnswerGrade
                )
        return None

    def put(self, task: GradingTask, grade: AnswerGrade, view: str) -> None:
        """A grade without a score is not cached, so that the answer is run again."""
        self.put_view(task.key, view)
        if grade.score is not None:
            write_atomically(
                self.directory / f"{task.key}.{task.detail_level}.json", msgspec.json.encode(grade).decode()
            )

    def put_view(self, key: str, view: str) -> None:
        self.directory.mkdir(0o700, parents=True, exist_ok=True)
        if view:
            write_atomically(self.directory / f"{key}.html", view)

    def get_view(self, key: str) -> str:
        """Return the images and findings as HTML, or "" if there are none."""
        path = self.directory / f"{key}.html"
        return read_text(path) if path.exists() else ""
