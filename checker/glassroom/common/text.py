"""Text helpers for messages."""

import difflib
import re
from collections.abc import Iterable


def strip_control_characters(text: str) -> str:
    """Replace control characters with a space, so that user text cannot move the cursor or add a line."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def replace_surrogates(text: str) -> str:
    """Replace lone surrogates, which occur in non-UTF-8 file names and in JavaScript strings, with U+FFFD."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_suggestion(name: str, valid_names: Iterable[str], fallback: str = "") -> str:
    """Suggest the closest of `valid_names` for the unknown `name`. Else return `fallback`, or list them all."""
    names = list(valid_names)
    matches = difflib.get_close_matches(name, names, 1)
    return f"Did you mean '{matches[0]}'?" if matches else fallback or f"Choose from {', '.join(names)}."
