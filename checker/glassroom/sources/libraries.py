"""Distinguish user code from library code."""

import re

from .text_search import get_common_prefix_length

_LIBRARY_DIRECTORY = re.compile(
    r"(node_modules|bower_components|jspm_packages|web_modules|\.yarn|vendors?|vendored|libs|jsm"
    r"|(third|3rd)[-_]?party)",
    re.IGNORECASE,
)
_ENGINE_NAMES = (
    "three|babylon(js)?|pixi|playcanvas|regl|twgl|maplibre-gl|mapbox-gl|cesium|phaser|p5|aframe|ogl|picogl"
    r"|deck\.gl|luma\.gl|gl-matrix|litegl|lightgl|claygl|model-viewer"
)
_BUILD_SUFFIXES = (
    r"module|core|cjs|esm|umd|webgpu|full|max|min|dbg|prf|dev|stable|legacy|shared|worker|[rv]?\d+"
)
_ENGINE_FILE = re.compile(rf"({_ENGINE_NAMES})(?P<build>([-.@]({_BUILD_SUFFIXES}))*)\.[cm]?js", re.IGNORECASE)
_MIN_ENGINE_LENGTH = 50_000  # A shorter `three.js` is assumed to be user code.
_MINIFIED_NAME = re.compile(r"[-.]min\.[cm]?js$", re.IGNORECASE)
_STATEMENT_DELIMITER = re.compile(r"[;{}]")
_STRING_LITERAL = re.compile(r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'""")
_LONG_LINE_LENGTH, _SAMPLE_LENGTH = 1000, 200_000


def _split_path(name: str) -> list[str]:
    return re.split(r"[/\\]", name.partition("?")[0] if "://" in name else name)


def is_library(name: str, page_name: str, text: str) -> bool:
    """Classify a file by its directories and `name`. Directories that also contain `page_name` are ignored."""
    *directories, file_name = _split_path(name)
    common_depth = get_common_prefix_length(directories, _split_path(page_name)[:-1])
    engine = _ENGINE_FILE.fullmatch(file_name)
    return any(map(_LIBRARY_DIRECTORY.fullmatch, directories[common_depth:])) or bool(
        engine and (engine["build"] or len(text) >= _MIN_ENGINE_LENGTH)
    )


def is_minified(name: str, text: str) -> bool:
    """Whether most of `text` is long lines of code. Long lines of data, such as a mesh, do not count."""
    long_lines = (line for line in text[-_SAMPLE_LENGTH:].split("\n") if len(line) > _LONG_LINE_LENGTH)
    code_length = sum(
        len(line)
        for line in long_lines
        if len(_STATEMENT_DELIMITER.findall(_STRING_LITERAL.sub("", line))) * 200 > len(line)
    )
    return bool(_MINIFIED_NAME.search(_split_path(name)[-1])) or 2 * code_length > min(
        len(text), _SAMPLE_LENGTH
    )
