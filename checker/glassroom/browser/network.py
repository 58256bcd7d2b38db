"""Track a page's requests through the browser, since a script cannot observe those of `import()` or markup."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import Page, Request, Response

from ..common.active_time import get_active_time
from ..execution.limits import LOAD_TIMEOUT_SECONDS

# The runtime itself waits for fetch, XHR and media requests. The other types never finish.
_UNAWAITED_RESOURCE_TYPES = ("fetch", "xhr", "media", "eventsource", "websocket", "ping")
_TEXT_RESOURCE_PATTERN = re.compile(r"^text/|javascript|\.(glsl|vert|frag|vs|fs)\b")
# The browser emits no event while it decodes or compiles a response, so idleness is delayed by an estimate.
_IDLE_DELAY_SECONDS, _MAX_COMPILE_SECONDS, _COMPILED_BYTES_PER_SECOND = 0.05, 1.0, 5_000_000


class NetworkMonitor:
    def __init__(self, page: Page, rpc_url: str) -> None:
        self.page, self._rpc_url = page, rpc_url
        self.documents: list[Response] = []  # Of the main frame, excluding redirects.
        self.loaded_urls: set[str] = set()  # Of scripts, shaders and other text.
        self._deadlines: dict[Request, float] = {}
        self._failure_reasons: dict[str, str] = {}
        self._compile_seconds: dict[Request, float] = {}
        self._idle_time = 0.0
        self._had_activity = False
        page.on("request", lambda request: self._handle_request(request))
        page.on("response", lambda response: self._handle_response(response))
        page.on("requestfinished", lambda request: self._handle_request_end(request))
        page.on("requestfailed", lambda request: self._handle_request_end(request))

    def _handle_request(self, request: Request) -> None:
        is_internal = request.url.startswith(self._rpc_url) or urlsplit(request.url).path == "/favicon.ico"
        if request.url.startswith("http") and not is_internal:
            self._deadlines[request] = get_active_time() + LOAD_TIMEOUT_SECONDS

    def _handle_response(self, response: Response) -> None:
        request, content_length = response.request, response.headers.get("content-length", "")
        content_type = response.headers.get("content-type", "")
        is_main_document = request.is_navigation_request() and request.frame == self.page.main_frame
        if is_main_document and not 300 <= response.status < 400:
            self.documents.append(response)
        if response.status >= 400 and request in self._deadlines:
            self._failure_reasons[request.url] = f"{response.status} {response.status_text}".strip()
        elif (
            response.ok
            and request in self._deadlines
            and _TEXT_RESOURCE_PATTERN.search(content_type + request.url)
        ):
            self.loaded_urls.add(request.url)
        if request.resource_type == "script" and content_length.isdecimal():
            self._compile_seconds[request] = min(
                int(content_length) / _COMPILED_BYTES_PER_SECOND, _MAX_COMPILE_SECONDS
            )

    def _handle_request_end(self, request: Request) -> None:
        if self._deadlines.pop(request, None) is None:
            return
        if request.failure and "ABORTED" not in request.failure:
            self._failure_reasons.setdefault(request.url, request.failure)
        if request.resource_type not in _UNAWAITED_RESOURCE_TYPES:
            idle_time = get_active_time() + _IDLE_DELAY_SECONDS + self._compile_seconds.pop(request, 0)
            self._idle_time, self._had_activity = max(self._idle_time, idle_time), True

    def _list_awaited_deadlines(self) -> list[float]:
        return [
            deadline
            for request, deadline in self._deadlines.items()
            if request.resource_type not in _UNAWAITED_RESOURCE_TYPES
        ]

    def wait_for_idle(self) -> bool:
        """Wait until nothing is loading. Return whether an awaited request ended since the last call."""
        deadline = get_active_time() + LOAD_TIMEOUT_SECONDS
        while get_active_time() < min(deadline, max([self._idle_time, *self._list_awaited_deadlines()])):
            self.page.wait_for_timeout(5)
        had_activity, self._had_activity = self._had_activity, False
        return had_activity

    def list_load_failures(self) -> list[tuple[str, str]]:
        """Return the URL and the reason of each request that failed or timed out."""
        overdue_requests = (
            request for request, deadline in self._deadlines.items() if deadline < get_active_time() + 1
        )
        reason = f"no response in {LOAD_TIMEOUT_SECONDS} seconds"
        timeout_reasons = {
            request.url: reason for request in overdue_requests if request.resource_type != "eventsource"
        }
        return sorted((timeout_reasons | self._failure_reasons).items())
