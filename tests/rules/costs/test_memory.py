import pytest

from glassroom.rules.helpers.samples import build_frame_loop, build_sample
from tests.rules.costs.tables import create_table_tests

pytestmark = pytest.mark.browser

BUFFER = "const buffer = gl.createBuffer(); gl.bindBuffer(gl.ARRAY_BUFFER, buffer); gl.bufferData(gl.ARRAY_BUFFER, 4096, gl.STATIC_DRAW);"
FENCE = "gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)"
HUGE = "const texture = kit.texture(gl, gl.LINEAR); gl.texStorage2D(gl.TEXTURE_2D, {}, gl.{}, 4096, 4096);"
PROBE = 'new OffscreenCanvas(1, 1).getContext("webgl")'


def build_animated_sample(body, setup=""):
    return build_sample(f"let n = 0; const kept = []; {setup}", draw=build_frame_loop(body), version=2)


VIOLATIONS = {
    "buffers": ("leaked-object", "warning", "Buffer objects", build_animated_sample(f"{BUFFER} // !")),
    "kept in a list": (
        "leaked-object",
        "warning",
        "KiB",
        build_animated_sample(f"{BUFFER} kept.push(buffer); // !"),
    ),
    "fences": ("leaked-object", "warning", "Sync objects", build_animated_sample(f"{FENCE}; // !")),
    "every other frame": (
        "leaked-object",
        "warning",
        "Buffer objects",
        build_animated_sample(f"if (n++ % 2) {{ {BUFFER} }} // !"),
    ),
    "programs": (
        "leaked-object",
        "warning",
        "Program objects",
        build_animated_sample(
            'kit.program(gl, `void main() { gl_Position = vec4(${n++}); }`, "void main() { gl_FragColor = vec4(1); }"); // !'
        ),
    ),
    "padded and mipmapped": (
        "vram-budget",
        "warning",
        "85.3 MiB",
        build_sample(f"for (const _ of [1, 2]) {{ {HUGE.format(13, 'RGB8')} }} // !", version=2),
    ),
}
NEAR_MISSES = {
    "deleted a frame later": (
        "leaked-object",
        build_animated_sample(f"{BUFFER} gl.deleteBuffer(kept.pop() ?? null); kept.push(buffer);"),
    ),
    "a ring of three": (
        "leaked-object",
        build_animated_sample(f"kept.push({FENCE}); if (kept.length > 3) gl.deleteSync(kept.shift());"),
    ),
    "loaded a frame at a time": (
        "leaked-object",
        build_animated_sample(f"if (++n < 20) {{ {BUFFER} kept.push(buffer); }}"),
    ),
    "all in use": (
        "leaked-object",
        build_animated_sample(
            f"{BUFFER} kept.push(buffer); for (const one of kept) gl.bindBuffer(gl.ARRAY_BUFFER, one);"
        ),
    ),
    "one after another": (
        "vram-budget",
        build_sample(
            f"for (const _ of [1, 2]) {{ {HUGE.format(1, 'RGBA8')} gl.deleteTexture(texture); }}", version=2
        ),
    ),
    "one probe": ("abandoned-context", build_sample(f"{PROBE};")),
    "all drawn with": (
        "abandoned-context",
        build_animated_sample(
            "for (const one of others) one.clear(one.COLOR_BUFFER_BIT);",
            f"const others = [1, 2, 3].map(() => {PROBE});",
        ),
    ),
    "saves its state": (
        "unload-cleanup",
        build_sample('addEventListener("beforeunload", () => gl.deleteProgram(program));'),
    ),
}
test_fires, test_silent = create_table_tests(VIOLATIONS, NEAR_MISSES)


def test_context_evicted_by_the_programs_own_contexts_has_status_context_lost(analyze_script):
    analysis = analyze_script(
        build_sample(f"const kept = Array.from({{ length: 5 }}, () => {PROBE});"), include_cost_rules=True
    )
    assert (analysis.status, "created 6 contexts" in analysis.detail) == ("context-lost", True)


TEXTURES = """const {{ gl }} = painter(c), kept = [];
for (let i = 0; i < 12; i++) {{
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture); gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 64, 64, 0, gl.RGBA, gl.UNSIGNED_BYTE, null); {}
}}
gl.drawArrays(gl.POINTS, 0, 1);"""
THUMBNAILS = """for (let i = 0; i < 20; i++) {{
  const canvas = document.createElement("canvas"), paint = painter(canvas);
  paint(); document.body.append(Object.assign(new Image(), {{ src: canvas.toDataURL() }})); {}
}}"""
RELEASE = 'paint.gl.getExtension("WEBGL_lose_context").loseContext();'
PAGES = {
    "dropped": ("leaked-object", TEXTURES.format(""), [4]),
    "cached": ("leaked-object", TEXTURES.format("kept.push(texture);"), []),
    "deleted": ("leaked-object", TEXTURES.format("gl.deleteTexture(texture);"), []),
    "thumbnails": ("abandoned-context", THUMBNAILS.format(""), [3]),
    "released thumbnails": ("abandoned-context", THUMBNAILS.format(RELEASE), []),
    "unload": (
        "unload-cleanup",
        f'const paint = painter(c); paint();\naddEventListener("unload", () => {{ {RELEASE} }});',
        [3],
    ),
    "pagehide": (
        "unload-cleanup",
        f"const paint = painter(c); paint();\nonpagehide = () => {{ {RELEASE} }};",
        [3],
    ),
    "heard, but not prevented": (
        "context-loss",
        'c.addEventListener("webglcontextlost", () => {});\npainter(c)();',
        [3],
    ),
    "prevented from above": (
        "context-loss",
        'addEventListener("webglcontextlost", (event) => event.preventDefault(), true);\n'
        'const start = () => painter(c)(); c.addEventListener("webglcontextrestored", start); start();',
        [],
    ),
    "never restored": ("context-loss", "function start() {\n  painter(c)();\n}\nstart();", [5]),
}


@pytest.mark.parametrize(("rule", "script", "lines"), PAGES.values(), ids=PAGES)
def test_page_has_findings_on_expected_lines(find_finding_lines, rule, script, lines):
    assert find_finding_lines(rule, f"<script>{script}</script>") == lines
