"""Explain why a call raised a GL error. Browsers report only the error code."""

import re
from collections.abc import Iterator

from ..recording import UNDEFINED, Array, Call
from . import formats
from .cascading_errors import is_cascading_error
from .draws import get_draw_range, is_draw
from .enums import BYTES_BY_TYPE, GL, GLSL_TYPES, get_enum_name, to_integer
from .framebuffers import describe_image_format, get_attached_images, get_framebuffer_error
from .objects import Program, Resource, Texture
from .settings import UNIFORM_PATTERN
from .state import State
from .uploads import find_array_argument, get_byte_range, parse_image_arguments

_GENERIC_REASONS = {
    GL.INVALID_ENUM: "one of its constants is not accepted here, or needs an extension that is not enabled",
    GL.INVALID_VALUE: "one of its numbers is out of range",
    GL.INVALID_OPERATION: "its arguments do not go together, or do not suit what is bound",
    GL.INVALID_FRAMEBUFFER_OPERATION: "the framebuffer is incomplete",
}
_CHANNEL_COUNTS = {
    GL.RGBA: 4,
    GL.RGB: 3,
    GL.RG: 2,
    GL.LUMINANCE_ALPHA: 2,
    GL.RED: 1,
    GL.LUMINANCE: 1,
    GL.ALPHA: 1,
}
_ARRAY_PREFIXES = {
    GL.UNSIGNED_BYTE: "Uint8",
    GL.FLOAT: "Float32",
    GL.UNSIGNED_SHORT: "Uint16",
    GL.HALF_FLOAT: "Uint16",
}
_TEXTURE_CALL = re.compile(r"(tex|compressedTex|copyTex)[A-Z]|generateMipmap")


def explain_error(gl: State, call: Call, code: int) -> str:
    return next(_iter_reasons(gl, call, code), _GENERIC_REASONS.get(code, "the browser gives no reason"))


def has_other_reason(gl: State, call: Call, code: int) -> bool:
    return is_cascading_error(gl, call) or any(_iter_reasons(gl, call, code))


def _iter_reasons(gl: State, call: Call, code: int) -> Iterator[str]:
    for position, value in enumerate(call.args, 1):
        if value is UNDEFINED and code == GL.INVALID_ENUM:
            yield f"argument {position} is undefined, as a misspelt or unavailable constant is"
        if (resource := gl.find_resource(value, Resource)) and resource.deleted:
            yield f"{resource.label} has been deleted"
        if isinstance(resource, Program) and not resource.link and code == GL.INVALID_OPERATION:
            yield f"{resource.label} has not been linked"
    if code == GL.INVALID_FRAMEBUFFER_OPERATION:
        if framebuffer := gl.get_framebuffer_for_call(call):
            format_names = " with ".join(map(describe_image_format, get_attached_images(framebuffer)))
            yield (
                get_framebuffer_error(framebuffer)
                or f"{framebuffer.label} cannot be rendered to as {format_names}"
            )
    elif code == GL.INVALID_ENUM:
        if (
            call.name.startswith("invalidate")
            and gl.list_argument
            and gl.get_bound_framebuffer(call.args[0]) is None
        ):
            yield f"the canvas is bound to {get_enum_name(call.args[0])}, and its parts are COLOR, DEPTH and STENCIL"
    elif is_draw(call.name):
        yield from _diagnose_draw(gl, call)
    elif re.match(UNIFORM_PATTERN, call.name):
        yield from _diagnose_uniform(gl, call)
    elif _TEXTURE_CALL.match(call.name):
        yield from _diagnose_texture(gl, call)
    elif call.name in ("bufferData", "bufferSubData", "getBufferSubData"):
        yield from _diagnose_buffer(gl, call)
    elif call.name == "readPixels" and gl.version == 2:
        yield from _diagnose_read_pixels(gl, call)
    elif "ertexAttrib" in call.name:
        if call.args[0] == -1:
            yield "location -1 is what getAttribLocation gives for a name that the shader does not use"
        if call.name.endswith("Pointer") and not gl.buffers.get(GL.ARRAY_BUFFER):
            yield "no buffer is bound to ARRAY_BUFFER"
        if call.name.endswith("Pointer") and code == GL.INVALID_OPERATION:
            yield f"the stride and offset must be multiples of the size of {get_enum_name(call.args[2])}"
    elif call.name == "clientWaitSync" and to_integer(call.args[2]) > 0:
        yield "the timeout is above MAX_CLIENT_WAIT_TIMEOUT_WEBGL, which may be 0; poll with 0 in later frames"
    elif (
        call.name == "bindTexture" and (texture := gl.find_resource(call.args[1], Texture)) and texture.target
    ):
        yield f"{texture.label} was first bound to {get_enum_name(texture.target)}, and can never change"


