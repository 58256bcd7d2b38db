import pytest

from glassroom.rules.helpers.samples import DRAW, build_frame_loop, build_sample
from tests.rules.costs.tables import create_table_tests, find_rule_findings

pytestmark = pytest.mark.browser

READ = "gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));"
PACK = "gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer()); gl.bufferData(gl.PIXEL_PACK_BUFFER, 4, gl.STREAM_READ);"
QUEUE = "gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0);"
FETCH = "gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, new Uint8Array(4));"
FENCE = "gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)"
DONE = "gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED"
QUERY = f"const query = gl.createQuery(); gl.beginQuery(gl.ANY_SAMPLES_PASSED, query); {DRAW}\ngl.endQuery(gl.ANY_SAMPLES_PASSED);"
AVAILABLE = "gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)"
PAUSE = "await new Promise((resolve) => setTimeout(resolve, 10));"


def build_animated_sample(body, setup=""):
    return build_sample(f"let n = 0; {setup}", draw=build_frame_loop(body), version=2)


def build_single_frame_sample(body):
    return build_sample(draw=f"{DRAW}\n{body}", version=2)


VIOLATIONS = {
    "for each marker": (
        "blocking-readback",
        "warning",
        "24 times",
        build_animated_sample(f"for (let i = 0; i < 24; i++) {READ} // !"),
    ),
    "now and then": (
        "blocking-readback",
        "warning",
        "2 frames",
        build_animated_sample(f"if (++n % 3 === 0) {READ} // !"),
    ),
    "in set-up": (
        "blocking-readback",
        "hint",
        "not frame after frame",
        build_single_frame_sample(f"{READ} // !"),
    ),
    "once": (
        "blocking-readback",
        "hint",
        "not frame after frame",
        build_animated_sample(f"if (++n === 2) {READ} // !"),
    ),
    "fence never checked": (
        "blocking-readback",
        "warning",
        "no signalled fence",
        build_animated_sample(f"{QUEUE} gl.deleteSync({FENCE});\n{FETCH} // !", PACK),
    ),
    "fence older than the read": (
        "blocking-readback",
        "warning",
        "no signalled fence",
        build_animated_sample(f"{QUEUE}\nif ({DONE}) {FETCH} // !", f"{PACK} const fence = {FENCE};"),
    ),
    "limit": (
        "blocking-query",
        "warning",
        "MAX_TEXTURE_SIZE",
        build_animated_sample("gl.getParameter(gl.MAX_TEXTURE_SIZE); // !"),
    ),
    "status": (
        "blocking-query",
        "warning",
        "checkFramebufferStatus",
        build_animated_sample("gl.checkFramebufferStatus(gl.FRAMEBUFFER); // !"),
    ),
    "link status": (
        "blocking-query",
        "warning",
        "LINK_STATUS",
        build_animated_sample("gl.getProgramParameter(program, gl.LINK_STATUS); // !"),
    ),
    "finish": ("blocking-query", "warning", "finish", build_animated_sample("gl.finish(); // !")),
    "not the set-up's line": (
        "blocking-query",
        "warning",
        "getError",
        build_animated_sample("if (n++ === 0) gl.getError();\ngl.getError(); // !", "gl.getError();"),
    ),
    "spin on a status": (
        "busy-wait",
        "error",
        "getSyncParameter",
        build_single_frame_sample(f"const fence = {FENCE};\nwhile (!({DONE})) gl.finish(); // !"),
    ),
    "spin on microtasks": (
        "busy-wait",
        "error",
        "getSyncParameter",
        build_single_frame_sample(f"const fence = {FENCE};\nwhile (!({DONE})) await null; // !"),
    ),
    "spin on a query": (
        "busy-wait",
        "error",
        "getQueryParameter",
        build_single_frame_sample(f"{QUERY}\nwhile (!{AVAILABLE}); // !"),
    ),
    "unsent fence": (
        "missing-flush",
        "warning",
        "fenceSync",
        build_single_frame_sample(f"const fence = {FENCE}; // !\nwhile (!({DONE})) {PAUSE}"),
    ),
    "unsent query": (
        "missing-flush",
        "warning",
        "endQuery",
        build_single_frame_sample(f"{QUERY} // !\nwhile (!{AVAILABLE}) {PAUSE}"),
    ),
    "chained timeouts": (
        "missing-flush",
        "warning",
        "outside",
        build_sample(draw=f"(function tick() {{\n{DRAW} // !\nsetTimeout(tick, 30); }})();"),
    ),
}
NEAR_MISSES = {
    "into a buffer": ("blocking-readback", build_animated_sample(QUEUE, PACK)),
    "awaited fence": (
        "blocking-readback",
        build_single_frame_sample(
            f"{PACK} for (;;) {{ {QUEUE} const fence = {FENCE}; gl.flush(); while (!({DONE})) {PAUSE} {FETCH} }}"
        ),
    ),
    "polls": (
        "blocking-query",
        build_animated_sample(f"gl.isContextLost(); {DONE}; {AVAILABLE};", f"const fence = {FENCE}; {QUERY}"),
    ),
    "while loading": ("blocking-query", build_animated_sample("if (++n < 3) gl.getError();")),
    "many fences, each once": (
        "busy-wait",
        build_single_frame_sample(f"for (let i = 0; i < 20; i++) {{ const fence = {FENCE}; {DONE}; }}"),
    ),
    "yielding by message": (
        "busy-wait",
        build_single_frame_sample(
            f"const fence = {FENCE}, {{ port1, port2 }} = new MessageChannel(); while (!({DONE})) await new Promise((resolve) => {{ port1.onmessage = resolve; port2.postMessage(0); }});"
        ),
    ),
    "a poll a frame": ("busy-wait", build_animated_sample(f"{DONE};", f"const fence = {FENCE};")),
    "flushed by the poll": (
        "missing-flush",
        build_single_frame_sample(
            f"const fence = {FENCE}; while (gl.clientWaitSync(fence, gl.SYNC_FLUSH_COMMANDS_BIT, 0) === gl.TIMEOUT_EXPIRED) {PAUSE}"
        ),
    ),
    "fence in a frame": (
        "missing-flush",
        build_animated_sample(f"const fence = {FENCE}; setTimeout(() => {DONE});"),
    ),
    "awaited frames": (
        "missing-flush",
        build_sample(draw=f"for (;;) {{ await new Promise(requestAnimationFrame); await null; {DRAW} }}"),
    ),
    "one late draw": ("missing-flush", build_sample(draw=f"setTimeout(() => {{ {DRAW} }}, 50);")),
}
test_fires, test_silent = create_table_tests(VIOLATIONS, NEAR_MISSES)


def test_query_result_is_available_in_next_frame(get_console_output):
    code = build_single_frame_sample(
        f"{QUERY} console.log({AVAILABLE}); await new Promise(requestAnimationFrame); console.log({AVAILABLE}, +gl.getQueryParameter(query, gl.QUERY_RESULT));"
    )
    assert get_console_output(code) == ["false", "true 1"]


def test_client_wait_sync_with_timeout_reports_explained_error(analyze_script):
    (finding,) = analyze_script(build_single_frame_sample(f"gl.clientWaitSync({FENCE}, 0, 1e6);")).findings
    assert (finding.rule, "MAX_CLIENT_WAIT_TIMEOUT_WEBGL" in finding.message) == ("gl-error", True)


def test_violation_count_includes_unsampled_frames(host):
    (finding,) = find_rule_findings(
        host, "blocking-query", build_animated_sample("gl.getError(); gl.getError();"), frames=48
    )
    assert finding.count == 100


def test_long_loading_phase_is_not_recurring(host):
    loading = "if (++n < 12) for (let i = 0; i < n; i++) gl.getError();"
    assert find_rule_findings(host, "blocking-query", build_animated_sample(loading), frames=60) == []
