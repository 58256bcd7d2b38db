"""Parse a shader, and determine which of its expressions and variables are reachable."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

from .arithmetic import UNARY_OPERATORS
from .expressions import TREE_DEPTH_MESSAGE
from .limits import MAX_TREE_DEPTH, allow_deep_recursion
from .parser import Parser
from .preprocess import Preprocessed, preprocess
from .syntax import Expression, Function, Statement, Variable
from .tokens import GlslError, Token


@dataclass(frozen=True, eq=False)
class Shader:
    source: str
    stage: str
    preprocessed: Preprocessed
    globals: list[Statement]
    functions: list[Function]
    main: Function
    _cache: dict[object, Any] = field(default_factory=dict)

    def get_cached[T](self, compute: Callable[[Shader], T]) -> T:
        """Return `compute(self)`, memoized: devices and runs share one `Shader`."""
        if compute not in self._cache:
            self._cache[compute] = compute(self)
        result: T = self._cache[compute]
        return result

    def get_offset(self, node: Expression | Statement) -> int:
        """Return the source offset of the first token of `node`."""
        return self.preprocessed.tokens[node.first_token].offset

    def format_expression(self, node: Expression) -> str:
        """Return the text of `node` with macros expanded, truncated to 70 characters."""
        tokens, text = self.preprocessed.tokens[node.first_token : node.last_token + 1][:60], ""
        for previous, token, following in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
            is_postfix_operand = (
                token.kind != "symbol" and following and following.text in ("(", "[", "++", "--")
            )
            is_unary_operator = token.text in UNARY_OPERATORS and (
                not previous or (previous.kind == "symbol" and previous.text not in ")]")
            )
            omits_space = (
                is_postfix_operand
                or is_unary_operator
                or token.text in "([."
                or not following
                or following.text in ")],.["
            )
            text += token.text if omits_space else f"{token.text} "
        return text if len(text) <= 70 else text[:69] + "…"

    @cached_property
    def reachable_expressions(self) -> list[Expression]:
        """The expressions of `main`, of its transitive callees, and of global initializers."""
        nodes = [node for statement in self.globals for node in statement.iter_expressions()]
        pending, visited = [self.main, *(node.function for node in nodes if node.function)], set()
        while pending:
            function = pending.pop()
            if function.body and function not in visited:
                visited.add(function)
                body_nodes = list(function.body.iter_expressions())
                nodes += body_nodes
                pending += (node.function for node in body_nodes if node.function)
        return nodes

    @cached_property
    def first_use_offsets(self) -> dict[Variable, int]:
        """The source offset of the first reachable reference to each variable."""
        offsets: dict[Variable, int] = {}
        for node in sorted(
            (node for node in self.reachable_expressions if node.variable), key=self.get_offset
        ):
            if node.variable:
                offsets.setdefault(node.variable, self.get_offset(node))
        return offsets

    def get_used_variables(self, storage: str) -> list[Variable]:
        """Return the declared `storage` variables that reachable code references, in declaration order."""
        variables = (variable for statement in self.globals for variable, _ in statement.declarations)
        return [
            variable
            for variable in variables
            if variable.storage == storage and variable in self.first_use_offsets
        ]


def _validate_call_graph(functions: list[Function], tokens: list[Token]) -> None:
    """Refuse recursion, which GLSL forbids, and a call chain whose combined depth exceeds `MAX_TREE_DEPTH`."""
    try:
        callees_first = list(TopologicalSorter({f: f.callees for f in functions}).static_order())
    except CycleError as error:
        function = min(error.args[1], key=lambda f: f.name_tokens[0])
        raise GlslError(f"`{function.name}` is recursive", tokens[function.name_tokens[-1]].offset) from None
    depths: dict[Function, int] = {}
    for function in callees_first:
        body_depth = function.body.depth if function.body else 0
        depths[function] = body_depth + max(map(depths.__getitem__, function.callees), default=0)
        if depths[function] > MAX_TREE_DEPTH:
            raise GlslError(TREE_DEPTH_MESSAGE, tokens[function.name_tokens[-1]].offset)


def parse_shader(
    source: str, stage: str, defined_names: Iterable[str] = (), limits: Mapping[str, int] | None = None
) -> Shader:
    """Parse a "vertex" or "fragment" shader. `limits` supplies the values of the `gl_Max...` constants."""
    try:
        with allow_deep_recursion():
            preprocessed = preprocess(source, defined_names)
            parser = Parser(preprocessed, stage, limits or {})
            parser.parse()
    except RecursionError:
        raise GlslError(TREE_DEPTH_MESSAGE, 0) from None
    _validate_call_graph(parser.functions, preprocessed.tokens)
    main = next((f for f in parser.functions if f.name == "main" and f.body), None)
    if main is None:
        raise GlslError("the shader has no `main`", 0)
    return Shader(source, stage, preprocessed, parser.globals, parser.functions, main)
