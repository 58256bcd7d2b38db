"""Recording pages that use Workers, iframes, asynchronous loads, bundles and user input."""

import copy
import io
import shutil
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image

from glassroom.analysis.aggregation import aggregate_findings
from glassroom.analysis.rule_engine import apply_rules
from glassroom.browser import headless
from glassroom.browser.page_server import serve_directory
from glassroom.checking.targets import iter_programs
from glassroom.devices import load_builtin_device
from glassroom.execution import program as limits
from glassroom.execution.actions import Click, Resize
from glassroom.execution.limits import TOO_MANY_NAVIGATIONS
from glassroom.execution.plan import run_plan_serially
from glassroom.execution.run import record_first_run
from glassroom.execution.status import get_status
from glassroom.recording import read_recording, trace_events
from tests.support.helpers import ROOT
from tests.support.sites import write_files

pytestmark = pytest.mark.browser

# `painter` creates a context and returns a function that draws a point. Every page below loads it.
PAINTER = """self.painter = (canvas, fragment = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }") => {
  const gl = canvas.getContext("webgl"), program = gl.createProgram();
  ["attribute vec4 p; void main() { gl_Position = p; gl_PointSize = 8.0; }", fragment].forEach((source, index) => {
    const shader = gl.createShader(gl.VERTEX_SHADER - index);
    gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader);
  });
  gl.linkProgram(program); gl.useProgram(program);
  return Object.assign(() => gl.drawArrays(gl.POINTS, 0, 1), { gl });
};"""
HEAD = (
    '<!DOCTYPE html><canvas id="c" width="8" height="8"></canvas><script src="vendor/painter.js"></script>\n'
)
OVERSIZED_TEXTURE = "gl.bindTexture(gl.TEXTURE_2D, gl.createTexture()); gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 8192, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);"


@pytest.fixture
def run_page(host, tmp_path):
    """Return a function that records `page`, in which `body` starts on line 2."""
    program_iterators = []

    def run_page(body, files=None, device="desktop", page="index.html", root=None, **overrides):
        write_files(tmp_path, {page: HEAD + body, "vendor/painter.js": PAINTER, **(files or {})})
        program_iterators.append(iter_programs(tmp_path / page, root))
        program = copy.replace(next(program_iterators[-1])[0], **{"frames": 3, **overrides})
        return run_plan_serially(record_first_run(program, load_builtin_device(device)), host)

    yield run_page
    for programs in program_iterators:
        programs.close()


def get_console_lines(run):
    assert [event.message for event in run.recording.get_events(trace_events.UncaughtException)] == []
    return [event.text for event in run.recording.get_events(trace_events.ConsoleMessage)]


def get_finding_locations(run, rule):
    findings = (
        finding for finding in aggregate_findings({run.device.name: apply_rules(run)}) if finding.rule == rule
    )
    return sorted(
        (Path(finding.file).name, finding.line, finding.library and Path(finding.library).name)
        for finding in findings
    )


def count_draws_per_frame(run):
    starts = [event.call_index for event in run.recording.get_events(trace_events.FrameStart)] + [
        run.recording.call_count
    ]
    draws = [call.index for call in run.recording.iter_calls() if call.name.startswith("drawArrays")]
    return [sum(start <= index < end for index in draws) for start, end in pairwise(starts)]


def create_png(width):
    Image.new("RGB", (width, 1)).save(file := io.BytesIO(), "png")
    return file.getvalue()


