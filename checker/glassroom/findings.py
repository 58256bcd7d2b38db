"""The findings that every report shows."""

import re
from collections.abc import Iterable
from typing import Literal

import msgspec

Severity = Literal["error", "warning", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")


class Origin(msgspec.Struct):
    """A line of the same file that contributes to the faulty value."""

    line: int
    excerpt: str


class CodeFrameLine(msgspec.Struct):
    """Long lines are truncated, and the indentation common to the code frame is removed."""

    line: int
    text: str


class Finding(msgspec.Struct):
    """`count` is the highest number of occurrences on one device. `excerpt` is the text of `line`."""

    rule: str
    severity: Severity
    message: str
    advice: str
    file: str
    line: int | None
    excerpt: str
    devices: list[str]
    count: int
    origins: list[Origin]
    # The location of the call, if it is inside a library. `line` is then the nearest line of user code.
    library: str | None = None
    lesson: str | None = None  # The notebook that teaches the rule, without `.ipynb`.
    context: list[CodeFrameLine] = []  # `line` and the adjacent lines.
    budget: str | None = None  # The name of the exceeded budget, in an `over-budget` finding.

    @property
    def location(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


def sort_findings(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings,
        key=lambda finding: (
            SEVERITIES.index(finding.severity),
            finding.file,
            finding.line or 0,
            finding.rule,
        ),
    )


def split_cell_suffix(file: str) -> tuple[str, int | None]:
    """Split `FILE#cell-N` into the notebook and N. Any other `file` is returned with None."""
    match = re.fullmatch(r"(.*\.ipynb)#cell-([0-9]+)", file, re.IGNORECASE | re.DOTALL)
    return (match[1], int(match[2])) if match else (file, None)


def is_url(file: str) -> bool:
    return bool(re.match("https?://", file, re.IGNORECASE))
