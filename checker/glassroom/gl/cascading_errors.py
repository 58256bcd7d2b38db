"""Detect cascading errors: calls that fail only because of an earlier failure, which has its own finding."""

import re

from ..recording import Call
from .draws import is_draw
from .enums import GL
from .objects import Resource
from .state import State


def _uses_invalid_framebuffer(gl: State, call: Call) -> bool:
    if not (is_draw(call.name) or re.match("clear|readPixels|blit", call.name)):
        return False
    return any(
        framebuffer.has_reported_error
        or any(attachment.owner.has_reported_error for attachment in framebuffer.attachments.values())
        for framebuffer in filter(None, (gl.draw_framebuffer, gl.read_framebuffer))
    )


def is_cascading_error(gl: State, call: Call) -> bool:
    resources: list[Resource | None] = [gl.find_resource(value, Resource) for value in call.args]
    if is_draw(call.name) or call.name.startswith("uniform"):
        resources.append(gl.program)
    if is_draw(call.name):
        resources += [
            gl.vertex_array.indices,
            *(attribute.buffer for attribute in gl.vertex_array.attributes.values() if attribute.enabled),
        ]
    if re.search("SubImage|generateMipmap", call.name):
        resources.append(gl.get_bound_texture(call.args[0]))
    if call.name == "bufferSubData":
        resources.append(gl.get_bound_buffer(call.args[0]))
    uses_missing_location = "ertexAttrib" in call.name and call.args[0] == -1 and gl.failed_link
    uses_invalid_resource = any(resource and resource.has_reported_error for resource in resources)
    return uses_missing_location or uses_invalid_resource or _uses_invalid_framebuffer(gl, call)


def may_raise_cascading_error(gl: State, call: Call, code: int) -> bool:
    """For a `call` that is not known to have failed. INVALID_FRAMEBUFFER_OPERATION requires an invalid framebuffer."""
    if code == GL.INVALID_FRAMEBUFFER_OPERATION:
        return _uses_invalid_framebuffer(gl, call)
    return is_cascading_error(gl, call)