def test_workers_and_iframes_are_merged_into_one_recording(run_page, host):
    def create_realm_script(name):
        return f"""const draw = painter(canvas), gl = draw.gl;
  {OVERSIZED_TEXTURE} // {name}
  requestAnimationFrame(function frame() {{ draw(); requestAnimationFrame(frame); }});"""

    files = {
        "js/classic.js": f"importScripts('../vendor/painter.js');\nonmessage = ({{data: canvas}}) => {{ {create_realm_script('classic')} }};",
        "js/module.js": f"""import '../vendor/painter.js';
console.log(location.pathname, await (await fetch('name.txt')).text(), Math.random());
const canvas = new OffscreenCanvas(8, 8); {create_realm_script("module")}""",
        "js/name.txt": "beside",
        "inner.html": HEAD + f"\n\n\n\n<script>const canvas = c; {create_realm_script('inner')}</script>",
    }
    body = f"""<iframe src="inner.html"></iframe><script>
const canvas = c.transferControlToOffscreen();
new Worker("js/classic.js").postMessage(canvas, [canvas]);
new Worker("js/module.js", {{type: "module"}});
function inBlob() {{ const canvas = new OffscreenCanvas(8, 8); {create_realm_script("blob")} }}
const url = URL.createObjectURL(new Blob([`importScripts("${{origin}}/vendor/painter.js"); (${{inBlob}})()`]));
new Worker(url);
URL.revokeObjectURL(url);
</script>"""
    run = run_page(body, files, "phone")
    assert get_status(run) == ("checked", "")
    assert get_console_lines(run)[0].startswith("/js/module.js beside 0.")
    assert get_finding_locations(run, "size-limit") == [
        ("classic.js", 3, None),
        ("index.html", 7, None),
        ("inner.html", 7, None),
        ("module.js", 4, None),
    ]
    assert count_draws_per_frame(run) == [0, 4, 4, 4, 4, 4]
    assert [screenshots[0][4, 4].tolist() for screenshots in run.screenshots] == [[0, 255, 0, 255]] * 4
    assert sorted(event.width for event in run.recording.get_events(trace_events.CanvasLayout)) == [
        0,
        0,
        24,
        24,
    ]
    calls = list(run.recording.iter_calls())
    assert (
        len({call.context for call in calls})
        == len({call.result for call in calls if call.name == "createProgram"})
        == 4
    )
    rerun = run_plan_serially(run.rerun_with(), host)
    assert repr(list(read_recording(rerun.recording.data).iter_calls())) == repr(calls)
    assert get_console_lines(rerun) == get_console_lines(run)


def test_rerun_captures_the_stack_of_a_worker_call_by_index(run_page, host):
    busy_script = "const draw = painter(canvas); requestAnimationFrame(function frame() { for (let i = 0; i < 1100; i++) draw.gl.flush();\ndraw(); draw(); draw(); draw();\ndraw(); requestAnimationFrame(frame); });"
    worker = f"importScripts('vendor/painter.js'); const canvas = new OffscreenCanvas(8, 8);\n{busy_script}"
    run = run_page(f"<script>new Worker('w.js'); const canvas = c; {busy_script}</script>", {"w.js": worker})
    last_draw_index = [call.index for call in run.recording.iter_calls() if call.name == "drawArrays"][-1]
    assert run.recording.get_stack(last_draw_index) is None
    location = run.program.sources.locate_stack(
        run_plan_serially(run.rerun_with(probe_call_indices=(last_draw_index,)), host).recording.get_stack(
            last_draw_index
        )
    )
    assert (Path(location.file).name, location.line) == ("w.js", 4)


def test_virtual_clock_waits_for_busy_workers(run_page):
    slow_script = (
        "onmessage = ({data}) => { for (let i = 0; i < data * 1e8; i++); postMessage(data); close(); };"
    )
    body = """<script>
for (const time of [3, 0]) {
  const worker = new Worker("slow.js");
  worker.onmessage = ({data}) => console.log(data, performance.now());
  worker.postMessage(time);
}
const brief = new Worker("brief.js");
brief.onmessage = () => brief.terminate();
new Worker("missing.js").onerror = () => console.log("missing");
const frame = document.documentElement.appendChild(Object.assign(document.createElement("iframe"), {src: "inner.html"}));
frame.contentWindow.onload = () => setTimeout(() => frame.remove());
</script>"""
    brief_script = "importScripts('vendor/painter.js'); const draw = painter(new OffscreenCanvas(8, 8)); draw(); postMessage(0); setInterval(draw);"
    run = run_page(
        body,
        {
            "slow.js": slow_script,
            "brief.js": brief_script,
            "inner.html": HEAD + "<script>painter(c)()</script>",
        },
    )
    assert get_console_lines(run) == ["3 0", "0 0", "missing"]
    assert (sum(count_draws_per_frame(run)), len(run.screenshots)) == (2, 2)


