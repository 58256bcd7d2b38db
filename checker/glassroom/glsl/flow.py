"""Data flow analysis. It ignores statement order, so it overestimates a value's dependencies."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from enum import IntEnum

from .analysis import Shader
from .precision import is_texture_fetch
from .syntax import Expression, Function, Variable

FlowNode = Expression | Variable | Function
_IMPLICIT_LOD_FUNCTION = re.compile(r"texture(2D|Cube)?(Proj)?(Offset)?")
_MAX_DEGREE_DEPTH = 100


class Degree(IntEnum):
    """The polynomial degree of a value as a function of the position in a triangle."""

    CONSTANT = 0
    UNIFORM = 1
    LINEAR = 2
    OTHER = 3


def get_fetch_coordinate(node: Expression) -> Expression | None:
    """Return the coordinate argument if `node` is a texture fetch with an implicit mip level."""
    is_match = (
        node.kind == "builtin" and len(node.operands) > 1 and _IMPLICIT_LOD_FUNCTION.fullmatch(node.text)
    )
    return node.operands[1] if is_match else None


class DataFlow:
    """`uniform_inputs` names the varyings that have the same value at every vertex."""

    def __init__(self, shader: Shader, uniform_inputs: Set[str] = frozenset()) -> None:
        self._uniform_inputs = uniform_inputs
        self._initializers: dict[Variable, Expression] = {}
        self._assignments: defaultdict[Variable | None, list[Expression]] = defaultdict(list)
        self._degrees: dict[Expression, Degree] = {}
        bodies = (function.body for function in shader.functions if function.body)
        for statement in (*shader.globals, *(inner for body in bodies for inner in body.walk())):
            self._initializers |= {variable: value for variable, value in statement.declarations if value}
        for node in shader.reachable_expressions:
            if node.is_write:
                self._assignments[node.operands[0].get_root_variable()].append(node)
            elif node.function:
                for parameter, argument in zip(node.function.parameters, node.operands, strict=True):
                    self._assignments[parameter].append(argument)
                    if parameter.storage in ("out", "inout"):
                        self._assignments[argument.get_root_variable()].append(node)
        self._definitions: dict[Variable | None, Expression] = {}
        for variable, value in self._initializers.items():
            if variable not in self._assignments:
                self._definitions[variable] = self.get_definition(value)

    def get_definition(self, node: Expression) -> Expression:
        """Return `node`, resolving parentheses and variables that only their initializer assigns."""
        node = node.strip_parentheses()
        return self._definitions.get(node.variable, node)

    def get_degree(self, node: Expression, depth: int = 0) -> Degree:
        node = self.get_definition(node)
        if node not in self._degrees:
            self._degrees[node] = (
                Degree.OTHER if depth > _MAX_DEGREE_DEPTH else self._compute_degree(node, depth)
            )
        return self._degrees[node]

    def _compute_degree(self, node: Expression, depth: int) -> Degree:
        if node.is_constant:
            return Degree.CONSTANT
        if variable := node.variable:
            if variable.storage == "input" and variable.name in self._uniform_inputs:
                return Degree.UNIFORM
            is_interpolated = (
                variable.storage == "input" and not variable.is_flat and not variable.name.startswith("gl_")
            )
            return (
                Degree.UNIFORM
                if variable.storage == "uniform"
                else Degree.LINEAR
                if is_interpolated
                else Degree.OTHER
            )
        if node.is_write or node.kind == "call" or is_texture_fetch(node):
            return Degree.OTHER
        degrees = [self.get_degree(operand, depth + 1) for operand in node.operands]
        max_degree = max(degrees, default=Degree.OTHER)
        if max_degree != Degree.LINEAR or node.kind in ("swizzle", "field") or node.text in ("+", "-"):
            return max_degree
        is_scaled = node.text in ("*", "dot") and degrees.count(max_degree) == 1
        is_divided = (node.text == "/" or node.kind == "index") and degrees[1] < max_degree
        return (
            max_degree
            if is_scaled or is_divided or (node.kind == "construct" and node.type.base == "float")
            else Degree.OTHER
        )

    def is_uniform_output(self, variable: Variable) -> bool:
        """Return whether `variable` is assigned once, from only uniforms and constants."""
        match self._assignments.get(variable):
            case [Expression(text="=", operands=(target, value))] if target.variable is variable:
                return self.get_degree(value) <= Degree.UNIFORM
        return False

    def is_reassigned(self, variable: Variable) -> bool:
        return variable in self._assignments

    def get_dependencies(self, flow_node: FlowNode) -> list[FlowNode]:
        """Return the direct inputs of an expression, a variable or a function's return value."""
        if isinstance(flow_node, Expression):
            declaration = flow_node.variable or flow_node.function
            return [*flow_node.operands, declaration] if declaration else [*flow_node.operands]
        if isinstance(flow_node, Variable):
            return [*self._assignments.get(flow_node, ()), *filter(None, [self._initializers.get(flow_node)])]
        statements = flow_node.body.walk() if flow_node.body else ()
        return [
            statement.expression
            for statement in statements
            if statement.kind == "return" and statement.expression
        ]


def _find_reachable(
    start_nodes: Iterable[FlowNode], get_neighbors: Callable[[FlowNode], Iterable[FlowNode]]
) -> set[FlowNode]:
    pending = list(start_nodes)
    visited = set(pending)
    while pending:
        unvisited = set(get_neighbors(pending.pop())) - visited
        visited |= unvisited
        pending += unvisited
    return visited


def find_surface_samplers(shader: Shader) -> set[str]:
    """Return the sampler uniforms that map an image onto a surface, as opposed to lookup tables.

    A lookup table's coordinate depends on another fetch or on a dot product, such as that of two normals.
    """
    flow = shader.get_cached(DataFlow)
    fetches = {
        node: coordinate
        for node in shader.reachable_expressions
        if (coordinate := get_fetch_coordinate(node)) and not coordinate.is_constant
    }
    flow_nodes = _find_reachable(fetches.values(), flow.get_dependencies)
    dependents = defaultdict[FlowNode, list[FlowNode]](list)
    for flow_node in flow_nodes:
        for dependency in flow.get_dependencies(flow_node):
            dependents[dependency].append(flow_node)
    lookup_sources = (
        flow_node
        for flow_node in flow_nodes
        if isinstance(flow_node, Expression) and (is_texture_fetch(flow_node) or flow_node.text == "dot")
    )
    lookup_coordinates = _find_reachable(lookup_sources, dependents.__getitem__)
    samplers = _find_reachable(
        (node.operands[0] for node, coordinate in fetches.items() if coordinate not in lookup_coordinates),
        flow.get_dependencies,
    )
    return {
        flow_node.name
        for flow_node in samplers
        if isinstance(flow_node, Variable) and flow_node.storage == "uniform"
    }
