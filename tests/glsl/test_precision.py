"""Compare emulated precision with NumPy's arithmetic, and with llvmpipe's real 16-bit mediump."""

import copy

import numpy as np
import pytest
from msgspec.structs import replace

from glassroom.browser.headless import HeadlessHost
from glassroom.devices import load_builtin_device
from glassroom.execution.job import Script
from glassroom.execution.plan import run_plan_serially
from glassroom.execution.program import Program
from glassroom.execution.run import record_first_run
from glassroom.recording.images import DEFAULT_TOLERANCE, compare_images
from glassroom.rules.helpers.samples import build_sample
from tests.support.shaders import ShaderGenerator, build_draw_script

pytestmark = pytest.mark.browser

_NEARLY_FULL = {
    f"{q}_{t}": f for q in ("lowp", "mediump") for t, f in (("float", (62, 62, 22)), ("int", (22, 22, 0)))
}
WIDE = copy.replace(
    load_builtin_device("desktop"),
    name="wide",
    vertex_precisions=_NEARLY_FULL,
    fragment_precisions=_NEARLY_FULL,
)


def create_script(body, declarations=""):
    """Return a WebGL 2 script whose mediump shader sets `v`. Uniforms prevent constant folding."""
    vertex = "#version 300 es\nin vec2 corner; out vec2 uv; void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }"
    fragment = f"""#version 300 es
precision mediump float; in vec2 uv; out vec4 colour; uniform float one, big; uniform highp float exact; uniform int n;
{declarations}
void main() {{ float v; {body}; colour = vec4(vec3(v), 1); }}"""
    uniforms = """for (const [name, value] of [["one", 1], ["big", 1000], ["exact", 1000]]) gl.uniform1f(gl.getUniformLocation(program, name), value);
gl.uniform1i(gl.getUniformLocation(program, "n"), 300);\ngl.drawArrays"""
    return build_draw_script(vertex, fragment).replace("gl.drawArrays", uniforms)


INACCURATE_SCRIPTS = {
    "offset": create_script("v = fract(uv.x + big)"),
    "offset in a vector": create_script("v = fract(uv + vec2(big)).y"),
    "product": create_script("v = fract(uv.x * big * 3.0)"),
    "sine of a large angle": create_script("v = sin(uv.x * 6.0 + big) * 0.5 + 0.5"),
    "hash": create_script("v = fract(sin(dot(floor(uv * 8.0), vec2(12.9898, 78.233))) * 43758.5453)"),
    "squared distance": create_script("vec2 p = uv * big; v = sqrt(dot(p, p)) / 1500.0"),
    "length": create_script("v = length(uv * big) / 1500.0"),
    "distance": create_script("v = distance(uv * big, vec2(one)) / 1500.0"),
    "normalize": create_script("v = normalize(vec2(uv.x + 0.2, 0.7) * big).x"),
    "mod": create_script("v = mod(uv.x * 2.0 + big, one)"),
    "overflow": create_script("float huge = big * big * uv.x; v = min(sqrt(huge) / big, 1.0) * 0.7"),
    "underflow": create_script("float tiny = uv.x / big; tiny = tiny * tiny / 30.0; v = sqrt(tiny) * 5000.0"),
    "compound": create_script("v = uv.x; v += big; v = fract(v)"),
    "accumulation": create_script(
        "v = big; for (int i = 0; i < n; i++) v += uv.x * 0.2; v = (v - 1000.0) / 60.0"
    ),
    "increment": create_script("v = uv.x + big; v++; v = fract(v)"),
    "parameter": create_script("v = saw(uv.x + exact)", "float saw(float x) { return fract(x * one); }"),
    "inout": create_script("v = uv.x; push(v); v = fract(v)", "void push(inout float x) { x += big; }"),
    "struct": create_script("S s = S(uv.x + big); v = fract(s.x)", "struct S { float x; };"),
    "array": create_script("float a[2] = float[](uv.x + big, uv.y + big); v = fract(a[n & 1])"),
    "mix": create_script("v = fract(mix(big, 1001.0, uv.x))"),
    "int product": create_script("int m = n * int(uv.x * 300.0); v = m < 0 ? 1.0 : 0.2"),
    "int shift": create_script("int m = (int(uv.x * 200.0) + n) << 8; v = m > 70000 / 3 ? 1.0 : 0.2"),
    "int division": create_script("int m = n * (n + int(uv.x * 99.0)) / 1000; v = float(m) / 200.0"),
}
# A compiler may use more precision than required, and llvmpipe's does for these two.
POSSIBLY_INACCURATE_SCRIPTS = {
    "matrix": create_script("v = fract((mat2(1, 0, big, 1) * vec2(uv.x, one)).x)"),
    "assigned to highp": create_script("highp float h = uv.x + big; v = fract(h)"),
}
ACCURATE_SCRIPTS = {
    "gradient": create_script("v = uv.x * 0.8 + 0.1"),
    "lighting": create_script("v = max(dot(normalize(vec3(uv - 0.5, 0.5)), vec3(0.48, 0.6, 0.64)), 0.0)"),
    "specular": create_script("v = pow(max(uv.x, 0.0), 8.0 * one)"),
    "gamma": create_script("v = pow(uv.x + 0.01, one / 2.2)"),
    "vignette": create_script("v = smoothstep(0.1, 0.6, length(uv - 0.5))"),
    "small angle": create_script("v = sin(uv.x * 6.0 + one) * 0.5 + 0.5"),
    "checks": create_script("vec2 c = floor(uv * 8.0); v = mod(c.x + c.y, 2.0)"),
    "fog": create_script("v = exp(-uv.y * 3.0 * one)"),
    "tone map": create_script("float h = uv.x * big * 0.02; v = h / (h + 1.0)"),
    "large but relative": create_script("v = uv.x * big / 1024.0"),
    "wrapped first": create_script("v = fract(uv.x + fract(exact * 1.0001))"),
    "highp operand": create_script("v = fract(uv.x + exact)"),
    "highp local": create_script("highp float h = uv.x; h += exact; v = fract(h)"),
    "highp parameter": create_script(
        "v = saw(uv.x + exact)", "float saw(highp float x) { return fract(x); }"
    ),
    "highp member": create_script("S s = S(uv.x + exact); v = fract(s.x)", "struct S { highp float x; };"),
    "highp length": create_script("v = length(uv * exact) / 1500.0"),
    "scaled length": create_script("v = length(uv * 100.0 * one) / 150.0"),
    "short sum": create_script("v = 0.0; for (int i = 0; i < 9; i++) v += uv.x * 0.1 * one"),
    "rotation": create_script("v = (mat2(0.8, 0.6, -0.6, 0.8) * uv * one).y * 0.7"),
    "small int": create_script("int m = n + int(uv.x * 99.0); v = float(m) / 400.0"),
    "highp int": create_script("highp int k = n; highp int m = k * int(uv.x * 300.0); v = m < 0 ? 1.0 : 0.2"),
}


