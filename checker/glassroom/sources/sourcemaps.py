"""Read source maps (ECMA-426). Mappings are decoded with numpy, as a bundle has millions of them."""

import logging
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

_LOGGER = logging.getLogger(__name__)
_SOURCE_MAP_COMMENT = re.compile(r"[#@]\s*sourceMappingURL=([^\s'\"*]+)\s*(?:\*/\s*)?(?://[^\n]*\s*)*\Z")
_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/,;"
_DIGITS = bytes(_ALPHABET.find(code) % 256 for code in range(256))
_CONTINUATION_BIT, _COMMA, _SEMICOLON = 32, 64, 65


@dataclass(frozen=True, eq=False)
class OriginalSource:
    """An original source of a bundle. `path` is relative to the source map, or a URL."""

    path: str
    text: str | None
    ignored: bool


class Position(NamedTuple):
    original: OriginalSource
    line: int  # 1-based.


class _Offset(msgspec.Struct):
    line: int
    column: int


class _Section(msgspec.Struct):
    offset: _Offset
    map: SourceMap


class SourceMap(msgspec.Struct, rename="camel", dict=True):
    """A regular source map, or an index map of `sections`."""

    mappings: str = ""
    sources: list[str | None] = []
    sources_content: list[str | None] | None = None
    source_root: str | None = None
    ignore_list: list[int] = []
    older_ignore_list: list[int] = msgspec.field(default_factory=list, name="x_google_ignoreList")
    sections: list[_Section] = []

    @cached_property
    def originals(self) -> list[OriginalSource]:
        root = self.source_root.removesuffix("/") + "/" if self.source_root else ""
        texts = dict(enumerate(self.sources_content or ()))
        ignored = {*self.ignore_list, *self.older_ignore_list}
        originals = [
            OriginalSource(root + (path or ""), texts.get(index), index in ignored or not path)
            for index, path in enumerate(self.sources)
        ]
        return originals + [original for section in self.sections for original in section.map.originals]

    @cached_property
    def _segments(self) -> NDArray[np.int64]:
        return _decode_mappings(self.mappings)

    def find_original_position(self, line: int, column: int) -> Position | None:
        """Map the 0-based `line` and `column` of the generated file to an original source."""
        if self.sections:
            starts = [(section.offset.line, section.offset.column) for section in self.sections]
            if not (section_end := bisect_right(starts, (line, column))):
                return None
            start_line, start_column = starts[section_end - 1]
            return self.sections[section_end - 1].map.find_original_position(
                line - start_line, column - start_column * (line == start_line)
            )
        lines, columns, sources, original_lines = self._segments
        first, end = np.searchsorted(lines, [line, line + 1])
        if first == end:
            return None
        candidates = first + np.flatnonzero(columns[first:end] <= column)
        segment_index = candidates[columns[candidates].argmax()] if len(candidates) else first
        if not 0 <= sources[segment_index] < len(self.sources) or original_lines[segment_index] < 0:
            return None
        return Position(self.originals[sources[segment_index]], int(original_lines[segment_index]) + 1)


def _decode_mappings(mappings: str) -> NDArray[np.int64]:
    """Return four rows: each segment's line, column, source index (-1 for none) and original line."""
    digits = np.frombuffer(f";{mappings};".encode().translate(_DIGITS), np.uint8)
    ends = np.flatnonzero(digits < _CONTINUATION_BIT)
    if not len(ends) or digits.max() > _SEMICOLON:
        return np.zeros((4, 0), np.int64)
    # VLQ digits are little-endian, so each number is decoded backwards from its last digit.
    continues = (digits >= _CONTINUATION_BIT) & (digits < _COMMA)
    numbers, starts = digits[ends].astype(np.int64), ends.copy()
    continued = np.flatnonzero(continues[ends - 1])
    for _ in range(6):
        starts[continued] -= 1
        numbers[continued] = numbers[continued] << 5 | digits[starts[continued]] & 31
        continued = continued[continues[starts[continued] - 1]]
    numbers = np.append(np.where(numbers & 1, -(numbers >> 1), numbers >> 1), [0, 0])
    first_indices = np.flatnonzero(digits[starts - 1] >= _COMMA)
    has_source = np.diff(first_indices, append=len(ends)) >= 4
    lines = np.searchsorted(np.flatnonzero(digits == _SEMICOLON), starts[first_indices]) - 1
    columns = np.cumsum(numbers[first_indices])
    # Columns reset on each line.
    columns -= (columns - numbers[first_indices])[np.searchsorted(lines, lines)]
    sources, original_lines = (np.cumsum(numbers[first_indices + field] * has_source) for field in (1, 2))
    return np.stack([lines, columns, np.where(has_source, sources, -1), original_lines])


def find_source_map_url(script: str) -> str | None:
    """Return the URL in the trailing `sourceMappingURL` comment of `script`."""
    offset = script.rfind("sourceMappingURL=")
    match = _SOURCE_MAP_COMMENT.search(script, max(0, offset - 4)) if offset >= 0 else None
    return match[1] if match else None


def parse_source_map(text: str) -> SourceMap | None:
    """Return None if `text` is invalid. Locations then refer to the generated file, as in a browser."""
    try:
        return msgspec.json.decode(re.sub(r"\A\)\]\}'.*", "", text), type=SourceMap)
    except (msgspec.DecodeError, RecursionError) as error:
        _LOGGER.debug("Ignoring an invalid source map: %s", error)
        return None
