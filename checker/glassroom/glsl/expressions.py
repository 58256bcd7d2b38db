"""Parse expressions, resolving names and types in the same pass: GLSL declares every name before its use."""

from typing import Any

from . import builtins
from .arithmetic import UNARY_OPERATORS, convert_scalar
from .constants import SWIZZLE_INDICES, fold_constant
from .limits import MAX_TREE_DEPTH
from .precision import infer_precision, is_constant
from .syntax import Expression, Function, Variable
from .tokens import PRECEDENCE, GlslError, Token, parse_integer
from .types import BOOL, FLOAT, INT, UINT, Type

# By parameter types. GLSL ES has no implicit conversions, so a call matches exactly.
Overloads = dict[tuple[Type, ...], Function]
Symbol = Variable | Type | Overloads
_ASSIGNMENT_OPERATORS = frozenset(["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="])
_BOOLEAN_OPERATORS = frozenset(["||", "^^", "&&", "==", "!=", "<", ">", "<=", ">="])
_PREFIX_OPERATORS = frozenset([*UNARY_OPERATORS, "++", "--"])
_POSTFIX_OPERATORS = frozenset(["[", ".", "++", "--"])
UNSIZED = 0
TREE_DEPTH_MESSAGE = f"expressions, statements and calls are nested more than {MAX_TREE_DEPTH:,} levels deep"


