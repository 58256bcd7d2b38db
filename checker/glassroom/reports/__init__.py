"""The report formats of `check`. This module must stay fast to import, since `--help` needs it."""

import json
import re
from contextlib import suppress
from pathlib import Path

lazy import msgspec

from ..common.errors import GlassroomError

_FORMAT_BY_SUFFIX = {".txt": "text", ".json": "json", ".html": "html", ".sarif": "sarif", ".xml": "junit"}
FORMATS = tuple(_FORMAT_BY_SUFFIX.values())
# File signatures, which distinguish a report of any release from a user's own file. A text report has no
# header, so its signature is the syntax of its first line: add to that pattern if the line changes.
_SIGNATURES = {
    ".txt": rb"\A[^\n]+: ((error|warning|hint) [a-z-]+ \(on |no findings on |NOT CHECKED \()",
    ".json": rb'\A\W*\{\s*"programs": \[\s*\{\s*"source"',
    ".html": rb'<meta name="generator" content="Glassroom">',
    ".sarif": rb'"name": "Glassroom"',
    ".xml": rb'<testsuites name="glassroom"',
}


def format_json(result: object) -> str:
    """Serialize any command's result."""
    return json.dumps(msgspec.to_builtins(result), indent=2)


def is_report(path: Path) -> bool:
    """Whether `path` is a report of `check`. NULs are ignored, since a shell may have saved it as UTF-16."""
    if signature := _SIGNATURES.get(path.suffix.lower()):
        with suppress(OSError), path.open("rb") as file:
            return bool(re.search(signature, file.read(1000).replace(b"\0", b"")))
    return False


def get_report_format(path: Path) -> str:
    """Return the format for the suffix of `path`. Raise if `path` is a non-empty file that is not a report."""
    if path.suffix.lower() not in _FORMAT_BY_SUFFIX:
        raise GlassroomError(f"The name {path} must end in one of {', '.join(_FORMAT_BY_SUFFIX)}.")
    with suppress(OSError):  # If it cannot be written either, `write_output` reports that.
        if path.stat().st_size and not is_report(path):
            raise GlassroomError(f"{path} is not a Glassroom report, so it will not be overwritten.")
    return _FORMAT_BY_SUFFIX[path.suffix.lower()]
