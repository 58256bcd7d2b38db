"""Emulate a device's precisions on a GPU that has only highp.

Values are rounded where they are computed and where they are stored, so reading a local variable needs no
rounding. Each rounding is a `RewriteSite` that can be enabled alone, so that bisection can attribute a
finding to one.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from .analysis import Shader
from .formats import NumberFormat, declare_rounding_function, format_highp_type
from .limits import allow_deep_recursion
from .loops import get_max_trip_count, get_output_arguments
from .precision import FIXED_RESULT_PRECISIONS, get_highest_precision, is_texture_fetch
from .rewrite import Rewrite
from .syntax import Expression, Function, Statement
from .types import FLOAT, Type

Formats = Mapping[str, NumberFormat]  # By names such as "mediump_float". An absent format has 32 bits.

_ACCESS_KINDS = ("variable", "field", "swizzle", "index")
_EXACT_OPERATIONS = {"-", "+", "abs", "sign", "min", "max", "clamp", "step", "transpose"}
_EXACT_OPERATIONS |= {"floor", "ceil", "trunc", "round", "roundEven"}
# Built-ins whose intermediate results overflow or lose precision. `R` stands for the rounding function.
_STEPWISE_BODIES = {
    "length": "return sqrt(R(dot(a, a)));",
    "distance": "a = R(a - b); return sqrt(R(dot(a, a)));",
    "normalize": "return a * R(inversesqrt(R(dot(a, a))));",
    "mod": "return a - R(b * floor(R(a / b)));",
}
# A shader cannot raise the precision of these variables, and drivers do not round them.
_FULL_PRECISION_VARIABLES = ("gl_FragCoord", "gl_FragColor", "gl_FragData")


@dataclass(eq=False)
class RewriteSite:
    """`kind` is float, int, sampler or undefined. A variable or literal is shown as its `parent_operation`."""

    node: Expression
    kind: str
    qualifier: str
    format: NumberFormat | None
    apply: Callable[[Rewrite], None]
    parent_operation: Expression | None = None


def raise_precision(rewrite: Rewrite) -> None:
    """Make every declaration highp, so that a host with real mediump adds no rounding of its own."""
    for kind in ("int", "sampler2D", "samplerCube"):
        rewrite.declare(f"precision highp {kind};")
    for index, token in enumerate(rewrite.shader.preprocessed.tokens):
        if token.text in ("lowp", "mediump"):
            rewrite.replace(index, "highp")
    for node in rewrite.shader.reachable_expressions:
        if node.kind == "variable" and node.text in ("gl_FragCoord", "gl_PointCoord"):
            rewrite.declare(
                f"{format_highp_type(node.type)} glassroom_high({format_highp_type(node.type)} x) {{ return x; }}"
            )
            rewrite.wrap(node, "glassroom_high(", ")", layer=-1)


def _round_result(node: Expression, number_format: NumberFormat, rewrite: Rewrite) -> None:
    # The inner parentheses prevent a comma operator from being parsed as two arguments.
    rewrite.wrap(node, f"{declare_rounding_function(rewrite, node.type, number_format)}((", "))")


def _round_update(node: Expression, number_format: NumberFormat, rewrite: Rewrite) -> None:
    """Replace `a += b` or `a++` by a call, so that `a` is still evaluated once."""
    target, rounding_function = node.operands[0], declare_rounding_function(rewrite, node.type, number_format)
    name = f"{rounding_function}_{node.kind}{''.join(str(ord(character)) for character in node.text)}"
    target_parameter = f"inout {format_highp_type(node.type)} a"
    if node.kind == "assign":
        parameters = f"{target_parameter}, {format_highp_type(node.operands[1].type)} b"
        operation = f"a {node.text} b"
    else:
        parameters, operation = target_parameter, f"a{node.text}"
    result = "before" if node.kind == "postfix" else "a"
    body = f"{format_highp_type(node.type)} before = a; {operation}; a = {rounding_function}(a); return {result};"
    rewrite.declare(f"{format_highp_type(node.type)} {name}({parameters}) {{ {body} }}")
    rewrite.replace(
        node.first_token if node.kind == "unary" else target.last_token + 1,
        "," if node.kind == "assign" else "",
    )
    rewrite.wrap(node, f"{name}(", ")")


def _round_stepwise(node: Expression, number_format: NumberFormat, rewrite: Rewrite) -> None:
    types = [operand.type for operand in node.operands]
    declare_rounding_function(rewrite, types[0], number_format)
    rounding_function = declare_rounding_function(rewrite, FLOAT, number_format)
    parameters = ", ".join(
        f"{format_highp_type(type_)} {name}" for type_, name in zip(types, "ab", strict=False)
    )
    body = _STEPWISE_BODIES[node.text].replace("R(", f"{rounding_function}(")
    rewrite.declare(
        f"{format_highp_type(node.type)} {rounding_function}_{node.text}({parameters}) {{ {body} }}"
    )
    rewrite.replace(node.first_token, f"{rounding_function}_{node.text}")
    _round_result(node, number_format, rewrite)


class _SiteFinder:
    def __init__(self, shader: Shader, formats: Formats) -> None:
        self.shader, self.formats = shader, formats
        self.sites: list[RewriteSite] = []
        # These variables can be assigned an unrounded value.
        calls = (node for node in shader.reachable_expressions if node.kind in ("call", "builtin"))
        self.unrounded_variables = {variable for node in calls for variable in get_output_arguments(node)}
        self.visited_functions: set[Function] = set()

    def get_format(self, type_: Type, qualifier: str | None) -> NumberFormat | None:
        if type_.length is not None or type_.base not in ("float", "int", "uint"):
            return None
        return self.formats.get(f"{qualifier}_{type_.base.removeprefix('u')}")

    def add_site(
        self, node: Expression, qualifier: str | None, apply_rounding: Callable[..., None] = _round_result
    ) -> NumberFormat | None:
        number_format = self.get_format(node.type, qualifier)
        if number_format and qualifier:
            kind = "sampler" if is_texture_fetch(node) else "float" if node.type.base == "float" else "int"
            self.sites.append(
                RewriteSite(
                    node, kind, qualifier, number_format, partial(apply_rounding, node, number_format)
                )
            )
        return number_format

    def visit_function(self, function: Function) -> None:
        if function.body and function not in self.visited_functions:
            self.visited_functions.add(function)
            self.unrounded_variables.update(
                parameter for parameter in function.parameters if parameter.storage != "in"
            )
            self.visit_statement(function.body, function)

    def visit_statement(self, statement: Statement, function: Function) -> None:
        # GLSL ES 1.00 allows no call in a loop's header, and a counter with constant bounds cannot overflow.
        if statement.kind == "for" and (
            self.shader.preprocessed.version == 100 or get_max_trip_count(statement) < 256
        ):
            self.visit_statement(statement.children[-1], function)
            return
        for variable, initializer in statement.declarations:
            if initializer and variable.storage != "const":
                self.visit_stored_value(initializer, variable.precision)
        for node in filter(None, (statement.expression, statement.step)):
            self.visit_stored_value(node, function.precision if statement.kind == "return" else None)
        for child in statement.children:
            self.visit_statement(child, function)

    def visit_stored_value(self, node: Expression, qualifier: str | None) -> NumberFormat | None:
        """Visit `node` and convert it to the precision `qualifier`. Return the format that it is known to fit."""
        source_format, target_format = self.visit_expression(node), self.get_format(node.type, qualifier)
        if target_format is None or target_format.can_represent(source_format):
            return source_format
        if node.value and all(target_format.round_value(component) == component for component in node.value):
            return target_format
        return self.add_site(node, qualifier)

    def visit_access(self, node: Expression) -> bool:
        """Visit the subexpressions of a variable, member or element access. Return whether it may be unrounded."""
        if node.kind == "variable" and node.variable:
            return (
                node.variable.storage in ("uniform", "input", "global")
                or node.variable in self.unrounded_variables
            )
        if node.kind not in (*_ACCESS_KINDS, "group"):
            return self.visit_expression(node) is None
        may_be_unrounded = self.visit_access(node.operands[0])
        # GLSL ES 1.00 allows no call in most indices.
        if node.kind == "index" and self.shader.preprocessed.version == 300:
            self.visit_expression(node.operands[1])
        return may_be_unrounded or node.kind == "field" or node.operands[0].type.length is not None

    def visit_expression(self, node: Expression) -> NumberFormat | None:
        """Round `node` to its own precision, and return that format. Compilers fold constants in full precision."""
        if node.is_constant:
            return None
        node_format, operands = self.get_format(node.type, node.precision), node.operands
        if node.kind in _ACCESS_KINDS:
            root = node.get_root_variable()
            if root and root.name in _FULL_PRECISION_VARIABLES:
                return None
            return self.add_site(node, node.precision) if self.visit_access(node) else node_format
        if node.kind in ("group", "sequence"):
            return [self.visit_expression(operand) for operand in operands][-1]
        if node.is_write:
            return self.visit_assignment(node)
        if node.function:
            for argument, parameter in zip(operands, node.function.parameters, strict=True):
                if parameter.storage == "in":
                    self.visit_stored_value(argument, parameter.precision)
                else:
                    self.visit_access(argument)
            self.visit_function(node.function)
            return node_format
        has_independent_precision = node.kind == "builtin" and (
            node.text in FIXED_RESULT_PRECISIONS or is_texture_fetch(node)
        )
        if node.type.struct or node.type.length or has_independent_precision:
            for operand in operands:
                self.visit_expression(operand)
            return self.add_site(node, node.precision)
        return self.visit_operation(node)

    def visit_operands(self, node: Expression, operands: Sequence[Expression], qualifier: str | None) -> None:
        for operand in operands:
            self.visit_stored_value(operand, qualifier)
            last_site = self.sites[-1] if self.sites else None
            is_simple_operand = operand.kind in (*_ACCESS_KINDS, "literal") and node.kind in (
                "binary",
                "assign",
            )
            if (
                is_simple_operand
                and last_site
                and last_site.node is operand
                and last_site.qualifier == qualifier
            ):
                last_site.parent_operation = node

    def visit_assignment(self, node: Expression) -> NumberFormat | None:
        target, root = node.operands[0], node.operands[0].get_root_variable()
        qualifier = None if root and root.name in _FULL_PRECISION_VARIABLES else target.precision
        self.visit_access(target)
        if node.text == "=":
            return self.visit_stored_value(node.operands[1], qualifier)
        self.visit_operands(
            node, node.operands[1:], get_highest_precision(*node.operands) if qualifier else None
        )
        return self.add_site(node, qualifier, _round_update)

    def visit_operation(self, node: Expression) -> NumberFormat | None:
        operands = node.operands[:1] if node.text == "modf" else node.operands
        qualifier = node.precision or get_highest_precision(*operands)
        self.visit_operands(node, operands, qualifier)
        is_exact = node.kind in ("construct", "select") or (
            node.kind != "binary" and node.text in _EXACT_OPERATIONS
        )
        if is_exact and all(
            operand.type.base in (node.type.base, "bool") or operand.is_constant for operand in operands
        ):
            return self.get_format(node.type, node.precision)
        is_stepwise = node.kind == "builtin" and node.text in _STEPWISE_BODIES
        return self.add_site(node, node.precision, _round_stepwise if is_stepwise else _round_result)


def find_rounding_sites(shader: Shader, formats: Formats) -> list[RewriteSite]:
    """Return the sites in execution order. Apply them in reverse, so that outer ones wrap inner ones."""
    if not formats:
        return []
    finder = _SiteFinder(shader, formats)
    with allow_deep_recursion():
        finder.visit_function(shader.main)
    return finder.sites
