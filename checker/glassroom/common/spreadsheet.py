"""Write CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

type Value = str | float | None


def _format_cell(value: Value) -> str:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def format_csv(rows: Iterable[Sequence[Value]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows([_format_cell(value) for value in row] for row in rows)
    return buffer.getvalue()
