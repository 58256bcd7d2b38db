"""Skipping the rasterization of uncaptured frames does not change a run's results."""

import pytest

from glassroom.devices import load_builtin_device
from glassroom.execution.job import Script
from glassroom.execution.plan import run_plan_serially
from glassroom.execution.program import Program
from glassroom.execution.run import record_first_run
from glassroom.recording import trace_events
from tests.support.helpers import JobLoggingHost

pytestmark = pytest.mark.browser

SCRIPT_TEMPLATE = """const gl = canvas.getContext("webgl2", OPTIONS);
const program = kit.program(gl, `attribute vec2 position; uniform float offset;
  void main() { gl_Position = vec4(position * 0.2 + offset, 0, 1); }`, `void main() { gl_FragColor = vec4(1); }`);
kit.attribute(gl, program, "position", 2, kit.quad);
const draw = () => {
  gl.uniform1f(gl.getUniformLocation(program, "offset"), frame / 20);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
};
const logPixelSum = (pixels) => console.log(pixels.reduce((sum, value) => sum + value));
const read = () => { const p = new Uint8Array(256000); gl.readPixels(0, 0, 320, 200, gl.RGBA, gl.UNSIGNED_BYTE, p); logPixelSum(p); };
let frame = 0, query;
requestAnimationFrame(function next() { frame++; BODY; requestAnimationFrame(next); });
"""
# The body of each animation frame, and the expected number of runs.
FRAME_CASES = {
    "steady": ("draw()", 1),
    "GL error in a skipped frame": (
        "draw(); if (frame === 6) gl.drawElements(4, 3, gl.UNSIGNED_SHORT, 0)",
        1,
    ),
    "queries its viewport": ("draw(); console.log(gl.getParameter(gl.VIEWPORT))", 1),
    "moves its viewport once": ("draw(); if (frame === 6) gl.viewport(9, 9, 99, 99); draw()", 1),
    "also draws to a framebuffer": (
        """draw();
        if (frame === 6) {
          kit.texture(gl, gl.NEAREST, { width: 320, height: 200, data: null });
          gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
          gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, gl.getParameter(gl.TEXTURE_BINDING_2D), 0);
          draw(); read();
          gl.bindFramebuffer(gl.FRAMEBUFFER, null);
        }""",
        1,
    ),
    "every other frame": ("if (frame % 2) draw()", 1),
    "reads every frame": ("draw(); read()", 1),
    "stops": ("draw(); if (frame === 6) return", 2),
    "reads once": ("draw(); if (frame === 6) read()", 2),
    "copies once": (
        """draw();
        if (frame === 6) {
          const copy = new OffscreenCanvas(320, 200).getContext("2d");
          copy.drawImage(canvas, 0, 0);
          logPixelSum(copy.getImageData(0, 0, 320, 200).data);
        }""",
        2,
    ),
    "occlusion query": (
        """draw();
        if (frame === 6) { gl.beginQuery(gl.ANY_SAMPLES_PASSED, query = gl.createQuery()); draw(); gl.endQuery(gl.ANY_SAMPLES_PASSED); }
        if (frame === 9) console.log(gl.getQueryParameter(query, gl.QUERY_RESULT))""",
        2,
    ),
}


def run_animation(host, body, options="{}"):
    program = Program.from_script(
        "cell", Script(SCRIPT_TEMPLATE.replace("BODY", body).replace("OPTIONS", options))
    )
    return run_plan_serially(record_first_run(program, load_builtin_device("desktop")), host)


def assert_matches_unskipped_run(run, host):
    unskipped_run = run_plan_serially(run.rerun_with(skip_after=None), host)
    for skipping_run in (run, run_plan_serially(run.rerun_with(), host)):
        assert not skipping_run.recording.get_events(trace_events.UncaughtException)
        assert (
            skipping_run.screenshots
            and skipping_run.has_same_images(unskipped_run)
            and skipping_run.has_same_calls(unskipped_run)
        )
        for event_type in (trace_events.ConsoleMessage, trace_events.GlError):
            assert skipping_run.recording.get_events(event_type) == unskipped_run.recording.get_events(
                event_type
            )


@pytest.mark.parametrize("name", FRAME_CASES)
def test_run_matches_a_run_without_frame_skipping(host, name):
    (body, expected_run_count), logging_host = FRAME_CASES[name], JobLoggingHost(host)
    run = run_animation(logging_host, body)
    assert len(logging_host.jobs) == expected_run_count
    assert_matches_unskipped_run(run, host)


def test_preserved_drawing_buffer_is_never_skipped(host):
    assert_matches_unskipped_run(run_animation(host, "draw()", "{ preserveDrawingBuffer: true }"), host)


def test_mispredicted_skipping_after_a_steady_run_causes_one_rerun(host):
    steady_run, single_frame_run, logging_host = (
        run_animation(host, "draw()"),
        run_animation(host, "draw(); return"),
        JobLoggingHost(host),
    )
    predicted_run = run_plan_serially(
        record_first_run(single_frame_run.program, single_frame_run.device, previous_run=steady_run),
        logging_host,
    )
    assert [job.skip_after for job in logging_host.jobs] == [0, None]
    assert predicted_run.has_same_images(single_frame_run)
