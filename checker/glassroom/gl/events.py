"""The replay events that rules handle. An event's `gl` is valid only until the next event."""

from collections.abc import Hashable
from dataclasses import dataclass

from ..recording import Call, trace_events
from .objects import Resource
from .state import State


@dataclass(slots=True)
class CallEvent:
    """A call succeeded. `gl` is the state before the call."""

    call: Call
    gl: State


@dataclass(slots=True)
class InvalidArgumentEvent:
    """A call succeeded despite an invalid or surplus argument. `arity` is its required argument count."""

    call: Call
    gl: State
    arity: int


@dataclass(slots=True)
class DrawEvent:
    call: Call
    gl: State
    mode: int

    def get_state_key(self) -> Hashable:
        """Return a key of all the state that a draw rule may read. A rule that passed a key is not run on it again."""
        gl, vertex_array = self.gl, self.gl.vertex_array
        resources: list[Resource | None] = [vertex_array.indices]
        for attribute in vertex_array.attributes.values():
            resources.append(attribute.buffer)
        units = []
        for binding in gl.get_sampler_bindings():
            units.append(binding.unit)
            resources += binding.texture, gl.samplers.get(binding.unit)
        return (
            (self.call.name, *self.call.args),
            (gl.program, len(gl.extensions), gl.line_width[0] > 1 and (gl.can_draw_outside_viewport,)),
            *vertex_array.attributes.items(),
            *units,
            *[resource and resource.revision for resource in resources],
        )


@dataclass(slots=True)
class GlErrorEvent:
    """The browser raised a GL error at this call."""

    call: Call
    gl: State
    code: int


@dataclass(slots=True)
class LimitExceededEvent:
    """The call exceeded a device limit."""

    call: Call
    gl: State
    exceeded: trace_events.LimitExceeded


Event = CallEvent | InvalidArgumentEvent | DrawEvent | GlErrorEvent | LimitExceededEvent
