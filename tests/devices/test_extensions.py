"""Extensions that a device lacks are disabled with their effects, and those that the host lacks are emulated."""

import numpy as np
import pytest
from msgspec.structs import replace

from glassroom.devices import load_builtin_device
from glassroom.devices.texture_decoding import DECODABLE_FORMATS
from glassroom.recording import trace_events
from glassroom.rules.helpers.samples import (
    TEXTURED,
    build_point_sample,
    build_render_to_texture,
    build_sample,
)
from tests.support.helpers import COURSE

pytestmark = pytest.mark.browser

GL1, GL2 = (f'const gl = canvas.getContext("{name}");' for name in ("webgl", "webgl2"))
LOG_FRAMEBUFFER_STATUS = "console.log(gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE);"
ENABLE_FLOAT_TEXTURES = 'gl.getExtension("OES_texture_float");'


class HostWithoutExtensions:
    """A host whose GPU lacks the extensions `names`."""

    def __init__(self, host, *names):
        self.host, self.names = host, names

    def run(self, job):
        return self.host.run(replace(job, disabled_extensions=self.names))


def get_rule_ids(analysis):
    return [finding.rule for finding in analysis.findings]


@pytest.mark.parametrize("name", ["desktop", "laptop", "budget-phone", "spec-minimum"])
def test_a_device_lists_exactly_its_extensions(get_console_output, name):
    listed = {
        line for context_setup in (GL1, GL2) for line in get_console_output(f"{context_setup} gl.getSupportedExtensions().forEach((n) => console.log(n));", name)
    }  # fmt: skip
    assert listed == set(load_builtin_device(name).extensions)


@pytest.mark.parametrize(("device", "renders"), [("phone", "true"), ("budget-phone", "false")])
def test_only_the_devices_extensions_are_enabled_implicitly(get_console_output, device, renders):
    code = build_sample(
        build_render_to_texture(ENABLE_FLOAT_TEXTURES, "gl.RGBA, gl.RGBA, gl.FLOAT", LOG_FRAMEBUFFER_STATUS)
        + "console.log(gl.getError() === 0);"
    )
    assert get_console_output(code, device) == [renders, renders]


def test_float_texture_samples_black_without_the_linear_extension(analyze_script):
    upload = f"""{ENABLE_FLOAT_TEXTURES} gl.getExtension("OES_texture_float_linear"); kit.texture(gl, gl.LINEAR);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.FLOAT, Float32Array.of(1, 1, 1, 1));"""
    webgl2_upload = upload.replace("0, gl.RGBA, 1", "0, gl.RGBA32F, 1")
    for code in (build_sample(upload, TEXTURED), build_sample(webgl2_upload, TEXTURED, version=2)):
        analysis = analyze_script(code, "phone")
        assert [
            int(run_analysis.run.screenshots[0][0][9, 9, 0]) for run_analysis in analysis.runs.values()
        ] == [255, 0]


