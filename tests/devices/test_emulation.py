"""Devices are emulated faithfully, and a program cannot observe the recorder."""

import copy
import random

import numpy as np
import pytest

from glassroom.analysis.pipeline import analyze_program
from glassroom.devices import load_builtin_device, resolve_devices
from glassroom.execution.job import Script
from glassroom.execution.plan import run_plan_serially
from glassroom.execution.program import Program
from glassroom.glsl import parse_shader
from glassroom.glsl.packing import flatten_variables, pack_items
from glassroom.rules.helpers.samples import DRAW, build_sample

pytestmark = pytest.mark.browser

GL1, GL2 = (f'const gl = canvas.getContext("{name}");' for name in ("webgl", "webgl2"))


def get_screenshot(analysis, device, capture_index=0):
    return analysis.runs[device].run.screenshots[0][capture_index]


@pytest.mark.parametrize(("version", "context_setup"), [(1, GL1), (2, GL2)])
@pytest.mark.parametrize("name", ["desktop", "phone", "spec-minimum"])
def test_a_device_reports_its_own_limits(get_console_output, name, version, context_setup):
    limits = {
        limit: v
        for limit, v in load_builtin_device(name).get_limits(version).items()
        if version == 2 or "_DRAW" not in limit
    }
    limits.pop("MAX_COLOR_ATTACHMENTS")
    code = f"{context_setup} for (const k of {list(limits)}) console.log(parseInt(String(gl.getParameter(gl[k]))));"
    assert get_console_output(code, name) == [str(value) for value in limits.values()]


def test_get_error_returns_limit_errors_and_native_errors_once_each(get_console_output):
    code = f"""{GL1} kit.texture(gl, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 5000, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.enable(123);
    requestAnimationFrame(() => console.log(gl.getError(), gl.getError(), gl.getError()));"""
    assert get_console_output(code, "phone") == ["1281 1280 0"]


def test_size_argument_is_converted_only_once(get_console_output):
    code = f"""{GL1} kit.texture(gl, gl.NEAREST); let reads = 0;
    const width = {{ valueOf: () => (reads++ ? 5000 : 1) }};
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    console.log(reads, gl.getError());"""
    assert get_console_output(code, "phone") == ["1 0"]


def test_link_over_a_limit_fails_after_a_successful_link(get_console_output):
    body = """const [shader] = gl.getAttachedShaders(program).filter((s) => gl.getShaderParameter(s, gl.SHADER_TYPE) === gl.FRAGMENT_SHADER);
    const larger = gl.createShader(gl.FRAGMENT_SHADER);
    gl.shaderSource(larger, "uniform lowp vec4 v[99]; void main() { gl_FragColor = v[98]; }");
    gl.compileShader(larger); gl.detachShader(program, shader); gl.attachShader(program, larger);
    gl.linkProgram(program);
    console.log(gl.getProgramParameter(program, gl.LINK_STATUS), gl.getUniformLocation(program, "v"));
    console.log(gl.getProgramInfoLog(program), gl.getAttachedShaders(program).length);"""
    assert get_console_output(build_sample(body), "phone") == [
        "false null",
        "'v' does not fit: the program needs 99, and MAX_FRAGMENT_UNIFORM_VECTORS is 64. 2",
    ]


def test_an_oversized_canvas_shrinks_silently(get_console_output):
    code = f"{GL1} canvas.width = 5000; console.log(canvas.width, gl.drawingBufferWidth);"
    assert get_console_output(code, "phone") == ["5000 4096"]


def test_canvas_size_follows_the_pixel_ratio(analyze_script):
    code = build_sample(
        draw="""new ResizeObserver(([{ devicePixelContentBoxSize: [box] }]) => {
          canvas.width = box.inlineSize; canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
          gl.viewport(0, 0, canvas.width, canvas.height); gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
        }).observe(canvas);"""
    )
    analysis = analyze_script(code, "laptop", "budget-phone")
    assert [get_screenshot(analysis, name).shape[:2] for name in analysis.runs] == [
        (200, 320),
        (250, 400),
        (525, 840),
    ]
    assert all(
        run_analysis.difference.matches for name, run_analysis in analysis.runs.items() if name != "desktop"
    )


def create_depth_script(setup=""):
    """Return a script that draws 64 successively nearer planes. Red counts those that pass the depth test."""
    return build_sample(
        f"""{setup} gl.enable(gl.DEPTH_TEST); gl.enable(gl.BLEND); gl.blendFunc(gl.ONE, gl.ONE);
        const z = gl.getUniformLocation(program, "z");""",
        "void main() { gl_FragColor = vec4(1.0 / 255.0, 0, 0, 1); }",
        f"for (let i = 0; i < 64; i++) {{ gl.uniform1f(z, 0.25 - i * 2 ** -18); {DRAW} }}",
        vertex="uniform float z; void main() { gl_Position = vec4(corner, z, 1); }",
    )


def test_depth_test_has_16_bit_resolution(analyze_script, get_console_output):
    """The planes are 2^-19 of the depth range apart: 24 bits resolve all 64, and 16 bits one in eight."""
    analysis = analyze_script(create_depth_script(), "legacy-phone")
    assert [int(get_screenshot(analysis, name)[50, 50, 0]) for name in analysis.runs] == [64, 9]
    queries = "console.log(gl.getParameter(gl.DEPTH_BITS), gl.getParameter(gl.DEPTH_RANGE));"
    assert get_console_output(create_depth_script() + queries, "legacy-phone") == ["16 [0, 1]"]


