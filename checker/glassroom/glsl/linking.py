"""Check a pair of shaders against a device's limits, and assign attribute locations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, count, islice
from typing import NamedTuple

from .analysis import Shader
from .packing import MAX_PACKING_ITEMS, count_required_rows, flatten_variables, get_std140_size, pack_items
from .syntax import Block, Variable
from .types import Struct, Type


class _LimitUsage(NamedTuple):
    """A declaration, its source offset, and the `amount` of a limit that it consumes."""

    shader: Shader
    name: str
    offset: int
    amount: int


@dataclass(frozen=True)
class LimitOverflow:
    """`name`, at `offset` in `shader`, is the first declaration that exceeds `limit`."""

    limit: str
    required: int
    allowed: int
    name: str
    shader: Shader
    offset: int


def _get_used_blocks(shader: Shader) -> list[Block]:
    return list(
        dict.fromkeys(variable.block for variable in shader.get_used_variables("uniform") if variable.block)
    )


def _get_cumulative_usages(
    vertex: Shader, fragment: Shader, feedback_varyings: Sequence[str]
) -> dict[str, list[_LimitUsage]]:
    """Return, by limit name, the usages whose sum must not exceed the limit."""
    stages = vertex, fragment
    samplers = {
        shader: [
            _LimitUsage(shader, variable.name, variable.offset, _count_samplers(variable.type))
            for variable in shader.get_used_variables("uniform")
        ]
        for shader in stages
    }
    blocks = {
        shader: [
            _LimitUsage(shader, block.members.name, block.offset, block.count)
            for block in _get_used_blocks(shader)
        ]
        for shader in stages
    }
    return {
        "MAX_VERTEX_ATTRIBS": [
            _LimitUsage(vertex, variable.name, variable.offset, variable.type.columns)
            for variable in vertex.get_used_variables("input")
        ],
        "MAX_VERTEX_TEXTURE_IMAGE_UNITS": samplers[vertex],
        "MAX_TEXTURE_IMAGE_UNITS": samplers[fragment],
        "MAX_COMBINED_TEXTURE_IMAGE_UNITS": samplers[vertex] + samplers[fragment],
        "MAX_VERTEX_UNIFORM_BLOCKS": blocks[vertex],
        "MAX_FRAGMENT_UNIFORM_BLOCKS": blocks[fragment],
        "MAX_COMBINED_UNIFORM_BLOCKS": blocks[vertex] + blocks[fragment],
        "MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS": [
            _LimitUsage(
                vertex,
                variable.name,
                variable.offset,
                variable.type.component_count * (variable.type.length or 1),
            )
            for variable in vertex.get_used_variables("output")
            if variable.name in feedback_varyings
        ],
    }


def _get_individual_usages(vertex: Shader, fragment: Shader) -> dict[str, list[_LimitUsage]]:
    """Return, by limit name, the usages that must each not exceed the limit."""
    return {
        "MAX_VERTEX_ATTRIBS": [
            _LimitUsage(
                vertex, variable.name, variable.offset, (variable.location or 0) + variable.type.columns
            )
            for variable in vertex.get_used_variables("input")
        ],
        "MAX_UNIFORM_BLOCK_SIZE": [
            _LimitUsage(shader, block.members.name, block.offset, get_std140_size(block.members))
            for shader in (vertex, fragment)
            for block in _get_used_blocks(shader)
        ],
        "MAX_DRAW_BUFFERS": list(_iter_output_usages(fragment)),
    }


def _get_packed_variables(vertex: Shader, fragment: Shader) -> dict[str, tuple[Shader, list[Variable]]]:
    """Return, by limit name, the variables that are packed into a grid with that many rows."""
    return {
        "MAX_VERTEX_UNIFORM_VECTORS": (
            vertex,
            [variable for variable in vertex.get_used_variables("uniform") if not variable.block],
        ),
        "MAX_FRAGMENT_UNIFORM_VECTORS": (
            fragment,
            [variable for variable in fragment.get_used_variables("uniform") if not variable.block],
        ),
        "MAX_VARYING_VECTORS": (fragment, _get_counted_varyings(vertex, fragment)),
    }


def _find_packing_overflow(shader: Shader, variables: list[Variable], row_count: int) -> _LimitUsage | None:
    """Return the first variable that does not fit in `row_count` rows, with the rows that all require."""
    items = flatten_variables(variables)
    if sum(item.height for item in items) <= row_count or not (
        unplaced_items := pack_items(items, row_count).unplaced_items
    ):
        return None
    variable = unplaced_items[0].variable
    offset = variable.offset if variable.offset >= 0 else shader.first_use_offsets[variable]
    return _LimitUsage(shader, variable.name, offset, max(count_required_rows(items), row_count + 1))


def _find_cumulative_overflow(usages: list[_LimitUsage], allowed: int) -> _LimitUsage | None:
    """Return the first usage that takes the sum above `allowed`, with the total as its amount."""
    totals = list(accumulate(usage.amount for usage in usages))
    exceeding = (usage for usage, total in zip(usages, totals, strict=True) if total > allowed)
    return next((usage._replace(amount=totals[-1]) for usage in exceeding), None)


def find_limit_overflows(
    vertex: Shader, fragment: Shader, limits: Mapping[str, int], feedback_varyings: Sequence[str] = ()
) -> list[LimitOverflow]:
    """Return every limit that linking exceeds. `feedback_varyings` are the interleaved feedback outputs."""
    cumulative = _get_cumulative_usages(vertex, fragment, feedback_varyings)
    individual = _get_individual_usages(vertex, fragment)
    packed, overflows = _get_packed_variables(vertex, fragment), dict[str, LimitOverflow]()
    for limit, allowed in limits.items():
        if limit in packed:
            usage = _find_packing_overflow(*packed[limit], allowed)
        else:
            too_large = (usage for usage in individual.get(limit, ()) if usage.amount > allowed)
            usage = _find_cumulative_overflow(cumulative.get(limit, []), allowed) or next(too_large, None)
        if usage:
            overflows[limit] = LimitOverflow(
                limit, usage.amount, allowed, usage.name, usage.shader, usage.offset
            )
    if overflows.keys() & {"MAX_VERTEX_TEXTURE_IMAGE_UNITS", "MAX_TEXTURE_IMAGE_UNITS"}:
        overflows.pop("MAX_COMBINED_TEXTURE_IMAGE_UNITS", None)
    if overflows.keys() & {"MAX_VERTEX_UNIFORM_BLOCKS", "MAX_FRAGMENT_UNIFORM_BLOCKS"}:
        overflows.pop("MAX_COMBINED_UNIFORM_BLOCKS", None)
    return list(overflows.values())


@dataclass(frozen=True)
class PrecisionMismatch:
    """A uniform that both stages use, at different precisions."""

    name: str
    vertex_precision: str
    fragment_precision: str
    shader: Shader
    offset: int


def find_precision_mismatches(vertex: Shader, fragment: Shader) -> list[PrecisionMismatch]:
    """Return the uniforms whose precision differs between stages. Browsers exempt uniform block members."""

    def iter_leaf_precisions(
        name: str, type_: Type, precision: str | None
    ) -> Iterator[tuple[str, str | None]]:
        for member in type_.struct.fields.values() if type_.struct else ():
            yield from iter_leaf_precisions(f"{name}.{member.name}", member.type, member.precision)
        yield name, precision

    def iter_uniform_precisions(shader: Shader) -> Iterator[tuple[str, str | None, int]]:
        for variable in shader.get_used_variables("uniform"):
            leaves = (
                ()
                if variable.block
                else islice(
                    iter_leaf_precisions(variable.name, variable.type, variable.precision), MAX_PACKING_ITEMS
                )
            )
            yield from ((name, precision, variable.offset) for name, precision in leaves)

    vertex_precisions = {name: precision for name, precision, _ in iter_uniform_precisions(vertex)}
    return [
        PrecisionMismatch(name, vertex_precision, fragment_precision, fragment, offset)
        for name, fragment_precision, offset in iter_uniform_precisions(fragment)
        if (vertex_precision := vertex_precisions.get(name))
        and fragment_precision
        and fragment_precision != vertex_precision
    ]


def assign_attribute_locations(
    vertex: Shader, bound_locations: Mapping[str, int], rotate: bool
) -> dict[str, int]:
    """Assign locations to unbound attributes in declaration order or, with `rotate`, the last one first."""
    attributes = vertex.get_used_variables("input")
    explicit_locations = {
        variable: location
        for variable in attributes
        if (
            location := bound_locations.get(variable.name) if variable.location is None else variable.location
        )
        is not None
    }
    used_locations = {
        location + column
        for variable, location in explicit_locations.items()
        for column in range(variable.type.columns)
    }
    unbound_attributes = [variable for variable in attributes if variable not in explicit_locations]
    locations: dict[str, int] = {}
    for variable in unbound_attributes[-1:] + unbound_attributes[:-1] if rotate else unbound_attributes:
        candidates = (range(start, start + variable.type.columns) for start in count())
        chosen = next(span for span in candidates if used_locations.isdisjoint(span))
        used_locations.update(chosen)
        locations[variable.name] = chosen[0]
    return locations


def _count_samplers(type_: Type) -> int:
    return (_count_struct_samplers(type_.struct) if type_.struct else type_.is_sampler) * (type_.length or 1)


@lru_cache(maxsize=256)
def _count_struct_samplers(struct: Struct) -> int:
    return sum(_count_samplers(member.type) for member in struct.fields.values())


def _get_counted_varyings(vertex: Shader, fragment: Shader) -> list[Variable]:
    """Return the varyings to pack. GLSL ES 1.00 counts those that both stages use, and built-in inputs."""
    if fragment.preprocessed.version == 300:
        return fragment.get_used_variables("input")
    written_names = {variable.name for variable in vertex.get_used_variables("output")}
    builtin_inputs = [
        variable
        for variable in fragment.first_use_offsets
        if variable.offset < 0 and variable.storage == "input"
    ]
    return [
        variable for variable in fragment.get_used_variables("input") if variable.name in written_names
    ] + builtin_inputs


def _iter_output_usages(fragment: Shader) -> Iterator[_LimitUsage]:
    for variable in fragment.get_used_variables("output"):
        yield _LimitUsage(
            fragment, variable.name, variable.offset, (variable.location or 0) + (variable.type.length or 1)
        )
    for node in fragment.reachable_expressions:
        if node.kind == "index" and node.operands[0].text == "gl_FragData" and node.operands[1].value:
            index = int(node.operands[1].value[0])
            yield _LimitUsage(fragment, f"gl_FragData[{index}]", fragment.get_offset(node), index + 1)
