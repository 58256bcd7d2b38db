"""Serve a page's directory on the loopback address: modules and fetch do not work from a file: URL."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import cast

from ..common.errors import InputError
from ..sources.site import PAGE_SUFFIXES, SCRIPT_SUFFIXES, Site
from .loopback import LoopbackHandler, LoopbackServer

# Python's built-in table, since the Windows registry often has a wrong type for .js.
_CONTENT_TYPES = {
    **mimetypes.MimeTypes().types_map[True],
    **dict.fromkeys(PAGE_SUFFIXES, "text/html; charset=utf-8"),
    **dict.fromkeys(SCRIPT_SUFFIXES, "text/javascript; charset=utf-8"),
}


class _PageHandler(LoopbackHandler):
    def do_GET(self) -> None:
        site = cast(_PageServer, self.server).site
        path = site.find_file(self.path.partition("?")[0])
        if path is None or not self.headers.get("Host", "").startswith("127.0.0.1:"):
            return self.send_error(HTTPStatus.NOT_FOUND)
        try:
            data = site.read_content(path)
        except InputError:
            return self.send_error(HTTPStatus.FORBIDDEN, "Too large, or unreadable")
        site.served[path] = None
        # A video can seek only if range requests are supported.
        range_match = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        byte_range = (
            range(len(data))[int(range_match[1]) : int(range_match[2] or len(data)) + 1]
            if range_match
            else range(0)
        )
        self.send_response(HTTPStatus.PARTIAL_CONTENT if byte_range else HTTPStatus.OK)
        if byte_range:
            self.send_header("Content-Range", f"bytes {byte_range[0]}-{byte_range[-1]}/{len(data)}")
            data = data[byte_range.start : byte_range.stop]
        self.send_header("Accept-Ranges", "bytes")
        self.send_header("Content-Type", _CONTENT_TYPES.get(path.suffix.lower(), "application/octet-stream"))
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data if self.command == "GET" else b"")
        return None

    do_HEAD = do_GET


class _PageServer(LoopbackServer):
    def __init__(self, site: Site) -> None:
        self.site = site
        super().__init__(_PageHandler)


@contextmanager
def serve_directory(root: Path, page: Path | None = None) -> Iterator[tuple[str, Site]]:
    """Yield the URL of `root`, and its site. Hidden files and directory listings are not served."""
    with _PageServer(Site(root, page)) as server:
        yield server.url, server.site