def describe_vertex_overrun(gl: State, call: Call) -> str | None:
    """Describe how a draw call reads past the end of a vertex buffer, if it does. Browsers may raise no error."""
    draw_range, link = get_draw_range(call), gl.program.link if gl.program else None
    if not draw_range or not link or draw_range.count < 1 or draw_range.instances < 1:
        return None
    last_vertex: int | None = draw_range.first + draw_range.count - 1
    if draw_range.index_type is not None:
        indices, index_size = gl.vertex_array.indices, BYTES_BY_TYPE.get(draw_range.index_type, 1)
        last_vertex = (
            indices.get_max_index(index_size, draw_range.first, draw_range.count, gl.version == 2)
            if indices
            else None
        )
    for active in link.attributes:
        for column in range(GLSL_TYPES[active.type].columns):
            attribute = gl.vertex_array.attributes.get(active.location + column)
            if (
                attribute
                and attribute.enabled
                and attribute.buffer
                and not attribute.buffer.has_reported_error
            ):
                element = (
                    (draw_range.instances - 1) // attribute.divisor if attribute.divisor else last_vertex
                )
                required_size = (
                    0 if element is None else attribute.offset + element * attribute.stride + attribute.bytes
                )
                if required_size > attribute.buffer.size:
                    return (
                        f"the attribute `{active.name}` needs {required_size} bytes to reach element {element}, "
                        f"and {attribute.buffer.label} holds {attribute.buffer.size}"
                    )
    return None


def _diagnose_draw(gl: State, call: Call) -> Iterator[str]:
    program, draw_range = gl.program, get_draw_range(call)
    if draw_range and min(draw_range.first, draw_range.count, draw_range.instances) < 0:
        yield "a count or an offset is negative"
    if not program or not program.link:
        yield "no program is in use"
        return
    if draw_range and draw_range.index_type is not None:
        indices, index_size = gl.vertex_array.indices, BYTES_BY_TYPE.get(draw_range.index_type, 1)
        if indices is None:
            yield "no buffer is bound to ELEMENT_ARRAY_BUFFER"
        elif draw_range.first % index_size:
            yield f"the offset {draw_range.first} is not a multiple of the index size, {index_size}"
        elif (required_size := draw_range.first + draw_range.count * index_size) > indices.size:
            yield f"{draw_range.count} indices need {required_size} bytes, and {indices.label} holds {indices.size}"
    for index, attribute in gl.vertex_array.attributes.items():
        if attribute.enabled and not attribute.buffer:
            yield f"attribute {index} is enabled but has no buffer"
    attachments = gl.draw_framebuffer.attachments.values() if gl.draw_framebuffer else ()
    first_sampler_by_unit: dict[int, tuple[str, str]] = {}
    for sampler_binding in gl.get_sampler_bindings():
        sampler, glsl_type, unit, texture = (
            sampler_binding.name,
            sampler_binding.type,
            sampler_binding.unit,
            sampler_binding.texture,
        )
        other_sampler, other_type = first_sampler_by_unit.setdefault(unit, (sampler, glsl_type.name))
        if other_type != glsl_type.name:
            yield f"`{other_sampler}` ({other_type}) and `{sampler}` ({glsl_type.name}) both read unit {unit}"
        if texture and any(attachment.owner is texture for attachment in attachments):
            yield f"`{sampler}` reads {texture.label} while the draw writes to it, which is a feedback loop"
        if (
            texture
            and texture.base
            and get_enum_name(texture.base.format).endswith("I") == glsl_type.name.startswith("s")
        ):
            yield f"`{sampler}` is a {glsl_type.name}, and {texture.label} holds {get_enum_name(texture.base.format)}"
    for index, block in enumerate(program.link.blocks):
        binding = program.block_bindings.get(index, 0)
        buffer, size = gl.uniform_buffers.get(binding, (None, None))
        if buffer is None:
            yield f"the uniform block `{block.name}` reads binding {binding}, where no buffer is bound"
        elif (bound_size := min(size or buffer.size, buffer.size)) < block.size:
            yield f"the uniform block `{block.name}` needs {block.size} bytes, and {buffer.label} gives {bound_size}"
    for active in program.link.attributes:
        glsl_type, vertex_input = GLSL_TYPES[active.type], gl.vertex_array.attributes.get(active.location)
        if vertex_input and vertex_input.enabled and vertex_input.integer != (glsl_type.base != "f"):
            setter = "vertexAttribPointer" if vertex_input.integer else "vertexAttribIPointer"
            yield f"the attribute `{active.name}` is a {glsl_type.name}, so it needs {setter}"
    if reason := describe_vertex_overrun(gl, call):
        yield reason


