"""Real engines get no false positives, and the GLSL front end accepts their shaders.

Each warning below is confirmed by tests/e2e/engines/vendor/witness.js, which shares no code with the rules.
"""

import copy
import shutil

import pytest

from glassroom.analysis.pipeline import analyze_program
from glassroom.checking.targets import iter_programs
from glassroom.devices import DEFAULT_DEVICE_NAMES, resolve_devices
from glassroom.execution.plan import run_plan_serially
from glassroom.gl.enums import GL
from glassroom.recording import trace_events
from glassroom.recording.images import is_blank
from tests.glsl.test_precision import WIDE
from tests.support.helpers import ROOT

pytestmark = [pytest.mark.browser, pytest.mark.engines]
# The minimum number of shaders, and every error and warning.
ENGINES = {
    "three": (16, ["serial-compile"]),
    "babylon": (8, ["vao-mutation"]),
    "pixi": (10, ["serial-compile"]),
    "playcanvas": (6, ["per-frame-setup bufferData", "per-frame-setup texSubImage2D", "serial-compile"]),
    "regl": (4, ["serial-compile", "vao-mutation"]),
    "twgl": (2, []),
    "maplibre": (10, ["float-render-target", "serial-compile"]),
}


def is_heatmap_rejected(analysis):
    """MapLibre draws a heatmap into half floats whether or not it got an extension for that."""
    run = analysis.runs["budget-phone"].run
    extension_calls = [
        call
        for call in run.recording.iter_calls()
        if call.name == "getExtension" and "color_buffer" in call.args[0]
    ]
    has_framebuffer_error = GL.INVALID_FRAMEBUFFER_OPERATION in {
        event.code for event in run.recording.get_events(trace_events.GlError)
    }
    return (
        extension_calls
        and not any(call.result for call in extension_calls)
        and has_framebuffer_error
        and not analysis.runs["budget-phone"].difference.matches
    )


@pytest.mark.parametrize("engine", ENGINES)
def test_engine_scene_has_only_the_expected_findings(host, tmp_path, engine):
    min_shader_count, expected = ENGINES[engine]
    shutil.copytree(ROOT / "tests/e2e/engines", tmp_path, dirs_exist_ok=True)
    (tmp_path / "node_modules").symlink_to((ROOT / "node_modules").resolve())
    for program, _ in iter_programs(tmp_path / f"{engine}.html"):
        analysis = run_plan_serially(analyze_program(program, resolve_devices(DEFAULT_DEVICE_NAMES)), host)
        desktop_run = analysis.runs["desktop"].run
        # Every precision is rounded, but to 22 bits.
        wide_run = run_plan_serially(
            desktop_run.rerun_with(copy.replace(desktop_run.compiler, device=WIDE, bounds_loops=True)), host
        )

    assert analysis.status == "checked", analysis.detail
    assert not is_blank(desktop_run.screenshots[0][-1])
    assert len({event.request.source for event in desktop_run.recording.compiles}) >= min_shader_count
    assert wide_run.count_failures() == desktop_run.count_failures() == 0
    assert wide_run.compare_images(desktop_run).matches

    findings = [finding for finding in analysis.findings if finding.severity != "hint"]
    finding_names = [
        f"{finding.rule} {finding.message.split()[0]}" if finding.rule == "per-frame-setup" else finding.rule
        for finding in findings
    ]
    assert sorted(finding_names) == expected
    assert all(finding.file.endswith(f"{engine}.js") and finding.library for finding in findings)
    witnessed_names = {text.removeprefix("witness: ") for _, text, _ in analysis.console_lines}
    if engine == "maplibre" and is_heatmap_rejected(analysis):
        witnessed_names.add("float-render-target")
    assert set(expected) <= witnessed_names
