"""Only small textures keep a run of draws apart.

A draw can read only the textures that are bound, so each switch ends a batch. Small images fit side by
side in an atlas, or as the layers of an array texture, and then need no switch.
"""

from collections.abc import Iterator

from ...gl.draws import DRAW_PATTERN
from ...gl.enums import GL
from ...gl.objects import Texture
from ...gl.state import State
from ...recording import Call
from ..api import Rule, Threshold
from ..helpers.batching import BatchTracker
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import TEXTURED, build_sample
from ..violations import Violation

_VERTEX = "void main() { uv = vec2(corner.x * 0.5 + 0.5, 0.5); gl_Position = vec4(corner, 0, 1); }"
_STRIPS = """const colours = Uint8Array.from({ length: 20 * 4 }, (_, i) => i * 3);
const edges = Array.from({ length: 21 }, (_, i) => [i / 10 - 1, -1, i / 10 - 1, 1]);
kit.attribute(gl, program, "corner", 2, edges.flat());"""
RULE = Rule(
    "texture-switching",
    "warning",
    __doc__,
    lesson="06-batching",
    advice="Pack the images into an atlas or an array texture, and draw once.",
    bad_example=build_sample(
        _STRIPS,
        TEXTURED,
        """const textures = Array.from({ length: 20 }, (_, i) =>
  kit.texture(gl, gl.NEAREST, { width: 1, height: 1, data: colours.subarray(4 * i) }));
textures.forEach((texture, i) => {
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.drawArrays(gl.TRIANGLE_STRIP, 2 * i, 4);
});""",
        vertex=_VERTEX,
    ),
    good_example=build_sample(
        _STRIPS,
        TEXTURED,
        "kit.texture(gl, gl.NEAREST, { width: 20, height: 1, data: colours });\n"
        "gl.drawArrays(gl.TRIANGLE_STRIP, 0, 42);",
        vertex=_VERTEX,
    ),
    role="cost",
    thresholds={
        "switches": Threshold(15, "switches in a frame, for one program"),
        "side": Threshold(256, "the longest side of a small texture"),
        "vertices": Threshold(1000, "the most vertices that a small draw has"),
    },
)


@RULE.register_visitor
class TextureSwitchTracker(RecurringCallTracker):
    method_pattern = DRAW_PATTERN

    def initialize_state(self) -> None:
        self.batch_tracker, self.max_vertices = (
            self.visitors.get_visitor(BatchTracker),
            RULE.get_threshold(self.run, "vertices"),
        )
        self.max_side = RULE.get_threshold(self.run, "side")

    def _is_small(self, texture: Texture | None) -> bool:
        base = texture.base if texture and texture.target == GL.TEXTURE_2D and not texture.rendered else None
        return base is not None and max(base.width, base.height) <= self.max_side

    def visit_call(self, call: Call, gl: State) -> None:
        switched_textures = (
            self.batch_tracker.switched_textures if self.batch_tracker.is_batchable(self.max_vertices) else []
        )
        if gl.program and switched_textures and all(map(self._is_small, switched_textures)):
            self.record_call(gl.program.label, call)

    def iter_violations(self) -> Iterator[Violation]:
        for recurring_call in self.iter_tracked_calls():
            if recurring_call.max_count >= RULE.get_threshold(self.run, "switches"):
                yield recurring_call.create_violation(
                    "A switch between small textures is all that splits "
                    f"{recurring_call.max_count:,} draws in a frame, "
                    f"with {recurring_call.key}, from the one before."
                )
