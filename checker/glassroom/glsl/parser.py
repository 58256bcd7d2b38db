"""Parse declarations and statements."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from . import builtins
from .expressions import UNSIZED, ExpressionParser
from .limits import MAX_LOOP_DEPTH, MAX_STRUCT_DEPTH
from .preprocess import Preprocessed
from .syntax import Block, Expression, Function, Statement, Variable
from .types import TYPES_100, TYPES_300, Field, Struct, Type

_PRECISIONS = ("lowp", "mediump", "highp")
_QUALIFIERS_100 = {"const", "attribute", "varying", "uniform", "in", "out", "inout", "invariant"} | {
    *_PRECISIONS
}
_QUALIFIERS_300 = {*_QUALIFIERS_100, "layout", "centroid", "flat", "smooth", "noperspective"}


@dataclass
class _Qualifiers:
    keywords: set[str] = field(default_factory=set)
    layout: dict[str, int | None] = field(default_factory=dict)

    def find_first(self, *choices: str) -> str | None:
        return next(filter(self.keywords.__contains__, choices), None)

    def is_row_major(self, is_inherited: bool) -> bool:
        return "row_major" in self.layout or (is_inherited and "column_major" not in self.layout)


class Parser(ExpressionParser):
    def __init__(self, preprocessed: Preprocessed, stage: str, limits: Mapping[str, int]) -> None:
        is_version_300 = preprocessed.version == 300
        variables = {
            variable.name: variable
            for variable in builtins.create_builtin_variables(preprocessed.version, limits)
        }
        super().__init__(preprocessed.tokens, {**(TYPES_300 if is_version_300 else TYPES_100), **variables})
        self.stage = stage
        self.qualifier_keywords = _QUALIFIERS_300 if is_version_300 else _QUALIFIERS_100
        self.is_version_300 = is_version_300
        self.functions: list[Function] = []
        self.globals: list[Statement] = []
        self.row_major = False
        self.loop_depth = 0
        defaults = {"float": "highp", "int": "highp"} if stage == "vertex" else {"int": "mediump"}
        self.default_precisions = {**defaults, "sampler2D": "lowp", "samplerCube": "lowp"}

    def parse(self) -> None:
        while self.tokens[self.position].kind != "end":
            if not self.accept(";"):
                self.globals.append(self.parse_declaration())

    @property
    def is_global(self) -> bool:
        return not self.local_scopes

    @contextmanager
    def open_scope(self) -> Iterator[None]:
        outer_precisions = self.default_precisions
        self.local_scopes.append([])
        yield
        for name in self.local_scopes.pop():
            self.local_symbols[name].pop()
        self.default_precisions = outer_precisions

    def parse_qualifiers(self) -> _Qualifiers:
        qualifiers = _Qualifiers()
        # `sample` is a qualifier only with an extension; otherwise it is a common variable name.
        while self.peek() in self.qualifier_keywords or (
            self.peek() == "sample" and self.peek(1) in ("in", "out")
        ):
            keyword = self.consume()
            qualifiers.keywords.add(keyword)
            if keyword == "layout":
                self.expect("(")
                while not self.accept(")"):
                    key = self.parse_name()
                    qualifiers.layout[key] = self.parse_constant_integer() if self.accept("=") else None
                    self.accept(",")
        return qualifiers

    def resolve_precision(self, qualifiers: _Qualifiers, type_: Type) -> str | None:
        return qualifiers.find_first(*_PRECISIONS) or self.default_precisions.get(
            type_.base.replace("uint", "int")
        )

    def parse_type(self) -> Type:
        if self.accept("struct"):
            name = self.parse_name() if self.is_at_name() else ""
            type_ = Type("struct", struct=self.parse_members(name, row_major=False))
            self.declare_symbol(name, type_)
            return self.parse_array_suffix(type_)
        symbol = self.look_up_symbol(self.peek())
        if not isinstance(symbol, Type):
            raise self.create_error(f"`{self.peek()}` is not a type")
        self.consume()
        return self.parse_array_suffix(symbol)

    def parse_members(self, name: str, row_major: bool) -> Struct:
        fields: dict[str, Field] = {}
        self.expect("{")
        while not fields or not self.accept("}"):
            qualifiers, type_ = self.parse_qualifiers(), self.parse_type()
            member_qualifiers = self.resolve_precision(qualifiers, type_), qualifiers.is_row_major(row_major)
            while True:
                member = self.parse_name()
                fields[member] = Field(member, self.parse_array_suffix(type_), *member_qualifiers)
                if not self.accept(","):
                    break
            self.expect(";")
        depth = 1 + max(member.type.struct.depth if member.type.struct else 0 for member in fields.values())
        if depth > MAX_STRUCT_DEPTH:
            raise self.create_error(f"structs are nested more than {MAX_STRUCT_DEPTH} levels deep")
        return Struct(name, fields, depth)

    def parse_declaration(self) -> Statement:
        statement = Statement("declare", self.position)
        if self.accept("precision"):
            if self.peek() not in _PRECISIONS:
                raise self.create_error(f"expected a precision qualifier before `{self.peek()}`")
            precision = self.consume()
            self.default_precisions = {**self.default_precisions, self.parse_type().base: precision}
        else:
            qualifiers = self.parse_qualifiers()
            if qualifiers.keywords == {"invariant"}:
                self.parse_expression()
            elif self.peek() == ";":
                self.row_major = qualifiers.is_row_major(self.row_major)
            elif "uniform" in qualifiers.keywords and self.peek() != "struct" and self.peek(1) == "{":
                self.parse_uniform_block(qualifiers, statement)
            else:
                type_ = self.parse_type()
                if self.is_at_name() and self.peek(1) == "(":
                    if self.parse_function(qualifiers, type_):
                        statement.last_token = self.position - 1
                        return statement
                elif self.peek() != ";":
                    statement.declarations.append(self.parse_declarator(qualifiers, type_))
                while self.accept(","):
                    statement.declarations.append(self.parse_declarator(qualifiers, type_))
        statement.last_token = self.position
        self.expect(";")
        return statement

    def resolve_storage(self, qualifiers: _Qualifiers) -> str:
        keyword = qualifiers.find_first("const", "uniform", "attribute", "varying", "in", "out")
        if keyword is None:
            return "global" if self.is_global else "local"
        if keyword in ("const", "uniform"):
            return keyword
        return "output" if keyword == "out" or (keyword, self.stage) == ("varying", "vertex") else "input"

    def parse_declarator(
        self, qualifiers: _Qualifiers, element_type: Type
    ) -> tuple[Variable, Expression | None]:
        offset, name = self.tokens[self.position].offset, self.parse_name()
        type_ = self.parse_array_suffix(element_type)
        value = self.parse_assignment() if self.accept("=") else None
        if value and type_.length == UNSIZED:
            type_ = value.type
        variable = Variable(
            name, type_, self.resolve_storage(qualifiers), offset, self.resolve_precision(qualifiers, type_)
        )
        variable.is_flat, variable.location = "flat" in qualifiers.keywords, qualifiers.layout.get("location")
        if value and variable.storage == "const" and value.type == type_:
            variable.value = value.value
        self.declare_symbol(name, variable)
        return variable, value

    def parse_uniform_block(self, qualifiers: _Qualifiers, statement: Statement) -> None:
        offset = self.tokens[self.position].offset
        block = Block(self.parse_members(self.parse_name(), qualifiers.is_row_major(self.row_major)), offset)
        if self.is_at_name():
            name, type_ = self.parse_name(), self.parse_array_suffix(Type("struct", struct=block.members))
            block.count = type_.length or 1
            fields = [Field(name, type_)]
        else:
            fields = list(block.members.fields.values())
        for member in fields:
            variable = Variable(member.name, member.type, "uniform", offset, member.precision, block=block)
            self.declare_symbol(member.name, variable)
            statement.declarations.append((variable, None))

    def parse_parameters(self) -> list[Variable]:
        self.expect("(")
        self.accept("void")
        parameters: list[Variable] = []
        while not self.accept(")"):
            if parameters:
                self.expect(",")
            qualifiers, type_ = self.parse_qualifiers(), self.parse_type()
            offset, name = self.tokens[self.position].offset, self.parse_name() if self.is_at_name() else ""
            direction = qualifiers.find_first("out", "inout") or "in"
            precision = self.resolve_precision(qualifiers, type_)
            parameters.append(Variable(name, self.parse_array_suffix(type_), direction, offset, precision))
        return parameters

    def parse_function(self, qualifiers: _Qualifiers, return_type: Type) -> bool:
        """Parse a prototype or a definition, and return whether it has a body."""
        name_token, name, parameters = self.position, self.parse_name(), self.parse_parameters()
        overloads = self.global_symbols.setdefault(name, {})
        if not isinstance(overloads, dict):
            raise self.create_error(f"`{name}` is already declared", name_token)
        signature = tuple(parameter.type for parameter in parameters)
        function = overloads.get(signature)
        if function is None:
            function = Function(
                name, return_type, self.resolve_precision(qualifiers, return_type), parameters
            )
            overloads[signature] = function
            self.functions.append(function)
        function.name_tokens.append(name_token)
        if self.peek() != "{":
            return False
        if function.body or not self.is_global:
            raise self.create_error(f"`{name}` cannot be defined here", name_token)
        function.parameters, self.callees = parameters, function.callees
        with self.open_scope():
            for parameter in parameters:
                self.declare_symbol(parameter.name, parameter)
            function.body = self.parse_statement()
        self.callees = set()
        return True

    def is_at_declaration(self) -> bool:
        keyword = self.peek()
        if keyword in self.qualifier_keywords or keyword in ("struct", "precision"):
            return True
        if not isinstance(self.look_up_symbol(keyword), Type):
            return False
        start = self.position
        self.parse_type()
        is_constructor = self.peek() == "("
        self.position = start
        return not is_constructor

    def parse_statement(self) -> Statement:
        node = self.parse_declaration() if self.is_at_declaration() else self.parse_executable_statement()
        parts: list[Statement | Expression] = [*node.children, *node.get_root_expressions()]
        for part in parts:
            node.depth = max(node.depth, part.depth + 1)
        return node

    def parse_executable_statement(self) -> Statement:
        keyword = self.peek()
        node = Statement("block" if keyword == "{" else keyword, self.position)
        if self.accept("{"):
            with self.open_scope():
                while not self.accept("}"):
                    node.children.append(self.parse_statement())
        elif keyword in ("if", "for", "while", "do") or (keyword == "switch" and self.is_version_300):
            self.loop_depth += node.is_loop
            if self.loop_depth > MAX_LOOP_DEPTH:
                raise self.create_error(f"loops are nested more than {MAX_LOOP_DEPTH} levels deep")
            with self.open_scope():
                self.parse_control_statement(self.consume(), node)
            self.loop_depth -= node.is_loop
        elif keyword in ("case", "default") and self.is_version_300:
            node.expression = self.parse_binary(0) if self.consume() == "case" else None
            self.expect(":")
        else:
            if keyword in ("return", "break", "continue", "discard"):
                self.consume()
            else:
                node.kind = "expression"
            node.expression = None if self.peek() == ";" else self.parse_expression()
            self.expect(";")
        node.last_token = self.position - 1
        return node

    def parse_control_statement(self, keyword: str, node: Statement) -> None:
        if keyword == "do":
            self.parse_branch(node)
            self.expect("while")
        self.expect("(")
        if keyword == "for":
            node.children.append(self.parse_statement())
        if self.is_at_declaration():
            node.declarations.append(self.parse_declarator(self.parse_qualifiers(), self.parse_type()))
        elif self.peek() != ";":
            node.expression = self.parse_expression()
        if keyword == "for":
            self.expect(";")
            node.step = None if self.peek() == ")" else self.parse_expression()
        self.expect(")")
        if keyword == "do":
            self.expect(";")
            return
        self.parse_branch(node)
        if keyword == "if" and self.accept("else"):
            self.parse_branch(node)

    def parse_branch(self, parent: Statement) -> None:
        with self.open_scope():
            parent.children.append(self.parse_statement())
