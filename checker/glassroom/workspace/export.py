"""Export a cell as a self-contained HTML file, for testing on a real device."""

import base64
import re
from pathlib import Path

import jinja2
from markupsafe import Markup

from ..common.files import read_text
from ..execution.program import Program
from ..runtime import RUNTIME_DIRECTORY, bundle_modules

_CELL_MARKER = "\n<!-- Cell source -->\n"


def _escape_inline_script(code: str) -> Markup:
    """Escape `</script` and `<!--` in `code`, preserving its meaning in strings and regular expressions."""
    return Markup(re.sub("(?i)</(?=script)", r"<\\/", code).replace("<!--", r"<\x21--"))


def render_standalone_page(program: Program, title: str) -> str:
    """Return a page that embeds the scene, kit and assets of `program`, and displays its errors and console."""
    script = program.script
    assert script
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["escape_inline_script"] = _escape_inline_script
    assets = {name: base64.b64encode(data).decode() for name, data in script.assets.items()}
    page = environment.from_string(read_text(Path(__file__).with_name("export.html"))).render(
        title=title,
        script=script,
        runtime=bundle_modules(RUNTIME_DIRECTORY / "entry/standalone.js"),
        options={"plain": script.disable_antialiasing, "seed": program.seed, "assets": assets},
    )
    line_offset = page.count("\n", 0, page.index(_CELL_MARKER) + len(_CELL_MARKER))
    return page.replace("/* cell line offset */", str(line_offset), 1)
