"""The syntax tree. `first_token` and `last_token` index the shader's tokens, so a rewrite can wrap any node."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from .arithmetic import Scalar
from .types import VOID, Struct, Type

Value = tuple[Scalar, ...]


@dataclass(eq=False, slots=True)
class Variable:
    """`storage` is local, global, const, in, out, inout (parameters), uniform, input or output."""

    name: str
    type: Type
    storage: str
    offset: int
    precision: str | None = None
    is_flat: bool = False
    location: int | None = None
    block: Block | None = None
    value: Value | None = None


@dataclass(eq=False)
class Block:
    """A uniform block, or an array of `count` of them."""

    members: Struct
    offset: int
    count: int = 1


@dataclass(eq=False)
class Function:
    name: str
    return_type: Type
    precision: str | None
    parameters: list[Variable]
    body: Statement | None = None
    name_tokens: list[int] = field(default_factory=list)
    callees: set[Function] = field(default_factory=set)


@dataclass(eq=False, slots=True)
class Expression:
    """`kind` is literal, variable, field, swizzle, index, length, construct, builtin, call, unary,
    postfix, binary, assign, select, sequence or group; `text` is its operator or name.

    `value` holds the components of a constant scalar, vector or array of them, where it is known.
    """

    kind: str
    text: str
    operands: tuple[Expression, ...]
    first_token: int
    last_token: int
    type: Type = VOID
    value: Value | None = None
    variable: Variable | None = None
    function: Function | None = None
    precision: str | None = None
    is_constant: bool = False
    depth: int = 1  # Levels of the tree that this node is the root of.

    @property
    def is_write(self) -> bool:
        """Whether the expression modifies its first operand."""
        return self.kind == "assign" or self.text in ("++", "--")

    def walk(self) -> Iterator[Expression]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.operands

    def strip_parentheses(self) -> Expression:
        """Return the expression inside any enclosing parentheses."""
        node = self
        while node.kind == "group":
            node = node.operands[0]
        return node

    def get_structure_key(self) -> Hashable:
        """Return a key that is equal for equal expressions, ignoring parentheses and folding constants."""
        parts: list[Hashable] = []
        pending = [self]
        while pending:
            node = pending.pop().strip_parentheses()
            parts.append(node.value or (node.kind, node.text, node.variable, len(node.operands)))
            pending += () if node.value else node.operands
        return tuple(parts)

    def get_root_variable(self) -> Variable | None:
        """Return the variable that an assignment to this expression would modify."""
        node = self
        while node.kind in ("field", "swizzle", "index", "group"):
            node = node.operands[0]
        return node.variable


@dataclass(eq=False, slots=True)
class Statement:
    """`kind` is block, declare, expression, if, switch, case, default, for, while, do or a jump's keyword.

    `expression` is the condition, selector or value. A loop's body is `children[-1]`.
    """

    kind: str
    first_token: int
    last_token: int = 0
    expression: Expression | None = None
    children: list[Statement] = field(default_factory=list)
    declarations: list[tuple[Variable, Expression | None]] = field(default_factory=list)
    step: Expression | None = None
    depth: int = 1  # Levels of the tree that this node is the root of, including expressions.

    @property
    def is_loop(self) -> bool:
        return self.kind in ("for", "while", "do")

    def walk(self) -> Iterator[Statement]:
        pending = [self]
        while pending:
            statement = pending.pop()
            yield statement
            pending += reversed(statement.children)

    def get_root_expressions(self) -> list[Expression]:
        return [*filter(None, (self.expression, self.step, *(value for _, value in self.declarations)))]

    def iter_own_expressions(self) -> Iterator[Expression]:
        for root in self.get_root_expressions():
            yield from root.walk()

    def iter_expressions(self) -> Iterator[Expression]:
        for statement in self.walk():
            yield from statement.iter_own_expressions()
