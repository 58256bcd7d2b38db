"""The headless host's own process: it owns Playwright, reads requests on stdin and writes replies on stdout.

A separate process can be killed in any state of the browser, and works under Jupyter on Windows,
whose event loop cannot spawn Playwright.
"""

import sys
from collections.abc import Iterator

from playwright.sync_api import Browser, Error, sync_playwright

from ..common.child_process import ignore_interrupts, iter_requests, send_reply
from ..common.errors import GlassroomError
from ..common.run_status import RunStatus
from .launch import format_public_address_argument, launch_browser
from .page_session import PageFailure, run_page_session

_RENDERER_NAME_SCRIPT = """() => {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  return gl ? gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL) : "";
}"""


class _Driver:
    """Each public method is a request. It yields its reply, and may then clean up."""

    def __init__(self, browser: Browser) -> None:
        self.browser = browser

    def get_renderer_name(self) -> Iterator[str]:
        with self.browser.new_page() as page:
            yield page.evaluate(_RENDERER_NAME_SCRIPT)

    def open_sandbox_page(self, url: str) -> Iterator[None]:
        """Open `url` outside Playwright's contexts, in which it would attach its debugger to every Worker."""
        self.browser.new_browser_cdp_session().send("Target.createTarget", {"url": url})
        yield None

    def run_page(self, job_json: str) -> Iterator[PageFailure]:
        with run_page_session(self.browser, job_json) as failure:
            yield failure


def main(renderer: str, rpc_address: str) -> None:
    ignore_interrupts()
    with sync_playwright() as playwright:
        try:
            browser, browser_info = launch_browser(
                playwright, renderer, format_public_address_argument(rpc_address)
            )
        except GlassroomError as error:
            send_reply(error)
            return
        driver = _Driver(browser)
        send_reply(browser_info)
        for method, *arguments in iter_requests():
            steps = getattr(driver, method)(*arguments)
            try:
                send_reply(next(steps))
            except Error as error:
                send_reply((RunStatus.HOST_FAULT, error.message.splitlines()[0]))
            next(steps, None)


if __name__ == "__main__":
    main(*sys.argv[1:])
