"""Each feedback page names the version of the grade that it shows, so that a stale one can be removed."""

import re
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash, remove

from ..common.files import read_text, write_atomically
from .assignment import SUBMISSION_SECRET_FILE, Assignment

_VERSION_TAG = '<meta name="glassroom-grade" content="{}">'
_HEAD_BYTES = 1000


def add_version_tag(page: str, version: str) -> str:
    return page.replace("<head>", f"<head>\n{_VERSION_TAG.format(version)}", 1)


def remove_stale_pages(assignment: Assignment, student_id: str, version: str | None) -> None:
    """Remove the pages that show another version than `version`, or all of them if it is None."""
    for page in assignment.get_directory("feedback", student_id).glob("*.html"):
        page_version = _read_version(page)
        if version and not page_version:  # From here on, a change of the grade removes this page too.
            write_atomically(page, add_version_tag(read_text(page), version))
        elif not version or page_version != version:
            _withdraw_from_exchange(assignment, page)
            remove(str(page))


def _read_version(page: Path) -> str | None:
    """Return None for a page that 0.1.0 or another exporter wrote."""
    with page.open("rb") as file:
        match = re.search(_VERSION_TAG.format(r"(\w+)").encode(), file.read(_HEAD_BYTES))
    return match[1].decode() if match else None


def _withdraw_from_exchange(assignment: Assignment, page: Path) -> None:
    if (secret_path := page.with_name(SUBMISSION_SECRET_FILE)).exists():
        exchange = ExchangeReleaseFeedback(coursedir=assignment.coursedir, config=assignment.config)
        name = notebook_hash(secret=secret_path.read_text(errors="replace"), notebook_id=page.stem)
        Path(exchange.root, assignment.coursedir.course_id, "feedback", f"{name}.html").unlink(
            missing_ok=True
        )
