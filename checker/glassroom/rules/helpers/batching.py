"""Find consecutive draw calls that could be merged into one batch."""

from collections.abc import Hashable

from ...gl.draws import DRAW_PATTERN, get_draw_range, is_draw
from ...gl.enums import GL
from ...gl.objects import Texture
from ...gl.state import State
from ...recording import Call
from ..visitors import CallVisitor


class BatchTracker(CallVisitor):
    """Compares each draw call with the previous one. Uniforms and vertex data may differ: they can be attributes."""

    # The other methods are barriers: a draw call cannot be reordered across them.
    method_pattern = (
        rf"{DRAW_PATTERN}|clear$|clearBuffer|blit|readPixels|"
        r"copy|\w*[tT]ex(Sub)?Image|generateMipmap|begin|end"
    )

    def initialize_state(self) -> None:
        self._state: Hashable = None
        self._textures: list[Texture | None] = []
        self._vertex_count = 0
        # Over the last two draw calls, if they have the same state.
        self._max_vertex_count: int | None = None
        # The textures of the latest draw call that differ from those of the previous one.
        self.switched_textures: list[Texture | None] = []

    def is_batchable(self, max_vertices: float) -> bool:
        """Return whether the last two draw calls share all state but textures, and neither exceeds `max_vertices`."""
        return self._max_vertex_count is not None and self._max_vertex_count <= max_vertices

    def visit_call(self, call: Call, gl: State) -> None:
        draw_extent = get_draw_range(call) if is_draw(call.name) else None
        self._max_vertex_count = None
        if (call.name == "clear" and not call.args[0]) or (
            draw_extent and not draw_extent.count * draw_extent.instances
        ):
            return  # A no-op does not separate the draw calls around it.
        if not draw_extent or draw_extent.instances != 1:
            self._state = None
            return
        mode = GL.TRIANGLES if call.args[0] in (GL.TRIANGLE_STRIP, GL.TRIANGLE_FAN) else call.args[0]
        fixed_function_state = gl.viewport, frozenset(gl.enabled), tuple(gl.settings.values())
        state = gl.frame_index, gl.program, gl.draw_framebuffer, mode, fixed_function_state
        textures = [sampling.texture for sampling in gl.get_sampler_bindings()]
        if state == self._state:
            self._max_vertex_count = max(self._vertex_count, draw_extent.count)
            self.switched_textures = [
                new for old, new in zip(self._textures, textures, strict=True) if old is not new
            ]
        self._state, self._textures, self._vertex_count = state, textures, draw_extent.count
