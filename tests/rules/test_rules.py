"""Each rule's samples, then tables of violations and near misses. `// !` marks the expected line."""

import random

import pytest

from glassroom.gl.enums import ENUM_VALUES
from glassroom.reports import html
from glassroom.rules.helpers.samples import (
    DRAW,
    TEXTURED,
    build_frame_loop,
    build_render_to_texture,
    build_sample,
)
from glassroom.rules.registry import get_all_rules

pytestmark = pytest.mark.browser

RULES = get_all_rules().values()
BLAMED_DRAW = f"{DRAW} // !"
PIXEL = "const pixel = kit.texture(gl, gl.NEAREST, { width: 1, height: 1, data: Uint8Array.of(9, 200, 90, 255) });\n"
TINT = "uniform vec3 tint; void main() { gl_FragColor = vec4(tint * uv.x, 1); }"
TINT_LOCATION = 'gl.getUniformLocation(program, "tint")'
PACK = "gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer()); gl.bufferData(gl.PIXEL_PACK_BUFFER, 4, gl.STREAM_READ);"
READ = "gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, {});"
INDICES = """gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of({}), gl.STATIC_DRAW);"""
TARGET = "gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());\n"
ATTACH = "gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, pixel, 0);"
BLOCK = """const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner; void main() {{ gl_Position = vec4(corner, 0, 1); }}`, `#version 300 es
  precision highp float; out vec4 colour;
  uniform Look {{ vec4 tints[{}]; }}; {}
  void main() {{ colour = tints[0] + 0.5; }}`);
kit.attribute(gl, program, "corner", 2, kit.quad);
"""
UBO = """gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
gl.bufferData(gl.UNIFORM_BUFFER, {}, gl.STATIC_DRAW);\n"""
PROBE = """const probe = gl.createShader(gl.FRAGMENT_SHADER);
gl.shaderSource(probe, "void main() {{ unknownThing(); }}"); {}
gl.compileShader(probe);
if (!gl.getShaderParameter(probe, gl.COMPILE_STATUS)) {{ {} }}
"""
RENDERBUFFER = "gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());\n"


def bind_texture(target):
    return f"gl.bindTexture(gl.{target}, gl.createTexture());\n"


def upload_image(target="TEXTURE_2D", size="2, 2", level=0):
    return f"gl.texImage2D(gl.{target}, {level}, gl.RGBA, {size}, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);"


def build_webgl2_sample(body):
    return build_sample(body, version=2)


def build_webgl2_call_sample(line):
    return build_sample(f"{line} // !", version=2)


def build_probe_sample(marker, reaction):
    first, rest = build_sample().split("\n", 1)
    return f"{first}\n{PROBE.format(marker, reaction)}{rest}"


def build_compressed_sample(etc_upload):
    """Return a script that uploads S3TC correctly, and runs `etc_upload` where that is unsupported."""
    upload = "gl.compressedTexImage2D(gl.TEXTURE_2D, 0, {}, {}, 0, new Uint8Array({}).fill(200));"
    return build_sample(
        f"""const s3tc = gl.getExtension("WEBGL_compressed_texture_s3tc"), etc = gl.getExtension("WEBGL_compressed_texture_etc");
kit.texture(gl, gl.LINEAR);
if (s3tc) {upload.format("s3tc.COMPRESSED_RGB_S3TC_DXT1_EXT", "4, 4", 8)}
else {upload.format(*etc_upload)} // !""",
        TEXTURED,
    )