@pytest.mark.parametrize(
    ("rule", "device", "code"),
    [
        (
            "float-blend",
            "phone",
            build_sample(
                build_render_to_texture(
                    ENABLE_FLOAT_TEXTURES + "gl.enable(gl.BLEND);", "gl.RGBA, gl.RGBA, gl.FLOAT"
                )
            ),
        ),
        (
            "float-render-target",
            "budget-phone",
            build_sample(
                build_render_to_texture(
                    'gl.getExtension("EXT_color_buffer_float");', "gl.R16F, gl.RED, gl.FLOAT"
                ),
                version=2,
            ),
        ),
        (
            "float-render-target",
            "desktop",
            build_sample(build_render_to_texture("", "gl.RGBA16F, gl.RGBA, gl.FLOAT"), version=2),
        ),
        (
            "framebuffer-combination",
            "legacy-phone",
            build_sample(
                build_render_to_texture(
                    "",
                    "gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE",
                    """const stencil = gl.createRenderbuffer(); gl.bindRenderbuffer(gl.RENDERBUFFER, stencil);
                    gl.renderbufferStorage(gl.RENDERBUFFER, gl.STENCIL_INDEX8, 4, 4);
                    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.STENCIL_ATTACHMENT, gl.RENDERBUFFER, stencil);""",
                )
            ),
        ),
        (
            "unchecked-extension",
            "budget-phone",
            build_sample(fragment="void main() { gl_FragData[0] = vec4(uv, 0, 1); }")
            .replace("const program", 'gl.getExtension("WEBGL_draw_buffers");\nconst program')
            .replace("`precision", "`#extension GL_EXT_draw_buffers : require\nprecision"),
        ),
        (
            "unchecked-extension",
            "legacy-phone",
            build_sample(
                f"{ENABLE_FLOAT_TEXTURES} kit.texture(gl, gl.NEAREST);\n"
                "gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.FLOAT, Float32Array.of(1, 1, 1, 1));",
                TEXTURED,
            ),
        ),
        (
            "readpixels-format",
            "desktop",
            build_sample(
                build_render_to_texture(
                    ENABLE_FLOAT_TEXTURES,
                    "gl.RGBA, gl.RGBA, gl.FLOAT",
                    "gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));",
                )
            ),
        ),
        ("point-size", "desktop", build_point_sample(size="")),
        (
            "unguarded-highp",
            "phone",
            build_sample(fragment="void main() { highp vec2 p = uv; gl_FragColor = p.xyxy; }"),
        ),
    ],
)
def test_one_cause_gives_its_most_specific_rule(analyze_script, rule, device, code):
    analysis = analyze_script(code, device)
    assert get_rule_ids(analysis) == [rule], analysis.findings


@pytest.mark.parametrize(
    "code",
    [
        build_sample(
            build_render_to_texture(
                "",
                "gl.RGB, gl.RGB, gl.UNSIGNED_BYTE",
                "if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE)"
                " gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);",
            )
        ),
        build_sample(
            build_render_to_texture(
                "",
                "gl.R8, gl.RED, gl.UNSIGNED_BYTE",
                "gl.readPixels(0, 0, 1, 1, gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_FORMAT),"
                " gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_TYPE), new Uint8Array(4));",
            ),
            version=2,
        ),
        build_sample('gl.getExtension("oes_vertex_array_object").createVertexArrayOES();'),
        build_sample("for (const name of ['EXT_float_blend', 'WEBGL_draw_buffers']) gl.getExtension(name);"),
        build_point_sample(size="gl_PointSize = 1.0;", body="gl.viewport(0, 0, 100, 100);"),
        build_point_sample(position="1.5, 0"),
        build_point_sample(size="", body="gl.enable(gl.RASTERIZER_DISCARD);").replace('"webgl"', '"webgl2"'),
    ],
)
def test_similar_correct_programs_have_no_findings(analyze_script, code):
    assert analyze_script(code, "laptop", "budget-phone").findings == []


FORMATS = [
    (extension, name, fields)
    for extension, formats in DECODABLE_FORMATS.items()
    for name, fields in formats.items()
    if "SIGNED" not in name and ("ASTC" not in name or name.endswith(("4x4_KHR", "8x6_KHR")))
]


@pytest.mark.parametrize(("extension", "name", "fields"), FORMATS, ids=[name for _, name, _ in FORMATS])
def test_emulated_format_matches_the_native_one(analyze_script, host, extension, name, fields):
    _, block_width, block_height, block_bytes = fields
    blocks = np.random.default_rng(5).integers(0, 256, (4, block_bytes), np.uint8)
    if "ASTC" in name:  # Random bits are rarely a valid block. These have one partition and RGB endpoints.
        blocks[:, :3] = 0x42, 0x00, 0x01
    if "ETC1" in name:  # Differential mode can overflow, which ETC1 leaves undefined.
        blocks[:, 3] &= 0xFD
    code = build_sample(
        f"""const format = gl.getExtension("{extension}").{name};
        gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true); kit.texture(gl, gl.NEAREST);
        gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, {2 * block_width}, {2 * block_height}, 0, new Uint8Array({blocks.ravel().tolist()}));
        console.log(gl.getParameter(gl.COMPRESSED_TEXTURE_FORMATS).includes(format));""",
        TEXTURED,
        version=2,
    )
    native, emulated = analyze_script(code), analyze_script(code, host=HostWithoutExtensions(host, extension))
    assert (emulated.status, emulated.findings, emulated.console_lines) == (
        "checked",
        [],
        [("log", "true", [])],
    )
    assert emulated.runs["desktop"].run.driver_requests != native.runs["desktop"].run.driver_requests
    emulated_image, native_image = (
        analysis.runs["desktop"].run.screenshots[0][0].astype(int) for analysis in (emulated, native)
    )
    assert len(np.unique(native_image)) > 8
    assert np.abs(emulated_image - native_image).max() <= 3


