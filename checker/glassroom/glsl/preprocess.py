"""The GLSL ES preprocessor. A token that a macro produced has the offset of the macro's invocation."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from .arithmetic import BINARY_OPERATORS, UNARY_OPERATORS, convert_scalar
from .limits import MAX_EXPANDED_TOKENS
from .tokens import PRECEDENCE, GlslError, Token, get_line_starts, iter_logical_lines, parse_integer


@dataclass(frozen=True)
class Preprocessed:
    """`directives` holds the `#version`, `#extension` and `#pragma` lines, which the compiler needs."""

    version: int
    tokens: list[Token]
    directives: list[Token]


@dataclass(frozen=True)
class _Macro:
    parameters: list[str] | None
    body: list[Token]


@dataclass
class _Conditional:
    offset: int
    is_active: bool
    is_resolved: bool


def preprocess(source: str, defined_names: Iterable[str] = ()) -> Preprocessed:
    """Run the preprocessor, with each macro in `defined_names` set to 1."""
    return _Preprocessor(source, defined_names).run()


class _Preprocessor:
    def __init__(self, source: str, defined_names: Iterable[str]) -> None:
        self.source = source
        self.line_starts = get_line_starts(source)
        self.macros = {name: _Macro(None, [Token("number", "1", 0)]) for name in ("GL_ES", *defined_names)}
        self.version = 100
        self.line_number_offset = 0
        self.source_string_number = 0
        self.conditionals: list[_Conditional] = []
        self.directives: list[Token] = []
        self.expanded_token_count = 0
        self.active_macros: set[str] = set()  # The macros whose replacement is being rescanned.

    @property
    def is_active(self) -> bool:
        return not self.conditionals or self.conditionals[-1].is_active

    def run(self) -> Preprocessed:
        tokens: list[Token] = []
        pending_tokens: list[Token] = []  # A macro's arguments may span lines.
        for line in iter_logical_lines(self.source):
            if line[0].text != "#":
                if self.is_active:
                    pending_tokens += line
            elif len(line) > 1:
                if pending_tokens:
                    tokens += self.expand_macros(pending_tokens)
                    pending_tokens = []
                self.process_directive(line[0].offset, line[1].text, line[2:])
        if self.conditionals:
            raise GlslError("`#if` without `#endif`", self.conditionals[-1].offset)
        tokens += self.expand_macros(pending_tokens)
        return Preprocessed(self.version, tokens, self.directives)

    def process_directive(self, offset: int, name: str, operands: list[Token]) -> None:
        if name in ("if", "ifdef", "ifndef"):
            is_taken = self.is_active and self.evaluate_conditional(offset, name, operands)
            self.conditionals.append(_Conditional(offset, is_taken, is_taken or not self.is_active))
        elif name in ("elif", "else", "endif"):
            if not self.conditionals:
                raise GlslError(f"`#{name}` without `#if`", offset)
            conditional = self.conditionals.pop()
            if name != "endif":
                is_taken = not conditional.is_resolved and (
                    name == "else" or self.evaluate_conditional(offset, name, operands)
                )
                self.conditionals.append(_Conditional(offset, is_taken, is_taken or conditional.is_resolved))
        elif self.is_active:
            self.process_active_directive(offset, name, operands)

    def process_active_directive(self, offset: int, name: str, operands: list[Token]) -> None:
        operand_text = " ".join(token.text for token in operands)
        if name in ("version", "extension", "pragma"):
            self.directives.append(Token("directive", f"#{name} {operand_text}", offset))
            if name == "version":
                if operand_text not in ("100", "300 es"):
                    raise GlslError(f"WebGL has no GLSL version `{operand_text}`", offset)
                self.version = int(operand_text[:3])
        elif name == "define" and operands:
            self.define_macro(operands)
        elif name == "undef":
            self.macros.pop(operand_text, None)
        elif name == "line" and (numbers := self.expand_macros(operands)):
            self.line_number_offset = _parse_int32(numbers[0]) - bisect_right(self.line_starts, offset) - 1
            self.source_string_number = (
                _parse_int32(numbers[1]) if len(numbers) > 1 else self.source_string_number
            )
        else:
            raise GlslError(f"`#{name} {operand_text}` stops compilation", offset)

    def define_macro(self, operands: list[Token]) -> None:
        name, *body = operands
        parameters = None
        if body and body[0].text == "(" and body[0].offset == name.offset + len(name.text):
            close_index = next((i for i, token in enumerate(body) if token.text == ")"), None)
            if close_index is None:
                raise GlslError(f"the parameters of `{name.text}` have no closing `)`", name.offset)
            parameters, body = [token.text for token in body[1:close_index:2]], body[close_index + 1 :]
        self.macros[name.text] = _Macro(parameters, body)

    def get_predefined_value(self, token: Token) -> int | None:
        if token.text == "__LINE__":
            return bisect_right(self.line_starts, token.offset) + self.line_number_offset
        return {"__FILE__": self.source_string_number, "__VERSION__": self.version}.get(token.text)

    def is_defined(self, token: Token) -> bool:
        return token.text in self.macros or self.get_predefined_value(token) is not None

    def expand_macros(self, tokens: list[Token], is_condition: bool = False) -> list[Token]:
        """Return `tokens` with macros replaced. A macro is not expanded again until its `macro_end` token."""
        stack, output, active_macros = tokens[::-1], [], self.active_macros

        def pop_token() -> Token | None:
            while stack and stack[-1].kind == "macro_end":
                active_macros.discard(stack.pop().text)
            return stack.pop() if stack else None

        while stack:
            token = stack.pop()
            macro = self.macros.get(token.text) if token.kind == "name" else None
            if token.kind == "macro_end":
                active_macros.discard(token.text)
            elif is_condition and token.text == "defined":
                name = pop_token()
                if name and name.text == "(":
                    name, _ = pop_token(), pop_token()
                output.append(Token("number", str(int(bool(name and self.is_defined(name)))), token.offset))
            elif macro is None:
                value = self.get_predefined_value(token) if token.text.startswith("__") else None
                output.append(token if value is None else Token("number", str(value), token.offset))
            elif token.text in active_macros:
                output.append(Token("unexpandable", token.text, token.offset))
            else:
                arguments: dict[str, list[Token]] = {}
                if macro.parameters is not None:
                    next_token = pop_token()
                    if next_token is None or next_token.text != "(":
                        stack += [next_token] if next_token else []
                        output.append(token)
                        continue
                    argument_tokens = _collect_arguments(token, iter(pop_token, None), len(macro.parameters))
                    self.count_expanded_tokens(sum(map(len, argument_tokens)), token)
                    for parameter, argument in zip(macro.parameters, argument_tokens, strict=True):
                        arguments[parameter] = self.expand_macros(argument)
                active_macros.add(token.text)
                stack.append(Token("macro_end", token.text, token.offset))
                for body_token in reversed(macro.body):
                    replacement = arguments.get(
                        body_token.text, [Token(body_token.kind, body_token.text, token.offset)]
                    )
                    self.count_expanded_tokens(len(replacement) + 1, token)
                    stack += reversed(replacement)
        return output

    def count_expanded_tokens(self, count: int, token: Token) -> None:
        self.expanded_token_count += count
        if self.expanded_token_count > MAX_EXPANDED_TOKENS:
            raise GlslError(f"macros expand to more than {MAX_EXPANDED_TOKENS:,} tokens", token.offset)

    def evaluate_conditional(self, offset: int, name: str, operands: list[Token]) -> bool:
        if name.endswith("def"):
            return bool(operands and self.is_defined(operands[0])) == (name == "ifdef")
        stack = [
            Token("end", "the end of the line", offset),
            *reversed(self.expand_macros(operands, is_condition=True)),
        ]
        value = _evaluate_condition(stack, 0, is_evaluated=True)
        if len(stack) != 1:
            raise GlslError(f"`#{name}` has a malformed condition", offset)
        return bool(value)


def _parse_int32(token: Token) -> int:
    return int(convert_scalar(parse_integer(token), "int"))


def _collect_arguments(name: Token, tokens: Iterable[Token], count: int) -> list[list[Token]]:
    argument_tokens: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == "(") - (token.text == ")")
        if depth < 0:
            if count == 0 and argument_tokens == [[]]:
                return []
            if len(argument_tokens) == count:
                return argument_tokens
            break
        if depth == 0 and token.text == ",":
            argument_tokens.append([])
        else:
            argument_tokens[-1].append(token)
    raise GlslError(f"the macro `{name.text}` takes {count} arguments", name.offset)


def _evaluate_condition(stack: list[Token], min_precedence: int, is_evaluated: bool) -> int:
    """Evaluate an `#if` expression. A short-circuited operand has `is_evaluated` false, and may be undefined."""
    token = stack.pop()
    if token.text in UNARY_OPERATORS:
        value = int(UNARY_OPERATORS[token.text](_evaluate_condition(stack, len(PRECEDENCE), is_evaluated)))
    elif token.text == "(":
        value = _evaluate_condition(stack, 0, is_evaluated)
        if stack.pop().text != ")":
            raise GlslError("unmatched `(` in this condition", token.offset)
    elif token.kind == "number":
        value = _parse_int32(token)
    elif token.kind in ("name", "unexpandable") and not is_evaluated:
        value = 0
    else:
        raise GlslError(f"`{token.text}` has no value in this condition", token.offset)
    while PRECEDENCE.get(stack[-1].text, 0) > min_precedence:
        operator = stack.pop().text
        is_short_circuited = (operator == "&&" and not value) or (operator == "||" and bool(value))
        right = _evaluate_condition(stack, PRECEDENCE[operator], is_evaluated and not is_short_circuited)
        if right == 0 and operator in ("/", "%"):
            if is_evaluated:
                raise GlslError("division by zero in this condition", token.offset)
        else:
            value = int(convert_scalar(BINARY_OPERATORS[operator](value, right), "int"))
    return value
