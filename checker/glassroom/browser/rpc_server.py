"""Binary requests from the headless browser to Python. Playwright transfers only text, and slowly."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import cast

from .loopback import LoopbackHandler, LoopbackServer

# Maps a request body to the response body.
Route = Callable[[bytes], bytes]


class _RpcHandler(LoopbackHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        if (route := cast(RpcServer, self.server).routes.get(self.path)) is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        content_length = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(content_length)) < content_length:
            return None  # The browser disconnected.
        reply = route(body)
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(reply)))
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.wfile.write(reply)
        return None

    do_GET = do_POST

    def do_PUT(self) -> None:
        """Send no response, and call the route when the client disconnects."""
        self.close_connection = True
        if route := cast(RpcServer, self.server).routes.get(self.path):
            with suppress(OSError):
                self.rfile.read(1)
            route(b"")


class RpcServer(LoopbackServer):
    """Other local processes can reach the port, so every path contains a secret."""

    def __init__(self) -> None:
        super().__init__(_RpcHandler)
        self.routes: dict[str, Route] = {}

    @contextmanager
    def register_routes(self, routes: Mapping[str, Route]) -> Iterator[str]:
        """Yield the URL prefix of the route names."""
        secret = secrets.token_urlsafe()
        paths = {f"/{secret}/{name}": route for name, route in routes.items()}
        self.routes.update(paths)
        try:
            yield f"{self.url}{secret}/"
        finally:
            for path in paths:
                del self.routes[path]
