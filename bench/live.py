import statistics
from collections.abc import Iterator
from pathlib import Path

import msgspec
from playwright.sync_api import sync_playwright
from tests.support.lab import LabDriver, start_lab_server

from glassroom.browser.launch import launch_browser
from glassroom.browser.renderers import DEFAULT_RENDERER
from glassroom.course.course import load_builtin_course
from glassroom.runtime import RUNTIME_DIRECTORY, bundle_modules

from .baseline_page import FRAME_LOOP_SCRIPT
from .timing import ResultRow

PAUSE_MS = 500  # Milliseconds between typing and Shift-Enter, and again before the baseline.
_TIMER_SCRIPT = """globalThis.timing = new Promise((done) => addEventListener("keydown", function pressed({ key }) {
  if (key !== "Enter") return;
  removeEventListener("keydown", pressed, true);
  let imageTime;
  const start = performance.now(), observer = new MutationObserver(() => {
    const now = (performance.now() - start) / 1000;
    const query = (selector) => document.querySelector(`.gr-live:not([data-old]) ${selector}`);
    if (query("img")) imageTime ??= now;
    if (!query(".gr-view")) return;
    observer.disconnect();
    done([imageTime, now]);
  });
  observer.observe(document.body, { childList: true, subtree: true });
}, true)); 0"""
# The overhead of any cell that displays a widget.
_PLAIN_WIDGET_CELL = """import ipywidgets
ipywidgets.HTML('<div class="gr-live"><div class="gr-view"><img></div></div>')"""
_BASELINE_SCRIPT = """async ([source, runs]) => {
  const start = performance.now(), url = URL.createObjectURL(new Blob([source]));
  for (let i = 0; i < runs; i++) {
    const worker = new Worker(url);
    await new Promise((done, fail) => Object.assign(worker, { onmessage: done, onerror: fail }));
    worker.terminate();
  }
  return (performance.now() - start) / 1000;
}"""


def _time_cell(lab: LabDriver, source: str) -> list[float]:
    """Return the seconds until the first image, and until the result."""
    lab.set_source(1, source)
    lab.page.wait_for_timeout(PAUSE_MS)
    lab.page.evaluate(_TIMER_SCRIPT)
    lab.run_cell(1)
    times: list[float] = lab.page.evaluate("timing")
    return times


def measure(directory: Path) -> Iterator[ResultRow]:
    """Each answer is new to the kernel, as a learner's edit is. The reference has been run by then."""
    course, timings, baseline_timings = load_builtin_course(), [], []
    with start_lab_server(directory) as url, sync_playwright() as playwright:
        page = launch_browser(playwright, DEFAULT_RENDERER)[0].new_page(reduced_motion="reduce")
        lab = LabDriver(page, url).create("bench.ipynb", "pass")
        lab.run_cell(0)
        for exercise in map(course.load_exercise, course.exercise_ids):
            lab.run_and_get_view(1, f"%%webgl {exercise.id}\n{exercise.starter}")
            timings.append(_time_cell(lab, f"%%webgl {exercise.id}\n{exercise.read_solution()}"))
            script = msgspec.json.encode(exercise.create_program("", 1).script).decode()
            source = f"""{FRAME_LOOP_SCRIPT}
                const {{ kit }} = {bundle_modules(RUNTIME_DIRECTORY / "sandbox/kit.js")};
                {exercise.scene}
                {bundle_modules(RUNTIME_DIRECTORY / "sandbox/dom_shims.js")}.installDomShims({script}, 1);
                const scene = makeScene();
                (async () => {{ {exercise.read_solution()} }})();
                (async () => {{
                  await runFrames({exercise.config.frames + 2});
                  const context = canvas.getContext("webgl2") ?? canvas.getContext("webgl");
                  context.readPixels(0, 0, 320, 200, context.RGBA, context.UNSIGNED_BYTE, new Uint8Array(256000));
                  postMessage(null);
                }})();"""
            page.wait_for_timeout(PAUSE_MS)
            baseline_timings.append(
                [
                    page.evaluate(_BASELINE_SCRIPT, [source, run_count])
                    for run_count in (1, len(exercise.config.devices))
                ]
            )
        plain_widget_seconds = statistics.median(_time_cell(lab, _PLAIN_WIDGET_CELL)[1] for _ in range(9))
    (image_seconds, result_seconds), (single_run_seconds, all_devices_seconds) = (
        map(statistics.median, zip(*times, strict=True)) for times in (timings, baseline_timings)
    )
    workload = f"Shift-Enter to verdict, median of {len(timings)} exercises"
    yield ResultRow(workload, result_seconds, "a bare run for each device", all_devices_seconds, 1.5)
    yield ResultRow("Shift-Enter to the first picture", image_seconds, "1 bare run", single_run_seconds)
    yield ResultRow(
        "Shift-Enter to the first picture",
        image_seconds,
        "a cell that shows a plain widget",
        plain_widget_seconds,
    )