class ExpressionParser:
    def __init__(self, tokens: list[Token], symbols: dict[str, Symbol]) -> None:
        end = Token("end", "the end of the shader", tokens[-1].offset if tokens else 0)
        self.tokens = [*tokens, end, end, end]
        self.token_texts = [token.text for token in self.tokens]
        self.position = 0
        self.builtin_symbols = symbols
        self.global_symbols: dict[str, Symbol] = {}
        # Each name has a stack of local declarations, so that lookup time is independent of the nesting depth.
        self.local_symbols: dict[str, list[Symbol]] = {}
        self.local_scopes: list[list[str]] = []  # The names that each open scope declares.
        self.callees: set[Function] = set()  # Of the function that is being parsed.

    def look_up_symbol(self, name: str) -> Symbol | None:
        if declarations := self.local_symbols.get(name):
            return declarations[-1]
        return self.global_symbols.get(name) or self.builtin_symbols.get(name)

    def declare_symbol(self, name: str, symbol: Symbol) -> None:
        if self.local_scopes:
            self.local_scopes[-1].append(name)
            self.local_symbols.setdefault(name, []).append(symbol)
        else:
            self.global_symbols[name] = symbol

    def create_error(self, message: str, index: int | None = None) -> GlslError:
        return GlslError(message, self.tokens[self.position if index is None else index].offset)

    def peek(self, lookahead: int = 0) -> str:
        return self.token_texts[self.position + lookahead]

    def consume(self) -> str:
        if self.tokens[self.position].kind == "end":
            raise self.create_error("unexpected end of the shader")
        self.position += 1
        return self.token_texts[self.position - 1]

    def accept(self, text: str) -> bool:
        is_match = self.token_texts[self.position] == text
        self.position += is_match
        return is_match

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.create_error(f"expected `{text}` before `{self.peek()}`")

    def is_at_name(self) -> bool:
        return self.tokens[self.position].kind in ("name", "unexpandable")

    def parse_name(self) -> str:
        if not self.is_at_name():
            raise self.create_error(f"expected a name before `{self.peek()}`")
        return self.consume()

    def parse_constant_integer(self) -> int:
        node = self.parse_assignment()
        if node.value is None or node.type not in (INT, UINT):
            raise self.create_error("cannot evaluate this constant integer expression", node.first_token)
        return int(node.value[0])

    def parse_array_suffix(self, element: Type) -> Type:
        if not self.accept("["):
            return element
        if self.accept("]"):
            return element.with_length(UNSIZED)
        length = self.parse_constant_integer()
        if length < 1:
            raise self.create_error(f"the array size must be at least 1, not {length}")
        self.expect("]")
        return element.with_length(length)

    def create_node(
        self, kind: str, text: str, first_token: int, type_: Type, *operands: Expression, **attributes: Any
    ) -> Expression:
        node = Expression(kind, text, operands, first_token, self.position - 1, type_, **attributes)
        node.value = node.value or fold_constant(node)
        node.precision = infer_precision(node)
        node.is_constant = is_constant(node)
        for operand in operands:
            if operand.depth >= node.depth:
                node.depth = operand.depth + 1
        if node.depth > MAX_TREE_DEPTH:
            raise self.create_error(TREE_DEPTH_MESSAGE, first_token)
        return node

    def parse_expression(self) -> Expression:
        left = self.parse_assignment()
        while self.accept(","):
            right = self.parse_assignment()
            left = self.create_node("sequence", ",", left.first_token, right.type, left, right)
        return left

    def parse_assignment(self) -> Expression:
        left = self.parse_binary(0)
        if self.accept("?"):
            true_value = self.parse_expression()
            self.expect(":")
            return self.create_node(
                "select", "?", left.first_token, true_value.type, left, true_value, self.parse_assignment()
            )
        if self.peek() in _ASSIGNMENT_OPERATORS:
            return self.create_node(
                "assign", self.consume(), left.first_token, left.type, left, self.parse_assignment()
            )
        return left

    def parse_binary(self, min_precedence: int) -> Expression:
        left = self.parse_unary()
        while PRECEDENCE.get(self.peek(), 0) > min_precedence:
            operator = self.consume()
            right = self.parse_binary(PRECEDENCE[operator])
            left = self.create_node(
                "binary",
                operator,
                left.first_token,
                _get_binary_result_type(operator, left.type, right.type),
                left,
                right,
            )
        return left

    def parse_unary(self) -> Expression:
        first_token = self.position
        if self.peek() in _PREFIX_OPERATORS:
            operator, operand = self.consume(), self.parse_unary()
            return self.create_node("unary", operator, first_token, operand.type, operand)
        node = self.parse_primary()
        while self.peek() in _POSTFIX_OPERATORS:
            if self.accept("["):
                index = self.parse_expression()
                self.expect("]")
                if not node.type.is_indexable or index.type.base == "float":
                    raise self.create_error(f"`{node.type}` cannot be indexed by `{index.type}`", first_token)
                node = self.create_node("index", "[]", first_token, node.type.get_indexed_type(), node, index)
            elif self.accept("."):
                node = self.parse_member(node)
            else:
                node = self.create_node("postfix", self.consume(), first_token, node.type, node)
        return node

    def parse_member(self, operand: Expression) -> Expression:
        name, type_ = self.parse_name(), operand.type
        if type_.length is not None and name == "length":
            self.expect("(")
            self.expect(")")
            return self.create_node("length", name, operand.first_token, INT, operand, value=(type_.length,))
        if type_.struct and name in type_.struct.fields:
            return self.create_node(
                "field", name, operand.first_token, type_.struct.fields[name].type, operand
            )
        if type_.rows > 1 and len(name) <= 4 and all(letter in SWIZZLE_INDICES for letter in name):
            return self.create_node(
                "swizzle", name, operand.first_token, Type(type_.base, len(name)), operand
            )
        raise self.create_error(f"`{type_}` has no member `{name}`", self.position - 1)

    def parse_primary(self) -> Expression:
        first_token = self.position
        token = self.tokens[first_token]
        if self.accept("("):
            inner = self.parse_expression()
            self.expect(")")
            return self.create_node("group", "()", first_token, inner.type, inner)
        if token.kind == "number" or token.text in ("true", "false"):
            self.consume()
            type_, value = self.parse_literal(token)
            return self.create_node(
                "literal", token.text, first_token, type_, value=(convert_scalar(value, type_.base),)
            )
        symbol = self.look_up_symbol(self.parse_name())
        if isinstance(symbol, Variable):
            return self.create_node(
                "variable", token.text, first_token, symbol.type, value=symbol.value, variable=symbol
            )
        if isinstance(symbol, Type):
            type_ = self.parse_array_suffix(symbol)
            arguments = self.parse_arguments()
            type_ = type_.with_length(len(arguments)) if type_.length == UNSIZED else type_
            return self.create_node("construct", token.text, first_token, type_, *arguments)
        if self.peek() != "(":
            raise self.create_error(f"`{token.text}` is not declared", first_token)
        return self.parse_call(token.text, first_token, symbol or {})

    def parse_literal(self, token: Token) -> tuple[Type, float]:
        text = token.text.lower()
        if token.kind != "number":
            return BOOL, text == "true"
        if text.startswith("0x") or not ("." in text or "e" in text):
            return UINT if text.endswith("u") else INT, parse_integer(token)
        try:
            return FLOAT, float(text.removesuffix("f"))
        except ValueError:
            raise GlslError(f"`{token.text}` is not a number", token.offset) from None

    def parse_arguments(self) -> list[Expression]:
        self.expect("(")
        self.accept("void")
        arguments: list[Expression] = []
        while not self.accept(")"):
            if arguments:
                self.expect(",")
            arguments.append(self.parse_assignment())
        return arguments

    def parse_call(self, name: str, first_token: int, overloads: Overloads) -> Expression:
        arguments = self.parse_arguments()
        types = tuple(argument.type for argument in arguments)
        if function := overloads.get(types):
            self.callees.add(function)
            return self.create_node(
                "call", name, first_token, function.return_type, *arguments, function=function
            )
        if (
            name in builtins.RESULT_TYPE_FUNCTIONS
            and types
            and (result_type := builtins.RESULT_TYPE_FUNCTIONS[name](types)).is_valid
        ):
            return self.create_node("builtin", name, first_token, result_type, *arguments)
        raise self.create_error(f"no overload of `{name}` takes ({', '.join(map(str, types))})", first_token)


def _get_binary_result_type(operator: str, left: Type, right: Type) -> Type:
    if operator in _BOOLEAN_OPERATORS:
        return BOOL
    if operator == "*" and left.rows > 1 and right.rows > 1 and (left.is_matrix or right.is_matrix):
        return Type("float", left.rows, right.columns) if left.is_matrix else Type("float", right.columns)
    return right if left.component_count == 1 and operator not in ("<<", ">>") else left
