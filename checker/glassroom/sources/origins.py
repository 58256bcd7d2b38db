"""Trace a call's argument back to the lines that computed it.

JavaScript is matched with regular expressions, so the result is only shown in reports. No rule depends on it.
"""

import re

_COMMENT_OR_STRING = re.compile(
    r"//[^\n]*|/\*.*?\*/|`(?:\\.|[^`\\])*`|'(?:\\.|[^'\\\n])*'|\"(?:\\.|[^\"\\\n])*\"", re.DOTALL
)
_IDENTIFIER = re.compile(r"(?<![\w$.])[A-Za-z_$][\w$]*")
_GET_CONTEXT = re.compile(r"[^,;]*\.getContext")
_LOOKBEHIND_LENGTH = 20_000  # Characters before the call.
_MAX_LINES = 3


def _find_expression_end(code: str, start: int) -> int:
    depth = 0
    for position in range(start, len(code)):
        depth += (code[position] in "([{") - (code[position] in ")]}")
        if depth < 0 or (depth == 0 and code[position] in ",;"):
            return position
    return len(code)


def _find_definition(code: str, name: str, end: int) -> int | None:
    """Return the offset of the value in the nearest assignment to `name` that is in scope, or -1 for a parameter."""
    depth, word = 0, rf"(?<![\w$.]){re.escape(name)}(?![\w$])"
    pattern = rf"[{{}}]|(?P<parameter>{word}(?=[\w$\s,]*\)?\s*(?:=>|\{{)))|{word}\s*=(?![=>])"
    for match in reversed(list(re.finditer(pattern, code[:end]))):
        if match[0] in ("{", "}"):
            depth = max(0, depth + (1 if match[0] == "}" else -1))
        elif depth == 0:
            return -1 if match["parameter"] else match.end()
    return None


def find_origin_lines(
    text: str, line: int, method: str, argument_index: int, caller_line: int | None = None
) -> list[int]:
    """Return the lines that define, transitively, the variables in an argument of the call on `line`.

    `caller_line` is reported for a variable that is a function parameter.
    """
    start = sum(len(earlier) + 1 for earlier in text.split("\n")[: line - 1])
    window_start = text.rfind("\n", 0, max(0, start - _LOOKBEHIND_LENGTH)) + 1
    window = text[window_start : start + 1000] if start - window_start < 2 * _LOOKBEHIND_LENGTH else ""
    code = _COMMENT_OR_STRING.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), window)
    call = re.compile(rf"[^\n]*?\.{re.escape(method.rpartition('.')[2])}\s*[(=]").match(
        code, start - window_start
    )
    if call is None:
        return []
    position = call.end()
    for _ in range(argument_index):
        position = _find_expression_end(code, position) + 1
    positions, lines = [position], list[int]()
    for position in positions:
        for name in dict.fromkeys(_IDENTIFIER.findall(code, position, _find_expression_end(code, position))):
            definition = _find_definition(code, name, position - 1)
            if definition == -1:
                lines += [caller_line] if caller_line else []
            elif (
                definition is not None
                and definition not in positions
                and len(positions) < 16
                and not _GET_CONTEXT.match(code, definition)
            ):
                positions.append(definition)
                lines.append(text.count("\n", 0, window_start + definition) + 1)
    return sorted(set(lines) - {line}, reverse=True)[:_MAX_LINES]
