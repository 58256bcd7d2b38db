"""The `%%webgl` magic. Every kernel in a workspace loads it, so the checker is imported on first use."""

import re
from functools import cached_property

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring
from traitlets import Bool

from glassroom.common.errors import GlassroomError
from glassroom.common.notebook_io import find_webgl_cells, parse_exercise_id

lazy from .cell_runner import CellRunner


def move_magic_to_first_line(lines: list[str]) -> list[str]:
    """Move `%%webgl` above leading comments, as IPython requires, preserving the line numbers of the code."""
    cells = find_webgl_cells({"cells": [{"cell_type": "code", "source": lines}]})
    if not cells:
        return lines
    magic_index = next(
        index for index, line in enumerate(lines) if line.strip("\ufeff \t").startswith("%%webgl")
    )
    # IPython rejects a cell magic with an empty body, so append a blank line.
    return [
        lines[magic_index].strip("\ufeff \t\n") + "\n",
        *["\n"] * magic_index,
        *lines[magic_index + 1 :],
        "\n",
    ]


@magics_class
class Glassroom(Magics):
    must_pass = Bool(False, help="Without a front end, also fail on an untouched starter.").tag(config=True)
    solutions = Bool(True, help="Offer the solution before the exercise is passed.").tag(config=True)

    @cached_property
    def _runner(self) -> CellRunner:
        return CellRunner(self.shell)

    @magic_arguments()
    @argument(
        "exercise",
        nargs="?",
        default="",
        help="The exercise to answer. Without one, the cell is a playground.",
    )
    @argument(
        "--device",
        action="append",
        default=[],
        help="A playground's device: a name, a device file or `all`. May be repeated.",
    )
    @argument("--lose-context", action="store_true", help="Also lose and restore a playground's context.")
    @cell_magic
    def webgl(self, line: str, cell: str) -> None:
        """Run this cell's JavaScript on virtual devices."""
        try:
            options = parse_argstring(self.webgl, re.split("#|//", line)[0])
            devices = tuple(device.strip("\"'") for device in options.device)  # IPython keeps the quotes.
            task = self._runner.create_task(
                cell, parse_exercise_id(options.exercise), devices, options.lose_context
            )
        except (GlassroomError, UsageError, ValueError) as error:  # An unclosed quote is a ValueError.
            self._runner.record_error(parse_exercise_id(line), str(error))
            raise UsageError(str(error)) from None
        self._runner.run(task, self.solutions, self.must_pass)

    @line_magic
    def webgl_score(self, line: str) -> float | None:
        """Return the last score of the exercise named in `line`. nbgrader's graded cells call this."""
        return self._runner.get_score(line)
