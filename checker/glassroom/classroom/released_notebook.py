"""The cells of a released notebook that nbgrader tracks."""

from dataclasses import dataclass
from typing import Any

from ..common.notebook_io import Cell, create_cell


@dataclass(frozen=True)
class ReleasedCell:
    """`metadata` is the cell's nbgrader metadata."""

    cell_type: str
    source: str
    metadata: dict[str, Any]

    @property
    def points(self) -> float | None:
        return self.metadata.get("points")

    def create_cell(self, source: str | None = None) -> Cell:
        cell = create_cell(self.cell_type, self.source if source is None else source)
        cell["metadata"]["nbgrader"] = dict(self.metadata)
        return cell


@dataclass(frozen=True)
class ReleasedNotebook:
    """`cells` is by grade id, in notebook order. `sources` has the text of every cell, tracked or not."""

    cells: dict[str, ReleasedCell]
    sources: frozenset[str]


def create_nbgrader_metadata(grade_id: str, points: float | None = None, **flags: bool) -> dict[str, Any]:
    defaults = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    metadata = {"schema_version": 3, "grade_id": grade_id, **defaults, **flags}
    return metadata if points is None else metadata | {"points": points}
