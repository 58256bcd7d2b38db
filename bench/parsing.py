"""Time Glassroom's whole GLSL front end against the first stages of one built on pcpp and lark."""

import io
from collections.abc import Iterator
from pathlib import Path

import lark
import pcpp

from glassroom.glsl import parse_shader

from .timing import ResultRow, time_call

# Only as much of GLSL as the input uses. It builds a tree, and resolves no names and no types.
GRAMMAR = r"""
start: function*
function: NAME NAME "(" [NAME NAME ("," NAME NAME)*] ")" "{" statement* "}"
statement: NAME NAME "=" sum ";" | "return" sum ";"
?sum: product (ADD product)*
?product: postfix (MULTIPLY postfix)*
?postfix: NAME | NUMBER | "(" sum ")" | NAME "(" sum ("," sum)* ")" | postfix "." NAME
ADD: "+" | "-"
MULTIPLY: "*" | "/"
%import common (CNAME, NUMBER, WS)
NAME: CNAME
%ignore WS
"""
FUNCTION = """vec3 shade{0}(vec3 n, vec3 v) {{
  float facing = SATURATE(dot(n, v) * 0.5 + {0}.0);
  vec3 tint = mix(n.zyx, v * facing, SATURATE(v.x - n.y / 3.0));
  return tint * (1.0 - facing) + n;
}}
"""


def generate_functions(line_count: int) -> str:
    return "#define SATURATE(x) clamp(x, 0.0, 1.0)\n" + "".join(map(FUNCTION.format, range(line_count // 5)))


def measure(_directory: Path) -> Iterator[ResultRow]:
    for line_count in (1000, 10_000):
        source = generate_functions(line_count) + "void main() {}\n"

        def parse_with_libraries(source: str = source) -> None:
            preprocessor, text = pcpp.Preprocessor(), io.StringIO()
            preprocessor.line_directive = None
            preprocessor.parse(source)
            preprocessor.write(text)
            lark.Lark(GRAMMAR, parser="lalr", propagate_positions=True).parse(text.getvalue())

        def parse_with_glassroom(source: str = source) -> None:
            parse_shader(source, "vertex")

        yield ResultRow(
            f"Read {line_count:,} lines of GLSL",
            time_call(parse_with_glassroom),
            "pcpp and lark, untyped",
            time_call(parse_with_libraries),
        )
