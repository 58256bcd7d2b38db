"""The state of one context."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import msgspec

from ..recording import Call, Handle, trace_events
from .enums import GL, GlslType, to_integer
from .objects import (
    Buffer,
    Framebuffer,
    Program,
    Renderbuffer,
    Resource,
    Sampler,
    Texture,
    UniformLocation,
    VertexArray,
)

Bindings = tuple[Any, ...]
_BINDING_FIELDS = ("unit", "program", "bound_array", "renderbuffer", "draw_framebuffer", "read_framebuffer")
_get_binding_fields = attrgetter(*_BINDING_FIELDS)


class SamplerBinding(msgspec.Struct, frozen=True):
    """A sampler of the current program, with its texture unit and the texture bound there."""

    name: str
    type: GlslType
    unit: int
    texture: Texture | None


@dataclass(eq=False)
class State:
    version: int
    drawing_buffer: trace_events.DrawingBufferAttributes = field(
        default_factory=trace_events.DrawingBufferAttributes
    )
    frame_index: int = 0
    memory: int = 0  # Bytes, in all live objects.
    settings: dict[str, tuple[Hashable, ...]] = field(default_factory=dict)  # See gl/settings.py.
    signaled_fence_index: int = -1  # The call that created the newest fence observed as signaled.
    objects: dict[int, Resource] = field(default_factory=dict)
    locations: dict[int, UniformLocation] = field(default_factory=dict)
    creation_counts: Counter[str] = field(default_factory=Counter)
    extensions: set[str] = field(default_factory=set)  # In lower case.
    enabled: set[int] = field(default_factory=set)
    buffers: dict[int, Buffer | None] = field(default_factory=dict)
    uniform_buffers: dict[int, tuple[Buffer | None, int | None]] = field(default_factory=dict)
    unit: int = 0
    textures: dict[tuple[int, int], Texture | None] = field(default_factory=dict)
    samplers: dict[int, Sampler | None] = field(default_factory=dict)
    renderbuffer: Renderbuffer | None = None
    draw_framebuffer: Framebuffer | None = None
    read_framebuffer: Framebuffer | None = None
    default_array: VertexArray = field(default_factory=lambda: VertexArray("the default vertex array"))
    bound_array: VertexArray | None = None
    program: Program | None = None
    failed_link: bool = False
    revision: int = 0  # Counts the changes to objects that could affect a draw call.
    size: tuple[int, int] = (0, 0)  # Of the drawing buffer.
    viewport: tuple[int, ...] = (0, 0, 0, 0)
    viewport_call_index: int | None = None
    resize_call_index: int = 0
    line_width: tuple[float, int] = (1, 0)  # The width, and the index of the call that set it.
    # Data from the trace events of the current call.
    image_source: trace_events.ImageSource | None = None
    upload_digest: int | None = None
    index_data: bytes | None = None
    list_argument: list[int] | None = None

    def clear_call_data(self) -> None:
        self.image_source = self.upload_digest = self.index_data = self.list_argument = None

    def increment_revision(self, resource: Resource | None) -> None:
        """None means the default vertex array, which `snapshot_bindings` covers instead."""
        if resource:
            resource.revision = self.revision = self.revision + 1

    def set_entry[K, V](self, owner: Resource | None, table: dict[K, V], key: K, value: V) -> None:
        """Set `key` in a `table` of `owner`, and increment the revision if the value changes."""
        if table.get(key) != value:
            table[key] = value
            self.increment_revision(owner)

    def _get_binding_tables(self) -> tuple[dict[Any, Any], ...]:
        attributes = self.default_array.attributes
        return self.buffers, self.uniform_buffers, self.textures, self.samplers, self.settings, attributes

    def snapshot_bindings(self) -> Bindings:
        """Return all the state that affects a draw call, except the contents of objects."""
        return (
            _get_binding_fields(self),
            self.default_array.indices,
            frozenset(self.enabled),
            tuple([tuple(table.items()) for table in self._get_binding_tables()]),
            (self.size, self.viewport, self.line_width[0], len(self.extensions)),
        )

    def restore_bindings(self, bindings: Bindings) -> None:
        """Restore a snapshot, which must have the current size, viewport, line width and extensions."""
        values, self.default_array.indices, enabled, tables, _ = bindings
        vars(self).update(zip(_BINDING_FIELDS, values, strict=True))
        self.enabled = set(enabled)
        for table, items in zip(self._get_binding_tables(), tables, strict=True):
            table.clear()
            table.update(items)

    def find_resource[ResourceType: Resource](
        self, value: Any, resource_type: type[ResourceType]
    ) -> ResourceType | None:
        resource = self.objects.get(value) if type(value) is Handle else None
        return resource if isinstance(resource, resource_type) else None

    def find_uniform_location(self, value: Any) -> UniformLocation | None:
        return self.locations.get(value) if type(value) is Handle else None

    @property
    def vertex_array(self) -> VertexArray:
        return self.bound_array or self.default_array

    def get_bound_buffer(self, target: Any) -> Buffer | None:
        return self.vertex_array.indices if target == GL.ELEMENT_ARRAY_BUFFER else self.buffers.get(target)

    def get_bound_texture(self, target: Any) -> Texture | None:
        """Return the active unit's texture for `target`, which may be a cube map face."""
        is_cube_face = 0 <= to_integer(target) - GL.TEXTURE_CUBE_MAP_POSITIVE_X < 6
        return self.textures.get((self.unit, GL.TEXTURE_CUBE_MAP if is_cube_face else target))

    def get_bound_framebuffer(self, target: Any) -> Framebuffer | None:
        return self.read_framebuffer if target == GL.READ_FRAMEBUFFER else self.draw_framebuffer

    def get_framebuffer_for_call(self, call: Call) -> Framebuffer | None:
        return self.read_framebuffer if call.name.startswith(("read", "copy")) else self.draw_framebuffer

    def set_resource_size(self, resource: Resource, size: int, call_index: int) -> None:
        self.memory += 0 if resource.deleted else size - resource.bytes
        if size > 2 * resource.bytes:  # Mipmaps and faces only add to an allocation.
            resource.allocation_index = call_index
        resource.bytes = size

    def iter_reachable_resources(self, roots: Iterable[Resource]) -> Iterator[Resource]:
        """Yield `roots`, the bound resources, and the resources attached to either."""
        bound = (
            self.program,
            self.vertex_array,
            self.renderbuffer,
            self.draw_framebuffer,
            self.read_framebuffer,
        )
        uniform_buffers = (buffer for buffer, _ in self.uniform_buffers.values())
        for resource in filter(
            None, (*roots, *bound, *uniform_buffers, *self.buffers.values(), *self.textures.values())
        ):
            yield resource
            if isinstance(resource, VertexArray):
                yield from filter(
                    None,
                    (resource.indices, *(attribute.buffer for attribute in resource.attributes.values())),
                )
            elif isinstance(resource, Framebuffer):
                yield from (attachment.owner for attachment in resource.attachments.values())
            elif isinstance(resource, Program) and resource.link:
                yield from filter(None, map(self.objects.get, resource.link.shaders))

    @property
    def drawing_buffer_bytes(self) -> int:
        """A front buffer and a back buffer, with four samples per pixel if antialiased."""
        buffers = self.drawing_buffer
        bytes_per_sample = 4 + 4 * (buffers.depth or buffers.stencil)
        return (
            self.size[0]
            * self.size[1]
            * (4 + (4 + 4 * bytes_per_sample if buffers.antialias else bytes_per_sample))
        )

    @property
    def target_size(self) -> tuple[int, int]:
        attachments = self.draw_framebuffer.attachments.values() if self.draw_framebuffer else ()
        return next((attachment.image[:2] for attachment in attachments if attachment.image), self.size)

    @property
    def can_draw_outside_viewport(self) -> bool:
        """Whether the render target extends beyond the viewport while the scissor test is disabled."""
        size, (x, y, width, height) = self.target_size, self.viewport
        # A viewport computed from a fractional pixel ratio can fall one pixel short.
        return (
            GL.SCISSOR_TEST not in self.enabled and max(x, y, size[0] - x - width, size[1] - y - height) > 1
        )

    @property
    def tests_canvas_depth(self) -> bool:
        return self.draw_framebuffer is None and GL.DEPTH_TEST in self.enabled

    def get_sampler_bindings(self) -> list[SamplerBinding]:
        bindings, program = [], self.program
        if program:
            for label, glsl_type, key in program.sampler_elements:
                unit = program.units.get(key, 0)
                bindings.append(
                    SamplerBinding(label, glsl_type, unit, self.textures.get((unit, glsl_type.target)))
                )
        return bindings

    def get_filters(self, binding: SamplerBinding) -> tuple[int, int]:
        """Return the minification and magnification filters in effect for `binding`."""
        owner = self.samplers.get(binding.unit) or binding.texture
        parameters = owner.parameters if owner else {}
        return (
            parameters.get(GL.TEXTURE_MIN_FILTER, GL.NEAREST_MIPMAP_LINEAR),
            parameters.get(GL.TEXTURE_MAG_FILTER, GL.LINEAR),
        )

    def apply_link(self, link: trace_events.Link) -> None:
        if old := self.find_resource(Handle(link.program), Program):
            new = self.objects[link.program] = Program(
                old.label,
                old.creation_index,
                old.frame_index,
                has_reported_error=not link.ok,
                pending=True,
                link=link,
            )
            self.program = new if self.program is old else self.program
            self.increment_revision(new)
        self.failed_link |= not link.ok

    def apply_failed_call(self, call: Call) -> None:
        """A failed call changes no GL state, but marks the resource that it should have initialized as invalid."""
        resource: Resource | None = None
        if re.match(r"(tex|compressedTex|copyTex)(Image|Storage)|generateMipmap", call.name):
            resource = self.get_bound_texture(call.args[0])
        elif call.name.startswith("renderbufferStorage"):
            resource = self.renderbuffer
        elif call.name == "bufferData":
            resource = self.get_bound_buffer(call.args[0])
        elif re.match(r"framebuffer(Texture|Renderbuffer)", call.name):
            resource = self.get_bound_framebuffer(call.args[0])
        elif (
            call.name == "useProgram"
            and (program := self.find_resource(call.args[0], Program))
            and program.has_reported_error
        ):
            self.program = program
        elif call.name.startswith("uniform") and (location := self.find_uniform_location(call.args[0])):
            location.program.assigned.add(location.uniform.name)
        if resource and not resource.has_reported_error:
            resource.has_reported_error = True
            self.increment_revision(resource)