VIOLATIONS = {
    "a format for the phone, miscounted": (
        "gl-error",
        "6×6 takes 4 blocks of 4×4, which is 32 bytes, and it was given 18",
        build_compressed_sample(("etc.COMPRESSED_RGB8_ETC2", "6, 6", 18)),
    ),
    "the desktop's format, by its number": (
        "single-compression-format",
        "s3tc",
        build_compressed_sample(("0x83f0", "4, 4", 8)),
    ),
    "syntax error": ("script-error", "SyntaxError", "const a = 1;\nconst b = (a +;  // !\n"),
    "rejection": (
        "script-error",
        "late",
        build_sample('Promise.resolve().then(() => { throw Error("late"); }); // !'),
    ),
    "error in a frame": ("script-error", "nope", build_sample("requestAnimationFrame(() => nope()); // !")),
    "null extension": (
        "unchecked-extension",
        "null",
        build_sample('gl.getExtension("EXT_depth_clamp").DEPTH_CLAMP_EXT; // !'),
    ),
    "logged probe": (
        "shader-error",
        "unknownThing",
        build_probe_sample("// !", "console.error(gl.getShaderInfoLog(probe));"),
    ),
    "misspelt enum": ("gl-error", "argument 1 is undefined", build_sample("gl.enable(gl.DEPTH_TESTS); // !")),
    "vertex range": (
        "gl-error",
        "needs 48 bytes",
        build_sample(draw="gl.drawArrays(gl.TRIANGLES, 0, 6); // !"),
    ),
    "index past the end": (
        "gl-error",
        "element 9",
        build_sample(
            INDICES.format("0, 1, 9"), draw="gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0); // !"
        ),
    ),
    "too many indices": (
        "gl-error",
        "6 indices need 12 bytes",
        build_sample(
            INDICES.format("0, 1, 2"), draw="gl.drawElements(gl.TRIANGLES, 6, gl.UNSIGNED_SHORT, 0); // !"
        ),
    ),
    "feedback loop": (
        "gl-error",
        "feedback loop",
        build_sample(PIXEL + TARGET + ATTACH, TEXTURED, BLAMED_DRAW),
    ),
    "sampler clash": (
        "gl-error",
        "both read unit 0",
        build_sample(
            PIXEL,
            "uniform sampler2D a; uniform samplerCube b;"
            "void main() { gl_FragColor = texture2D(a, uv) + textureCube(b, uv.xxy); }",
            BLAMED_DRAW,
        ),
    ),
    "unbound block": ("gl-error", "`Look` reads binding 0", BLOCK.format(1, "") + BLAMED_DRAW),
    "short block": ("gl-error", "needs 64 bytes", BLOCK.format(4, "") + UBO.format(16) + BLAMED_DRAW),
    "empty framebuffer": ("gl-error", "has no attachments", build_sample(TARGET, draw=BLAMED_DRAW)),
    "array with a pack buffer": (
        "gl-error",
        "pass an offset",
        build_webgl2_call_sample(PACK + READ.format("new Uint8Array(4)")),
    ),
    "offset without one": ("gl-error", "an offset needs a buffer", build_webgl2_call_sample(READ.format(0))),
    "short pack buffer": (
        "gl-error",
        "end at byte 8, and buffer 2 holds 4",
        build_webgl2_call_sample(PACK + READ.format(4)),
    ),
    "fetch past the end": (
        "gl-error",
        "end at byte 16, and buffer 2 holds 4",
        build_webgl2_call_sample(PACK + "gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, new Float32Array(4));"),
    ),
    "attachment of the canvas": (
        "gl-error",
        "the canvas is bound",
        build_webgl2_call_sample("gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.DEPTH_ATTACHMENT]);"),
    ),
    "short pixels": (
        "gl-error",
        "needs 16 values",
        build_sample(
            bind_texture("TEXTURE_2D") + upload_image().replace("null", "new Uint8Array(4)") + " // !"
        ),
    ),
    "late in a long run": (
        "gl-error",
        "INVALID_VALUE",
        build_sample(
            "let n = 0;\nrequestAnimationFrame(function frame() {\nfor (let i = 0; i < 2000; i++) gl.lineWidth(1);\n"
            "if (++n === 3) gl.lineWidth(-1); // !\nrequestAnimationFrame(frame); });"
        ),
    ),
    "NaN": (
        "bad-argument",
        "NaN",
        build_sample(f"gl.uniform3fv({TINT_LOCATION}, [1, 0 / 0, 1]); // !", TINT),
    ),
    "nested array": (
        "bad-argument",
        "flatten",
        build_sample(f"gl.uniform3fv({TINT_LOCATION}, [[1, 1], [1, 1], [1, 1]]); // !", TINT),
    ),
    "extra argument": (
        "bad-argument",
        "takes 4",
        build_sample(f"gl.uniform3f({TINT_LOCATION}, 1, 1, 1, 1); // !", TINT),
    ),
    "plain array": (
        "bad-argument",
        "read as a size",
        build_sample("gl.bufferData(gl.ARRAY_BUFFER, [1, 2], gl.STATIC_DRAW); // !"),
    ),
    "no stack at first": (
        "bad-argument",
        "NaN",
        build_sample("for (let i = 0; i < 4000; i++) gl.lineWidth(1);\ngl.clearColor(NaN, 0, 0, 1); // !"),
    ),
    "nothing bound": ("incomplete-texture", "no texture is bound", build_sample("", TEXTURED, BLAMED_DRAW)),
    "not a power of two": (
        "incomplete-texture",
        "3×2, not a power of two",
        build_sample(bind_texture("TEXTURE_2D") + upload_image(size="3, 2"), TEXTURED, BLAMED_DRAW),
    ),
    "missing face": (
        "incomplete-texture",
        "NEGATIVE_X is missing",
        build_sample(
            bind_texture("TEXTURE_CUBE_MAP") + upload_image("TEXTURE_CUBE_MAP_POSITIVE_X", "1, 1"),
            "uniform samplerCube sky; void main() { gl_FragColor = textureCube(sky, uv.xxy); }",
            BLAMED_DRAW,
        ),
    ),
    "cube map": (
        "size-limit",
        "cube map",
        build_webgl2_sample(
            bind_texture("TEXTURE_CUBE_MAP")
            + "gl.texStorage2D(gl.TEXTURE_CUBE_MAP, 1, gl.R8, 4100, 4100); // !"
        ),
    ),
    "3D": (
        "size-limit",
        "is 256",
        build_webgl2_sample(
            bind_texture("TEXTURE_3D") + "gl.texStorage3D(gl.TEXTURE_3D, 1, gl.R8, 2, 2, 257); // !"
        ),
    ),
    "layers": (
        "size-limit",
        "300 layers",
        build_webgl2_sample(
            bind_texture("TEXTURE_2D_ARRAY")
            + "gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.R8, 2, 2, 300); // !"
        ),
    ),
    "mip level": (
        "size-limit",
        "8192",
        build_webgl2_sample(bind_texture("TEXTURE_2D") + upload_image(size="4096, 1", level=1) + " // !"),
    ),
    "image source": (
        "size-limit",
        "5000",
        build_sample(
            "kit.texture(gl, gl.NEAREST);\n"
            "gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, new ImageData(5000, 1)); // !\n"
            "gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, new ImageData(9, 1));",
            TEXTURED,
        ),
    ),
    "renderbuffer": (
        "size-limit",
        "renderbuffer",
        build_sample(RENDERBUFFER + "gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA4, 1, 4097); // !"),
    ),
    "viewport": ("size-limit", "VIEWPORT", build_sample("gl.viewport(0, 0, 5000, 200); // !")),
    "drawing buffer": ("size-limit", "canvas.width", build_sample("canvas.width = 5000; // !")),
    "unit": ("texture-unit-limit", "9 texture units", build_sample("gl.activeTexture(gl.TEXTURE8); // !")),
    "sampler unit": (
        "texture-unit-limit",
        "COMBINED",
        build_sample(
            PIXEL
            + 'const at = gl.getUniformLocation(program, "image");\ngl.uniform1iv(at, [9]); // !\ngl.uniform1i(at, 0);',
            TEXTURED,
        ),
    ),
    "block size": ("uniform-limit", "16400 bytes", BLOCK.format(1025, "// !") + UBO.format(16400) + DRAW),
    "alignment": (
        "uniform-limit",
        "not aligned",
        BLOCK.format(1, "")
        + UBO.format(512)
        + f"gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, gl.getParameter(gl.UNIFORM_BUFFER_BINDING), 16, 16); // !\n{DRAW}",
    ),
    "samples": (
        "output-limit",
        "8 samples",
        build_webgl2_sample(
            RENDERBUFFER + "gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 8, gl.RGBA8, 4, 4); // !"
        ),
    ),
    "feedback": (
        "output-limit",
        "5 separate",
        build_webgl2_sample('gl.transformFeedbackVaryings(program, [..."abcde"], gl.SEPARATE_ATTRIBS); // !'),
    ),
}