@pytest.mark.parametrize(
    "call",
    [
        "ArraysWEBGL(gl.TRIANGLES, [9, 1], 1, [3], 0, 1)",
        "ArraysInstancedWEBGL(gl.TRIANGLES, [0, 1], 0, [3, 3], 0, [0, 2], 0, 2)",
        "ElementsWEBGL(gl.TRIANGLES, [3], 0, gl.UNSIGNED_BYTE, [0, 1], 1, 1)",
        "ElementsInstancedWEBGL(gl.TRIANGLES, [3, 3], 0, gl.UNSIGNED_BYTE, [0, 1], 0, [0, 1], 0, 2)",
    ],
)
def test_emulated_multi_draw_matches_the_native_one(analyze_script, host, call):
    indices = """gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2, 3), gl.STATIC_DRAW);"""
    code = build_sample(indices, draw=f'gl.getExtension("WEBGL_multi_draw").multiDraw{call};', version=2)
    native, emulated = (
        analyze_script(code, host=run_host).runs["desktop"].run
        for run_host in (host, HostWithoutExtensions(host, "WEBGL_multi_draw"))
    )
    assert emulated.screenshots[0][0][[9, 190], [310, 9], 3].tolist() == [255, 0]
    assert emulated.has_same_images(native)


def test_extension_that_cannot_be_emulated_gives_not_checked(analyze_script, host):
    code = build_sample('gl.enable(gl.getExtension("EXT_depth_clamp").DEPTH_CLAMP_EXT);')
    analysis = analyze_script(code, host=HostWithoutExtensions(host, "EXT_depth_clamp"))
    assert (analysis.status, analysis.findings) == ("not-checked", [])
    assert "lacks EXT_depth_clamp" in analysis.detail


def test_a_parallel_compile_completes_on_the_next_frame(get_console_output):
    code = f"""{GL2} const {{ COMPLETION_STATUS_KHR: DONE }} = gl.getExtension("KHR_parallel_shader_compile");
    const shader = gl.createShader(gl.VERTEX_SHADER); gl.shaderSource(shader, "void main() {{}}"); gl.compileShader(shader);
    const poll = () => console.log(gl.getShaderParameter(shader, DONE), gl.getError());
    poll(); requestAnimationFrame(poll);"""
    assert get_console_output(code) == ["false 0", "true 0"]


@pytest.mark.parametrize(
    ("draw", "first", "last"),
    [
        ("drawArrays(gl.TRIANGLE_STRIP, 0, 4)", [0, 1], [2, 3]),
        ("drawElements(gl.TRIANGLES, 6, gl.UNSIGNED_BYTE, 0)", [0, 2], [2, 3]),
        ("drawElementsInstanced(gl.TRIANGLE_FAN, 7, gl.UNSIGNED_BYTE, 6, 1)", [1, 3], [2, 2]),
    ],
)
def test_the_provoking_vertex_can_be_the_first(analyze_script, draw, first, last):
    code = f"""{GL2} const program = kit.program(gl, `#version 300 es
      in vec2 corner; flat out int id; void main() {{ id = gl_VertexID; gl_Position = vec4(corner, 0, 1); }}`, `#version 300 es
      precision highp float; flat in highp int id; out vec4 colour; void main() {{ colour = vec4(vec3(id), 255) / 255.0; }}`);
    kit.attribute(gl, program, "corner", 2, kit.quad); gl.enable(gl.CULL_FACE);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2, 2, 1, 3, 0, 1, 2, 255, 1, 3, 2), gl.STATIC_DRAW);
    const choice = gl.getExtension("WEBGL_provoking_vertex");
    choice?.provokingVertexWEBGL(choice.FIRST_VERTEX_CONVENTION_WEBGL);
    gl.{draw};"""
    screenshots = [
        run_analysis.run.screenshots[0][0] for run_analysis in analyze_script(code, "laptop").runs.values()
    ]
    assert [[screenshot[190, 9].tolist(), screenshot[9, 310].tolist()] for screenshot in screenshots] == [
        [[id_] * 3 + [255] for id_ in ids] for ids in (last, first)
    ]


