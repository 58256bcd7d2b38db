"""A fragment shader works out something that is the same, or changes evenly, across a triangle.

It runs for every pixel, and the vertex shader only for every corner. What depends on uniforms alone can
be computed once in JavaScript, and what is linear in the varyings can be interpolated for free. That
does not pay where a mesh has more vertices than pixels.
"""

import re
from collections.abc import Iterator
from itertools import islice

from ...glsl import Shader
from ...glsl.flow import DataFlow, Degree, get_fetch_coordinate
from ...glsl.syntax import Expression
from ...recording import trace_events
from ..api import Rule
from ..context import RunEndEvent
from ..helpers.samples import build_sample
from ..helpers.shaders import MAX_VIOLATIONS_PER_SHADER, register_shader_check
from ..violations import Violation

_SET_UNIFORM = 'gl.uniform1f(gl.getUniformLocation(program, "{}"), {});'
_TINT_SHADER = "uniform float {}; void main() {{ gl_FragColor = vec4(uv, {}, 1); }}"
RULE = Rule(
    "per-fragment-work",
    "hint",
    __doc__,
    lesson="07-shaders",
    advice="Compute it in JavaScript or in the vertex shader, and pass the result in.",
    bad_example=build_sample(_SET_UNIFORM.format("angle", "1"), _TINT_SHADER.format("angle", "sin(angle)")),
    good_example=build_sample(
        _SET_UNIFORM.format("blue", "Math.sin(1)"), _TINT_SHADER.format("blue", "blue")
    ),
    role="cost",
)
_COSTLY_BUILTINS = re.compile(
    r"a?(sin|cos|tan)h?|pow|(exp|log)2?|(inverse)?sqrt|normalize|length|distance|inverse|determinant"
)


def _is_transform(node: Expression) -> bool:
    return node.text == "*" and any(operand.type.is_matrix for operand in node.operands)


def _unwrap_coordinate(flow: DataFlow, coordinate: Expression) -> Expression:
    """Return the argument of an outer `fract` or `mod`, which can be hoisted although the wrapping cannot."""
    definition = flow.get_definition(coordinate)
    return (
        flow.get_definition(definition.operands[0])
        if definition.kind == "builtin" and definition.text in ("fract", "mod")
        else definition
    )


@register_shader_check(RULE)
def check_shader(shader: Shader) -> Iterator[tuple[int, str]]:
    if shader.stage == "fragment":
        yield from _find_hoistable(shader, shader.get_cached(DataFlow))


@RULE.register_handler(RunEndEvent)
def check_links(event: RunEndEvent) -> Iterator[Violation]:
    """Find computations on uniforms that the vertex shader passes on as varyings."""
    links = {
        link.request: link.call_index
        for link in event.run.recording.get_events(trace_events.Link)
        if link.ok and link.request
    }
    for request, call_index in links.items():
        vertex, fragment = map(event.run.compiler.parse_shader, (request.vertex, request.fragment))
        if not (isinstance(vertex, Shader) and isinstance(fragment, Shader)):
            continue
        if uniform_varyings := {
            variable.name
            for variable in vertex.get_used_variables("output")
            if vertex.get_cached(DataFlow).is_uniform_output(variable)
        }:
            reported = dict(check_shader(fragment))
            for offset, message in islice(
                _find_hoistable(fragment, DataFlow(fragment, uniform_varyings)), MAX_VIOLATIONS_PER_SHADER
            ):
                if offset not in reported and not event.is_in_library(call_index, (fragment.source, offset)):
                    yield Violation(message, call_index, glsl_position=(fragment.source, offset))


def _find_hoistable(shader: Shader, flow: DataFlow) -> Iterator[tuple[int, str]]:
    reported_nodes = set[Expression]()
    coordinates = {
        _unwrap_coordinate(flow, coordinate)
        for node in shader.reachable_expressions
        if (coordinate := get_fetch_coordinate(node))
    }
    for node in shader.reachable_expressions:  # Pre-order: a node precedes its operands.
        is_costly = node.kind == "builtin" and _COSTLY_BUILTINS.fullmatch(node.text)
        is_transformed_coordinate = node in coordinates and node.kind == "binary"
        if node in reported_nodes or not (is_costly or is_transformed_coordinate or _is_transform(node)):
            continue
        degree = flow.get_degree(node)
        if degree == Degree.UNIFORM and not is_transformed_coordinate:
            reason = "depends only on uniforms, yet is worked out for every pixel"
        elif degree == Degree.LINEAR:
            reason = "changes evenly across a triangle, so it could be a varying"
        else:
            continue
        reported_nodes.update(node.walk())
        yield shader.get_offset(node), f"`{shader.format_expression(node)}` {reason}."
