import pytest

from glassroom.rules.helpers.samples import DRAW, TEXTURED, build_frame_loop, build_sample
from tests.rules.costs.tables import create_table_tests

pytestmark = pytest.mark.browser

FADED = "uniform float fade; void main() { gl_FragColor = vec4(uv * fade, 0, 1); }"
FADE = 'const fade = gl.getUniformLocation(program, "fade"); gl.uniform1f(fade, 1); gl.viewport(0, 0, 8, 8);'
SET_POINTER = "gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);"
ATTACH = "gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, {}, 0);"
TARGET = "gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());"
LARGE_ARRAY = "const data = new Float32Array(9000); data.set(kit.quad);"
UPLOAD = "gl.bufferData(gl.ARRAY_BUFFER, data, gl.DYNAMIC_DRAW);"
CANVAS = (
    'const label = new OffscreenCanvas(64, 64), pen = label.getContext("2d"); kit.texture(gl, gl.LINEAR);'
)
FROM_CANVAS = "gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, label);"


def build_draw_loop_sample(body, count=40, setup="", draw=DRAW):
    return build_sample(
        FADE + setup, FADED, f"for (let i = 0; i < {count}; i++) {{ {body}\n{draw} // !\n}}", version=2
    )


def create_textures(side, count=2):
    return f"const textures = Array.from({{ length: {count} }}, () => kit.texture(gl, gl.NEAREST, {{ width: {side}, height: {side}, data: null }}));"


def build_switching_sample(side, index):
    loop = (
        f"for (let i = 0; i < 24; i++) {{ gl.bindTexture(gl.TEXTURE_2D, textures[{index}]);\n{DRAW} // !\n}}"
    )
    return build_sample(f"{create_textures(side)} gl.viewport(0, 0, 8, 8);", TEXTURED, loop)


def build_animated_sample(body, setup=""):
    return build_sample(f"let n = 0; {FADE} {setup}", FADED, build_frame_loop(body), version=2)


def attach_renderbuffer(storage, point):
    return f"""{{ const buffer = gl.createRenderbuffer(); gl.bindRenderbuffer(gl.RENDERBUFFER, buffer); gl.{storage}, 320, 200);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.{point}, gl.RENDERBUFFER, buffer); }}"""


MULTISAMPLED_TARGET = TARGET + attach_renderbuffer(
    "renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl.RGBA8", "COLOR_ATTACHMENT0"
)
DEPTH_TARGET = TARGET + attach_renderbuffer(
    "renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH24_STENCIL8", "DEPTH_STENCIL_ATTACHMENT"
)
INVALIDATE = "gl.invalidateFramebuffer(gl.READ_FRAMEBUFFER, [gl.COLOR_ATTACHMENT0]);"
RESOLVE = """gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
gl.blitFramebuffer(0, 0, 320, 200, 0, 0, 320, 200, gl.COLOR_BUFFER_BIT, gl.NEAREST);"""


def build_resolve_sample(body):
    setup = f"{MULTISAMPLED_TARGET} const samples = gl.getParameter(gl.FRAMEBUFFER_BINDING);"
    frame = build_frame_loop(body, "gl.bindFramebuffer(gl.FRAMEBUFFER, samples);")
    return build_sample(setup, draw=frame, version=2).replace('"webgl2"', '"webgl2", { antialias: false }')


def build_pool_sample(is_attached):
    """Each frame attaches a texture to the next of 50 framebuffers."""
    attach = ATTACH.format("textures[0]")
    setup = f"""{create_textures(8)} const pool = Array.from({{ length: 50 }}, () => {{
      {TARGET} {attach if is_attached else ""} return gl.getParameter(gl.FRAMEBUFFER_BINDING); }});"""
    unbind = "gl.bindFramebuffer(gl.FRAMEBUFFER, null);"
    return build_animated_sample(
        f"gl.bindFramebuffer(gl.FRAMEBUFFER, pool[n++]);\n{attach} // !\n{unbind}", setup + unbind
    )


