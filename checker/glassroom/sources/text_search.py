"""Find text that was concatenated at run time in a source file.

Both are normalized by removing whitespace, escaped line endings, quotes and concatenation operators.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

_IGNORED_BYTES = b" \t\r\n\f\v\"'`+,\\"
_IS_SIGNIFICANT = np.array([code not in _IGNORED_BYTES for code in range(256)])
_CONTEXT_LENGTH = 120  # Characters compared on each side.
_PROBE_LENGTHS = (64, 32, 16, 8, 4, 0)
_MAX_CANDIDATES = 200
_BLOCK_SIZE = 16_384  # A library has millions of characters, and only a few are ever looked up.


def get_common_prefix_length(left: Sequence[object], right: Sequence[object]) -> int:
    mismatches = (
        index
        for index, (left_item, right_item) in enumerate(zip(left, right, strict=False))
        if left_item != right_item
    )
    return next(mismatches, min(len(left), len(right)))


def _encode_ascii(text: str) -> bytes:
    """Encode each character as one byte, so that offsets are preserved."""
    return re.sub(rb"\\[nrt]", b"  ", text.encode("ascii", "replace"))


def normalize_text(text: str) -> bytes:
    return _encode_ascii(text).translate(None, _IGNORED_BYTES)


def extract_query(text: str, start: int, end: int) -> tuple[bytes, bytes, bytes]:
    """Return the normalized text before, in and after `text[start:end]`."""
    return (
        normalize_text(text[max(0, start - _CONTEXT_LENGTH) : start]),
        normalize_text(text[start:end]),
        normalize_text(text[end : end + _CONTEXT_LENGTH]),
    )


class SearchIndex:
    def __init__(self, text: str) -> None:
        encoded = _encode_ascii(text)
        self._blocks = [encoded[start : start + _BLOCK_SIZE] for start in range(0, len(encoded), _BLOCK_SIZE)]
        normalized = [block.translate(None, _IGNORED_BYTES) for block in self._blocks]
        self._block_starts = [0, *accumulate(map(len, normalized))]
        self._normalized = b"".join(normalized)

    def _get_source_offset(self, offset: int) -> int:
        """Convert an `offset` in the normalized text to one in the source text."""
        block = bisect_right(self._block_starts, offset) - 1
        significant_offsets = np.flatnonzero(_IS_SIGNIFICANT[np.frombuffer(self._blocks[block], np.uint8)])
        return block * _BLOCK_SIZE + int(significant_offsets[offset - self._block_starts[block]])

    def _find_occurrences(self, before: bytes, rest: bytes) -> list[int]:
        offsets, offset = list[int](), -1
        while (
            len(offsets) < _MAX_CANDIDATES
            and (offset := self._normalized.find(before + rest, offset + 1)) >= 0
        ):
            offsets.append(offset + len(before))
        return offsets

    def _iter_candidates(self, before: bytes, word: bytes, after: bytes) -> Iterator[int]:
        """Yield the offsets of `word` with the longest matching context on both sides, then on each side."""
        for use_before, use_after in ((1, 1), (1, 0), (0, 1)):
            for length in _PROBE_LENGTHS:
                offsets = self._find_occurrences(
                    before[max(0, len(before) - use_before * length) :], word + after[: use_after * length]
                )
                yield from offsets
                if offsets:
                    break
            else:
                return

    def find_best_matches(self, before: bytes, word: bytes, after: bytes) -> tuple[int, list[int]]:
        """Return the maximum number of matching characters around `word`, and the source offsets that reach it."""
        scores: dict[int, int] = {}
        for offset in self._iter_candidates(before, word, after) if word and word in self._normalized else ():
            preceding = self._normalized[max(0, offset - len(before)) : offset][::-1], before[::-1]
            following = self._normalized[offset : offset + len(word + after)], word + after
            scores[offset] = get_common_prefix_length(*preceding) + get_common_prefix_length(*following)
        max_score = max(scores.values(), default=0)
        return max_score, [
            self._get_source_offset(offset) for offset in sorted(scores) if scores[offset] == max_score
        ]