def run_script(host, code, device):
    return run_plan_serially(
        record_first_run(Program.from_script("cell", Script(code, disable_antialiasing=True)), device), host
    )


@pytest.fixture(scope="module")
def mesa():
    with HeadlessHost("llvmpipe") as host:
        assert "llvmpipe" in host.get_browser_info()["renderer"]
        yield host


@pytest.mark.mesa
@pytest.mark.parametrize("name", [*INACCURATE_SCRIPTS, *ACCURATE_SCRIPTS])
def test_emulation_agrees_with_real_16_bit_arithmetic(host, mesa, name):
    code = {**INACCURATE_SCRIPTS, **ACCURATE_SCRIPTS}[name]
    differs_by_renderer = {}
    for label, render_host in (("emulated on SwiftShader", host), ("emulated on llvmpipe", mesa)):
        desktop, phone = (
            run_script(render_host, code, load_builtin_device(device)) for device in ("desktop", "phone")
        )
        differs_by_renderer[label] = not phone.compare_images(desktop).matches
    # Without driver responses, llvmpipe compiles the original source.
    native_recording = mesa.run(replace(desktop.job, driver_responses=(), loop_pattern=None))
    differs_by_renderer["real"] = not compare_images(
        desktop.screenshots[0][0], native_recording.get_screenshots()[0][0], DEFAULT_TOLERANCE
    ).matches
    assert differs_by_renderer == dict.fromkeys(differs_by_renderer, name in INACCURATE_SCRIPTS)


@pytest.mark.parametrize("renderer", ["host", pytest.param("mesa", marks=pytest.mark.mesa)])
def test_rounding_is_exactly_that_of_half_floats(request, renderer):
    values = np.float32(np.random.default_rng(3).choice([-1, 1], 320) * 2 ** np.linspace(-27, 15.99, 320))
    code = f"""const gl = canvas.getContext("webgl2");
    const program = kit.program(gl, `#version 300 es
      in vec2 corner; void main() {{ gl_Position = vec4(corner, 0, 1); }}`, `#version 300 es
      precision highp float; precision highp int; uniform highp sampler2D values; out vec4 colour;
      void main() {{
        mediump float x = texelFetch(values, ivec2(gl_FragCoord.x, 0), 0).r;
        colour = vec4((uvec4(floatBitsToUint(x)) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
      }}`);
    kit.attribute(gl, program, "corner", 2, kit.quad); kit.texture(gl, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, 320, 1, 0, gl.RED, gl.FLOAT, new Float32Array({values.tolist()}));
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);"""
    run = run_script(request.getfixturevalue(renderer), code, load_builtin_device("phone"))
    row = run.screenshots[0][0][0]
    assert row.copy().view("<f4")[:, 0].tolist() == values.astype(np.float16).astype(np.float32).tolist()