def _diagnose_uniform(gl: State, call: Call) -> Iterator[str]:
    location = gl.find_uniform_location(call.args[0])
    if gl.program is None:
        yield "no program is in use"
    if location is None or gl.program is None:
        return
    uniform, glsl_type = location.uniform, GLSL_TYPES[location.uniform.type]
    if location.program is not gl.program:
        is_same_program = location.program.label == gl.program.label
        owner = "an earlier link of the program" if is_same_program else location.program.label
        yield f"the location of `{uniform.name}` belongs to {owner}, and {gl.program.label} is in use"
    setter = f"uniform{glsl_type.rows}{glsl_type.base.replace('b', 'i')}"
    if glsl_type.columns > 1:
        setter = f"uniformMatrix{glsl_type.name[3:]}fv"
    if not call.name.startswith(setter):
        yield f"`{uniform.name}` is a {glsl_type.name}, which {setter} sets"
    if glsl_type.columns > 1 and gl.version == 1 and call.args[1]:
        yield "WebGL 1 cannot transpose a matrix"
    if data := find_array_argument(call):
        value_count = glsl_type.rows * glsl_type.columns * uniform.size
        yield f"`{uniform.name}` takes {value_count} numbers, and was given {data.length}"


def _diagnose_texture(gl: State, call: Call) -> Iterator[str]:
    texture = gl.get_bound_texture(call.args[0])
    if texture is None:
        yield f"no texture is bound to {get_enum_name(call.args[0])} on unit {gl.unit}"
        return
    base, integers = texture.base, [to_integer(value) for value in call.args]
    if texture.immutable_levels and re.search("(?<!Sub)Image|Storage", call.name):
        yield f"texStorage made {texture.label} immutable, so only sub-image calls can fill it"
    if base is None and re.search("SubImage|generateMipmap", call.name):
        yield f"{texture.label} has no image yet"
    if call.name == "generateMipmap" and base:
        if gl.version == 1 and not base.is_power_of_two:
            yield f"{texture.label} is {base.width}×{base.height}, and WebGL 1 needs powers of two for mipmaps"
        yield f"{texture.label} is {get_enum_name(base.format)}, and mipmaps need a format that renders and filters"
    if call.name.startswith("texStorage"):
        max_levels = parse_image_arguments(gl, call).count_mip_levels(texture.target)
        if integers[1] > max_levels:
            yield f"a texture of this size has at most {max_levels} levels"
    if call.name == "texSubImage2D" and (level := texture.images.get((integers[0], integers[1]))):
        width, height = (
            (gl.image_source.width, gl.image_source.height)
            if gl.image_source and not gl.image_source.has_explicit_size
            else integers[4:6]
        )
        if integers[2] + width > level.width or integers[3] + height > level.height:
            yield f"the region reaches outside {texture.label}, which is {level.width}×{level.height} there"
    if call.name in ("compressedTexImage2D", "compressedTexSubImage2D"):
        yield from _diagnose_compressed_upload(call)
    if call.name in ("texImage2D", "texSubImage2D") and len(integers) > 8:
        (width, height), (format_, type_) = (
            integers[4:6] if "Sub" in call.name else integers[3:5],
            integers[6:8],
        )
        if isinstance(data := call.args[8], Array) and type_ in _ARRAY_PREFIXES:
            if not data.kind.startswith(_ARRAY_PREFIXES[type_]):
                yield f"{get_enum_name(type_)} data must be in a {_ARRAY_PREFIXES[type_]}Array, not a {data.kind}"
            required_size = width * height * _CHANNEL_COUNTS.get(format_, 0)
            if data.length < required_size:
                yield (
                    f"{width}×{height} {get_enum_name(format_)} needs {required_size} values, "
                    f"and the array has {data.length}"
                )
            if data.length == required_size and required_size // max(height, 1) * data.element_size % 4:
                yield "rows are padded to 4 bytes unless UNPACK_ALIGNMENT is set to 1"