def test_points_are_clamped_and_clipped(analyze_script):
    analysis = analyze_script(
        build_point_sample(size="gl_PointSize = 150.0;"), "laptop", "phone", "spec-minimum"
    )
    assert [
        np.count_nonzero(run_analysis.run.screenshots[0][0][..., 0] > 99)
        for run_analysis in analysis.runs.values()
    ][:3] == [
        150**2,
        64**2,
        100**2,
    ]
    assert (
        not analyze_script(build_point_sample(position="1.05, 0"), "laptop")
        .runs["laptop"]
        .run.screenshots[0][0]
        .any()
    )


def test_only_unbound_attribute_locations_are_shuffled(get_console_output):
    code = f"""{GL2} const program = kit.program(gl, `#version 300 es
      in vec4 a; in mat2 b; layout(location = 2) in vec4 c; in vec4 d, e;
      void main() {{ gl_Position = a + b[0].xyxy + c + d + e; }}`, `#version 300 es
      void main() {{}}`);
    console.log([..."abcde"].map((name) => gl.getAttribLocation(program, name)));"""
    assert (get_console_output(code), get_console_output(code, "laptop")) == (
        ["[0, 3, 2, 1, 5]"],
        ["[1, 3, 2, 5, 0]"],
    )


def test_a_program_can_lose_and_restore_its_own_context(analyze_script):
    code = f"""function start() {{ {build_sample()} return gl; }}
    const losing = start().getExtension("WEBGL_lose_context");
    canvas.addEventListener("webglcontextlost", (e) => {{ e.preventDefault(); setTimeout(() => losing.restoreContext(), 9); }});
    canvas.addEventListener("webglcontextrestored", () => {{ start(); console.log("back"); }});
    losing.loseContext();"""
    analysis = analyze_script(code, "legacy-phone")
    assert (analysis.status, analysis.findings, analysis.console_lines) == (
        "checked",
        [],
        [("log", "back", [])],
    )
    assert (
        analysis.runs["desktop"]
        .run.compare_images(analyze_script(build_sample()).runs["desktop"].run)
        .matches
    )


def test_an_exception_after_loading_webassembly_is_never_missed(host):
    exercise = COURSE.load_exercise("blue-planet")
    job = exercise.create_program(exercise.read_solution("wrong.js"), 1).create_job(
        load_builtin_device("budget-phone")
    )
    assert [len(host.run(job).get_events(trace_events.UncaughtException)) for _ in range(6)] == [1] * 6


@pytest.mark.parametrize(
    "disabled_extensions", [(), ("WEBGL_compressed_texture_etc",)], ids=["native", "emulated"]
)
def test_a_compressed_texture_cannot_generate_mipmaps(host, analyze_script, disabled_extensions):
    code = build_sample(
        """const etc = gl.getExtension("WEBGL_compressed_texture_etc");
        kit.texture(gl, gl.LINEAR);
        gl.compressedTexImage2D(gl.TEXTURE_2D, 0, etc.COMPRESSED_RGB8_ETC2, 4, 4, 0, new Uint8Array(8));
        gl.generateMipmap(gl.TEXTURE_2D);
        console.log(gl.getError() === gl.INVALID_OPERATION);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
        gl.generateMipmap(gl.TEXTURE_2D);
        console.log(gl.getError());"""
    )
    assert [
        text
        for _, text, _ in analyze_script(
            code, host=HostWithoutExtensions(host, *disabled_extensions)
        ).console_lines
    ] == [
        "true",
        "0",
    ]
