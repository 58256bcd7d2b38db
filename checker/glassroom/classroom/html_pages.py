"""The instructor's HTML pages. Each is one file, with no script."""

from pathlib import Path
from typing import Any

import jinja2

from ..common.files import write_atomically


def write_page(path: Path, template: str, **values: Any) -> None:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    write_atomically(path, environment.get_template(template).render(values))
