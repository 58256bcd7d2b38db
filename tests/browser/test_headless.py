"""The headless host: driver requests, recording upload, restarts and network isolation."""

import gc
import threading
import weakref
from http.server import BaseHTTPRequestHandler

import psutil
import pytest
from playwright.sync_api import sync_playwright

from glassroom.browser import headless, launch, loopback
from glassroom.browser.headless import HeadlessHost
from glassroom.browser.page_server import serve_directory
from glassroom.browser.rpc_server import RpcServer
from glassroom.checking.targets import iter_programs
from glassroom.devices import load_builtin_device
from glassroom.execution.completion import run_with_retries
from glassroom.execution.job import Script
from glassroom.execution.plan import run_plan_serially
from glassroom.execution.program import Program
from glassroom.execution.run import record_first_run
from glassroom.recording import spool
from glassroom.recording.images import is_blank
from glassroom.rules.helpers.samples import build_sample
from tests.support.helpers import JobLoggingHost

pytestmark = pytest.mark.browser

LOOP_SCRIPT = """const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `attribute vec2 position; void main() { gl_Position = vec4(position * 0.5, 0, 1); }`,
  `precision mediump float; void main() { float sum = 0.; for (int i = 0; i < 9; i++) sum += 0.1; gl_FragColor = vec4(sum); }`);
kit.attribute(gl, program, "position", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);"""
# Its fragment shader needs a rewrite on a phone, and no earlier run has requested it.
PAGE = """<canvas></canvas><script>
const gl = document.querySelector("canvas").getContext("webgl2"), program = gl.createProgram();
["void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 9.; }",
 "precision mediump float; void main() { float x = gl_FragCoord.x * 1e3; gl_FragColor = vec4(x * 1e-3 < 1e3); }",
].forEach((source, i) => {
  const shader = gl.createShader(gl.VERTEX_SHADER - i);
  gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader);
});
gl.linkProgram(program); gl.useProgram(program); gl.drawArrays(gl.POINTS, 0, 1);
</script>"""


def test_page_shaders_are_rewritten_in_the_first_run(host, tmp_path):
    (tmp_path / "a.html").write_text(PAGE)
    logging_host = JobLoggingHost(host)
    for program, _ in iter_programs(tmp_path / "a.html"):
        runs = [
            run_plan_serially(record_first_run(program, load_builtin_device(name)), logging_host)
            for name in ("desktop", "phone")
        ]
    assert len(logging_host.jobs) == 2
    assert [is_blank(run.get_screenshot(0)) for run in runs] == [False, True]


@pytest.mark.parametrize("policy", ["sync-xhr=*", "sync-xhr=()"])
def test_long_recording_is_complete_with_or_without_synchronous_xhr(host, tmp_path, monkeypatch, policy):
    def end_headers(handler):
        handler.send_header("Permissions-Policy", policy)
        BaseHTTPRequestHandler.end_headers(handler)

    monkeypatch.setattr(loopback.LoopbackHandler, "end_headers", end_headers)
    many_calls = "for (let i = 0; i < 300000; i++) gl.clearColor(i, 0, 0, 0);</script>"
    (tmp_path / "a.html").write_text(PAGE.replace("</script>", many_calls))
    logging_host = JobLoggingHost(host)
    for program, _ in iter_programs(tmp_path / "a.html"):
        run = run_plan_serially(record_first_run(program, load_builtin_device("phone")), logging_host)
    assert len(run.recording.data) > spool.MAX_MEMORY_BYTES
    assert [call.args[0] for call in run.recording.iter_calls("clearColor")] == list(range(300000))
    assert (len(logging_host.jobs), is_blank(run.get_screenshot(0))) == (1 if "*" in policy else 2, True)


def test_recording_over_the_size_limit_is_too_large(host, tmp_path, monkeypatch):
    monkeypatch.setattr(headless, "MAX_RECORDING_BYTES", 100_000)
    (tmp_path / "a.html").write_text(PAGE)
    ends = [
        host.run(program.create_job(load_builtin_device("desktop"))).end
        for program, _ in iter_programs(tmp_path / "a.html")
    ]
    assert [(end.status, end.detail) for end in ends] == [
        ("too-large", "The recording is larger than 0.0001 GB.")
    ]


def test_recording_is_freed_without_garbage_collection(analyze_script):
    gc.disable()
    try:
        weak_references = [
            weakref.ref(analysis.run.recording)
            for analysis in analyze_script(LOOP_SCRIPT, "phone", include_cost_rules=True).runs.values()
        ]
        assert [recording() for recording in weak_references] == [None, None]
    finally:
        gc.enable()


def test_looping_shader_needs_a_rerun_only_if_its_source_is_computed(host):
    for code, expected_run_count in ((LOOP_SCRIPT, 1), (LOOP_SCRIPT.replace("i < 9", "i < ${9}"), 2)):
        logging_host = JobLoggingHost(host)
        run = run_plan_serially(
            record_first_run(Program.from_script("cell", Script(code)), load_builtin_device("desktop")),
            logging_host,
        )
        assert (len(logging_host.jobs), is_blank(run.get_screenshot(0))) == (expected_run_count, False)


def test_killed_browser_is_restarted_and_the_job_is_retried():
    slow_job = Program.from_script(
        "cell", Script(f"for (let i = 0; i < 2e9; i++);\n{build_sample()}")
    ).create_job(load_builtin_device("desktop"))
    quick_job = Program.from_script("cell", Script(build_sample())).create_job(load_builtin_device("desktop"))
    with HeadlessHost() as host:
        host.run(quick_job)
        first_process = host.start()
        (node,) = psutil.Process(first_process.process.pid).children()
        kill_timer = threading.Timer(0.2, lambda: [browser.kill() for browser in node.children()])
        kill_timer.start()
        assert run_plan_serially(run_with_retries(slow_job), host)[1].end.status == "finished"
        assert host.start() is not first_process


def test_public_page_reaches_the_rpc_server_and_no_other_local_server(tmp_path):
    (tmp_path / "a.html").write_text("<p>")
    fetch_script = (
        "(url) => fetch(url, { signal: AbortSignal.timeout(3000) }).then((r) => r.text(), () => 'refused')"
    )
    routes = {"ask": lambda _: b"reached"}
    with (
        serve_directory(tmp_path) as (site_url, _),
        RpcServer() as allowed_server,
        RpcServer() as other_server,
        allowed_server.register_routes(routes) as allowed_url,
        other_server.register_routes(routes) as other_url,
        sync_playwright() as playwright,
    ):
        browser, _ = launch.launch_browser(
            playwright,
            "swiftshader",
            launch.format_public_address_argument(allowed_server.address, site_url.split("/")[2]),
        )
        page = browser.new_page()
        page.goto(f"{site_url}a.html")
        assert [page.evaluate(fetch_script, f"{url}ask") for url in (allowed_url, other_url)] == [
            "reached",
            "refused",
        ]
