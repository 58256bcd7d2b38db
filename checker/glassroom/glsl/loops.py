"""Bound a shader's loops: an infinite loop would hang the GPU process of the whole browser."""

import math
from collections.abc import Iterator

from .analysis import Shader
from .limits import allow_deep_recursion
from .rewrite import Rewrite
from .syntax import Expression, Function, Statement, Variable

MAX_LOOP_ITERATIONS = 4096
# A source that this does not match has no loop. A backslash could split a keyword across lines.
LOOP_PATTERN = r"\b(for|while)\b|\\"


def get_output_arguments(node: Expression) -> list[Variable | None]:
    """Return the variables that the call `node` can modify through `out` and `inout` parameters."""
    if node.function:
        pairs = zip(node.operands, node.function.parameters, strict=True)
        return [argument.get_root_variable() for argument, parameter in pairs if parameter.storage != "in"]
    return [node.operands[-1].get_root_variable()] if node.kind == "builtin" and node.text == "modf" else []


def _iter_written_variables(statement: Statement) -> Iterator[Variable | None]:
    for node in statement.iter_expressions():
        if node.is_write:
            yield node.operands[0].get_root_variable()
        yield from get_output_arguments(node)


def _get_scalar_value(node: Expression | None) -> float:
    return node.value[0] if node and node.value and len(node.value) == 1 else math.nan


def get_max_trip_count(loop: Statement) -> float:
    """Return the maximum iteration count of `loop`: infinity, unless it counts between two constants."""
    condition, step = loop.expression, loop.step
    if loop.kind != "for" or len(loop.children[0].declarations) != 1 or not condition or not step:
        return math.inf
    counter, initializer = loop.children[0].declarations[0]
    if condition.text not in ("<", "<=", ">", ">=") or step.text not in ("++", "--", "+=", "-="):
        return math.inf
    if not (condition.operands[0].variable is counter is step.operands[0].variable):
        return math.inf
    start, end = _get_scalar_value(initializer), _get_scalar_value(condition.operands[1])
    stride = (_get_scalar_value(step.operands[1]) if step.kind == "assign" else 1) * (
        1 if "+" in step.text else -1
    )
    direction = 1 if "<" in condition.text else -1
    # Above this value, a 16-bit counter may wrap or stop changing. An unsigned one wraps when decremented.
    max_exact_value = 2**14 if counter.type.base != "float" else min(2**14, 2**10 * abs(stride))
    is_exact = abs(start) + abs(stride) <= max_exact_value and abs(end) + abs(stride) <= max_exact_value
    may_wrap = counter.type.base == "uint" and stride < 0
    if (
        not is_exact
        or may_wrap
        or not stride * direction > 0
        or counter in _iter_written_variables(loop.children[-1])
    ):
        return math.inf
    count = (end - start) / stride
    return max(0, math.floor(count) + 1 if "=" in condition.text else math.ceil(count))


def count_max_iterations(shader: Shader) -> float:
    """Return the maximum total number of loop iterations in one invocation of `main`."""
    counts_by_function: dict[Function, float] = {}

    def count_in_function(function: Function) -> float:
        if function not in counts_by_function:
            counts_by_function[function] = count_in_statement(function.body) if function.body else 0
        return counts_by_function[function]

    def count_in_statement(statement: Statement) -> float:
        # A float, so that the product of many iteration counts overflows to infinity.
        iteration_count = 0.0
        for node in statement.iter_own_expressions():
            iteration_count += count_in_function(node.function) if node.function else 0
        for child in statement.children:
            iteration_count += count_in_statement(child)
        return (
            max(1, get_max_trip_count(statement)) * (1 + iteration_count)
            if statement.is_loop
            else iteration_count
        )

    with allow_deep_recursion():
        return count_in_function(shader.main) + sum(map(count_in_statement, shader.globals))


def find_loops(shader: Shader) -> list[Statement]:
    return [
        statement
        for function in shader.functions
        if function.body
        for statement in function.body.walk()
        if statement.is_loop
    ]


def bound_loops(rewrite: Rewrite, discard_on_limit: bool) -> None:
    """Break out of all loops after a total of `MAX_LOOP_ITERATIONS` iterations.

    With `discard_on_limit`, a vertex or fragment that reached the limit is discarded, so comparing the images
    with and without it shows whether the limit was reached.
    """
    shader = rewrite.shader
    if shader.get_cached(count_max_iterations) <= MAX_LOOP_ITERATIONS:
        return
    counter = "glassroom_steps"
    identifiers = {token.text for token in shader.preprocessed.tokens}
    while counter in identifiers:
        counter += "X"
    rewrite.declare(f"mediump int {counter} = 0;")
    for loop in find_loops(shader):
        rewrite.wrap(
            loop.children[-1], f"{{ if ({counter} > {MAX_LOOP_ITERATIONS}) break; {counter}++; ", " }"
        )
    if discard_on_limit:
        discard_statement = (
            "discard;" if shader.stage == "fragment" else "gl_Position = vec4(2.0, 2.0, 2.0, 1.0);"
        )
        rewrite.epilogue.append(f"if ({counter} > {MAX_LOOP_ITERATIONS}) {discard_statement}")
