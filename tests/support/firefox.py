"""Drive an ordinary Firefox over WebDriver BiDi. Playwright can only drive its own build."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import websocket

from tests.support.lab import kill_process_tree


class Firefox:
    def __init__(self, url):
        self.socket, self.last_message_id = (
            websocket.create_connection(f"{url}/session", 120, suppress_origin=True),
            0,
        )
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.last_message_id += 1
        self.socket.send(json.dumps({"id": self.last_message_id, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != self.last_message_id:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, expression):
        wrapped = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        reply = self.send(
            "script.evaluate", expression=wrapped, target={"context": self.tab}, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_until(self, expression, timeout_seconds=120):
        deadline = time.monotonic() + timeout_seconds
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.3)


@contextmanager
def launch_firefox(directory):
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    assert executable and shutil.which("xvfb-run"), (
        "These tests need Firefox and Xvfb. Run `python run.py setup`."
    )
    profile, log = directory / "profile", directory / "firefox.log"
    profile.mkdir()
    (profile / "user.js").write_text(
        'user_pref("webgl.force-enabled", true);\nuser_pref("ui.prefersReducedMotion", 1);'
    )
    command = ["xvfb-run", "-a", executable, "--profile", profile, "--remote-debugging-port=0", "about:blank"]
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env={**os.environ, "HOME": str(directory)}, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 90
        while not (match := re.search(r"listening on (ws://\S+)", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        browser = Firefox(match[1])
        yield browser
        browser.socket.close()
    finally:
        kill_process_tree(process)