def test_shaders_cannot_observe_the_depth_range_compression(analyze_script):
    code = f"""{GL2} const program = kit.program(gl, `#version 300 es
      in vec2 corner; void main() {{ gl_Position = vec4(corner, corner.x, 1); }}`, `#version 300 es
      precision highp float; out vec4 colour; uniform bool second;
      void main() {{
        colour = vec4(gl_FragCoord.z, second ? 1.0 : gl_DepthRange.diff * 0.5, gl_DepthRange.near, 1);
        gl_FragDepth = second ? 0.5 : gl_FragCoord.z;
      }}`);
    kit.attribute(gl, program, "corner", 2, kit.quad);
    gl.enable(gl.DEPTH_TEST); gl.depthRange(0.2, 0.8); gl.clearDepth(0.7); gl.clear(gl.DEPTH_BUFFER_BIT); {DRAW}
    gl.uniform1i(gl.getUniformLocation(program, "second"), 1); {DRAW}"""
    analysis = analyze_script(code, "spec-minimum")
    assert len(np.unique(get_screenshot(analysis, "desktop")[..., 1])) == 2
    assert analysis.runs["spec-minimum"].difference.mismatch_ratio == 0


def test_virtual_clock_advances_by_frames_and_then_skips_ahead(get_console_output):
    code = """requestAnimationFrame(function frame(t) { console.log(Math.round(t)); requestAnimationFrame(frame); });
    setTimeout(() => console.log("timer", Math.round(performance.now())), 20);"""
    assert get_console_output(code) == ["17", "timer 33", "33", "50", "60000", "3600000"]


@pytest.mark.parametrize(("preserve", "expected_red"), [("false", 0), ("true", 255)])
def test_the_drawing_buffer_is_cleared_between_frames_unless_preserved(
    analyze_script, preserve, expected_red
):
    code = f"""const gl = canvas.getContext("webgl", {{ preserveDrawingBuffer: {preserve} }});
    console.log(gl.getContextAttributes().preserveDrawingBuffer);
    gl.enable(gl.SCISSOR_TEST); gl.clearColor(1, 0, 0, 1); let x = 0;
    requestAnimationFrame(function frame() {{
      gl.scissor(10 * x++, 0, 10, 200); gl.clear(gl.COLOR_BUFFER_BIT); requestAnimationFrame(frame);
    }});"""
    analysis = analyze_script(code)
    assert get_screenshot(analysis, "desktop")[0, [5, 25, 35], 0].tolist() == [expected_red, 255, 0]
    assert analysis.console_lines[0][1] == preserve


def test_host_with_lower_limits_than_the_device_gives_not_checked(host):
    oversized_device = copy.replace(
        load_builtin_device("desktop"),
        name="giant",
        webgl1_limits={**load_builtin_device("desktop").webgl1_limits, "MAX_TEXTURE_SIZE": 1 << 20},
    )
    upload = (
        "if (gl.getParameter(gl.MAX_VERTEX_ATTRIBS) && devicePixelRatio > 1) kit.texture(gl, gl.NEAREST, "
    )
    program = Program.from_script(
        "cell", Script(build_sample(upload + "{ width: 99999, height: 1, data: null });"))
    )
    analysis = run_plan_serially(
        analyze_program(
            program, [*resolve_devices(["desktop"]), copy.replace(oversized_device, pixel_ratio=2)]
        ),
        host,
    )
    assert (analysis.status, analysis.findings) == ("not-checked", [])
    assert "cannot emulate giant" in analysis.detail


def test_packing_agrees_with_the_browsers_own_linker(host):
    """The device's limit exceeds the host's, so the browser's linker decides, and is the oracle."""
    rng, cases = random.Random(7), []
    for _ in range(150):
        types = [
            rng.choice(["float", "float", "vec2", "vec2", "vec3", "vec4", "mat2", "mat3"]) for _ in range(12)
        ]
        cases.append(
            [(kind, f"v{i}", rng.randint(1, 2 if "mat" in kind else 6)) for i, kind in enumerate(types)]
        )
    sources = []
    for case in cases:
        declarations = "precision highp float;" + "".join(f"varying {t} {v}[{n}];" for t, v, n in case)
        writes = "".join(f"{v}[0] = {t}(1);" for t, v, _ in case)
        reads = "+".join(f"float({v}[0])" for _, v, _ in case)
        sources.append(
            [
                f"{declarations} void main() {{ {writes} }}",
                f"{declarations} void main() {{ gl_FragColor.r = {reads}; }}",
            ]
        )
    code = f"""{GL1} console.log(gl.getParameter(gl.MAX_VARYING_VECTORS));
    for (const pair of {sources}) try {{ kit.program(gl, ...pair); console.log(1); }} catch {{ console.log(0); }}"""
    high_limit_device = copy.replace(
        load_builtin_device("desktop"),
        webgl1_limits={**load_builtin_device("desktop").webgl1_limits, "MAX_VARYING_VECTORS": 999},
    )
    recording = host.run(Program.from_script("cell", Script(code)).create_job(high_limit_device))
    rows, *linked = (int(event.text) for event in recording.events if hasattr(event, "text"))
    predicted = [
        not pack_items(
            flatten_variables(parse_shader(f, "fragment").get_used_variables("input")), rows
        ).unplaced_items
        for _, f in sources
    ]
    assert predicted == linked
    assert 20 < sum(predicted) < 130