# SwiftShader draws nothing for the original shader of seed 16, so there is no image to compare.
@pytest.mark.parametrize("seed", [seed for seed in range(41) if seed != 16])
def test_rewriting_at_nearly_full_precision_preserves_the_image(host, seed):
    code = build_draw_script(*ShaderGenerator(seed).generate_sources())
    desktop, wide = (
        run_script(host, code, load_builtin_device("desktop")),
        run_script(host, code, copy.replace(WIDE, corrupts_undefined_results=True)),
    )
    assert desktop.count_failures() == wide.count_failures() == 0, [
        event.log for event in wide.recording.compiles
    ]
    assert any(
        "glassroom_round" in response
        for _, response in wide.job.driver_responses
        if isinstance(response, str)
    )
    assert np.abs(desktop.screenshots[0][0].astype(int) - wide.screenshots[0][0]).max() <= 1


@pytest.mark.parametrize(
    ("device", "rule", "expected_text", "code"),
    [
        ("phone", "low-precision-float", "`uv.x + big` is mediump", INACCURATE_SCRIPTS["offset"]),
        ("phone", "low-precision-float", "`length(uv * big)`", INACCURATE_SCRIPTS["length"]),
        ("phone", "low-precision-float", "`v += big`", INACCURATE_SCRIPTS["compound"]),
        (
            "phone",
            "low-precision-float",
            "`mat2(1, 0, big, 1) * vec2(uv.x, one)`",
            POSSIBLY_INACCURATE_SCRIPTS["matrix"],
        ),
        ("phone", "low-precision-float", "`uv.x + big`", POSSIBLY_INACCURATE_SCRIPTS["assigned to highp"]),
        ("phone", "low-precision-int", "`n * int(uv.x * 300.0)`", INACCURATE_SCRIPTS["int product"]),
        (
            "budget-phone",
            "low-precision-float",
            "only -2 to 2",
            create_script("lowp float l = uv.x * 8.0; v = l / 8.0"),
        ),
        (
            "budget-phone",
            "low-precision-int",
            "only -256 to 255",
            create_script("lowp int l = n; v = l == n ? 1.0 : 0.0"),
        ),
        (
            "phone",
            "low-precision-float",
            "`uv` is mediump",
            build_sample(
                vertex="void main() { uv = corner + 900.0; gl_Position = vec4(corner, 0, 1); }",
                fragment="void main() { gl_FragColor = vec4(fract(uv), 0, 1); }",
            ),
        ),
        (
            "spec-minimum",
            "low-precision-int",
            "-1024 to 1023",
            build_sample(
                fragment="void main() { int k = int(uv.x * 900.0); gl_FragColor = vec4(k + k + k > 0, uv, 1); }"
            ),
        ),
        *(
            (
                "phone",
                "undefined-glsl",
                call.partition("(")[0],
                create_script(f"float x = uv.x - 0.5; v = 0.5 + 0.1 * {call}"),
            )
            for call in (
                *("sqrt(x)", "inversesqrt(x)", "log(x)", "log2(x)", "acos(x * 4.0)", "asin(vec2(x * 4.0)).y"),
                *("pow(x, 2.0)", "acosh(x + 1.0)", "atanh(x * 4.0)", "atan(max(x, 0.0), max(x, 0.0))"),
                *("smoothstep(0.4, 0.0, x)", "clamp(vec3(x), 0.3, x).z", "normalize(vec2(max(x, 0.0))).x"),
                "inverse(mat2(max(x, 0.0) + floor(x + 1.0)))[0].x",
            )
        ),
    ],
)
def test_finding_names_the_faulty_expression(analyze_script, device, rule, expected_text, code):
    findings = analyze_script(code, device).findings
    assert [finding.rule for finding in findings] == [rule], findings
    assert expected_text in findings[0].message


@pytest.mark.parametrize(
    "body",
    [
        "float x = uv.x - 0.5; v = x < 0.0 ? 0.0 : sqrt(x)",
        "float x = uv.x - 0.5, root = sqrt(x); v = 0.2; if (x > 0.0) v = root",
        "float unused = log(-one); v = uv.x",
        "v = vec2(uv.x, pow(-one, 2.0)).x",
    ],
)
def test_discarded_undefined_value_has_no_finding(analyze_script, body):
    assert analyze_script(create_script(body), "phone").findings == []


def test_a_device_reports_its_precisions_and_sets_its_macro(get_console_output):
    code = build_sample(
        """for (const kind of [gl.LOW_FLOAT, gl.MEDIUM_FLOAT, gl.HIGH_FLOAT, gl.MEDIUM_INT]) {
          const { rangeMax, precision } = gl.getShaderPrecisionFormat(gl.FRAGMENT_SHADER, kind);
          console.log(rangeMax, precision);
        }
        console.log(gl.getUniformLocation(program, "high") !== null);""",
        "#ifdef GL_FRAGMENT_PRECISION_HIGH\nuniform float high;\n#else\nconst float high = 0.0;\n#endif\n"
        "void main() { gl_FragColor = vec4(uv, high, 1); }",
    )
    assert get_console_output(code) == ["127 23", "127 23", "127 23", "30 0", "true"]
    assert get_console_output(code, "legacy-phone") == ["1 8", "15 10", "0 0", "14 0", "false"]
