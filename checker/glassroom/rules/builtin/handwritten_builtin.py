"""A shader spells out `dot`, `length`, `normalize`, `mix` or `clamp` by hand.

GPUs often have one instruction for these, and a compiler cannot be relied on to recognise the long form.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from copy import replace

from ...glsl import Shader
from ...glsl.flow import DataFlow
from ...glsl.syntax import Expression, Variable
from ..api import Rule
from ..helpers.samples import build_sample
from ..helpers.shaders import register_shader_check

_RING = "void main() {{ gl_FragColor = vec4(uv, {}, 1); }}"
RULE = Rule(
    "handwritten-builtin",
    "hint",
    __doc__,
    lesson="07-shaders",
    advice="Call the built-in.",
    bad_example=build_sample(fragment=_RING.format("sqrt(uv.x * uv.x + uv.y * uv.y)")),
    good_example=build_sample(fragment=_RING.format("length(uv)")),
    role="cost",
)


def _get_operands(node: Expression, operator: str) -> list[Expression]:
    """Return the operands of `node` if it applies `operator`, a binary operator or built-in; otherwise []."""
    node = node.strip_parentheses()
    return (
        [operand.strip_parentheses() for operand in node.operands]
        if node.text == operator and node.kind in ("binary", "builtin")
        else []
    )


def _get_structure_key(node: Expression) -> Hashable:
    return node.get_structure_key()


def _list_operand_orders(node: Expression, operator: str) -> list[list[Expression]]:
    operands = _get_operands(node, operator)
    return [operands, operands[::-1]] if len(operands) == 2 else []


def _list_sum_terms(node: Expression) -> list[Expression]:
    terms = []
    while operands := _get_operands(node, "+"):
        node, last = operands
        terms.append(last)
    return [*terms, node]


def _get_component(node: Expression) -> tuple[Hashable, int] | None:
    """For a single-component swizzle, return the vector's structure key and the component index."""
    if node.kind == "swizzle" and len(node.text) == 1:
        return _get_structure_key(node.operands[0]), "xyzwrgbastpq".index(node.text) % 4
    return None


def _is_dot(node: Expression) -> bool:
    """Match a sum of pairwise products of two vectors' components, or of one vector's and 3 or 4 constants."""
    products = [_get_operands(term, "*") for term in _list_sum_terms(node)]
    if not 2 <= len(products) <= 4 or not all(products) or node.type.component_count > 1:
        return False
    components_by_product = [
        [components for factor in product if (components := _get_component(factor))] for product in products
    ]
    is_weighted_sum = len(products) > 2 and all(
        any(factor.is_constant for factor in product) for product in products
    )
    if not all(
        len(components) == 2 - is_weighted_sum and len({index for _, index in components}) == 1
        for components in components_by_product
    ):
        return False
    vectors = {frozenset(vector for vector, _ in components) for components in components_by_product}
    return len(vectors) == 1 and len({components[0][1] for components in components_by_product}) == len(
        components_by_product
    )


def _is_squared_length(node: Expression) -> bool:
    """Match a vector's dot product with itself, written with `dot` or as a sum of squares."""
    pairs = (
        [_get_operands(node, "dot")]
        if _get_operands(node, "dot")
        else [_get_operands(term, "*") for term in _list_sum_terms(node)]
    )
    is_complete_sum = _get_operands(node, "dot") or (2 <= len(pairs) <= 4 and node.type.component_count == 1)
    return bool(is_complete_sum) and all(
        pair and _get_structure_key(pair[0]) == _get_structure_key(pair[1]) for pair in pairs
    )


def _is_length(node: Expression) -> bool:
    return any(map(_is_squared_length, _get_operands(node, "sqrt")))


def _is_normalize(node: Expression) -> bool:
    def is_length_of(size: Expression, vector: Expression, root: str) -> bool:
        squared_vectors = [
            first
            for inner in _get_operands(size, root)
            if _is_squared_length(inner)
            for first in _list_squared_vectors(inner)
        ]
        length_operands = _get_operands(size, "length") if root == "sqrt" else []
        return any(
            form == _get_structure_key(vector)
            for form in (*map(_get_structure_key, length_operands), *squared_vectors)
        )

    if len(operands := _get_operands(node, "/") or _get_assignment_operands(node, "/=")) == 2:
        return node.type.rows > 1 and is_length_of(operands[1], operands[0], "sqrt")
    for vector, factor in [
        *_list_operand_orders(node, "*"),
        *filter(None, [_get_assignment_operands(node, "*=")]),
    ]:
        inverse = _get_operands(factor, "/")
        if is_length_of(factor, vector, "inversesqrt") or (
            inverse and _is_one(inverse[0]) and is_length_of(inverse[1], vector, "sqrt")
        ):
            return node.type.rows > 1
    return False


def _get_assignment_operands(node: Expression, operator: str) -> list[Expression]:
    return [operand.strip_parentheses() for operand in node.operands] if node.text == operator else []