NEAR_MISSES = {
    "vertex arrays by extension": build_sample(
        'const e = gl.getExtension("OES_vertex_array_object"); e.deleteVertexArrayOES(e.createVertexArrayOES()); e.bindVertexArrayOES(null);'
    ),
    "handled probe": build_probe_sample("", ""),
    "exactly the limit": build_sample(bind_texture("TEXTURE_2D") + upload_image(size="4096, 1")),
    "tries, checks, and falls back": build_sample(
        bind_texture("TEXTURE_2D")
        + upload_image(size="8192, 1")
        + "\nif (gl.getError()) "
        + upload_image(size="2048, 1")
    ),
    "adapts its image": build_sample(
        f"gl.uniform3f({TINT_LOCATION}, gl.getParameter(gl.MAX_TEXTURE_SIZE) / 8192, 0, 1);", TINT
    ),
    "follows the pixel ratio": build_sample(
        "canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);\ngl.viewport(0, 0, canvas.width, 200);"
    ),
    "optimised-away uniform": build_sample(
        'gl.uniform1f(gl.getUniformLocation(program, "spare"), undefined);',
        "uniform float spare; void main() { gl_FragColor = vec4(uv, 0, 1); }",
    ),
    "unused declarations": build_sample(
        fragment="uniform vec4 many[200]; uniform sampler2D maps[12]; void main() { gl_FragColor = vec4(uv, 0, 1); }"
    ),
    "primitive restart": build_sample(
        INDICES.format("0, 1, 2, 65535, 1, 2, 3"),
        draw="gl.drawElements(gl.TRIANGLE_STRIP, 7, gl.UNSIGNED_SHORT, 0);",
        version=2,
    ),
    "generated mipmaps": build_sample(
        bind_texture("TEXTURE_2D") + upload_image() + "gl.generateMipmap(gl.TEXTURE_2D);", TEXTURED
    ),
    "long loop that ends early": build_sample(
        fragment="void main() { float v = 0.0; for (int i = 0; i < 999999; i++) { if (i > 9) break; v += 0.1; }"
        "gl_FragColor = vec4(uv, v, 1); }"
    ),
    "time and randomness": build_sample(
        f"gl.uniform3f({TINT_LOCATION}, Math.random(), Date.now() % 7, performance.now());", TINT
    ),
}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_bad_example_violates_only_its_rule_and_good_example_none(analyze_script, rule):
    bad, good = (
        analyze_script(
            code,
            rule.example_device,
            lose_context=rule.id == "context-loss",
            include_cost_rules=rule.role == "cost",
        )
        for code in (rule.bad_example, rule.good_example)
    )
    assert {(f.rule, f.severity) for f in bad.findings} == {(rule.id, rule.severity)}, bad.findings
    assert (good.status, good.findings) == ("checked", [])


