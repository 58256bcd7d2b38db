"""Split GLSL source into tokens that record their source offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import msgspec

from .limits import MAX_SOURCE_LENGTH


class GlslError(Exception):
    """The front end cannot analyze a shader. `offset` is the position of the error in its source."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


class Token(msgspec.Struct, frozen=True, gc=False):
    """`kind` is name, number, symbol or end; `offset` is that of its first character in the source."""

    kind: str
    text: str
    offset: int


_NEWLINE = re.compile(r"\r\n?|\n")
_CONTINUATION = re.compile(r"\\(?:\r\n?|\n)")
_TOKEN = re.compile(
    r"""[ \t\v\f]*+(?:
      (?P<name>[A-Za-z_]\w*)
    | (?P<number>0[xX]\w*|\.?\d(?:[eE][+-]|[\w.])*)
    | (?P<newline>[\r\n]+|\Z)
    | (?P<comment>//[^\r\n]*|/\*.*?\*/)
    | (?P<unclosed>/\*)
    | (?P<symbol><<=|>>=|\+\+|--|<<|>>|&&|\|\||\^\^|[-+*/%&|^<>=!]=|.)
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)

PRECEDENCE = {
    operator: level
    for level, operators in enumerate(
        ["||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"], start=1
    )
    for operator in operators.split()
}


def iter_logical_lines(source: str) -> Iterator[list[Token]]:
    """Yield the tokens of each non-empty line, with comments dropped and continued lines joined."""
    if len(source) > MAX_SOURCE_LENGTH:
        raise GlslError(f"the shader is longer than {MAX_SOURCE_LENGTH:,} characters", 0)
    continuation_spans = [match.span() for match in _CONTINUATION.finditer(source)]
    removed_lengths = [0, *accumulate(end - start for start, end in continuation_spans)]
    join_offsets = [
        start - removed_length
        for (start, _), removed_length in zip(continuation_spans, removed_lengths, strict=False)
    ]
    line: list[Token] = []
    for match in _TOKEN.finditer(_CONTINUATION.sub("", source)):
        kind = match.lastgroup or ""
        if kind == "newline":
            if line:
                yield line
                line = []
        elif kind != "comment":
            offset = match.start(kind)
            if join_offsets:
                offset += removed_lengths[bisect_right(join_offsets, offset)]
            if kind == "unclosed":
                raise GlslError("unterminated comment", offset)
            line.append(Token(kind, match[kind], offset))


def get_line_starts(source: str) -> list[int]:
    """Return the offset of each line: `bisect_right(line_starts, offset)` is the line number of `offset`."""
    return [0, *(match.end() for match in _NEWLINE.finditer(source))]


def parse_integer(token: Token) -> int:
    """Return the value of a decimal, octal or hexadecimal literal."""
    digits = token.text.rstrip("uU")
    try:
        return int(digits, 16 if digits[:2].lower() == "0x" else 8 if digits[0] == "0" else 10)
    except ValueError:
        raise GlslError(f"`{token.text}` is not an integer", token.offset) from None