def _diagnose_compressed_upload(call: Call) -> Iterator[str]:
    integers, is_sub_image = [to_integer(value) for value in call.args], "Sub" in call.name
    format_, width, height = (integers[6], *integers[4:6]) if is_sub_image else integers[2:5]
    if not get_enum_name(format_).startswith("COMPRESSED") or "PVRTC" in get_enum_name(format_):
        return
    block_width, block_height, block_bytes = formats.get_block_size(get_enum_name(format_))
    if isinstance(data := call.args[6 + is_sub_image], Array):
        actual_bytes, expected_bytes = (
            get_byte_range(data, call.args[7 + is_sub_image :])[1],
            formats.compute_image_bytes(width, height, format_),
        )
        if actual_bytes != expected_bytes:
            yield (
                f"{width}×{height} takes {expected_bytes // block_bytes:,} blocks of {block_width}×{block_height}, "
                f"which is {expected_bytes:,} bytes, and it was given {actual_bytes:,}"
            )
    if (
        "S3TC" in get_enum_name(format_)
        and not is_sub_image
        and integers[1] == 0
        and (width % 4 or height % 4)
    ):
        yield "S3TC needs both sides to be multiples of 4"


def _diagnose_buffer(gl: State, call: Call) -> Iterator[str]:
    buffer = gl.get_bound_buffer(call.args[0])
    if buffer is None:
        yield f"no buffer is bound to {get_enum_name(call.args[0])}"
    elif call.name != "bufferData" and isinstance(data := call.args[2], Array):
        end = to_integer(call.args[1]) + get_byte_range(data, call.args[3:])[1]
        if end > buffer.size:
            yield f"the data would end at byte {end}, and {buffer.label} holds {buffer.size}"


def _diagnose_read_pixels(gl: State, call: Call) -> Iterator[str]:
    buffer, into_array = gl.get_bound_buffer(GL.PIXEL_PACK_BUFFER), isinstance(call.args[6], Array)
    width, height, format_, type_, offset = map(to_integer, call.args[2:7])
    if buffer and into_array:
        yield f"{buffer.label} is bound to PIXEL_PACK_BUFFER, so pass an offset into it, or unbind it"
    elif buffer:
        required_size = offset + width * height * _CHANNEL_COUNTS.get(format_, 0) * BYTES_BY_TYPE.get(
            type_, 0
        )
        if type_ in _ARRAY_PREFIXES and required_size > buffer.size:
            yield f"the pixels would end at byte {required_size}, and {buffer.label} holds {buffer.size}"
    elif type(call.args[6]) is int:
        yield "an offset needs a buffer bound to PIXEL_PACK_BUFFER"