@pytest.mark.parametrize(("rule", "expected_text", "code"), VIOLATIONS.values(), ids=VIOLATIONS)
def test_one_cause_gives_one_finding_on_its_line(analyze_script, rule, expected_text, code):
    line = code[: code.index("// !")].count("\n") + 1
    findings = [finding for finding in analyze_script(code, "phone").findings if finding.severity != "hint"]
    assert [(finding.rule, finding.line) for finding in findings] == [(rule, line)], findings
    assert expected_text in findings[0].message


@pytest.mark.parametrize("code", NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_near_miss_is_not_reported(analyze_script, code):
    analysis = analyze_script(code, "laptop", "phone")
    assert (analysis.status, analysis.findings) == ("checked", [])


@pytest.mark.parametrize(
    ("rule", "device", "code"),
    [
        (
            "incomplete-texture",
            "phone",
            build_sample("", TEXTURED.replace("texture2D", "uv.x < 2.0 ? vec4(1) : texture2D")),
        ),
        ("bad-argument", "phone", build_sample("gl.bindFramebuffer(gl.FRAMEBUFFER, undefined);")),
        ("no-fallback", "legacy-phone", build_sample(version=2)),
        (
            "suspect-uniform",
            "phone",
            build_sample(
                'gl.uniformMatrix2fv(gl.getUniformLocation(program, "m"), false, [0, 0, 0, 0]);',
                "uniform mat2 m; void main() { gl_FragColor = vec4(m * uv, uv); }",
            ),
        ),
    ],
)
def test_violation_without_proven_effect_is_a_hint(analyze_script, rule, device, code):
    assert [(finding.rule, finding.severity) for finding in analyze_script(code, device).findings] == [
        (rule, "hint")
    ]


@pytest.mark.parametrize(
    ("statement", "rule"),
    [
        ("gl.createVertexArray();", "script-error"),
        ('if (!gl.texStorage2D) throw Error("Needs WebGL 2");', "no-fallback"),
    ],
)
def test_type_error_after_webgl1_fallback_is_not_skipped_rendering(analyze_script, statement, rule):
    code = build_sample(statement).replace(
        'canvas.getContext("webgl")', 'canvas.getContext("webgl2") ?? canvas.getContext("webgl")'
    )
    assert [(f.rule, f.devices) for f in analyze_script(code, "legacy-phone").findings] == [
        (rule, ["legacy-phone"])
    ]


def test_compile_error_is_one_finding_despite_different_logs(analyze_script):
    (finding,) = analyze_script(
        f"canvas.getContext('webgl').clear(0x4000);{get_all_rules()['shader-error'].bad_example}", "phone"
    ).findings
    assert finding.devices == ["desktop", "phone"]


def test_adapting_to_one_capability_does_not_suppress_another_finding(analyze_script):
    adaptation = "gl.lineWidth(gl.getParameter(gl.MAX_TEXTURE_SIZE) > 4096 ? 1 : 0.5);"
    analysis = analyze_script(get_all_rules()["depth-precision"].bad_example + adaptation, "legacy-phone")
    assert [finding.rule for finding in analysis.findings] == ["depth-precision"]


def test_oversized_upload_does_not_hide_an_incomplete_framebuffer(analyze_script):
    target = build_render_to_texture(
        'gl.getExtension("EXT_color_buffer_float");', "gl.RGBA16F, gl.RGBA, gl.FLOAT"
    )
    analysis = analyze_script(
        build_sample(bind_texture("TEXTURE_2D") + upload_image(size="8192, 1") + "\n" + target, version=2),
        "budget-phone",
    )
    assert {finding.rule for finding in analysis.findings} == {"size-limit", "float-render-target"}


def test_cascading_error_does_not_hide_another_cause_with_same_error_code(analyze_script):
    oversized_upload = (
        bind_texture("TEXTURE_2D") + upload_image(size="8192, 1") + "gl.generateMipmap(gl.TEXTURE_2D);"
    )
    analysis = analyze_script(get_all_rules()["float-mipmap"].bad_example + oversized_upload, "phone")
    assert {finding.rule for finding in analysis.findings} == {"size-limit", "float-mipmap"}


def test_missing_extension_is_reported_despite_later_failure(analyze_script):
    code = (
        get_all_rules()["unchecked-extension"].bad_example
        + bind_texture("TEXTURE_2D")
        + upload_image(size="8192, 1")
    )
    assert [finding.rule for finding in analyze_script(code, "phone").findings] == ["unchecked-extension"]


def test_a_repeated_fault_is_one_finding_with_a_count(analyze_script):
    (finding,) = analyze_script(
        build_sample("for (let i = 0; i < 50; i++) gl.enable(123);"), "phone"
    ).findings
    assert (finding.count, finding.devices) == (50, ["desktop", "phone"])


@pytest.mark.parametrize("seed", range(6))
def test_random_calls_never_crash_the_analysis(analyze_script, seed):
    names = [
        name
        for name in ENUM_VALUES
        if name.startswith(("TEXTURE_", "ARRAY_B", "ELEMENT_", "FRAMEBUFFER", "RGBA"))
    ]
    constants = [ENUM_VALUES[name] for name in random.Random(seed).sample(names, 12)]
    fuzz = f"""let state = {seed + 1};
    const pick = (list) => list[(state = (state * 16807) % 2147483647) % list.length];
    const pool = [0, 0, 1, 1, 2, 4, -1, 0.5, NaN, undefined, null, true, "2", "x", [1, 2], [[1]], {{}}, program,
      new Uint8Array(64), new Float32Array(16), gl.TEXTURE_2D, gl.TEXTURE_2D, gl.ARRAY_BUFFER, gl.FRAMEBUFFER,
      gl.ELEMENT_ARRAY_BUFFER, gl.RGBA, gl.FLOAT, gl.UNSIGNED_BYTE, gl.STATIC_DRAW, ...{constants}, {TINT_LOCATION}];
    const methods = Object.keys(Object.getPrototypeOf(gl)).filter((key) => typeof gl[key] === "function")
      .filter((key) => !key.endsWith("Instanced"));
    for (let i = 0; i < 6000; i++) {{
      const name = pick(methods);
      try {{
        const result = gl[name](...Array.from({{ length: gl[name].length + pick([0, 0, 3]) }}, () => pick(pool)));
        if (name.startsWith("create") && result && pool.length < 70) pool.push(result);
      }} catch {{}}
    }}"""
    analysis = analyze_script(build_sample(fuzz, TINT, version=1 + seed % 2), "legacy-phone", "phone")
    assert analysis.status == "checked"
    assert "gl-error" in {finding.rule for finding in analysis.findings}


def test_device_grid_does_not_label_stale_viewport_as_match(analyze_script):
    assert "wrong at this pixel ratio" in html.render_result(
        analyze_script(get_all_rules()["stale-viewport"].bad_example, "laptop")
    )


def test_tile_caption_names_later_capture(analyze_script):
    tint = "gl.getParameter(gl.MAX_TEXTURE_SIZE) < 8192 && (time > 1e6 || devicePixelRatio === 2)"
    code = build_sample(
        "", TINT, build_frame_loop(DRAW, f"gl.uniform3f({TINT_LOCATION}, Number({tint}), 1, 0);")
    )
    assert "adapted after an hour" in html.render_result(analyze_script(code, "phone", "legacy-phone"))
    assert "adapted after" not in html.render_result(analyze_script(code, "phone"))
