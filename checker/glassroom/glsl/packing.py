"""The packing algorithm of GLSL ES 1.00, appendix A.7, which WebGL requires, and std140 sizes."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from .syntax import Variable
from .types import Struct, Type

MAX_PACKING_ITEMS = 20_000  # More than the largest grid holds, so a truncated list still fails to fit.
_MAX_ITEMS_FOR_EXACT_COUNT = 4096  # Packing takes quadratic time.


@dataclass(frozen=True)
class PackingItem:
    """A contiguous rectangle of the four-column grid. Items with a lower `rank` are packed first."""

    name: str
    variable: Variable
    width: int
    height: int
    rank: int


@dataclass(frozen=True)
class Placement:
    item: PackingItem
    row: int
    column: int


@dataclass(frozen=True)
class Packing:
    placements: list[Placement]
    unplaced_items: list[PackingItem]


def flatten_variables(variables: Iterable[Variable]) -> list[PackingItem]:
    """Flatten structs, omit samplers, and return the items in packing order."""
    items: list[PackingItem] = []

    def add_items(name: str, type_: Type, variable: Variable) -> None:
        if type_.struct:
            for index in range(type_.length or 1):
                if len(items) >= MAX_PACKING_ITEMS or not _has_numeric_member(type_.struct):
                    return
                prefix = f"{name}[{index}]" if type_.length else name
                for member in type_.struct.fields.values():
                    add_items(f"{prefix}.{member.name}", member.type, variable)
        elif not type_.is_sampler:
            dimension = max(type_.rows, type_.columns)
            # The specification's order: mat4, mat2, vec4, mat3, vec3, vec2, float.
            ranks = {4: 0, 2: 1, 3: 3} if type_.is_matrix else {4: 2, 3: 4, 2: 5, 1: 6}
            width, height = (3 if dimension == 3 else 4, dimension) if type_.is_matrix else (dimension, 1)
            items.append(PackingItem(name, variable, width, height * (type_.length or 1), ranks[dimension]))

    for variable in variables:
        add_items(variable.name, variable.type, variable)
    return sorted(items, key=lambda item: (item.rank, not item.variable.is_flat, -item.height))


@lru_cache(maxsize=256)
def _has_numeric_member(struct: Struct) -> bool:
    types = (member.type for member in struct.fields.values())
    return any(_has_numeric_member(t.struct) if t.struct else not t.is_sampler for t in types)


def pack_items(items: list[PackingItem], row_count: int) -> Packing:
    """Place `items` in a grid of `row_count` rows, without backtracking."""
    # A cell is `.` when free, `#` when occupied, and `f` or `s` when free in a flat or a smooth row.
    columns = [bytearray(b"." * row_count) for _ in range(4)]
    result, next_row = Packing([], []), 0
    for item in items:
        interpolation = b"f" if item.variable.is_flat else b"s"
        position: tuple[int, int] | None = None
        if item.width > 1 and next_row + item.height <= row_count:
            position, next_row = (next_row, 0), next_row + item.height
        elif item.width == 2:
            candidates = [
                (end - item.height, x)
                for x in (0, 2)
                for _, end in _iter_gaps(columns[x], interpolation, item)
            ]
            position = max(candidates, key=lambda candidate: (candidate[0], -candidate[1]), default=None)
        elif item.width == 1:
            gaps = [
                (end - start, x, start)
                for x in range(4)
                for start, end in _iter_gaps(columns[x], interpolation, item)
            ]
            if gaps:
                _, x, start = min(gaps)
                position = start, x
        if position is None:
            result.unplaced_items.append(item)
            continue
        result.placements.append(Placement(item, *position))
        span = slice(position[0], position[0] + item.height)
        for x, column in enumerate(columns):
            is_occupied = position[1] <= x < position[1] + item.width
            column[span] = b"#" * item.height if is_occupied else column[span].replace(b".", interpolation)
    return result


def _iter_gaps(column: bytearray, interpolation: bytes, item: PackingItem) -> Iterator[tuple[int, int]]:
    # Unlike `[...]+`, a pattern that begins with a single character class skips occupied cells quickly.
    spans = (match.span() for match in re.finditer(b"[.%b][.%b]*" % (interpolation, interpolation), column))
    return ((start, end) for start, end in spans if end - start >= item.height)


def count_required_rows(items: list[PackingItem]) -> int:
    """Return the minimum row count that fits all `items`, or a lower bound for a very large input."""
    total_height = sum(item.height for item in items)
    min_row_count = max(
        [sum(item.width * item.height for item in items) // 4, *(item.height for item in items)]
    )
    if total_height > MAX_PACKING_ITEMS or len(items) > _MAX_ITEMS_FOR_EXACT_COUNT:
        return min_row_count
    return bisect_left(
        range(total_height),
        True,
        key=lambda row_count: row_count >= min_row_count and not pack_items(items, row_count).unplaced_items,
    )


@lru_cache(maxsize=256)
def get_std140_size(struct: Struct, row_major: bool = False) -> int:
    """Return the size in bytes of a uniform block, or of a struct in one."""
    offset = 0
    for member in struct.fields.values():
        type_, is_row_major = member.type, member.row_major or row_major
        if type_.struct:
            alignment, size = 16, get_std140_size(type_.struct, is_row_major)
        elif type_.is_matrix:
            alignment, size = 16, 16 * (type_.rows if is_row_major else type_.columns)
        elif type_.length:
            alignment, size = 16, 16
        else:
            alignment, size = 16 if type_.rows == 3 else 4 * type_.rows, 4 * type_.rows
        offset += -offset % alignment + size * (type_.length or 1)
    return offset + -offset % 16