def build_new_array_sample(prepare_buffer):
    """Each frame draws with a new vertex array."""
    create = f"gl.bindVertexArray(gl.createVertexArray()); {prepare_buffer}"
    return build_animated_sample(
        f"{create}\ngl.enableVertexAttribArray(0); // !\n{SET_POINTER} {DRAW}", LARGE_ARRAY
    )


def build_invalidation_sample(invalidation, clear="gl.clear(gl.COLOR_BUFFER_BIT);"):
    return "let n = 0; " + build_resolve_sample(f"{clear}\n{DRAW} // !\n{RESOLVE} {invalidation}")


INVALIDATE_ROWS = "gl.invalidateSubFramebuffer(gl.READ_FRAMEBUFFER, [gl.COLOR_ATTACHMENT0], 0, {}, 320, {});"
VIOLATIONS = {
    "separated by empty clears": (
        "unbatched-draws",
        "warning",
        "39 small",
        build_draw_loop_sample("gl.clear(0);"),
    ),
    "separated by empty draws": (
        "unbatched-draws",
        "warning",
        "39 small",
        build_draw_loop_sample("gl.drawArrays(gl.LINES, 0, 0);"),
    ),
    "vertex array rebuilt": ("vao-mutation", "warning", "identical", build_new_array_sample("")),
    "framebuffer pool": ("framebuffer-mutation", "warning", "or another", build_pool_sample(False)),
    "pool attached again": ("framebuffer-mutation", "hint", "or another", build_pool_sample(True)),
    "invalidated once": (
        "missing-invalidate",
        "hint",
        "only some frames",
        build_invalidation_sample(f"if (!n++) {INVALIDATE}"),
    ),
    "invalidated in alternate frames": (
        "missing-invalidate",
        "hint",
        "only some frames",
        build_invalidation_sample(f"if (n++ % 2) {INVALIDATE}"),
    ),
    "one row invalidated": (
        "missing-invalidate",
        "hint",
        "written out",
        build_invalidation_sample(INVALIDATE_ROWS.format(0, 1)),
    ),
    "uniforms differ": (
        "unbatched-draws",
        "warning",
        "39 small draws",
        build_draw_loop_sample("gl.uniform1f(fade, i / 40);"),
    ),
    "state set but the same": (
        "unbatched-draws",
        "warning",
        "39 small",
        build_draw_loop_sample("gl.useProgram(program); gl.disable(gl.BLEND); gl.enable(gl.BLEND);"),
    ),
    "one instance each": (
        "unbatched-draws",
        "warning",
        "39 small",
        build_draw_loop_sample("", draw="gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, 1);"),
    ),
    "alternating icons": ("texture-switching", "warning", "23 draws", build_switching_sample(16, "i % 2")),
    "toggled": (
        "vao-mutation",
        "warning",
        "2 times",
        build_animated_sample("gl.disableVertexAttribArray(0); // !\ngl.enableVertexAttribArray(0);"),
    ),
    "pointed the same": (
        "vao-mutation",
        "hint",
        "already point",
        build_animated_sample(f"{SET_POINTER} // !"),
    ),
    "ping-pong": (
        "framebuffer-mutation",
        "warning",
        "framebuffer 1",
        build_animated_sample(
            ATTACH.format("textures[n++ % 2]") + " // !",
            create_textures(8) + TARGET + ATTACH.format("textures[1]"),
        ),
    ),
    "attached the same": (
        "framebuffer-mutation",
        "hint",
        "again",
        build_animated_sample(
            ATTACH.format("textures[0]") + " // !", create_textures(8) + TARGET + ATTACH.format("textures[0]")
        ),
    ),
    "attribute lookup": (
        "per-frame-setup",
        "warning",
        "getAttribLocation",
        build_animated_sample('gl.getAttribLocation(program, "corner"); // !'),
    ),
    "extension lookup": (
        "per-frame-setup",
        "warning",
        "getExtension",
        build_animated_sample('gl.getExtension("WEBGL_lose_context"); // !'),
    ),
    "rebuilt": (
        "per-frame-setup",
        "warning",
        "linked again",
        build_animated_sample(
            'kit.program(gl, "void main() { gl_Position = vec4(0); }", "void main() { gl_FragColor = vec4(1); }"); // !'
        ),
    ),
    "same vertices": (
        "per-frame-setup",
        "warning",
        "35.2 KiB",
        build_animated_sample(f"{UPLOAD} // !", LARGE_ARRAY),
    ),
    "same vertices after orphaning": (
        "per-frame-setup",
        "warning",
        "35.2 KiB",
        build_animated_sample(
            "gl.bufferData(gl.ARRAY_BUFFER, 36000, gl.DYNAMIC_DRAW);\ngl.bufferSubData(gl.ARRAY_BUFFER, 0, data); // !",
            LARGE_ARRAY,
        ),
    ),
    "one buffer for two shapes": (
        "per-frame-setup",
        "warning",
        "2 times",
        build_animated_sample(f"for (const i of [1, 2]) {{ data[9] = i; {UPLOAD} }} // !", LARGE_ARRAY),
    ),
    "same canvas": (
        "per-frame-setup",
        "warning",
        "texImage2D",
        build_animated_sample(f"{FROM_CANVAS} // !", CANVAS),
    ),
    "a few bytes": (
        "per-frame-setup",
        "hint",
        "32 bytes",
        build_animated_sample("gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.from(kit.quad)); // !"),
    ),
    "same uniform": (
        "redundant-state",
        "hint",
        "12 of uniform1f",
        build_animated_sample("for (let i = 0; i < 12; i++) gl.uniform1f(fade, 1); // !"),
    ),
    "same blend": (
        "redundant-state",
        "hint",
        "12 of blendFunc",
        build_animated_sample(
            "for (let i = 0; i < 12; i++) gl.blendFunc(1, 1); // !", "gl.blendFuncSeparate(1, 1, 1, 1);"
        ),
    ),
    "samples": (
        "missing-invalidate",
        "hint",
        "multisampled COLOR",
        build_sample(MULTISAMPLED_TARGET, draw=f"{DRAW} // !", version=2),
    ),
    "invalidated before the pass": (
        "missing-invalidate",
        "hint",
        "written out",
        build_resolve_sample(f"{INVALIDATE} {DRAW} // !\n{RESOLVE}"),
    ),
    "invalidated before the resolve": (
        "missing-invalidate",
        "warning",
        "before blitFramebuffer",
        build_resolve_sample(f"{DRAW}\n{INVALIDATE} // !\n{RESOLVE}"),
    ),
    "another attachment": (
        "missing-invalidate",
        "hint",
        "DEPTH_STENCIL",
        build_sample(
            DEPTH_TARGET,
            draw=f"{DRAW} // !\ngl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.COLOR_ATTACHMENT0]);",
            version=2,
        ),
    ),
}
NEAR_MISSES = {
    "separated by depth clears": (
        "unbatched-draws",
        build_draw_loop_sample("gl.clear(gl.DEPTH_BUFFER_BIT);"),
    ),
    "new vertex arrays for new buffers": (
        "vao-mutation",
        build_new_array_sample(f"gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer()); {UPLOAD}"),
    ),
    "two framebuffers created on first use": (
        "framebuffer-mutation",
        build_animated_sample(
            f"if (n < 2) {{ {TARGET} {ATTACH.format('textures[n++]')} }}", create_textures(8)
        ),
    ),
    "first frame not invalidated": (
        "missing-invalidate",
        build_invalidation_sample(f"if (n++) {INVALIDATE}"),
    ),
    "accumulated over four frames": (
        "missing-invalidate",
        build_invalidation_sample(
            f"if (++n % 4 === 0) {INVALIDATE}", "if (n % 4 === 0) gl.clear(gl.COLOR_BUFFER_BIT);"
        ),
    ),
    "invalidated in two halves": (
        "missing-invalidate",
        build_invalidation_sample(INVALIDATE_ROWS.format(0, 100) + INVALIDATE_ROWS.format(100, 100)),
    ),
    "only the viewport invalidated": (
        "missing-invalidate",
        build_invalidation_sample(INVALIDATE_ROWS.format(0, 50), "gl.viewport(0, 0, 320, 50);"),
    ),
    "a few": ("unbatched-draws", build_draw_loop_sample("", 20)),
    "instanced": (
        "unbatched-draws",
        build_draw_loop_sample("", draw="gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, 9);"),
    ),
    "blending differs": (
        "unbatched-draws",
        build_draw_loop_sample("gl.blendFunc(i % 2, 1);", setup="gl.enable(gl.BLEND);"),
    ),
    "own viewports": ("unbatched-draws", build_draw_loop_sample("gl.viewport(i, 0, 8, 8);")),
    "large meshes": (
        "unbatched-draws",
        build_draw_loop_sample("", setup=LARGE_ARRAY + UPLOAD, draw="gl.drawArrays(gl.TRIANGLES, 6, 3000);"),
    ),
    "split by textures": ("unbatched-draws", build_switching_sample(16, "i % 2").replace("24", "80")),
    "sorted": ("texture-switching", build_switching_sample(16, "i < 12 ? 0 : 1")),
    "large textures": ("texture-switching", build_switching_sample(1024, "i % 2")),
    "refilled, not pointed": ("vao-mutation", build_animated_sample(UPLOAD, LARGE_ARRAY)),
    "pointed while loading": (
        "vao-mutation",
        build_animated_sample(
            f"if (++n < 3) {{ gl.disableVertexAttribArray(0); {SET_POINTER} gl.enableVertexAttribArray(0); }}"
        ),
    ),
    "on a resize": (
        "framebuffer-mutation",
        build_animated_sample(
            "if (++n === 3) " + ATTACH.format("textures[0]"),
            create_textures(8) + TARGET + ATTACH.format("textures[1]"),
        ),
    ),
    "changed far in": ("per-frame-setup", build_animated_sample(f"data[8999] = ++n; {UPLOAD}", LARGE_ARRAY)),
    "changed in the lowest bit": (
        "per-frame-setup",
        build_animated_sample(f"new Uint32Array(data.buffer)[20] = 0xff000000 + ++n; {UPLOAD}", LARGE_ARRAY),
    ),
    "repainted canvas": (
        "per-frame-setup",
        build_animated_sample(f"pen.fillRect(++n, 0, 1, 1); {FROM_CANVAS}", CANVAS),
    ),
    "a new name each frame": (
        "per-frame-setup",
        build_animated_sample('gl.getAttribLocation(program, "name" + ++n);'),
    ),
    "really changed": (
        "redundant-state",
        build_animated_sample(
            "for (let i = 0; i < 40; i++) { gl.uniform1f(fade, i); gl.depthMask(i % 2 > 0); }"
        ),
    ),
    "depth and stencil named apart": (
        "missing-invalidate",
        build_sample(
            DEPTH_TARGET,
            draw=f"{DRAW} gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.DEPTH_ATTACHMENT, gl.STENCIL_ATTACHMENT]);",
            version=2,
        ),
    ),
    "invalidated after the resolve": (
        "missing-invalidate",
        build_resolve_sample(f"{DRAW} {RESOLVE} {INVALIDATE}"),
    ),
    "invalidated, cleared and resolved": (
        "missing-invalidate",
        build_resolve_sample(f"{INVALIDATE} gl.clear(gl.COLOR_BUFFER_BIT); {RESOLVE}"),
    ),
    "shadow map": (
        "missing-invalidate",
        build_sample(
            f"""const map = kit.texture(gl, gl.NEAREST); gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, 8, 8); {create_textures(1, 1)}
            {TARGET} {ATTACH.format("map").replace("COLOR_ATTACHMENT0", "DEPTH_ATTACHMENT")} {DRAW}
            gl.bindFramebuffer(gl.FRAMEBUFFER, null); gl.bindTexture(gl.TEXTURE_2D, map);""",
            TEXTURED,
            version=2,
        ),
    ),
}
test_fires, test_silent = create_table_tests(VIOLATIONS, NEAR_MISSES)
