"""Build a notebook that nbgrader accepts from a student's edited copy of the released one.

Only the text of the student's cells is kept. Formgrader shows the result under the instructor's login, so none
of it may become HTML.
"""

import re
from collections.abc import Mapping

from ..common.notebook_io import (
    Cell,
    Notebook,
    create_cell,
    create_notebook,
    find_webgl_cells,
    get_cell_source,
)
from ..grading.answers import ANSWER_ID_PREFIX, SCORE_ID_PREFIX, SCORE_LINE, Attempt, get_grade_id
from .markdown import format_code_block
from .released_notebook import ReleasedCell, ReleasedNotebook

MAX_CELL_CHARACTERS = 100_000  # submitted/ has the rest.
MISSING_ANSWER = "No cell holds this answer. It may be elsewhere in the notebook."
_MARKUP = re.compile(r"<[A-Za-z/!?]")
_ATTACHMENT_LINK = re.compile(r"attachment:([^\s)]*)")
_BASE64 = re.compile(r"[\w+/=\n]*", re.ASCII)


def _get_attached_images(cell: Cell) -> dict[str, dict[str, str]]:
    attachments = cell.get("attachments")
    return {
        name: {mime_type: data}
        for name, bundle in (attachments.items() if isinstance(attachments, dict) else ())
        for mime_type in ("image/png", "image/jpeg")
        if isinstance(bundle, dict)
        and isinstance(data := bundle.get(mime_type), str)
        and _BASE64.fullmatch(data)
        if re.fullmatch(r"[\w.-]+", name, re.ASCII)
    }


def _sanitize_cells(cell_type: object, cells: list[Cell], released: ReleasedNotebook) -> Cell:
    """Join one or more of the student's cells into one that holds no markup."""
    text = "\n\n".join(dict.fromkeys(map(get_cell_source, cells)))
    if len(text) > MAX_CELL_CHARACTERS:
        text = f"{text[:MAX_CELL_CHARACTERS]}\n(truncated)"
    if cell_type == "code":
        return create_cell("code", text)
    images = {name: image for cell in cells for name, image in _get_attached_images(cell).items()}
    has_all_images = images.keys() >= set(_ATTACHMENT_LINK.findall(text))  # nbconvert fails on a missing one.
    if (
        not has_all_images
        or (_MARKUP.search(text) and text not in released.sources)
        or cell_type != "markdown"
    ):
        return create_cell("markdown", format_code_block(text))
    return create_cell("markdown", text) | ({"attachments": images} if images else {})


def _find_written_answer(
    cells: list[Cell], grade_id: str, prompt: ReleasedCell | None, released: ReleasedNotebook
) -> list[int]:
    """Return the indices of the answer's cell, of its copies, and of new cells below them or below `prompt`."""
    own_indices = [
        index for index, cell in enumerate(cells) if grade_id in (get_grade_id(cell), cell.get("id"))
    ]
    prompt_indices = [
        index for index, cell in enumerate(cells) if prompt and get_cell_source(cell) == prompt.source
    ]
    stub, indices = released.cells[grade_id].source, set(own_indices)
    for start in (*own_indices, *prompt_indices[:1]) if released.sources else ():
        for index in range(start + 1, len(cells)):
            text = get_cell_source(cells[index])
            is_unrelated = get_grade_id(cells[index]) not in ("", grade_id) or (
                text in released.sources and text != stub
            )
            if index in indices or is_unrelated or cells[index].get("cell_type") == "code":
                break
            indices.add(index)
    return sorted(indices)


def _build_written_answer(stub: ReleasedCell, cells: list[Cell], released: ReleasedNotebook) -> Cell:
    if not cells:
        return stub.create_cell(MISSING_ANSWER)
    answer = stub.create_cell()
    if edited := [cell for cell in cells if get_cell_source(cell).strip() not in ("", stub.source.strip())]:
        answer |= {**_sanitize_cells(stub.cell_type, edited, released), "metadata": answer["metadata"]}
    return answer


def build_notebook(
    notebook: Notebook, released: ReleasedNotebook, attempts: Mapping[str, Attempt | None], notes: list[str]
) -> Notebook:
    """`attempts` has the attempt that counts, by exercise id. Each released cell appears exactly once."""
    cells = notebook["cells"]
    slots = [
        []
        if SCORE_LINE.fullmatch(get_cell_source(cell).strip())
        else [_sanitize_cells(cell.get("cell_type"), [cell], released)]
        for cell in cells
    ]
    replaced_indices: set[int] = set()
    appended_cells: list[Cell] = []

    def replace_cells(indices: list[int], *replacements: Cell) -> None:
        if not indices:
            appended_cells.extend(replacements)
            return
        for index in indices:
            slots[index] = []
        slots[indices[0]] = list(replacements)
        replaced_indices.update(indices)

    magic_cells = find_webgl_cells(notebook)
    for exercise_id, attempt in attempts.items():
        named_indices = [cell.index for cell in magic_cells if cell.exercise_id == exercise_id]
        indices = list(attempt.cell_indices) if attempt else named_indices[:1]
        text = _sanitize_cells("code", [cells[i] for i in indices], released)["source"] if indices else None
        answer = released.cells[ANSWER_ID_PREFIX + exercise_id].create_cell(text)
        answer["metadata"]["magics_language"] = "javascript"  # For nbconvert's highlighting.
        replace_cells(indices, answer, released.cells[SCORE_ID_PREFIX + exercise_id].create_cell())
    prompt = None
    for grade_id, released_cell in released.cells.items():
        if grade_id.startswith((ANSWER_ID_PREFIX, SCORE_ID_PREFIX)):
            prompt = None
        elif released_cell.metadata["solution"]:
            indices = [
                i
                for i in _find_written_answer(cells, grade_id, prompt, released)
                if i not in replaced_indices
            ]
            replace_cells(
                indices, _build_written_answer(released_cell, [cells[i] for i in indices], released)
            )
            prompt = None
        else:
            indices = [
                index
                for index, cell in enumerate(cells)
                if index not in replaced_indices
                and (get_cell_source(cell) == released_cell.source or _is_read_only_copy(cell, grade_id))
            ]
            replace_cells(indices[:1], released_cell.create_cell())
            prompt = released_cell
    result = [*(cell for slot in slots for cell in slot), *appended_cells]
    if notes:
        text = "\n".join(notes).encode(errors="replace").decode()
        result.insert(0, create_cell("markdown", f"**Notes from grading**\n\n{format_code_block(text)}"))
    return create_notebook([cell | {"id": f"cell-{index}"} for index, cell in enumerate(result)])


def _is_read_only_copy(cell: Cell, grade_id: str) -> bool:
    """Whether `cell` is an earlier release's text of the cell `grade_id`, which the student could not edit."""
    return get_grade_id(cell) == grade_id and cell["metadata"].get("editable") is False
