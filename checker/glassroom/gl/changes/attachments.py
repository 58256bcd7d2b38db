"""Calls that attach images to a framebuffer, or buffers to a vertex array."""

from msgspec.structs import replace

from ...recording import Call
from ..enums import BYTES_BY_TYPE, GL, to_integer
from ..objects import Attachment, Attribute, Renderbuffer, Resource, Texture
from ..state import State
from .registry import register_change

ATTACH_PATTERN = "framebuffer(Texture2D|TextureLayer|Renderbuffer)"
SET_ATTRIBUTE_PATTERN = "(en|dis)ableVertexAttribArray|vertexAttribI?Pointer|vertexAttribDivisor"


def parse_attachment(gl: State, call: Call) -> Attachment | None:
    """Return the attachment that a framebufferTexture or framebufferRenderbuffer call specifies."""
    is_layered = "Layer" in call.name
    owner = gl.find_resource(call.args[2 if is_layered else 3], Resource)
    if isinstance(owner, Texture) and is_layered:
        return Attachment(owner, owner.target, to_integer(call.args[3]), to_integer(call.args[4]))
    if isinstance(owner, Texture):
        return Attachment(owner, to_integer(call.args[2]), to_integer(call.args[4]))
    return Attachment(owner) if isinstance(owner, Renderbuffer) else None


@register_change(ATTACH_PATTERN)
def _attach_image(gl: State, call: Call) -> None:
    if framebuffer := gl.get_bound_framebuffer(call.args[0]):
        point, attachment = to_integer(call.args[1]), parse_attachment(gl, call)
        previous = list(framebuffer.attachments.items())
        framebuffer.attachments.pop(point, None)
        if attachment:
            framebuffer.attachments[point] = attachment
            if isinstance(attachment.owner, Texture):
                attachment.owner.rendered = True
        if previous != list(framebuffer.attachments.items()):
            gl.increment_revision(framebuffer)


def get_updated_attribute(gl: State, call: Call, previous: Attribute) -> Attribute:
    """Return `previous` as modified by `call`, which matches SET_ATTRIBUTE_PATTERN."""
    args = call.args
    if call.name.endswith("Array"):
        return replace(previous, enabled=call.name.startswith("en"))
    if call.name.endswith("Divisor"):
        return replace(previous, divisor=to_integer(args[1]))
    is_integer = "IPointer" in call.name
    size = to_integer(args[1]) * BYTES_BY_TYPE.get(args[2], 1)  # A packed type has 4 components in 4 bytes.
    stride, offset = to_integer(args[4 - is_integer]) or size, to_integer(args[5 - is_integer])
    return Attribute(
        previous.enabled, gl.buffers.get(GL.ARRAY_BUFFER), size, stride, offset, previous.divisor, is_integer
    )


@register_change(SET_ATTRIBUTE_PATTERN)
def _set_attribute(gl: State, call: Call) -> None:
    attributes, index = gl.vertex_array.attributes, to_integer(call.args[0])
    gl.set_entry(
        gl.bound_array,
        attributes,
        index,
        get_updated_attribute(gl, call, attributes.get(index) or Attribute()),
    )
