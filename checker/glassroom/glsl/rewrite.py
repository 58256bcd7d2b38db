"""Edit a shader token by token. Line numbers are preserved, so compiler logs match the original source."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate, pairwise
from typing import NamedTuple

from .analysis import Shader
from .syntax import Expression, Statement
from .tokens import get_line_starts

_Wraps = defaultdict[int, list[tuple[tuple[int, ...], str]]]


class _Line(NamedTuple):
    directives: list[str]
    tokens: slice


def _split_lines(shader: Shader) -> list[_Line]:
    """Return the directives and tokens of each line. A token that a macro reordered never moves to an earlier line."""
    line_starts, preprocessed = get_line_starts(shader.source), shader.preprocessed
    max_offsets = list(accumulate((token.offset for token in preprocessed.tokens), max))
    boundaries = [*(bisect_left(max_offsets, start) for start in line_starts), len(max_offsets)]
    lines = [_Line([], slice(*span)) for span in pairwise(boundaries)]
    for directive in preprocessed.directives:
        lines[bisect_right(line_starts, directive.offset) - 1].directives.append(directive.text)
    return lines


class Rewrite:
    def __init__(self, shader: Shader) -> None:
        self.shader = shader
        self._declarations: dict[str, None] = {}
        self.epilogue: list[str] = []  # Statements that run after the original `main`.
        self._prefixes: _Wraps = defaultdict(list)
        self._suffixes: _Wraps = defaultdict(list)
        self._replacements: dict[int, str] = {}

    def declare(self, text: str) -> None:
        """Insert the declaration `text` before the shader's own, unless it is already inserted."""
        self._declarations[text] = None

    def wrap(self, node: Expression | Statement, prefix: str, suffix: str, layer: int = 0) -> None:
        """Enclose `node`. Of two wraps of one node, the higher `layer` is the outer one, or else the earlier."""
        sort_key = (
            node.last_token - node.first_token,
            isinstance(node, Statement),
            layer,
            -len(self._prefixes[node.first_token]),
        )
        self._prefixes[node.first_token].append((sort_key, prefix))
        self._suffixes[node.last_token].append((sort_key, suffix))

    def replace(self, token_index: int, text: str) -> None:
        self._replacements[token_index] = text

    def render_source(self) -> str | None:
        """Return the edited source, or None if there are no edits."""
        if not (self._prefixes or self._replacements or self._declarations or self.epilogue):
            return None
        shader = self.shader
        token_texts = [token.text for token in shader.preprocessed.tokens]
        renamed = dict.fromkeys(shader.main.name_tokens if self.epilogue else (), "glassroom_main")
        for index, text in (self._replacements | renamed).items():
            token_texts[index] = text
        for index, wraps in self._prefixes.items():
            token_texts[index] = "".join(text for _, text in sorted(wraps, reverse=True)) + token_texts[index]
        for index, wraps in self._suffixes.items():
            token_texts[index] += "".join(text for _, text in sorted(wraps))
        token_texts[0] = " ".join([*self._declarations, token_texts[0]])
        lines = [
            " ".join(line.directives + token_texts[line.tokens]) for line in shader.get_cached(_split_lines)
        ]
        if self.epilogue:
            lines.append(" ".join(["void main() { glassroom_main();", *self.epilogue, "}"]))
        return "\n".join(lines) + "\n"
