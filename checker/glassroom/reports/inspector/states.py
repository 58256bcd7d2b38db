"""The state view: the GL state at each draw call."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...common.text import format_count
from ...gl.draws import get_draw_range
from ...gl.enums import GL, get_enum_name
from ...gl.events import DrawEvent
from ...gl.objects import Buffer
from ...gl.replay import Replay
from ...gl.settings import DRAW_SETTING_PATTERN
from ...gl.state import State
from ...recording import Array, Call
from .limits import DisplayLimits, format_frame_range
from .memory import describe_resource

_DRAW_MODES = ("POINTS", "LINES", "LINE_LOOP", "LINE_STRIP", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN")
_MAX_LINES = 16  # Per heading.
_UNIFORMS_HEADING = "Uniforms set"
type Snapshot = dict[str, list[str]]


@dataclass
class DrawGroup:
    """Consecutive draw calls with the same state. The uniforms are those that were set before the first.

    `first` is the 1-based position of the first draw call in its frame.
    """

    call_index: int
    first: int
    call: str
    state: Snapshot
    changed_headings: list[str]
    count: int = 0
    vertices: int = 0
    instances: int = 0

    @property
    def ordinal_range(self) -> str:
        return str(self.first) if self.count == 1 else f"{self.first}-{self.first + self.count - 1}"

    @property
    def size_summary(self) -> str:
        parts = [f"{self.count:,} times"] if self.count > 1 else []
        if self.instances:
            parts.append(f"{self.vertices:,} {'vertex' if self.vertices == 1 else 'vertices'}")
        if self.instances > self.count:
            parts.append(f"in {self.instances:,} instances")
        return ", ".join(parts) or "several ranges"

    def get_signature(self) -> object:
        return (
            self.call,
            self.count,
            self.vertices,
            {heading: lines for heading, lines in self.state.items() if heading != _UNIFORMS_HEADING},
        )


@dataclass
class FrameGroup:
    """The consecutive frames `first` to `last`, which have the same draw calls."""

    first: int
    last: int
    draws: list[DrawGroup] = field(default_factory=list)
    omitted_draw_count: int = 0

    @property
    def label(self) -> str:
        return format_frame_range(self.first, self.last)

    def get_signature(self) -> object:
        return not self.first, self.omitted_draw_count, [draw.get_signature() for draw in self.draws]


@dataclass
class StateView:
    summary: str
    frames: list[FrameGroup]
    truncation_notes: list[str]


def _get_buffer_label(buffer: Buffer | None) -> str:
    return buffer.label if buffer else "no buffer"


def _format_value(value: Any) -> str:
    if isinstance(value, Array):
        return f"[{value.length} values]"
    if type(value) is float:
        return f"{value:.4g}"
    return str(value).lower() if type(value) is bool else str(value)[:40]


def _format_setting(slot: str, args: tuple[Any, ...]) -> str:
    def format_argument(value: Any) -> str:
        if slot == "blendFunc" and value in (0, 1):
            return "ONE" if value else "ZERO"
        if type(value) is not int or slot == "scissor":
            return _format_value(value)
        return hex(value) if slot.startswith("stencilMask") or value > 0xFFFF else get_enum_name(value)

    return f"`{slot}` {', '.join(map(format_argument, args))}"


def _describe_target(gl: State) -> Iterator[str]:
    if (framebuffer := gl.draw_framebuffer) is None:
        yield f"the canvas, {gl.size[0]}×{gl.size[1]}"
        return
    yield framebuffer.label
    for point, attachment in framebuffer.attachments.items():
        yield f"{get_enum_name(point)}: {attachment.owner.label}, {describe_resource(attachment.owner)}"


def _describe_attributes(gl: State) -> Iterator[str]:
    if gl.bound_array:
        yield gl.bound_array.label
    for active in gl.program.link.attributes if gl.program and gl.program.link else ():
        pointer = gl.vertex_array.attributes.get(active.location)
        if pointer and pointer.enabled:
            divisor = f", divisor {pointer.divisor}" if pointer.divisor else ""
            layout = f"stride {pointer.stride}, offset {pointer.offset}{divisor}"
            yield f"`{active.name}` from {_get_buffer_label(pointer.buffer)}, {layout}"
        elif active.location >= 0:
            yield f"`{active.name}` is constant"


def _describe_textures(gl: State) -> Iterator[str]:
    for binding in gl.get_sampler_bindings():
        texture = binding.texture
        filters = " and ".join(map(get_enum_name, dict.fromkeys(gl.get_filters(binding))))
        description = f"{texture.label}, {describe_resource(texture)}, {filters}" if texture else "no texture"
        yield f"`{binding.name}` on unit {binding.unit}: {description}"


def _take_snapshot(gl: State, call: Call) -> Snapshot:
    state = {
        "Program": [gl.program.label if gl.program else "none"],
        "Target": list(_describe_target(gl)),
        "Viewport": ["{2}×{3} at {0}, {1}".format(*gl.viewport)],
        "Enabled": [
            ", ".join(sorted(get_enum_name(cap) for cap in gl.enabled if cap != GL.DITHER)) or "nothing"
        ],
        "Settings": [
            _format_setting(*item)
            for item in sorted(gl.settings.items())
            if re.match(DRAW_SETTING_PATTERN, item[0])
        ],
        "Attributes": list(_describe_attributes(gl)),
        "Indices": [_get_buffer_label(gl.vertex_array.indices)] if "Elements" in call.name else [],
        "Uniform buffers": [
            f"binding {index}: {buffer.label}"
            for index, (buffer, _) in sorted(gl.uniform_buffers.items())
            if buffer
        ],
        "Textures": list(_describe_textures(gl)),
    }
    return {heading: _truncate_lines(lines) for heading, lines in state.items()}


def _truncate_lines(lines: list[str]) -> list[str]:
    omitted_count = len(lines) - _MAX_LINES
    return [line[:200] for line in lines[:_MAX_LINES]] + (
        [f"and {omitted_count:,} more"] if omitted_count > 0 else []
    )


class StateVisitor:
    """Builds the `StateView`. `full_replay` has already replayed the whole run, and provides the totals."""

    def __init__(self, full_replay: Replay, limits: DisplayLimits) -> None:
        self._full_replay, self._limits = full_replay, limits
        self._frames: list[FrameGroup] = []
        self._uniforms: dict[str, list[Any]] = {}  # Set since the last draw.
        self._is_full = False
        self._state_key: object = None
        self._state: Snapshot = {}

    def visit_uniform(self, call: Call, gl: State) -> None:
        if location := gl.find_uniform_location(call.args[0]):
            self._uniforms[location.uniform.name] = call.args[2 if "Matrix" in call.name else 1 :]

    def _close_frame(self) -> None:
        frames = self._frames
        if frames:
            frames[-1].omitted_draw_count = self._full_replay.draws[frames[-1].first] - sum(
                d.count for d in frames[-1].draws
            )
        if (
            len(frames) > 1
            and frames[-2].last == frames[-1].first - 1
            and frames[-2].get_signature() == frames[-1].get_signature()
        ):
            frames.pop()
            frames[-1].last += 1

    def visit_draw(self, event: DrawEvent, frame_index: int) -> None:
        frames, call, gl = self._frames, event.call, event.gl
        uniforms, self._uniforms = self._uniforms, {}
        if not frames or frames[-1].first != frame_index:
            if not self._is_full:
                self._close_frame()
                self._is_full = len(frames) > self._limits.max_frames
            if self._is_full:
                return
            frames.append(FrameGroup(frame_index, frame_index))
        frame = frames[-1]
        if frame.omitted_draw_count:
            return
        state_key = gl, call.name, gl.revision, gl.snapshot_bindings()
        previous_state = self._state
        if state_key != self._state_key:
            self._state_key, self._state = state_key, _take_snapshot(gl, call)
        call_label = f"{call.raw_name}({_DRAW_MODES[event.mode] if 0 <= event.mode < len(_DRAW_MODES) else event.mode})"
        if not frame.draws or frame.draws[-1].call != call_label or self._state != previous_state:
            if len(frame.draws) == self._limits.max_draws:
                frame.omitted_draw_count = 1  # `_close_frame` sets the actual count.
                return
            changed_headings = [
                heading
                for heading, lines in self._state.items()
                if frame.draws and lines != previous_state[heading]
            ]
            values = _truncate_lines(
                [f"`{key}` = {', '.join(map(_format_value, args))}" for key, args in uniforms.items()]
            )
            first = frame.draws[-1].first + frame.draws[-1].count if frame.draws else 1
            frame.draws.append(
                DrawGroup(
                    call.index,
                    first,
                    call_label,
                    {**self._state, _UNIFORMS_HEADING: values},
                    changed_headings,
                )
            )
        draw = frame.draws[-1]
        draw.count += 1
        if draw_range := get_draw_range(call):
            draw.vertices += draw_range.count * draw_range.instances
            draw.instances += draw_range.instances

    def build_view(self) -> StateView:
        self._close_frame()
        frames, draws = self._frames[: self._limits.max_frames], self._full_replay.draws
        omitted_count = sum(count for frame, count in draws.items() if not frames or frame > frames[-1].last)
        verb = "is" if omitted_count == 1 else "are"
        note = f"The {format_count(omitted_count, 'draw')} of later frames {verb} not shown."
        return StateView(
            f"{format_count(draws.total(), 'draw')} in all", frames, [note] if omitted_count else []
        )