def _list_squared_vectors(square: Expression) -> list[Hashable]:
    """Return the structure key of the vector whose squared length `square` is, if it uses every component."""
    if dot_operands := _get_operands(square, "dot"):
        return [_get_structure_key(dot_operands[0])]
    factors = [_get_operands(term, "*")[0] for term in _list_sum_terms(square)]
    uses_all_components = _is_dot(square.strip_parentheses()) and factors[0].operands[0].type.rows == len(
        factors
    )
    return [_get_structure_key(factors[0].operands[0])] if uses_all_components else []


def _is_one(node: Expression) -> bool:
    return bool(node.value) and set(node.value or ()) == {1}


def _is_mix(node: Expression) -> bool:
    for left, right in _list_operand_orders(node, "+") if node.type.base == "float" else ():
        for difference, weight in _list_operand_orders(right, "*"):
            if (
                (endpoints := _get_operands(difference, "-"))
                and _get_structure_key(endpoints[1]) == _get_structure_key(left)
                and not weight.is_constant
            ):
                return True
            for _, complement in _list_operand_orders(left, "*"):
                if (
                    (complement_operands := _get_operands(complement, "-"))
                    and _is_one(complement_operands[0])
                    and _get_structure_key(complement_operands[1]) == _get_structure_key(weight)
                ):
                    return True
    return False


def _is_clamp(node: Expression) -> bool:
    """Match only constant, uniform or input bounds: computed ones could cross, which `clamp` leaves undefined."""
    for outer, inner in (("min", "max"), ("max", "min")):
        for nested, bound in _list_operand_orders(node, outer):
            inner_operands = _get_operands(nested, inner)
            if any(inner_operand.is_constant == bound.is_constant for inner_operand in inner_operands) and (
                bound.is_constant or _are_uniforms_or_inputs(bound, inner_operands[1])
            ):
                return True
    if node.kind == "select" and (second := node.operands[2].strip_parentheses()).kind == "select":
        conditions = [select.operands[0].strip_parentheses() for select in (node, second)]
        value = _get_structure_key(second.operands[2])
        return {condition.text[0] for condition in conditions} == {"<", ">"} and all(
            list(map(_get_structure_key, condition.operands))
            == [value, _get_structure_key(select.operands[1])]
            for condition, select in zip(conditions, (node, second), strict=True)
        )
    return False


def _are_uniforms_or_inputs(*nodes: Expression) -> bool:
    return all(node.variable and node.variable.storage in ("uniform", "in") for node in nodes)


_BUILTIN_MATCHERS = {
    "normalize": _is_normalize,
    "length": _is_length,
    "dot": _is_dot,
    "mix": _is_mix,
    "clamp": _is_clamp,
}
_ROOT_OPERATORS = frozenset(["+", "*", "/", "*=", "/=", "?", "sqrt", "min", "max"])
_MAX_TOKENS = 120


_MAX_INLINE_DEPTH = 4


def _find_temporaries(shader: Shader) -> dict[Variable | None, Expression]:
    """Return the definitions of local variables that are read once, and can be inlined without changing value."""
    flow, use_counts = (
        shader.get_cached(DataFlow),
        Counter(node.variable for node in shader.reachable_expressions),
    )

    def is_stable(node: Expression) -> bool:
        return not (
            node.is_write or node.kind == "call" or (node.variable and flow.is_reassigned(node.variable))
        )

    return {
        node.variable: definition
        for node in shader.reachable_expressions
        if node.variable and node.variable.storage == "local" and use_counts[node.variable] == 1
        if not (definition := flow.get_definition(node)).variable and all(map(is_stable, definition.walk()))
    }


def _inline(node: Expression, temporaries: dict[Variable | None, Expression], depth: int = 0) -> Expression:
    node = temporaries.get(node.strip_parentheses().variable, node.strip_parentheses())
    if depth == _MAX_INLINE_DEPTH or not node.operands:
        return node
    return replace(
        node, operands=tuple(_inline(operand, temporaries, depth + 1) for operand in node.operands)
    )


@register_shader_check(RULE)
def check_shader(shader: Shader) -> Iterator[tuple[int, str]]:
    reported_nodes, temporaries = set[Expression](), _find_temporaries(shader)
    for node in shader.reachable_expressions:  # Pre-order: a node precedes its operands.
        if (
            node.text not in _ROOT_OPERATORS
            or node.is_constant
            or node in reported_nodes
            or node.last_token - node.first_token >= _MAX_TOKENS
        ):
            continue
        forms = node, _inline(node, temporaries)
        if builtin_name := next(
            (name for form in forms for name, is_match in _BUILTIN_MATCHERS.items() if is_match(form)), None
        ):
            reported_nodes.update(node.walk())
            yield (
                shader.get_offset(node),
                f"`{shader.format_expression(node)}` is `{builtin_name}`, written by hand.",
            )
