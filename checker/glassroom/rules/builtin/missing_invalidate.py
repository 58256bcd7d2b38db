"""Depth, stencil or multisampled data is stored after a pass, and never read.

A phone's GPU draws a tile at a time in fast memory, and then writes every attachment out to main memory
unless it is told that nobody needs it. WebGL 2 says so with `invalidateFramebuffer`, after the
last draw of every frame. Colour that is invalidated before its resolve is a warning: only some drivers still have it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...gl.draws import DRAW_PATTERN, is_draw
from ...gl.enums import GL, get_enum_name, to_integer
from ...gl.formats import format_bytes
from ...gl.objects import Attachment, Framebuffer, Image, Resource
from ...gl.state import State
from ...recording import Call
from ..api import Rule
from ..helpers.samples import DRAW, build_sample
from ..violations import Violation
from ..visitors import CallVisitor

_PASS = f"""gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
for (const [format, point] of [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT16, gl.DEPTH_ATTACHMENT]]) {{{{
  const buffer = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
  gl.renderbufferStorage(gl.RENDERBUFFER, format, 64, 64);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, buffer);
}}}}
{DRAW}
{{}}gl.bindFramebuffer(gl.FRAMEBUFFER, null);"""
RULE = Rule(
    "missing-invalidate",
    "hint",
    __doc__,
    lesson="06-batching",
    advice="Call invalidateFramebuffer on it when the pass, or its resolve, is done.",
    bad_example=build_sample(_PASS.format(""), version=2),
    good_example=build_sample(
        _PASS.format("gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.DEPTH_ATTACHMENT]);\n"), version=2
    ),
    role="cost",
)
_DEPTH_STENCIL_POINTS = (GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT, GL.DEPTH_STENCIL_ATTACHMENT)
# An attachment that is invalidated in some frames is reported if this many others store it needlessly.
MIN_WASTED_FRAMES = 2
MIN_WASTED_RATIO = 0.25


@dataclass
class AttachmentHistory:
    """The draw calls into one depth, stencil or multisampled image, and what became of their results."""

    description: str
    first_draw_indices: dict[int, int] = field(default_factory=dict)  # By frame.
    invalidated_frames: set[int] = field(default_factory=set)  # Invalidated after their last draw call.
    continued_frames: set[int] = field(default_factory=set)  # The next frame drew on top, without a clear.
    last_frame: int | None = None
    is_cleared: bool = False  # Since the last draw call.
    valid_pixel_count: int = 0  # Drawn, and not invalidated since.

    def record_draw(self, frame: int, call_index: int, pixel_count: int) -> None:
        if self.last_frame is not None and self.last_frame != frame and not self.is_cleared:
            self.continued_frames.add(self.last_frame)
        self.first_draw_indices.setdefault(frame, call_index)
        self.invalidated_frames.discard(frame)
        self.last_frame, self.is_cleared = frame, False
        self.valid_pixel_count = max(self.valid_pixel_count, pixel_count)

    def record_invalidation(self, frame: int, pixel_count: int) -> None:
        self.valid_pixel_count = max(0, self.valid_pixel_count - pixel_count)
        if frame == self.last_frame and not self.valid_pixel_count:
            self.invalidated_frames.add(frame)


@RULE.register_visitor
class AttachmentStoreVisitor(CallVisitor):
    method_pattern = f"{DRAW_PATTERN}|invalidate|blitFramebuffer|clear$|clearBuffer"

    def initialize_state(self) -> None:
        self.histories: dict[Resource, AttachmentHistory] = {}
        self.read_resources: set[Resource] = set()
        # By resource and frame, the index of an invalidation that no write has followed.
        self.invalidation_indices: dict[tuple[Resource, int], int] = {}
        self.early_invalidations: dict[Resource, Violation] = {}

    def visit_call(self, call: Call, gl: State) -> None:
        if gl.version == 1:
            return
        if call.name.startswith("invalidate"):
            self._visit_invalidation(call, gl)
            return
        if call.name == "blitFramebuffer":
            self._visit_blit(call, gl)
        for point, attachment, _ in _list_images(gl.draw_framebuffer):
            self.invalidation_indices.pop((attachment.owner, gl.frame_index), None)
            if (history := self.histories.get(attachment.owner)) and _clears_point(call, point):
                history.is_cleared = True
        if is_draw(call.name):
            self._visit_draw(call, gl)

    def _visit_draw(self, call: Call, gl: State) -> None:
        self.read_resources.update(
            sampling.texture for sampling in gl.get_sampler_bindings() if sampling.texture
        )
        if not (framebuffer := gl.draw_framebuffer):
            return
        scissor = gl.settings.get("scissor") if GL.SCISSOR_TEST in gl.enabled else None
        for point, attachment, image in _list_images(framebuffer):
            if image.samples <= 1 and point not in _DEPTH_STENCIL_POINTS:
                continue
            if attachment.owner not in self.histories:
                kind = f"multisampled {get_enum_name(point)}" if image.samples > 1 else get_enum_name(point)
                description = f"The {kind} of {framebuffer.label} ({format_bytes(image.bytes)})"
                self.histories[attachment.owner] = AttachmentHistory(description)
            pixel_count = _count_pixels(image, gl.viewport, scissor)
            self.histories[attachment.owner].record_draw(gl.frame_index, call.index, pixel_count)

    def _visit_invalidation(self, call: Call, gl: State) -> None:
        rectangle = call.args[2:6] if call.name == "invalidateSubFramebuffer" else None
        for point, attachment, image in _list_images(gl.get_bound_framebuffer(call.args[0])):
            if _includes_point(gl.list_argument or [], point):
                if history := self.histories.get(attachment.owner):
                    history.record_invalidation(gl.frame_index, _count_pixels(image, rectangle))
                if rectangle is None:
                    self.invalidation_indices[attachment.owner, gl.frame_index] = call.index

    def _visit_blit(self, call: Call, gl: State) -> None:
        mask, color_buffers = to_integer(call.args[8]), []
        for point, attachment, image in _list_images(gl.read_framebuffer):
            if point not in _DEPTH_STENCIL_POINTS:
                color_buffers.append(attachment.owner)
            elif mask & ~GL.COLOR_BUFFER_BIT and image.samples <= 1:
                self.read_resources.add(attachment.owner)
        # Any of several color attachments may be the read buffer.
        is_invalidated = all((owner, gl.frame_index) in self.invalidation_indices for owner in color_buffers)
        if mask & GL.COLOR_BUFFER_BIT and color_buffers and is_invalidated:
            owner = color_buffers[0]
            message = f"This throws away {owner.label} before blitFramebuffer has read it."
            violation = Violation(
                message, self.invalidation_indices[owner, gl.frame_index], severity="warning"
            )
            self.early_invalidations.setdefault(owner, violation)

    def iter_violations(self) -> Iterator[Violation]:
        yield from self.early_invalidations.values()
        for owner, history in self.histories.items():
            if owner not in self.read_resources and (frame := self._find_wasted_frame(history)) is not None:
                message = f"{history.description} is written out after its pass, and never needed again."
                if history.invalidated_frames:
                    message += " It is invalidated in only some frames."
                yield Violation(message, history.first_draw_indices[frame], subject="stored")

    def _find_wasted_frame(self, history: AttachmentHistory) -> int | None:
        """Return the first frame that stores the image needlessly, or None if too few frames do."""
        frames = history.first_draw_indices.keys()
        if not history.invalidated_frames:
            return min(frames)
        wasted_frames = frames - history.invalidated_frames - history.continued_frames - {0}
        weights = self.replay.frames.weights
        wasted_count, total_count = (
            sum(weights[frame] for frame in group) for group in (wasted_frames, frames - {0})
        )
        is_recurring = round(wasted_count) >= max(MIN_WASTED_FRAMES, MIN_WASTED_RATIO * total_count)
        return min(wasted_frames) if is_recurring else None


def _list_images(framebuffer: Framebuffer | None) -> list[tuple[int, Attachment, Image]]:
    """Return the attachment point, attachment and image of each attachment that has storage."""
    attachments = framebuffer.attachments.items() if framebuffer else ()
    return [(point, attachment, image) for point, attachment in attachments if (image := attachment.image)]


def _count_pixels(image: Image, *rectangles: Sequence[object] | None) -> int:
    """Count the pixels of `image` inside all `rectangles`. Each is x, y, width and height; None is unbounded."""
    left, bottom, right, top = 0, 0, image.width, image.height
    for rectangle in filter(None, rectangles):
        x, y, width, height = map(to_integer, rectangle[:4])
        left, bottom, right, top = max(left, x), max(bottom, y), min(right, x + width), min(top, y + height)
    return max(0, right - left) * max(0, top - bottom)


def _clears_point(call: Call, point: int) -> bool:
    is_color = point not in _DEPTH_STENCIL_POINTS
    if call.name == "clear":
        return bool(to_integer(call.args[0]) & (GL.COLOR_BUFFER_BIT if is_color else ~GL.COLOR_BUFFER_BIT))
    return call.name.startswith("clearBuffer") and (call.args[0] == GL.COLOR) == is_color


def _includes_point(points: list[int], point: int) -> bool:
    """DEPTH_STENCIL_ATTACHMENT matches DEPTH_ATTACHMENT and STENCIL_ATTACHMENT, in either direction."""
    if point == GL.DEPTH_STENCIL_ATTACHMENT:
        return not set(points).isdisjoint(_DEPTH_STENCIL_POINTS)
    return point in points or (point in _DEPTH_STENCIL_POINTS and GL.DEPTH_STENCIL_ATTACHMENT in points)