def test_endless_message_exchange_has_a_fixed_count_per_frame(run_page):
    body = """<script>
let replyCount = 0;
const worker = new Worker("echo.js");
worker.onmessage = () => worker.postMessage(replyCount++);
setInterval(() => console.log(replyCount));
</script><script>painter(c)()</script>"""
    run = run_page(body, {"echo.js": "postMessage(0); onmessage = () => postMessage(0);"})
    assert get_console_lines(run)[:3] == ["32", "64", "96"]


def test_page_can_shadow_browser_globals(run_page):
    body = """<script>
class Map {} class Set {} class Request {} class Blob {} const origin = [0, 0, 0]; var Promise, innerWidth = 1;
painter(c)(); new Worker("w.js");
</script>"""
    worker = "var Map, origin; importScripts('vendor/painter.js'); painter(new OffscreenCanvas(8, 8))();"
    run = run_page(body, {"w.js": worker}, actions=(Resize(300, 200), Click("canvas")))
    assert (get_console_lines(run), get_status(run), len(run.screenshots)) == ([], ("checked", ""), 2)


def test_worker_error_is_recorded_once(run_page):
    body = "<script>new Worker('a.js'); new Worker('b.js', {type: 'module'}); new Worker('c.js')</script>"
    run = run_page(body, {"a.js": "\n\nnothing();", "b.js": "\nnull.x;", "c.js": "\n\n\nlet let = (;"})
    assert get_finding_locations(run, "script-error") == [
        ("a.js", 3, None),
        ("b.js", 2, None),
        ("c.js", 4, None),
    ]
    assert (get_status(run)[0], len(run.recording.get_events(trace_events.UncaughtException))) == (
        "crashed",
        3,
    )


class DelayingHandler(BaseHTTPRequestHandler):
    """The number in the path is the delay in milliseconds."""

    def do_GET(self):
        name, _, extension = self.path[1:].partition(".")
        time.sleep(int(name) / 1000)
        self.send_response(200)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Content-Type", "image/png" if extension == "png" else "text/javascript")
        self.end_headers()
        self.wfile.write(create_png(int(name)) if extension == "png" else b"")

    def log_message(self, *_):
        pass


