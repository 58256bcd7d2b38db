"""The live host: a widget that runs each job in the learner's browser, and analyzes the recordings.

The cell does not block. Each complete batch of recordings advances the plan one step, so Run All, a busy kernel
and a reloaded page need no special case. The plan starts for the client that ran the last cell, and restarts
if another client sends `hello`.
"""

import copy
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import msgspec
import traitlets
from IPython.display import DisplayHandle, display

from glassroom.common.run_status import RunStatus
from glassroom.course.grader import AnswerGrader, GradingResult
from glassroom.execution.job import Job
from glassroom.execution.plan import Plan
from glassroom.recording import Recording, read_recording
from glassroom.recording.images import encode_data_url
from glassroom.reports import html
from glassroom.rules.api import RuleTag
from glassroom.runtime import build_sandbox_sources, bundle_modules
from glassroom.workspace.journal import HintEntry, ReplacementEntry

from .help_panel import HelpPanel
from .task import CellTask, Result, build_mime_bundle

STATIC_DIRECTORY = Path(__file__).with_name("static")
_PENDING_TEXT = "This cell has no result yet. Run it again in JupyterLab."


@lru_cache(maxsize=4)
def _get_grader(client: str) -> AnswerGrader:
    """Return a separate grader per `client`: reference images are valid only for the GPU that rendered them."""
    return AnswerGrader()


class _ResultView(anywidget.AnyWidget):
    """Loads the JavaScript that runs the jobs of a `LiveResult` and displays it.

    It must never need a message from the kernel: if a page takes over 2 seconds to import `_esm`, anywidget
    discards all of them for good. So the state is in `LiveResult`, a plain widget, which has no such timeout.
    """

    _esm = f"export default {bundle_modules(STATIC_DIRECTORY / 'widget.js')}.createWidget({build_sandbox_sources()});"
    _css = html.load_stylesheet() + (STATIC_DIRECTORY / "widget.css").read_text()

    result_model_id = traitlets.Unicode().tag(sync=True)

    def __repr__(self) -> str:
        """The text above the saved copy, where Jupyter shows neither widgets nor styles."""
        return "The last result:"

    def close(self) -> None:
        self.layout.close()  # A separate widget, which would otherwise leak until the kernel exits.
        super().close()


