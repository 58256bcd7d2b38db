"""Build the rules' sample scripts, so that each rule's file holds only the relevant statements."""

from textwrap import dedent, indent

GRADIENT = "void main() { gl_FragColor = vec4(uv, 0.5, 1); }"
TEXTURED = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, uv); }"
DRAW = "gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);"


def build_sample(
    body: str = "",
    fragment: str = GRADIENT,
    draw: str = DRAW,
    *,
    version: int = 1,
    vertex: str = "void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }",
) -> str:
    """Return a script that creates a program for one quad, runs `body`, and then runs `draw`."""
    lines = [
        f'const gl = canvas.getContext("{"webgl" if version == 1 else "webgl2"}");',
        "const program = kit.program(gl, `attribute vec2 corner; varying vec2 uv;",
        f"  {vertex}`,",
        "  `precision mediump float; varying vec2 uv;",
        f"  {fragment}`);",
        'kit.attribute(gl, program, "corner", 2, kit.quad);',
        dedent(body).strip(),
        draw,
    ]
    return "\n".join(filter(None, lines)) + "\n"


def build_render_to_texture(setup: str, allocation: str, before_draw: str = "") -> str:
    """Return a `build_sample` body that draws into a 4×4 texture. `allocation` is "internalformat, format, type"."""
    internal, format_, type_ = allocation.split(", ", 2)
    return f"""{setup}
const target = kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, {internal}, 4, 4, 0, {format_}, {type_}, null);
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
{before_draw}{DRAW}
gl.bindFramebuffer(gl.FRAMEBUFFER, null);"""


def build_point_sample(body: str = "", size: str = "gl_PointSize = 40.0;", position: str = "0, 0") -> str:
    vertex = f"void main() {{ uv = corner; {size} gl_Position = vec4({position}, 0, 1); }}"
    return build_sample(
        body, "void main() { gl_FragColor = vec4(1); }", "gl.drawArrays(gl.POINTS, 0, 1);", vertex=vertex
    )


def build_frame_loop(body: str, draw: str = DRAW) -> str:
    """Return a `draw` argument for `build_sample` that runs `draw` and then `body` in every frame."""
    lines = "\n".join(filter(None, (draw, dedent(body).strip())))
    loop_body = indent(f"{lines}\nrequestAnimationFrame(frame);", "  ")
    return f"requestAnimationFrame(function frame(time) {{\n{loop_body}\n}});"


def build_striped_texture(side: int, filter_: str = "LINEAR") -> str:
    """Return a `build_sample` body that creates a square, striped texture."""
    data = f"new Uint8Array({side} * {side} * 4).map((_, i) => i | 127)"
    return f"kit.texture(gl, gl.{filter_}, {{ width: {side}, height: {side}, data: {data} }});"


def build_link_sample(
    program_count: int, after_compile: str = "", after_link: str = "", at_end: str = ""
) -> str:
    """Return a script that links programs without `kit`, and draws with the last. Each string is a statement."""
    return f"""const gl = canvas.getContext("webgl2");
const programs = Array.from({{ length: {program_count} }}, (_, i) => {{
  const program = gl.createProgram();
  ["attribute vec2 corner; void main() {{ gl_Position = vec4(corner, 0, 1); }}",
    `void main() {{ gl_FragColor = vec4(0.${{i}}, 1, 0, 1); }}`].forEach((source, stage) => {{
    const shader = gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    {after_compile}
  }});
  gl.linkProgram(program);
  {after_link}
  return program;
}});
{at_end}
gl.useProgram(programs.at(-1));
kit.attribute(gl, programs.at(-1), "corner", 2, kit.quad);
{DRAW}
"""
