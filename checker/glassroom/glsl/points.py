"""Clamp the point size, and clip points whose center is outside the viewport."""

from .analysis import Shader
from .rewrite import Rewrite
from .syntax import Expression


def find_point_size_writes(shader: Shader) -> list[Expression]:
    """Return the reachable assignments to gl_PointSize or, if there are none, the references to it."""
    nodes = [
        node
        for node in shader.reachable_expressions
        if node.kind == "assign" and node.operands[0].text == "gl_PointSize"
    ]
    return nodes or [node for node in shader.reachable_expressions if node.text == "gl_PointSize"]


def may_exceed_point_size(shader: Shader, max_size: float = 1) -> bool:
    sizes = (node.operands[1].value if node.text == "=" else None for node in find_point_size_writes(shader))
    return any(size is None or size[0] > max_size for size in sizes)


def clamp_point_size(rewrite: Rewrite, max_size: float) -> None:
    if may_exceed_point_size(rewrite.shader, max_size):
        rewrite.epilogue.append(f"gl_PointSize = min(gl_PointSize, {float(max_size)});")


def clip_points(rewrite: Rewrite, viewport: tuple[int, ...], keep_overlapping: bool) -> None:
    """Discard each point whose center is outside `viewport`. The shader must be used only for points.

    With `keep_overlapping`, a point that overlaps the viewport is moved just inside it instead. Every host
    draws that point, so comparing the two images shows on any host whether it was visible.
    """
    if not may_exceed_point_size(rewrite.shader):
        return
    is_outside = "any(greaterThan(abs(gl_Position.xy), vec2(gl_Position.w){}))"
    margin = f" * (1.0 + (gl_PointSize - 1.0) / vec2{viewport})" if keep_overlapping else ""
    rewrite.epilogue.append(
        f"if ({is_outside.format(margin)}) gl_Position = vec4(0.0, 0.0, 2.0, 1.0); "
        f"else if ({is_outside.format('')}) "
        "gl_Position.xy = clamp(gl_Position.xy, -0.999 * gl_Position.w, 0.999 * gl_Position.w);"
    )
