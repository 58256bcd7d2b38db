"""An HTTP server on the loopback address, for the headless browser."""

import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any

logger = logging.getLogger(__name__)


class LoopbackHandler(BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """Do not log requests to standard error."""


class LoopbackServer(ThreadingHTTPServer):
    """Serves on a daemon thread, from construction until `server_close`."""

    request_queue_size = 64
    # HTTPServer.server_bind also resolves the host name, which can take seconds.
    server_bind = TCPServer.server_bind

    def __init__(self, handler_class: type[LoopbackHandler]) -> None:
        super().__init__(("127.0.0.1", 0), handler_class)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http://{self.address}/"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser may close a connection at any time, so this is only logged."""
        logger.debug("A request to %s failed", self.address, exc_info=True)