class LiveResult(ipywidgets.Widget):  # type: ignore[misc]
    """The state and messages of one run of a cell. `view` is the widget to display."""

    _last_client = ""

    key = traitlets.Unicode(help="The element ID that links the view to its saved output.").tag(sync=True)
    batch = traitlets.Dict(help="The pending jobs, and the client that must run them.").tag(sync=True)
    preview = traitlets.Unicode(help="The first screenshot's URL, until there is a result.").tag(sync=True)
    html = traitlets.Unicode(help="The rendered result. Empty while running.").tag(sync=True)
    help = traitlets.Dict(help="The help panel's state. Empty for a playground.").tag(sync=True)
    players = traitlets.Unicode("{}", help="JSON: the job that animates each tile, if any.").tag(sync=True)

    def __init__(
        self,
        task: CellTask,
        help_panel: HelpPanel | None = None,
        on_result: Callable[[Result], None] = lambda _: None,
    ) -> None:
        self._task, self._help_panel, self._on_result = task, help_panel, on_result
        self._plan: Plan[Result] | None = None
        self._client, self._batch_number = "", 0
        self._jobs: list[Job] = []
        self._buffers: dict[int, bytearray] = {}
        self._recordings: dict[int, Recording] = {}
        self._saved_output = DisplayHandle()
        if help_panel:
            help_panel.record_run(task.code)
        super().__init__(key=f"gr-{self._saved_output.display_id}")
        self.on_msg(self._on_message)
        self.view = _ResultView(result_model_id=self.model_id)

    def show(self) -> None:
        """Display two outputs: the view, and a static HTML fallback that is visible when the view is not."""
        display(self.view)
        self._saved_output.display(
            self._wrap_saved_copy({"text/html": _PENDING_TEXT, "text/plain": _PENDING_TEXT}), raw=True
        )
        if self._last_client:
            self._on_message(self, {"kind": "hello", "client": self._last_client}, [])

    def close(self) -> None:
        self.view.close()
        super().close()

    def _wrap_saved_copy(self, mime_bundle: dict[str, str]) -> dict[str, str]:
        live_selector, saved_selector = f"#{self.key}", f"#{self.key}-saved"
        style = (
            f"body:has({live_selector}) :is({saved_selector}, .jp-OutputArea-child:has({saved_selector})),"
            f".jp-OutputArea:has({saved_selector}):not(:has({live_selector})) "
            f"> .jp-OutputArea-child:first-child {{display: none}}"
        )
        markup = f'<style>{style}</style><div id="{self.key}-saved">{mime_bundle["text/html"]}</div>'
        return {**mime_bundle, "text/html": markup}

    def _on_message(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        try:
            if message["kind"] == "hello" and not self.html and message["client"] != self._client:
                self._client = LiveResult._last_client = message["client"]
                self._plan = self._task.create_plan(_get_grader(self._client))
                self._advance_plan(None)
            elif message["kind"] == "recording" and self._plan and message["batch"] == self._batch_number:
                self._receive_chunk(message["jobIndex"], message["offset"], buffers[0], message["isLast"])
            elif message["kind"] == "export":
                name, page = self._task.export_page()
                self.send({"requestId": message["requestId"], "name": name, "page": page})
            elif message["kind"] == "hint" and self._help_panel:
                self._help_panel.save_entry(HintEntry(message["count"]))
                self.help = self._help_panel.get_state()
            elif message["kind"] == "replace" and self._help_panel:
                self._help_panel.save_entry(
                    ReplacementEntry(message["source"].encode(errors="replace").decode(), message["action"])
                )
                self.help = self._help_panel.get_state()
                self.send({"requestId": message["requestId"], "error": self._help_panel.save_error})
        except Exception as error:
            # An exception in a message handler is not displayed, and the view would wait indefinitely.
            self._plan, self.html = None, html.render_internal_error(f"{type(error).__name__}: {error}")
            raise

    def _receive_chunk(self, job_index: int, offset: int, chunk: memoryview, is_last: bool) -> None:
        self._buffers.setdefault(job_index, bytearray())[offset:] = chunk
        if not is_last:
            return
        recording = self._recordings[job_index] = read_recording(bytes(self._buffers.pop(job_index)))
        script = self._jobs[job_index].script
        if len(self._recordings) == len(self._jobs):
            self._advance_plan(iter([self._recordings[index] for index in range(len(self._jobs))]))
        if self._plan and not self.preview and script and script.code == self._task.code:
            self.preview = _encode_preview(recording)

    def _advance_plan(self, recordings: Iterator[Recording] | None) -> None:
        assert self._plan
        self._batch_number, self._buffers, self._recordings = self._batch_number + 1, {}, {}
        try:
            self._jobs = next(self._plan) if recordings is None else self._plan.send(recordings)
        except StopIteration as stop:
            self._plan, self._jobs = None, []
            self._show_result(stop.value)
            return
        jobs = msgspec.json.encode(self._jobs).decode()
        self.batch = {"client": self._client, "number": self._batch_number, "jobs": jobs}

    def _show_result(self, result: Result) -> None:
        self._on_result(result)
        markup = html.render_result(result)
        with self.hold_sync():
            if self._help_panel and isinstance(result, GradingResult):
                self._help_panel.record_run(self._task.code, result)
                self.help = self._help_panel.get_state()
            self.players = msgspec.json.encode(_get_player_jobs(result)).decode()
            self.html, self.preview, self.batch = markup, "", {}
        self._saved_output.update(self._wrap_saved_copy(build_mime_bundle(result, markup)), raw=True)


def _encode_preview(recording: Recording) -> str:
    canvases = (
        [] if any(event.blocks_drawing for event in recording.compiles) else recording.get_screenshots()
    )
    return next(
        (
            encode_data_url(screenshot)
            for screenshots in canvases
            for screenshot in screenshots
            if screenshot is not None
        ),
        "",
    )


def _get_player_jobs(result: Result) -> dict[str, Job]:
    analysis = result.analysis if isinstance(result, GradingResult) else result
    if (
        not analysis
        or analysis.status != RunStatus.CHECKED
        or not html.is_animated(analysis.runs["desktop"].run)
    ):
        return {}
    runs = {
        name: run_analysis.run
        for name, run_analysis in analysis.runs.items()
        if not run_analysis.find_violations(RuleTag.NONTERMINATING)
    }
    if isinstance(result, GradingResult) and result.reference_run:
        runs["expected"] = result.reference_run
    return {
        name: copy.replace(run.job, max_calls=2**53, probe_frame_indices=()) for name, run in runs.items()
    }
