"""Recorded calls, as individual objects and as columns for bulk operations."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
_INT, _FLOAT, _BOOLEAN, _NULL, _UNDEFINED, _STRING, _OBJECT, _ARRAY = range(8)  # Value tags.
_HAS_NAN, _ALL_ZERO, _NESTED = 1, 2, 4  # Array flags.
_DECODE_BATCH_SIZE = 1024


class _Undefined:
    def __repr__(self) -> str:
        return "undefined"

    def __bool__(self) -> bool:
        return False


UNDEFINED = _Undefined()


class Handle(int):
    """The ID of a JavaScript object, such as a texture or a uniform location, in order of first use."""

    __slots__ = ()


class Array(msgspec.Struct, frozen=True, gc=False):
    """The summary of an array argument. `flags` and `digest` cover its first 4096 elements."""

    kind: str
    flags: int
    length: int
    digest: int

    @property
    def has_nan(self) -> bool:
        return bool(self.flags & _HAS_NAN)

    @property
    def is_all_zero(self) -> bool:
        return bool(self.flags & _ALL_ZERO)

    @property
    def is_nested(self) -> bool:
        return bool(self.flags & _NESTED)

    @property
    def element_size(self) -> int:
        return _get_element_size(self.kind)


@cache
def _get_element_size(kind: str) -> int:
    bits = re.search(r"\d+", kind)
    return int(bits[0]) // 8 if bits else 1


class Call(msgspec.Struct, frozen=True, gc=False):
    """`index` counts calls across the recording. `name` is `raw_name` without any extension suffix.

    `has_invalid_argument` is true if an argument is undefined or NaN, or is an array that contains such
    values or other arrays.
    """

    index: int
    name: str
    raw_name: str
    context: int
    args: list[Any]
    result: Any
    has_invalid_argument: bool


@cache
def strip_extension_suffix(raw_name: str) -> str:
    return re.sub(r"(ANGLE|OES|WEBGL|EXT|KHR)$", "", raw_name)


@dataclass(frozen=True)
class CallColumns:
    """Calls from one chunk. Filtering them in this form is about twenty times faster than decoding them.

    The arguments and then the result of row `i` are `values[bounds[i] : bounds[i + 1]]`.
    """

    indices: NDArray[np.int64]
    name_codes: NDArray[np.int64]  # The index of each raw method name in `strings`.
    contexts: NDArray[np.int64]
    bounds: NDArray[np.int64]
    values: NDArray[np.float64]
    tags: NDArray[np.uint8]
    arrays: NDArray[np.uint32]
    strings: list[str]

    def __len__(self) -> int:
        return len(self.indices)

    @cached_property
    def _distinct_name_codes(self) -> list[int]:
        codes: list[int] = np.flatnonzero(np.bincount(self.name_codes)).tolist()
        return codes

    def map_raw_names(self, function: Callable[[str], int]) -> NDArray[np.int64]:
        """Return `function(raw_name)` for each call, evaluated once per distinct name."""
        table = np.zeros(max(self._distinct_name_codes, default=0) + 1, np.int64)
        table[self._distinct_name_codes] = [
            function(self.strings[code]) for code in self._distinct_name_codes
        ]
        return table[self.name_codes]

    def match_name(self, pattern: str) -> Mask:
        """Return a mask of the calls whose method name starts with a match of `pattern`."""
        return self.map_raw_names(
            lambda raw_name: bool(re.match(pattern, strip_extension_suffix(raw_name)))
        ).astype(bool)

    @cached_property
    def argument_counts(self) -> NDArray[np.int64]:
        return np.diff(self.bounds) - 1

    def get_first_handles(self) -> NDArray[np.float64]:
        """Return each call's first argument if it is a handle, otherwise 0."""
        first_indices = self.bounds[:-1]
        return np.where(self.tags[first_indices] == _OBJECT, self.values[first_indices], 0)

    def _find_calls_with_argument(self, value_indices: NDArray[np.int64]) -> Mask:
        rows, mask = np.searchsorted(self.bounds, value_indices, "right") - 1, np.zeros(len(self), bool)
        mask[rows[value_indices + 1 < self.bounds[rows + 1]]] = True
        return mask

    def _find_flagged_arrays(self, flags: int) -> NDArray[np.int64]:
        value_indices = np.flatnonzero(self.tags == _ARRAY)
        flagged: Mask = self.arrays[self.values[value_indices].astype(np.int64), 1] & flags != 0
        return value_indices[flagged]

    def has_array_argument(self) -> Mask:
        return self._find_calls_with_argument(np.flatnonzero(self.tags == _ARRAY))

    def has_zero_array_argument(self) -> Mask:
        """Return a mask of the calls with an all-zero array argument."""
        return self._find_calls_with_argument(self._find_flagged_arrays(_ALL_ZERO))

    @cached_property
    def has_invalid_argument(self) -> Mask:
        """See `Call`."""
        is_invalid = (self.tags == _UNDEFINED) | np.isnan(self.values)
        is_invalid[self._find_flagged_arrays(_HAS_NAN | _NESTED)] = True
        is_invalid[self.bounds[1:] - 1] = False  # Most results are undefined.
        return self._find_calls_with_argument(np.flatnonzero(is_invalid))

    def filter_calls(self, mask: Mask) -> CallColumns:
        rows, lengths = np.flatnonzero(mask), self.argument_counts + 1
        value_indices = np.flatnonzero(np.repeat(mask, lengths))
        return replace(
            self,
            indices=self.indices[rows],
            name_codes=self.name_codes[rows],
            contexts=self.contexts[rows],
            bounds=np.concatenate(([0], np.cumsum(lengths[rows]))),
            values=self.values[value_indices],
            tags=self.tags[value_indices],
        )

    def pack_spans(self, boundaries: NDArray[np.int64]) -> list[bytes]:
        """Serialize the calls between each pair of `boundaries`, for use as a dictionary key.

        Within one context, spans without array arguments are equal if their methods and values are equal.
        """
        packed = np.zeros(len(self.values), [("value", "f8"), ("tag", "u1"), ("method", "u4")])
        packed["value"], packed["tag"] = self.values, self.tags
        packed["method"][self.bounds[:-1]] = self.name_codes + 1
        data, offsets = packed.tobytes(), (self.bounds[boundaries] * packed.itemsize).tolist()
        return [data[start:end] for start, end in pairwise(offsets)]

    @cached_property
    def _decoders(self) -> dict[int, Callable[[float], Any]]:
        strings, arrays = self.strings, self.arrays

        def decode_array(index: float) -> Array:
            kind, *fields = arrays[int(index)].tolist()
            return Array(strings[kind], *fields)

        return {
            _INT: int,
            _FLOAT: float,
            _BOOLEAN: bool,
            _NULL: lambda _: None,
            _UNDEFINED: lambda _: UNDEFINED,
            _STRING: lambda index: strings[int(index)],
            _OBJECT: cache(Handle),
            _ARRAY: decode_array,
        }

    def decode(self, start: int, end: int) -> Iterator[Call]:
        for first in range(start, end, _DECODE_BATCH_SIZE):
            yield from self._decode_batch(first, min(end, first + _DECODE_BATCH_SIZE))

    def _decode_batch(self, start: int, end: int) -> list[Call]:
        bounds, strings = self.bounds[start : end + 1], self.strings
        span = slice(bounds[0], bounds[-1])
        decoders = map(self._decoders.__getitem__, self.tags[span].tolist())
        values = list(map(operator.call, decoders, self.values[span].tolist(), strict=True))
        offsets = (bounds - bounds[0]).tolist()
        columns = (
            column[start:end].tolist()
            for column in (self.indices, self.name_codes, self.contexts, self.has_invalid_argument)
        )
        return [
            Call(
                call_index,
                strip_extension_suffix(strings[code]),
                strings[code],
                context,
                values[value_start : value_end - 1],
                values[value_end - 1],
                has_invalid_argument,
            )
            for call_index, code, context, has_invalid_argument, value_start, value_end in zip(
                *columns, offsets, offsets[1:], strict=False
            )
        ]
