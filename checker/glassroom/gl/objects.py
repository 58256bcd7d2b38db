"""The objects that a WebGL program creates. Fields named `*_index` are call indices, except `frame_index`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np

from ..recording import trace_events
from .enums import GL, GLSL_TYPES, GlslType, get_enum_name
from .formats import compute_image_bytes, get_float_bits


@dataclass(eq=False)
class Resource:
    """`bytes` estimates the video memory, and keeps its value after deletion.

    `has_reported_error` marks a resource left invalid by a failed call, to suppress cascading errors.
    `revision` is the context's revision at the last change to the resource that could affect a draw call.
    """

    label: str
    creation_index: int = 0
    frame_index: int = 0
    bytes: int = 0
    allocation_index: int = 0
    deleted: bool = False
    has_reported_error: bool = False
    revision: int = 0


@dataclass(eq=False)
class Buffer(Resource):
    size: int = 0
    gpu_write_index: int = 0  # The last call that made the GPU write to it.
    indices: bytearray | None = None
    _max_index_cache: dict[tuple[int, int, int, bool], int] = field(default_factory=dict)

    def write(self, offset: int, data: bytes) -> None:
        if self.indices is None or len(self.indices) != self.size:
            self.indices = bytearray(self.size)
        if 0 <= offset <= self.size - len(data):
            self.indices[offset : offset + len(data)] = data
        self._max_index_cache.clear()

    def get_max_index(self, index_size: int, offset: int, count: int, primitive_restart: bool) -> int | None:
        if self.indices is None or offset < 0 or count < 1 or offset + count * index_size > len(self.indices):
            return None
        key = index_size, offset, count, primitive_restart
        if key not in self._max_index_cache:
            values = np.frombuffer(self.indices, f"<u{index_size}", count, offset)
            self._max_index_cache[key] = int(
                (values[values != 256**index_size - 1] if primitive_restart else values).max(initial=0)
            )
        return self._max_index_cache[key]


class Image(NamedTuple):
    width: int
    height: int
    depth: int
    format: int
    type: int = 0
    call_index: int = 0  # The call that allocated it.
    samples: int = 1

    @property
    def bytes(self) -> int:
        return (
            compute_image_bytes(self.width, self.height, self.format, self.type)
            * max(0, self.depth)
            * self.samples
        )

    @property
    def float_bits(self) -> int:
        return get_float_bits(self.format, self.type)

    @property
    def is_compressed(self) -> bool:
        return get_enum_name(self.format).startswith("COMPRESSED")

    @property
    def is_power_of_two(self) -> bool:
        return self.width.bit_count() == self.height.bit_count() == 1

    def has_same_storage(self, other: Image | None) -> bool:
        return other is not None and self._replace(call_index=other.call_index) == other

    def get_mip_level(self, level: int, target: int) -> Image:
        depth = max(1, self.depth >> level) if target == GL.TEXTURE_3D else self.depth
        return self._replace(
            width=max(1, self.width >> level), height=max(1, self.height >> level), depth=depth
        )

    def count_mip_levels(self, target: int) -> int:
        """Return the length of a full mip chain with this image as its base level."""
        return max(self.width, self.height, self.depth if target == GL.TEXTURE_3D else 1).bit_length()


Images = dict[tuple[int, int], Image]  # By face and level.


@dataclass(eq=False)
class Sampler(Resource):
    parameters: dict[int, int] = field(default_factory=dict)
    linear_filter_index: int | None = None  # The last call that set a linear filter.


@dataclass(eq=False)
class Texture(Sampler):
    target: int = 0
    images: Images = field(default_factory=dict)
    immutable_levels: int = 0
    rendered: bool = False  # It has been attached to a framebuffer, or copied from one.
    mipmap_call_index: int | None = None  # The first call that allocated a level above 0.
    peak_uncompressed_bytes: int = 0
    peak_mutable_bytes: int = 0  # In storage that texStorage did not allocate.

    @property
    def faces(self) -> range:
        first = GL.TEXTURE_CUBE_MAP_POSITIVE_X
        return (
            range(first, first + 6)
            if self.target == GL.TEXTURE_CUBE_MAP
            else range(self.target, self.target + 1)
        )

    @property
    def base_level(self) -> int:
        level = self.parameters.get(GL.TEXTURE_BASE_LEVEL, 0)
        return min(level, self.immutable_levels - 1) if self.immutable_levels else level

    @property
    def base(self) -> Image | None:
        return self.images.get((self.faces[0], self.base_level))

    def get_last_readable_level(self, sampler: Sampler) -> int:
        """The highest mip level that is allocated and that the parameters of `sampler` let a draw call read."""
        if sampler.parameters.get(GL.TEXTURE_MIN_FILTER) in (GL.NEAREST, GL.LINEAR):
            return self.base_level
        last_level = min(
            max((level for _, level in self.images), default=0),
            self.parameters.get(GL.TEXTURE_MAX_LEVEL, 1000),
            self.base_level + sampler.parameters.get(GL.TEXTURE_MAX_LOD, 1000),
        )
        return max(self.base_level, last_level)

    def build_mip_chain(self, image: Image, first_level: int, level_count: int) -> Images:
        """Return `level_count` levels for each face, starting with `image` at `first_level`."""
        levels = [image.get_mip_level(offset, self.target) for offset in range(min(level_count, 32))]
        return {
            (face, level): level_image
            for face in self.faces
            for level, level_image in enumerate(levels, first_level)
        }


@dataclass(eq=False)
class Renderbuffer(Resource):
    image: Image | None = None


class Attachment(NamedTuple):
    owner: Texture | Renderbuffer
    face: int = 0
    level: int = 0
    layer: int = 0

    @property
    def image(self) -> Image | None:
        if isinstance(self.owner, Renderbuffer):
            return self.owner.image
        return self.owner.images.get((self.face, self.level))


@dataclass(eq=False)
class Framebuffer(Resource):
    attachments: dict[int, Attachment] = field(default_factory=dict)


class Attribute(msgspec.Struct, frozen=True):
    enabled: bool = False
    buffer: Buffer | None = None
    bytes: int = 16
    stride: int = 16
    offset: int = 0
    divisor: int = 0
    integer: bool = False


@dataclass(eq=False)
class VertexArray(Resource):
    attributes: dict[int, Attribute] = field(default_factory=dict)
    indices: Buffer | None = None


@dataclass(eq=False)
class Shader(Resource):
    pending: bool = False  # Compilation has started, and its completion has not been observed.


@dataclass(eq=False)
class Program(Resource):
    """One link of a program object. Relinking creates a new instance."""

    pending: bool = False
    link: trace_events.Link | None = None
    assigned: set[str] = field(default_factory=set)
    units: dict[tuple[str, int], int] = field(default_factory=dict)
    block_bindings: dict[int, int] = field(default_factory=dict)
    drawn: bool = False

    @cached_property
    def uniforms(self) -> dict[str, trace_events.ActiveInfo]:
        return {uniform.name: uniform for uniform in self.link.uniforms} if self.link else {}

    @cached_property
    def samplers(self) -> list[tuple[trace_events.ActiveInfo, GlslType]]:
        types = ((uniform, GLSL_TYPES.get(uniform.type)) for uniform in self.uniforms.values())
        return [(uniform, glsl_type) for uniform, glsl_type in types if glsl_type and glsl_type.target]

    @cached_property
    def sampler_names(self) -> list[str]:
        return [uniform.name for uniform, _ in self.samplers]

    @cached_property
    def sampler_elements(self) -> list[tuple[str, GlslType, tuple[str, int]]]:
        """The GLSL name, type and key in `units` of each sampler or sampler array element."""
        return [
            (
                f"{uniform.name}[{element}]" if uniform.size > 1 else uniform.name,
                glsl_type,
                (uniform.name, element),
            )
            for uniform, glsl_type in self.samplers
            for element in range(uniform.size)
        ]


class UniformLocation(NamedTuple):
    program: Program
    uniform: trace_events.ActiveInfo
    element: int
