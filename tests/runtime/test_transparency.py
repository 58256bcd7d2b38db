"""A page observes the same WebGL behavior whether or not it is recorded."""

import json
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from glassroom.browser.launch import launch_browser
from glassroom.devices import load_builtin_device
from glassroom.execution.program import Program
from glassroom.sources.pages import WebSources
from tests.support.helpers import ROOT

pytestmark = pytest.mark.browser


class ProbeHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(
            b'<body><script type="module">%s</script>' % (ROOT / "tests/runtime/probe.js").read_bytes()
        )

    def do_POST(self):
        self.server.results.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


def run_without_recorder(url, results):
    with sync_playwright() as playwright:
        browser, _ = launch_browser(playwright, "swiftshader")
        browser.new_page().goto(url)
        return results.get(timeout=60)


def test_recorder_does_not_change_observable_behavior(host):
    with ThreadingHTTPServer(("127.0.0.1", 0), ProbeHandler) as server, ThreadPoolExecutor() as pool:
        server.results, url = queue.SimpleQueue(), f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            expected = pool.submit(run_without_recorder, url, server.results).result()
            recording = host.run(
                Program(WebSources(url), url=url, frames=30).create_job(load_builtin_device("desktop"))
            )
            actual = server.results.get_nowait()
        finally:
            server.shutdown()
    assert len(expected) > 3000
    assert expected["readPixels before compositing"] not in expected["readPixels after compositing"]
    assert [
        f"{key}: {expected[key]} became {actual[key]}" for key in expected if expected[key] != actual[key]
    ] == []
    # The program read cleared drawing buffers, but the screenshots hold the composited images.
    assert [screenshots[-1][0, 0].tolist() for screenshots in recording.get_screenshots()].count(
        [255, 153, 51, 255]
    ) == 10
