"""The viewport fits its target only at some pixel ratios.

The viewport is in the target's pixels, and does not follow when a canvas is resized. One that is never
set, or is set from a CSS size, is right at a ratio of 1 and covers only a corner of a phone's screen.
One that was never set and fits on no device is a hint.
"""

from collections.abc import Hashable
from dataclasses import dataclass

from ...gl.draws import DRAW_PATTERN
from ...gl.state import State
from ...recording import Call
from ..api import Rule, RuleTag
from ..context import RuleContext
from ..helpers.samples import build_sample
from ..violations import Violation
from ..visitors import CallVisitor

_SIZE = """canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);"""
RULE = Rule(
    "stale-viewport",
    "error",
    __doc__,
    lesson="09-canvas",
    advice="After each resize and each change of target, set the viewport from that target's own size.",
    bad_example=build_sample(_SIZE),
    good_example=build_sample(f"{_SIZE}\ngl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);"),
    role="cause",
    tags=(RuleTag.INVALIDATES_REFERENCE,),
)


@dataclass
class ViewportBounds:
    """The bounding box of the viewports of one frame's draw calls to one render target."""

    frame: int
    size: tuple[int, int]
    box: tuple[int, ...]
    source_call_index: int
    is_default: bool

    def covers_target(self, tolerance: float) -> bool:
        return all(
            abs(edge - expected) <= tolerance
            for edge, expected in zip(self.box, (0, 0, *self.size), strict=True)
        )


@RULE.register_visitor
class ViewportVisitor(CallVisitor):
    method_pattern = DRAW_PATTERN

    def initialize_state(self) -> None:
        # By context and render target, for the last frame that drew to it.
        self.bounds_by_target: dict[tuple[int, str], ViewportBounds] = {}
        self._last_state: Hashable = None

    def visit_call(self, call: Call, gl: State) -> None:
        if (
            state := (call.context, gl.frame_index, gl.draw_framebuffer, gl.viewport, gl.size)
        ) == self._last_state:
            return
        self._last_state, size, (x, y, width, height) = state, gl.target_size, gl.viewport
        key = call.context, gl.draw_framebuffer.label if gl.draw_framebuffer else "the canvas"
        previous = self.bounds_by_target.get(key)
        box: tuple[int, ...] = x, y, x + width, y + height
        if previous and (previous.frame, previous.size) == (gl.frame_index, size):
            box = (
                *map(min, previous.box[:2], box[:2], strict=True),
                *map(max, previous.box[2:], box[2:], strict=True),
            )
        is_default = gl.viewport_call_index is None
        self.bounds_by_target[key] = ViewportBounds(
            gl.frame_index,
            size,
            box,
            gl.resize_call_index if gl.viewport_call_index is None else gl.viewport_call_index,
            is_default,
        )


@RULE.register_refinement
def find_stale_viewports(context: RuleContext) -> list[Violation]:
    visitor, desktop_visitor = (
        context.visitors.get_visitor(ViewportVisitor),
        (context.desktop_context or context).visitors.get_visitor(ViewportVisitor),
    )
    violations, ratio = [], context.run.device.pixel_ratio
    for key, bounds in visitor.bounds_by_target.items():
        desktop_bounds = desktop_visitor.bounds_by_target.get(key)
        is_ratio_dependent = (
            desktop_bounds
            and desktop_bounds.covers_target(1)
            and ratio != 1
            and (desktop_bounds.size, desktop_bounds.box) != (bounds.size, bounds.box)
        )
        if not bounds.covers_target(ratio + 1) and (
            is_ratio_dependent or (bounds.is_default and key[1] == "the canvas")
        ):
            width, height = bounds.box[2] - bounds.box[0], bounds.box[3] - bounds.box[1]
            message = f"At a pixel ratio of {ratio:g}, {key[1]} is {bounds.size[0]}×{bounds.size[1]}"
            message += f", and the viewport {'is still' if bounds.is_default else 'is'} {width}×{height}."
            violations.append(
                Violation(
                    message,
                    bounds.source_call_index,
                    subject=key,
                    severity=None if is_ratio_dependent else "hint",
                )
            )
    return violations
