"""Drive a real JupyterLab, started by `glassroom lab`, as a learner would."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress

import psutil
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from tests.support.helpers import ROOT

TOKEN = "glassroom-tests"
TIMEOUT_MS = 90_000
KERNEL_METADATA = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
IS_KERNEL_IDLE_JS = """!document.getElementById("jupyterlab-splash") &&
  globalThis.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle\""""
SAVED_RESULTS_JS = """[...jupyterapp.shell.currentWidget.content.model.cells]
  .filter((cell) => cell.sharedModel.getSource().startsWith("%%webgl"))
  .map(({ outputs }) => outputs.get(outputs.length - 1)?.data["text/plain"] ?? "")"""


@contextmanager
def start_lab_server(directory, executable=sys.executable):
    """Yields the server's URL. Its kernels have no headless browser, so only the live host can work."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    jupyter_directory = directory / "jupyter-home"
    settings_directory = jupyter_directory / "lab" / "user-settings" / "@jupyterlab" / "apputils-extension"
    settings_directory.mkdir(parents=True)
    (settings_directory / "notification.jupyterlab-settings").write_text(
        '{"fetchNews": "false", "checkForUpdates": false}'
    )
    if executable == sys.executable:  # An editable install holds a copy of the extension, which may be stale.
        shutil.copytree(ROOT / "widgets/labextension", jupyter_directory / "labextensions/glassroom")
    env = {
        **os.environ,
        **dict.fromkeys(
            ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR", "JUPYTER_PATH"),
            str(jupyter_directory),
        ),
        "JUPYTER_TOKEN": TOKEN,
        "GLASSROOM_BROWSER": "no-such-browser",
    }
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--LabApp.expose_app_in_browser=True"]
    url, log = f"http://127.0.0.1:{port}", directory / "lab.log"
    with log.open("w") as output:
        command = [executable, "-m", "glassroom", "lab", directory / "course", *options]
        server = subprocess.Popen(command, env=env, cwd=directory, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 90
        while True:
            with suppress(urllib.error.URLError, ConnectionError):
                call_api(url, "status")
                break
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield url
    finally:
        kill_process_tree(server)


def kill_process_tree(root_process):
    for process in [
        *psutil.Process(root_process.pid).children(recursive=True),
        psutil.Process(root_process.pid),
    ]:
        with suppress(psutil.Error):
            process.kill()
    root_process.wait()


def call_api(url, path, method="GET", body=None):
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(
        f"{url}/api/{path}", data, {"Authorization": f"token {TOKEN}"}, method=method
    )
    with urllib.request.urlopen(request) as response:
        return json.loads(response.read() or "null")


def upload_notebook(url, name, *sources):
    """Cell 0 loads the extension, so `sources` are cells 1 and up."""
    cells = [new_code_cell(source) for source in ("%load_ext glassroom_widgets", *sources)]
    call_api(
        url,
        f"contents/{name}",
        "PUT",
        {"type": "notebook", "content": new_notebook(cells=cells, metadata=KERNEL_METADATA)},
    )


class LabDriver:
    def __init__(self, page, url):
        self.page, self.url = page, url
        page.set_default_timeout(TIMEOUT_MS)
        expect.set_options(timeout=TIMEOUT_MS)

    def open(self, name):
        self.page.goto(f"{self.url}/lab/tree/{name}?token={TOKEN}&reset")
        self.wait_for_kernel()
        return self

    def create(self, name, *sources):
        upload_notebook(self.url, name, *sources)
        return self.open(name)

    def close(self):
        self.page.close()
        for session in call_api(self.url, "sessions"):
            call_api(self.url, f"sessions/{session['id']}", "DELETE")

    def evaluate(self, body, argument=None):
        """Evaluate with `panel` and `notebook` in scope."""
        prelude = "const panel = jupyterapp.shell.currentWidget, notebook = panel.content;"
        return self.page.evaluate(f"async (argument) => {{ {prelude} {body} }}", argument)

    def execute_command(self, name, **arguments):
        self.page.evaluate(
            "([name, args]) => { jupyterapp.commands.execute(name, args); }", [name, arguments]
        )

    def wait_for_kernel(self):
        self.page.wait_for_function(IS_KERNEL_IDLE_JS)

    def get_sources(self):
        return self.evaluate("return notebook.widgets.map((cell) => cell.model.sharedModel.getSource());")

    def find_cell(self, prefix):
        return next(index for index, source in enumerate(self.get_sources()) if source.startswith(prefix))

    def get_cell(self, index):
        self.evaluate(
            "notebook.activeCellIndex = argument; await notebook.scrollToItem(argument, 'start');", index
        )
        return self.page.locator(f".jp-Notebook .jp-Cell[data-windowed-list-index='{index}']")

    def set_source(self, index, source):
        self.get_cell(index).locator(".cm-line").first.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def run_cell(self, index):
        """Press Shift-Enter in a cell, and wait until its old output has gone."""
        cell = self.get_cell(index)
        cell.evaluate("cell => cell.querySelector('.gr-live')?.setAttribute('data-old', '')")
        cell.locator(".cm-line").first.click()
        self.page.keyboard.press("Shift+Enter")
        expect(cell.locator("[data-old]")).to_have_count(0)

    def get_view(self, index):
        """Wait for the cell's live result, and return its locator."""
        view = self.get_cell(index).locator(".gr-live .gr-view")
        expect(view).to_be_attached()
        return view

    def run_and_get_view(self, index, source=None):
        if source is not None:
            self.set_source(index, source)
        self.run_cell(index)
        return self.get_view(index)

    def get_saved_results(self):
        """Return the `text/plain` output of each %%webgl cell."""
        return self.page.evaluate(SAVED_RESULTS_JS)

    def wait_for_results(self):
        deadline = time.monotonic() + 240
        while not all(text and "no result yet" not in text for text in self.get_saved_results()):
            assert time.monotonic() < deadline, self.get_saved_results()
            self.page.wait_for_timeout(200)
        return self.get_saved_results()
