"""Generate synthetic submissions for benchmarks and for the full-size class test."""

import copy
import json
import random
from collections.abc import Callable
from itertools import count

from glassroom.common.notebook_io import (
    Notebook,
    create_cell,
    find_webgl_cells,
    format_answer_source,
    get_cell_source,
    set_cell_source,
)
from glassroom.course.course import load_builtin_course

ANSWER_FILES = ("solution.js", "alternative.js", "wrong.js")
Scores = dict[str, float | None]  # As fractions of the points. None is for an answer that must get no score.


def create_answered_notebook(
    release: Notebook, choose_answer: Callable[[str], str | None], signature: str = ""
) -> tuple[Notebook, Scores]:
    """`choose_answer` gives each exercise one of `ANSWER_FILES`, or None for its starter.

    `signature` makes every shader unique."""
    notebook, scores = copy.deepcopy(release), Scores()
    for cell in find_webgl_cells(notebook):
        if cell.exercise_id:
            scores[cell.exercise_id] = float(
                (file_name := choose_answer(cell.exercise_id)) in ANSWER_FILES[:2]
            )
            if file_name:
                code = load_builtin_course().load_exercise(cell.exercise_id).read_solution(file_name)
                code = code.replace("void main()", f"/* {signature} */ void main()") if signature else code
                set_cell_source(notebook["cells"][cell.index], format_answer_source(cell.exercise_id, code))
    return notebook, scores


def create_unique_notebook(release: Notebook, student_index: int, signature: str) -> Notebook:
    """A third of its answers are wrong. It shares no script or shader with a notebook of another `signature`."""
    answer_indices = count(student_index)
    return create_answered_notebook(
        release, lambda _: ANSWER_FILES[next(answer_indices) % len(ANSWER_FILES)], signature
    )[0]


HOSTILE_ANSWERS = {
    "endless loop": "while (true) {}",
    "console flood": "for (;;) console.log('flood');",
    "memory hog": "const kept = []; for (;;) kept.push(new Uint8Array(1 << 26).fill(1));",
    "runaway shader": """const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }`, `#version 300 es
  precision highp float; out vec4 colour;
  void main() { vec2 p = gl_FragCoord.xy; while (p.x < 1e9) p.y *= 1.0; colour = vec4(p, 0, 1); }`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);""",
    "2D canvas": "canvas.getContext('2d').fillRect(0, 0, 320, 200);",
    "forged result": "Object.prototype.then = (done) => done({ ended: true }); postMessage({ ended: true });",
}
FAULTS = (
    *HOSTILE_ANSWERS,
    "split",
    "duplicated",
    "shuffled",
    "deleted",
    "no metadata",
    "renamed",
    "BOM",
    "truncated",
    "PDF",
)


def inject_fault(
    name: str, notebook: Notebook, scores: Scores, fault: str, rng: random.Random
) -> tuple[str, bytes]:
    """Return the file name and bytes of `notebook` with `fault`, and update `scores` to the expected values."""
    cells = notebook["cells"]
    target = rng.choice([cell for cell in find_webgl_cells(notebook) if cell.exercise_id])
    cell = cells[target.index]
    if fault in HOSTILE_ANSWERS:
        set_cell_source(
            cell, format_answer_source(target.exercise_id, f"{HOSTILE_ANSWERS[fault]} // {rng.random()}")
        )
        scores[target.exercise_id] = 0
    elif fault == "split":
        lines = get_cell_source(cell).split("\n")
        line_index = rng.randrange(1, len(lines) - 1)
        cells[target.index : target.index + 1] = [
            {**cell, "source": "\n".join(part)} for part in (lines[:line_index], lines[line_index:])
        ]
    elif fault == "duplicated":
        cells.append({**cell, "source": format_answer_source(target.exercise_id, "an abandoned try")})
    elif fault == "shuffled":
        rng.shuffle(cells)
    elif fault == "deleted":
        cells.remove(cell)
        scores[target.exercise_id] = 0
    elif fault == "no metadata":
        notebook.update(
            metadata={},
            cells=[create_cell(old_cell["cell_type"], get_cell_source(old_cell)) for old_cell in cells],
        )
    elif fault == "renamed":
        name = "Copy of my work (2).ipynb"
    data = json.dumps(notebook, indent=1).encode()
    if fault in ("truncated", "PDF"):
        scores.update(dict.fromkeys(scores))
        return (name, data[: len(data) // 2]) if fault == "truncated" else ("work.pdf", b"%PDF-1.7")
    return name, b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") if fault == "BOM" else data