def test_virtual_clock_waits_for_loads_and_delivers_them_in_start_order(run_page):
    with ThreadingHTTPServer(("127.0.0.1", 0), DelayingHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        body = """<script type="module">
const loaded = (element) => new Promise((resolve) => (element.onload = resolve));
const request = (url) => { const x = new XMLHttpRequest(); x.open("GET", url); x.send(); return loaded(x); };
requestAnimationFrame(function idle() { requestAnimationFrame(idle); });
await new Promise((resolve) => setTimeout(resolve, 5000));
const start = performance.now(), order = [];
await Promise.all([
  fetch("SLOW/150.js"), request("SLOW/100.js"), loaded(Object.assign(new Image(), {src: "SLOW/50.png"})), fetch("SLOW/1.js"),
].map((work, index) => work.then(() => order.push(index))));
await import("SLOW/101.js");
await loaded(document.head.appendChild(Object.assign(document.createElement("script"), {src: "SLOW/102.js"})));
document.body.insertAdjacentHTML("beforeend", '<img id="late" srcset="SLOW/103.png 1x">');
await loaded(late);
await new Promise((resolve) => new ResizeObserver(resolve).observe(late));
await new Promise((resolve) => c.toBlob(resolve));
console.log(order, late.naturalWidth, performance.now() - start);
const draw = painter(c);
requestAnimationFrame(function frame() { draw(); requestAnimationFrame(frame); });
</script>""".replace("SLOW", f"http://127.0.0.1:{server.server_port}")
        try:
            run = run_page(body)
        finally:
            server.shutdown()
    assert get_console_lines(run) == ["[0, 1, 2, 3] 103 0"]
    assert sum(count_draws_per_frame(run)) == 2 + 2


def test_video_plays_on_the_virtual_clock(run_page):
    body = """<video id="v" src="ramp.webm" muted autoplay loop></video><script>
v.onplaying = () => performance.now() && console.log("again");
const draw = painter(c), context2d = new OffscreenCanvas(1, 1).getContext("2d");
v.requestVideoFrameCallback(function frame() {
  context2d.drawImage(v, 0, 0);
  console.log(v.currentTime.toFixed(2), Math.round(context2d.getImageData(0, 0, 1, 1).data[0] / 40), v.playbackRate);
  draw();
  v.requestVideoFrameCallback(frame);
});
</script>"""
    run = run_page(body, {"ramp.webm": (ROOT / "tests/runtime/ramp.webm").read_bytes()}, frames=8)
    times = ["0.00 0", "0.02 0", "0.03 0", "0.05 1", "0.07 1", "0.08 2", "0.10 2", "0.12 2"]
    assert get_console_lines(run)[:8] == [f"{entry} 1" for entry in times]


def test_clicks_and_resizes_run_frames_on_an_idle_page(run_page):
    body = """<p style="height: 2000px"></p><button>Go</button><a id="hidden" hidden></a><script>
const draw = painter(c);
alert("Welcome");
document.querySelector("button").onpointerdown = (event) => { console.log(event.isTrusted); requestAnimationFrame(draw); };
hidden.onclick = () => { console.log("hidden"); location.href = "elsewhere.html"; };
onresize = () => requestAnimationFrame(() => { c.setAttribute("width", innerWidth * 10); console.log(c.width, draw.gl.drawingBufferWidth); draw(); });
</script>"""
    actions = Resize(500, 400, frame=6), Click("button", frame=2), Click("#hidden", frame=3)
    run = run_page(body, device="phone", actions=actions)
    assert get_console_lines(run) == ["alert: Welcome", "true", "hidden", "5000 4096"]
    assert count_draws_per_frame(run)[:7] == [0, 0, 1, 0, 0, 0, 1]
    assert [
        (event.limit, event.requested) for event in run.recording.get_events(trace_events.LimitExceeded)
    ] == [("MAX_VIEWPORT_DIMS", 5000)]


def test_page_can_navigate_before_its_first_draw_call(run_page):
    files = {"next.html": HEAD + "<script>painter(c)()</script>"}
    run = run_page('<a href="next.html">Start</a>', files, actions=(Click("a"),))
    assert (get_status(run), len(run.screenshots)) == (("checked", ""), 1)


@pytest.mark.parametrize(
    ("body", "options", "expected_status", "expected_fragments"),
    [
        ("<script>painter(c)()</script>", {"actions": (Click("#go"),)}, "action-failed", ['"#go"']),
        ("", {"page": "demo/a.html"}, "no-context", ["/vendor/painter.js (404", "--root"]),
        ("<script>location.reload()</script>", {}, "not-loaded", [TOO_MANY_NAVIGATIONS]),
        (
            "<script>const {gl} = painter(c); for (;;) gl.flush()</script>",
            {},
            "too-large",
            ["5,000 WebGL calls"],
        ),
        ("<script>new Worker('w.js')</script>", {}, "too-large", ["5,000 WebGL calls"]),
        ("<script>painter(c, ' '.repeat(2000001))</script>", {}, "too-large", ["2,000,000 characters"]),
    ],
)
def test_unchecked_page_reports_its_status_and_cause(
    run_page, monkeypatch, body, options, expected_status, expected_fragments
):
    monkeypatch.setattr(limits, "MAX_PAGE_CALLS", 5000)
    worker = "const gl = new OffscreenCanvas(1, 1).getContext('webgl'); for (;;) gl.flush();"
    status, detail = get_status(run_page(body, {"w.js": worker}, **options))
    assert status == expected_status
    assert [fragment for fragment in expected_fragments if fragment not in detail] == []


def test_page_over_the_memory_limit_is_too_large(run_page, monkeypatch):
    run_page("")  # Starts the browser under the default memory limit.
    monkeypatch.setattr(headless, "MAX_PAGE_MEMORY", 1 << 28)
    body = "<script>for (const arrays = []; ; ) arrays.push(new Uint8Array(1e7).fill(1));</script>"
    status, detail = get_status(run_page(body))
    assert status == "too-large"
    assert "0.25 GiB" in detail


def test_url_finding_is_located_in_a_file_that_is_not_on_the_stack(host, tmp_path):
    files = {
        "index.html": "<script>location = 'app/'</script>",
        "app/index.html": HEAD
        + "<script type=module>import { look } from './look.js';\npainter(c, look)();</script>",
        "app/look.js": "export const look = `\nvoid main() { gl_FragColor = vec4(missing); }`;",
        "app/vendor/painter.js": PAINTER,
    }
    write_files(tmp_path, files)
    with serve_directory(tmp_path) as (url, _):
        ((program, _),) = iter_programs(url.rstrip("/"))
        run = run_plan_serially(record_first_run(program, load_builtin_device("desktop")), host)
        assert get_status(run) == ("checked", "")
        assert get_finding_locations(run, "shader-error") == [("look.js", 2, None)]


def test_legacy_encoded_page_loads_scripts_from_the_root_directory(run_page, tmp_path):
    page = '<meta charset="windows-1251">\r<canvas id=c></canvas><script src="../vendor/painter.js"></script>\r<script src="a.js"></script><script type="module" src="b.js"></script>\r<script>console.log("цвет");\rnothing();</script>'
    files = {
        "demo/a.html": page.encode("cp1251"),
        "demo/a.js": "console.log('свет'); painter(c)();".encode("cp1251"),
        "demo/b.js": "console.log('été');\r\nnothing();".encode("utf-16"),
    }
    run = run_page("", files, page="demo/a.html", root=tmp_path)
    assert [event.text for event in run.recording.get_events(trace_events.ConsoleMessage)] == [
        "свет",
        "цвет",
        "été",
    ]
    assert get_finding_locations(run, "script-error") == [("a.html", 5, None), ("b.js", 2, None)]


def test_call_in_an_engine_loop_is_located_at_the_line_that_started_the_loop(run_page):
    engine = f"""const deep = (depth, gl) => {{ if (depth) return void deep(depth - 1, gl);
{OVERSIZED_TEXTURE} }};
self.start = (draw) => requestAnimationFrame(() => requestAnimationFrame(() => {{ deep(300, draw.gl); draw(); }}));"""
    body = '<script src="vendor/engine.js"></script><script>Error.stackTraceLimit = 0; const draw = painter(c);\nsetTimeout(() => {\nstart(draw); });</script>'
    assert get_finding_locations(run_page(body, {"vendor/engine.js": engine}, "phone"), "size-limit") == [
        ("index.html", 4, "engine.js:2")
    ]


@pytest.mark.engines
def test_findings_in_a_bundle_are_mapped_to_the_original_files(run_page, tmp_path):
    main = f"""import "../vendor/painter.js";
import {{ look }} from "./look.ts";
const {{ gl }} = painter(c, look);
{OVERSIZED_TEXTURE}"""
    shader_module = "type Unused = 1;\n\nexport const look: string = `precision mediump float;\n#line 1\nfloat a = 1.0;\n#line 1\nfloat b = 1;\nvoid main() {}`;"
    write_files(tmp_path, {"src/main.js": main, "src/look.ts": shader_module, "vendor/painter.js": PAINTER})
    options = ["src/main.js", "--bundle", "--minify", "--sourcemap", "--outfile=dist/app.js"]
    subprocess.run([ROOT / "node_modules/.bin/esbuild", *options], cwd=tmp_path, check=True)
    shutil.rmtree(tmp_path / "src")
    run = run_page('<script src="app.js"></script>', device="phone", page="dist/index.html")
    assert get_finding_locations(run, "size-limit") == [("main.js", 4, None)]
    assert get_finding_locations(run, "shader-error") == [("look.ts", 7, None)]
