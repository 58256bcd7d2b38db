"""Read notebooks, and the `%%webgl` cells in them, without Jupyter."""

import json
import re
from dataclasses import dataclass
from typing import Any

from .errors import InputError
from .files import decode_text, normalize_newlines

MAGIC = "%%webgl"
LOAD_EXTENSION_SOURCE = "%load_ext glassroom_widgets"
MUST_PASS_SOURCE = "%config Glassroom.must_pass = True"
Notebook = dict[str, Any]
Cell = dict[str, Any]
_MAGIC_HEADER = re.compile(
    r"(?P<above>(?:[ \t\ufeff]*+(?:(?:#|//)[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/[ \t]*+)?\n)*+)"
    r"[ \t\ufeff]*%%webgl\b(?P<id>[^\n]*)"
)


@dataclass(frozen=True)
class WebGLCell:
    """In `code`, the magic line and the lines above it are blank, so that line numbers match the cell's."""

    index: int
    exercise_id: str  # Empty for a playground.
    code: str
    has_leading_comment: bool


def parse_exercise_id(magic_arguments: str) -> str:
    """Return the lowercase text after `%%webgl`, without options or a comment."""
    return re.split("#|//|--", magic_arguments)[0].strip().lower()


def get_cell_source(cell: Cell) -> str:
    """Return the source with normalized newlines. Lone surrogates, which UTF-8 cannot encode, become `?`."""
    return normalize_newlines("".join(cell.get("source", ""))).encode(errors="replace").decode()


def set_cell_source(cell: Cell, source: str) -> None:
    cell["source"] = source.splitlines(keepends=True)


def create_cell(cell_type: str, source: str, id_: str = "") -> Cell:
    code_fields: Cell = {"outputs": [], "execution_count": None} if cell_type == "code" else {}
    return {"cell_type": cell_type, "id": id_[:64], "source": source, "metadata": {}, **code_fields}


def create_notebook(cells: list[Cell]) -> Notebook:
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def format_answer_source(exercise_id: str, code: str) -> str:
    return f"{MAGIC} {exercise_id}\n{code.rstrip()}"


def find_webgl_cells(notebook: Notebook) -> list[WebGLCell]:
    cells = []
    for index, cell in enumerate(notebook["cells"]):
        source = get_cell_source(cell)
        match = _MAGIC_HEADER.match(source)
        # An answer that was accidentally converted to Markdown still counts, but there `#` starts a heading.
        if match and (cell.get("cell_type") == "code" or not match["above"].strip()):
            code = "\n" * match["above"].count("\n") + source[match.end() :]
            cells.append(WebGLCell(index, parse_exercise_id(match["id"]), code, bool(match["above"].strip())))
    return cells


def find_answer_cells(notebook: Notebook) -> list[WebGLCell]:
    """Return the `%%webgl` cells that name an exercise."""
    return [cell for cell in find_webgl_cells(notebook) if cell.exercise_id]


def parse_notebook(data: bytes, name: object) -> Notebook:
    try:
        notebook: Notebook = json.loads(decode_text(data, name))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a notebook: its JSON is invalid ({error}).") from None
    try:
        notebook["cells"] = list(notebook["cells"])
        for cell in notebook["cells"]:
            get_cell_source(cell)
        for node in (notebook, *notebook["cells"]):
            if not isinstance(node.get("metadata"), dict):
                node["metadata"] = {}
    except KeyError, TypeError, AttributeError:
        raise InputError(f"{name} is not a notebook in Jupyter's format 4.") from None
    return notebook


def dump_notebook(notebook: Notebook) -> str:
    """Serialize `notebook` with the same formatting as Jupyter."""
    return json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def get_glassroom_metadata(node: Notebook | Cell) -> dict[str, Any]:
    """Return `metadata.glassroom` of a notebook or a cell, or an empty dict if it is missing or invalid."""
    metadata = node["metadata"].get("glassroom")
    return metadata if isinstance(metadata, dict) else {}
