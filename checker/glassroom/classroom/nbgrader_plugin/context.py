"""What the steps of one converter share.

nbgrader makes an exporter for each command, as a child of its converter, and the steps as children of that.
"""

import os
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from ...grading.scheduler import GradingScheduler
from ..assignment import Assignment
from ..state import get_class_cache

type Resources = dict[str, Any]
type PreprocessorResult = tuple[NotebookNode, Resources]


@cache
def _get_shared_scheduler(root: Path) -> GradingScheduler:
    """Formgrader makes a converter for every click, and the browsers stay open between them."""
    return GradingScheduler(get_class_cache(root))


@lru_cache(maxsize=1)
def get_scheduler(converter: Any) -> GradingScheduler:
    """`glassroom class` gives its converters a scheduler of its own."""
    scheduler: GradingScheduler | None = getattr(converter, "scheduler", None)
    return scheduler or _get_shared_scheduler(Path(converter.coursedir.root)).clear_tasks()


@lru_cache(maxsize=1)
def get_assignment(converter: Any, name: str) -> Assignment:
    return Assignment(converter.coursedir, name, converter.config)


def iter_inputs(converter: Any) -> Iterator[tuple[Assignment, str, list[str]]]:
    """Yield the assignment, the student and the mutable list of notebook paths of each input directory."""
    for directory, paths in converter.assignments.items():
        # A Path would drop the "." that stands for the student in source/.
        names = converter.init_single_notebook_resources(f"{directory}{os.sep}any.ipynb")["nbgrader"]
        yield get_assignment(converter, names["assignment"]), names["student"], paths


def create_output(output_type: str, data: dict[str, str], **fields: Any) -> Any:
    """nbformat's `new_output` validates each output, slowly. The whole notebook is validated later."""
    return nbformat.from_dict({"output_type": output_type, "data": data, "metadata": {}, **fields})


def create_score_output(score: float) -> Any:
    """nbgrader gives the full score for any result that is not a plain number from 0 to the cell's points."""
    return create_output("execute_result", {"text/plain": str(float(score))}, execution_count=None)


class AssignmentPreprocessor(NbGraderPreprocessor):  # type: ignore[misc]
    def get_assignment(self, resources: Resources) -> Assignment:
        return get_assignment(self.parent.parent, resources["nbgrader"]["assignment"])
