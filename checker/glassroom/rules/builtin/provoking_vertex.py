"""`flat` varyings take their value from the last vertex, on a device that would rather use the first.

OpenGL uses a primitive's last vertex, and Direct3D, Metal and Vulkan its first, so a browser on those
has to rewrite the indices. It offers WEBGL_provoking_vertex exactly where that is so.
"""

from collections.abc import Iterator

from ...gl.draws import DRAW_PATTERN
from ...gl.enums import GL
from ...gl.objects import Program
from ...gl.state import State
from ...recording import Call
from ..api import Rule
from ..helpers.samples import DRAW
from ..violations import Violation
from ..visitors import CallVisitor

_FLAT = f"""const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner; flat out float shade; void main() {{{{ shade = 0.5; gl_Position = vec4(corner, 0, 1); }}}}`,
  `#version 300 es
  precision mediump float; flat in float shade; out vec4 colour; void main() {{{{ colour = vec4(shade); }}}}`);
kit.attribute(gl, program, "corner", 2, kit.quad);
{{}}{DRAW}
"""
RULE = Rule(
    "provoking-vertex",
    "hint",
    __doc__,
    lesson="07-shaders",
    advice="Where the extension is offered, choose FIRST_VERTEX_CONVENTION_WEBGL and put the value on that vertex.",
    bad_example=_FLAT.format(""),
    good_example=_FLAT.format(
        'const order = gl.getExtension("WEBGL_provoking_vertex");\n'
        "order?.provokingVertexWEBGL(order.FIRST_VERTEX_CONVENTION_WEBGL);\n"
    ),
    role="cost",
    needs_visitor=lambda run: "WEBGL_provoking_vertex" in run.device.extensions,
    example_device="laptop",
)


@RULE.register_visitor
class LastVertexDrawVisitor(CallVisitor):
    method_pattern = DRAW_PATTERN

    def initialize_state(self) -> None:
        self.first_draw_indices: dict[Program, int] = {}

    def visit_call(self, call: Call, gl: State) -> None:
        uses_first_vertex = gl.settings.get("provokingVertex") == (GL.FIRST_VERTEX_CONVENTION_WEBGL,)
        if gl.program and not uses_first_vertex and call.args[0] != GL.POINTS:
            self.first_draw_indices.setdefault(gl.program, call.index)

    def iter_violations(self) -> Iterator[Violation]:
        for program, call_index in self.first_draw_indices.items():
            shader = self.run.get_fragment_shader(program.link)
            if shader and (
                flat_input := next(
                    (variable for variable in shader.get_used_variables("input") if variable.is_flat), None
                )
            ):
                yield Violation(
                    f"`{flat_input.name}` is flat, and is drawn with the last-vertex convention.",
                    call_index,
                    subject="flat",
                )
