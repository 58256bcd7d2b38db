"""Project-wide consistency: generated files are current, links resolve, and imports stay light."""

import re

import nbformat
import pytest

from glassroom.course.verification import find_lesson_problems
from glassroom.gl.enums import ENUM_VALUES
from glassroom.reports.reference import build_reference, format_reference
from glassroom_widgets.explorers import PackingGrid, ZFighting
from tests.support.helpers import COURSE, ROOT, run_python


def test_lessons_contain_the_current_starters():
    assert list(find_lesson_problems(COURSE)) == []


@pytest.mark.parametrize("path", COURSE.list_lesson_paths(), ids=lambda path: path.stem)
def test_lessons_are_valid_and_have_no_outputs(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)


def test_rule_reference_is_current():
    committed = (ROOT / "docs/rules.md").read_text()
    assert committed == format_reference(build_reference("all")) + "\n", (
        "Run: glassroom rules all > docs/rules.md"
    )


def test_every_gl_constant_in_the_source_exists():
    files = [path for suffix in ("py", "js") for path in (ROOT / "checker").rglob(f"*.{suffix}")]
    used_names = {name for path in files for name in re.findall(r"\bGL\.([A-Z]\w*)", path.read_text())}
    assert len(used_names) > 50
    assert used_names - ENUM_VALUES.keys() == set()


def test_checker_imports_neither_jupyter_nor_nbgrader():
    script = "import sys, glassroom.reports.html; print(*{name.split('.')[0] for name in sys.modules})"
    packages = set(run_python("-c", script).stdout.split())
    assert "glassroom" in packages
    assert not packages & {"IPython", "ipywidgets", "nbgrader", "nbformat", "playwright", "glassroom_widgets"}


def test_relative_links_in_the_docs_resolve():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(p, link) for p in pages for link in re.findall(r"\]\((?!http)([^)#]+)", p.read_text())]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_packing_grid_explains_overflow_and_escapes_input():
    grid = PackingGrid()
    grid.example.value = grid.example.options["Arrays stand upright"]
    assert "It needs 9 rows: no place for weights" in grid.output.value
    grid.rows.value = 9
    assert "Links" in grid.output.value
    grid.declarations.value = "vec2 a;\n<img>"
    assert "Line 2: `&lt;` is not a type" in grid.output.value


def test_near_plane_fixes_z_fighting_and_far_plane_does_not():
    explorer = ZFighting()
    fight_count = explorer.table.value.count("fights")
    explorer.far.value = 260
    assert explorer.table.value.count("fights") == fight_count > 2
    explorer.near.value = 7.9
    assert explorer.table.value.count("fights") <= 1
