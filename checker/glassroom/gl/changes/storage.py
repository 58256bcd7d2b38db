"""Calls that allocate, fill or describe buffers, textures and renderbuffers."""

from ...recording import Array, Call
from ..enums import GL, get_enum_name, to_integer
from ..objects import Image, Images, Sampler, Texture
from ..state import State
from ..uploads import get_byte_range, parse_image_arguments
from .registry import register_change


@register_change("bufferData")
def _allocate_buffer(gl: State, call: Call) -> None:
    data = call.args[1]
    if buffer := gl.get_bound_buffer(call.args[0]):
        previous = buffer.size, buffer.has_reported_error, buffer.indices
        is_typed_array = isinstance(data, Array) and data.kind != "Array"
        start, buffer.size = (
            get_byte_range(data, call.args[3:]) if is_typed_array else (0, max(0, to_integer(data)))
        )
        gl.set_resource_size(buffer, max(0, buffer.size), call.index)
        buffer.indices, buffer.has_reported_error = None, isinstance(data, Array) and not is_typed_array
        if gl.index_data is not None and buffer.size <= len(gl.index_data):
            buffer.write(0, gl.index_data[start : start + buffer.size])
        if previous != (buffer.size, buffer.has_reported_error, buffer.indices):
            gl.increment_revision(buffer)


@register_change("bufferSubData")
def _update_buffer(gl: State, call: Call) -> None:
    buffer, data = gl.get_bound_buffer(call.args[0]), call.args[2]
    if buffer and gl.index_data is not None and isinstance(data, Array) and buffer.size < 2**30:
        start, length = get_byte_range(data, call.args[3:])
        buffer.write(to_integer(call.args[1]), gl.index_data[start : start + length])
        gl.increment_revision(buffer)


@register_change("copyBufferSubData")
def _copy_buffer(gl: State, call: Call) -> None:
    if buffer := gl.get_bound_buffer(call.args[1]):
        if buffer.indices is not None:
            gl.increment_revision(buffer)
        buffer.indices, buffer.gpu_write_index = None, call.index


@register_change("(tex|sampler)Parameter[fi]")
def _set_parameter(gl: State, call: Call) -> None:
    owner = (
        gl.get_bound_texture(call.args[0])
        if call.name.startswith("tex")
        else gl.find_resource(call.args[0], Sampler)
    )
    if owner:
        gl.set_entry(owner, owner.parameters, to_integer(call.args[1]), to_integer(call.args[2]))
        if call.args[1] in (GL.TEXTURE_MIN_FILTER, GL.TEXTURE_MAG_FILTER) and "LINEAR" in get_enum_name(
            call.args[2]
        ):
            owner.linear_filter_index = call.index


def _allocate_images(
    gl: State, call: Call, texture: Texture, images: Images, has_reported_error: bool
) -> None:
    previous_images = texture.images
    if has_reported_error != texture.has_reported_error or not all(
        image.has_same_storage(previous_images.get(key)) for key, image in images.items()
    ):
        gl.increment_revision(texture)
    texture.images, texture.has_reported_error = previous_images | images, has_reported_error
    gl.set_resource_size(texture, sum(image.bytes for image in texture.images.values()), call.index)
    uncompressed_bytes = sum(image.bytes for image in texture.images.values() if not image.is_compressed)
    texture.peak_uncompressed_bytes = max(texture.peak_uncompressed_bytes, uncompressed_bytes)
    if not texture.immutable_levels:
        texture.peak_mutable_bytes = max(texture.peak_mutable_bytes, texture.bytes)
    if texture.mipmap_call_index is None and any(level for _, level in texture.images):
        texture.mipmap_call_index = call.index


@register_change("(tex|compressedTex|copyTex)Image[23]D")
def _define_texture_image(gl: State, call: Call) -> None:
    if texture := gl.get_bound_texture(call.args[0]):
        face, level = to_integer(call.args[0]), to_integer(call.args[1])
        texture.rendered |= call.name.startswith("copy")
        _allocate_images(
            gl,
            call,
            texture,
            {(face, level): parse_image_arguments(gl, call)},
            texture.has_reported_error and level > 0,
        )


@register_change("copyTexSubImage[23]D")
def _copy_into_texture(gl: State, call: Call) -> None:
    if texture := gl.get_bound_texture(call.args[0]):
        texture.rendered = True


@register_change("texStorage[23]D")
def _allocate_texture_storage(gl: State, call: Call) -> None:
    if texture := gl.get_bound_texture(call.args[0]):
        texture.immutable_levels = max(0, to_integer(call.args[1]))
        gl.increment_revision(texture)
        _allocate_images(
            gl,
            call,
            texture,
            texture.build_mip_chain(parse_image_arguments(gl, call), 0, texture.immutable_levels),
            False,
        )


@register_change("generateMipmap")
def _generate_mipmap(gl: State, call: Call) -> None:
    texture = gl.get_bound_texture(call.args[0])
    if texture and texture.base and not texture.immutable_levels:
        images = texture.build_mip_chain(
            texture.base, texture.base_level, texture.base.count_mip_levels(texture.target)
        )
        _allocate_images(gl, call, texture, images, texture.has_reported_error)


@register_change("renderbufferStorage(Multisample)?")
def _allocate_renderbuffer(gl: State, call: Call) -> None:
    format_index = 2 if call.name.endswith("Multisample") else 1
    format_, width, height = map(to_integer, call.args[format_index : format_index + 3])
    if gl.renderbuffer:
        samples = max(1, to_integer(call.args[1])) if format_index == 2 else 1
        image = Image(width, height, 1, format_, 0, call.index, samples)
        if not image.has_same_storage(gl.renderbuffer.image):
            gl.increment_revision(gl.renderbuffer)
        gl.renderbuffer.image, gl.renderbuffer.has_reported_error = image, False
        gl.set_resource_size(gl.renderbuffer, image.bytes, call.index)
