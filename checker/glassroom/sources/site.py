"""The files under a page's directory that may be served, and their content."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from ..common.files import get_absolute_path, read_bytes
from .web_text import decode_web_text, find_declared_encoding, transcode_to_utf8

PAGE_SUFFIXES = (".html", ".htm")
SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs")
_PACKAGE_DIRECTORY = "node_modules"


def _is_hidden(parts: tuple[str, ...]) -> bool:
    """Hidden directories directly under node_modules, such as .pnpm, are package stores and do not count."""
    return any(
        part.startswith(".")
        and not (parts[index - 1 : index] == (_PACKAGE_DIRECTORY,) and index < len(parts) - 1)
        for index, part in enumerate(parts)
    )


class Site:
    """The files under `root` that may be served. Iteration yields the paths that were served."""

    def __init__(self, root: Path, page: Path | None = None) -> None:
        self.root, self.page = get_absolute_path(root), page and get_absolute_path(page)
        self.page_encoding = find_declared_encoding(read_bytes(page)) if page else None
        self.served: dict[Path, None] = {}

    def __iter__(self) -> Iterator[Path]:
        return iter(list(self.served))

    def get_url_path(self, path: Path) -> str:
        return quote(os.fsencode(get_absolute_path(path).relative_to(self.root).as_posix()))

    def _is_allowed(self, path: Path) -> bool:
        """A symbolic link may only resolve to a non-hidden file under `root` or in node_modules."""
        real_path = path.resolve()
        if _PACKAGE_DIRECTORY in real_path.parts:
            return not _is_hidden(real_path.parts[real_path.parts.index(_PACKAGE_DIRECTORY) :])
        # The user named the page, so its own directory may be hidden.
        allowed_roots = [
            directory.resolve() for directory in (self.root, *([self.page.parent] if self.page else []))
        ]
        return any(
            real_path.is_relative_to(allowed_root)
            and not _is_hidden(real_path.relative_to(allowed_root).parts)
            for allowed_root in allowed_roots
        )

    def find_file(self, url_path: str) -> Path | None:
        """Return the file for `url_path`, or None if it does not exist or may not be served."""
        with suppress(OSError, ValueError, RuntimeError):
            path = get_absolute_path(self.root / unquote(url_path, errors="surrogateescape").lstrip("/"))
            if path.is_relative_to(self.root):
                path = path / "index.html" if url_path.endswith("/") else path
                return path if path.is_file() and (path == self.page or self._is_allowed(path)) else None
        return None

    def read_content(self, path: Path) -> bytes:
        """Pages and scripts are served as UTF-8."""
        data, suffix = read_bytes(path), path.suffix.lower()
        if suffix in SCRIPT_SUFFIXES:
            return transcode_to_utf8(data, self.page_encoding)
        return decode_web_text(data, self.page_encoding).encode() if suffix in PAGE_SUFFIXES else data
