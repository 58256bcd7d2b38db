"""Find the imports and exports of a JavaScript module, and reject syntax that bundler.py would mistranslate.

The supported subset is `import { a, b } from "./file.js";` before all other statements, and `export` in front of
a function, a class, or a `const` with one declarator.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..common.errors import GlassroomError

_TOKEN = re.compile(
    r"""\s*(?:(?://[^\n]*|/\*.*?\*/)\s*)*+"""
    r"""(#?[\w$]+|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|=>|\+\+|--|\.\.\.|\S)""",
    re.DOTALL,
)
_TEMPLATE_TEXT = re.compile(r"(?:\\.|\$(?!\{)|[^\\`$])*+(?:`|\$\{)", re.DOTALL)
_REGEX_BODY = re.compile(r"(?:\\.|\[(?:\\.|[^\\\]\n])*\]|[^\\/\[\n])+/\w*")
_OPERAND_END = re.compile(r"""[\w$#"'`)\]]|\+\+|--""")
_OPERATOR_KEYWORDS = {"await", "case", "delete", "do", "else", "in", "instanceof", "of", "return", "throw"}
_OPERATOR_KEYWORDS |= {"typeof", "void", "yield"}
_CONTROL_KEYWORDS = {"catch", "for", "if", "switch", "while"}
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}", "${": "}"}
_IMPORT = re.compile(r'import \{([\s\w$,]*)\} from "([^"]+)";')
_EXPORT = re.compile(r"export (?:(?:async )?function\*? |class |(const) )([\w$]+)")


class BundleError(GlassroomError):
    def __init__(self, path: Path, line: int, reason: str) -> None:
        super().__init__(f"{path}:{line}: cannot bundle this module: {reason}.")
        self.path, self.line, self.reason = path, line, reason


class Import(NamedTuple):
    names: list[str]
    specifier: str
    line: int


@dataclass
class Module:
    imports: list[Import] = field(default_factory=list)
    exported_names: list[str] = field(default_factory=list)
    body: str = ""  # The source without its import declarations and `export` keywords.


class _Token(NamedTuple):
    text: str  # A regular expression or the end of a template literal has the text `""`.
    offset: int
    previous_text: str
    is_in_function: bool


class _Bracket(NamedTuple):
    text: str
    offset: int
    is_control_header: bool
    is_in_function: bool
    is_content_in_function: bool


def _create_error(path: Path, source: str, offset: int, reason: str) -> BundleError:
    return BundleError(path, source.count("\n", 0, offset) + 1, reason)


def _tokenize(path: Path, source: str) -> Iterator[_Token]:
    """Yield the tokens outside all brackets, and every `import` and `await`."""
    brackets: list[_Bracket] = []
    offset, previous_text, is_in_function, follows_control_header = 0, "", False, False
    while match := _TOKEN.match(source, offset):
        text, start, offset = match[1], match.start(1), match.end()
        if text in (")", "]", "}"):
            if not brackets or _CLOSING_BRACKETS[brackets[-1].text] != text:
                raise _create_error(path, source, start, f"`{text}` matches no opening bracket")
            opening, _, follows_control_header, is_in_function, _ = brackets.pop()
            text = "`" if opening == "${" else text
        elif text in (",", ";"):  # Ends the expression body of an arrow function.
            is_in_function = bool(brackets) and brackets[-1].is_content_in_function
        elif text == "=>":
            is_in_function = True
        elif text == "/" and (
            previous_text in _OPERATOR_KEYWORDS
            or (previous_text == ")" and follows_control_header)
            or not _OPERAND_END.match(previous_text)
        ):
            if not (literal := _REGEX_BODY.match(source, offset)):
                raise _create_error(path, source, start, "a regular expression is not terminated")
            text, offset = '""', literal.end()
        if text == "`":
            if not (literal := _TEMPLATE_TEXT.match(source, offset)):
                raise _create_error(path, source, start, "a template literal is not terminated")
            text, offset = '""' if literal[0].endswith("`") else "${", literal.end()
        if not brackets or text in ("import", "await"):
            yield _Token(text, start, previous_text, is_in_function)
        if text in _CLOSING_BRACKETS:
            is_function_body = text == "{" and previous_text == ")" and not follows_control_header
            is_header = previous_text in _CONTROL_KEYWORDS
            brackets.append(
                _Bracket(text, start, is_header, is_in_function, is_in_function or is_function_body)
            )
            is_in_function |= is_function_body
        previous_text = "property" if previous_text == "." else text  # A property name is never a keyword.
    if brackets:
        raise _create_error(path, source, brackets[-1].offset, f"`{brackets[-1].text}` is not closed")


def parse_module(path: Path) -> Module:
    """Parse the file at `path`. Raise `BundleError` at the first construct outside the supported subset."""
    source, module = path.read_text(), Module()
    body_parts: list[str] = []
    copied_offset, has_statements, is_in_exported_const = 0, False, False
    for text, offset, previous_text, is_in_function in _tokenize(path, source):
        if offset < copied_offset or previous_text == ".":
            continue
        reason = ""
        if text == "import" and (match := _IMPORT.match(source, offset)):
            names = [name.strip() for name in match[1].split(",") if name.strip()]
            if has_statements:
                reason = "an import must precede all other statements"
            elif any(len(name.split()) > 1 for name in names):
                reason = "an import alias (`as`) is not supported"
            else:
                module.imports.append(Import(names, match[2], source.count("\n", 0, offset) + 1))
                body_parts.append(source[copied_offset:offset])
                copied_offset = match.end()
                continue
        elif text == "import" and not source.startswith("import:", offset):
            reason = 'the only supported import is `import { name } from "./file.js";`'
        elif text == "export":
            if match := _EXPORT.match(source, offset):
                module.exported_names.append(match[2])
                body_parts.append(source[copied_offset:offset])
                copied_offset, is_in_exported_const = offset + len("export "), bool(match[1])
            else:
                reason = "`export` must be followed by `function NAME`, `class NAME` or `const NAME`"
        elif text == "await" and not is_in_function:
            reason = "top-level `await` is not supported"
        elif is_in_exported_const and text in (",", ";"):
            is_in_exported_const = False
            reason = "an exported `const` must have exactly one declarator" if text == "," else ""
        if reason:
            raise _create_error(path, source, offset, reason)
        has_statements = True
    module.body = "".join(body_parts) + source[copied_offset:]
    return module
