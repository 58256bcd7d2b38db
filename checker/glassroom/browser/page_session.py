"""The driver's side of a page's run. runtime/entry/page.js requests the operations that a script cannot perform."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Error, Page, Response

from ..common.run_status import RunStatus
from ..execution.limits import MAX_NAVIGATIONS, TOO_MANY_NAVIGATIONS
from ..runtime import build_page_runtime
from .network import NetworkMonitor

WINDOW_SIZE = (800, 600)
PageFailure = tuple[RunStatus, str] | None  # A status and its detail, if no recording was uploaded.


class _PageSession:
    """Each public method is a request that the runtime can make."""

    def __init__(self, page: Page, rpc_url: str) -> None:
        self.page, self.network = page, NetworkMonitor(page, rpc_url)
        self.action_count = 0

    def wait_for_idle(self) -> bool:
        return self.network.wait_for_idle()

    def list_loaded_urls(self) -> list[str]:
        return sorted(self.network.loaded_urls)

    def list_load_failures(self) -> list[tuple[str, str]]:
        return self.network.list_load_failures()

    def count_action(self) -> None:
        self.action_count += 1

    def click(self, x: float, y: float) -> None:
        self.page.mouse.click(x, y)

    def resize(self, width: int, height: int) -> None:
        self.page.set_viewport_size({"width": width, "height": height})


def _get_navigation_error(documents: list[Response]) -> str | None:
    if len(documents) > MAX_NAVIGATIONS:
        return TOO_MANY_NAVIGATIONS
    if documents and not (last_document := documents[-1]).ok:
        url_suffix = f" for {last_document.url}" if len(documents) > 1 else ""
        return f"The server responded with {last_document.status} {last_document.status_text}{url_suffix}."
    return None


def _serve_runtime_requests(session: _PageSession) -> str | None:
    """Handle the runtime's requests, across navigations, until it finishes. Return a navigation error or None."""
    response: Any = None
    while not (navigation_error := _get_navigation_error(session.network.documents)):
        try:
            message = json.dumps([response, session.action_count])
            if not (request := json.loads(session.page.evaluate("text => glassroom.resume(text)", message))):
                break
            response = getattr(session, request[0])(*request[1:])
        except Error as error:
            if "context was destroyed" not in error.message:
                raise
            session.page.wait_for_timeout(10)
    return navigation_error


def _record_page(browser: Browser, session: _PageSession, url: str) -> PageFailure:
    try:
        session.page.goto(url, timeout=0, wait_until="commit")
        if navigation_error := _serve_runtime_requests(session):
            return RunStatus.NOT_LOADED, navigation_error
        session.page.evaluate("glassroom.uploadRecording()")
    except Error as error:
        if not browser.is_connected():
            raise
        if "crashed" in error.message:
            return (
                RunStatus.TOO_LARGE,
                "The browser's tab crashed, as it does when a page runs out of memory.",
            )
        return RunStatus.NOT_LOADED, error.message.splitlines()[0]
    return None


@contextmanager
def run_page_session(browser: Browser, job_json: str) -> Iterator[PageFailure]:
    """The browser context closes on exit, so that the caller can reply without waiting for that."""
    job = json.loads(job_json)
    with browser.new_context(
        viewport={"width": WINDOW_SIZE[0], "height": WINDOW_SIZE[1]},
        device_scale_factor=job["device"]["pixel_ratio"],
        bypass_csp=True,  # A page's policy could block the RPC server, and its Workers' blob URLs.
        service_workers="block",
    ) as context:
        context.add_init_script(
            f"((runtime) => runtime().recordPage(String(runtime), JSON.parse({json.dumps(job_json)})))"
            f"({build_page_runtime()});"
        )
        yield _record_page(browser, _PageSession(context.new_page(), job["rpc_url"]), job["url"])
