"""Keep text that is written into Markdown from being read as HTML."""

import re

# Code, math and autolinks are rendered verbatim, so an entity in them would show as written.
_VERBATIM_OR_TAG = re.compile(
    r"^ {0,3}(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?(?:^ {0,3}(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`++)(?:(?!\n\n).)+?(?<!`)(?P=ticks)(?!`)"
    r"|^(?:\A|(?<=\n\n))(?:(?: {4}|\t)[^\n]*\n?)+"
    r"|\$\$.+?\$\$|\$[^$\n]+\$|<https?://[^\s<>]+>|\\<"
    r"|(?P<tag><)(?=[A-Za-z/!?])",
    re.DOTALL | re.MULTILINE,
)


def escape_html(markdown: str) -> str:
    """Return `markdown` with its HTML tags shown as text. A browser hides all that follows `<canvas>`."""
    return _VERBATIM_OR_TAG.sub(lambda match: "&lt;" if match["tag"] else match[0], markdown)


def format_code_block(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"
