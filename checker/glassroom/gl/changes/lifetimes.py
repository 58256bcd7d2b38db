"""Calls that create and delete objects, or enable extensions."""

import re
from typing import Any

from msgspec.structs import replace

from ...recording import Call
from ..objects import (
    Buffer,
    Framebuffer,
    Program,
    Renderbuffer,
    Resource,
    Sampler,
    Shader,
    Texture,
    VertexArray,
)
from ..state import State
from .registry import register_change

_RESOURCE_TYPES: dict[str, type[Resource]] = {
    **{
        resource_type.__name__: resource_type
        for resource_type in (
            Buffer,
            Framebuffer,
            Program,
            Renderbuffer,
            Sampler,
            Shader,
            Texture,
            VertexArray,
        )
    },
    **dict.fromkeys(("Query", "Sync", "TransformFeedback"), Resource),
}


@register_change("fenceSync|create(" + "|".join(_RESOURCE_TYPES) + ")")
def _create_resource(gl: State, call: Call) -> None:
    type_name = call.name.removeprefix("create").removeprefix("fence")
    gl.creation_counts[type_name] += 1
    if call.result:
        label = f"{re.sub('(?<=.)(?=[A-Z])', ' ', type_name).lower()} {gl.creation_counts[type_name]}"
        gl.objects[call.result] = _RESOURCE_TYPES[type_name](label, call.index, gl.frame_index)


@register_change("delete(" + "|".join(_RESOURCE_TYPES) + ")")
def _delete_resource(gl: State, call: Call) -> None:
    resource = gl.find_resource(call.args[0], Resource)
    if resource is None or resource.deleted:
        return
    gl.memory -= resource.bytes
    resource.deleted = True
    gl.increment_revision(resource)
    tables: list[dict[Any, Any]] = [gl.buffers, gl.textures, gl.samplers]
    for table in tables:
        table.update({key: None for key, bound in table.items() if bound is resource})
    for slot in ("renderbuffer", "draw_framebuffer", "read_framebuffer", "bound_array"):
        if getattr(gl, slot) is resource:
            setattr(gl, slot, None)
    if gl.vertex_array.indices is resource:
        gl.vertex_array.indices = None
    for index, attribute in gl.vertex_array.attributes.items():
        if attribute.buffer is resource:
            gl.vertex_array.attributes[index] = replace(attribute, buffer=None)
    for framebuffer in filter(None, (gl.draw_framebuffer, gl.read_framebuffer)):
        framebuffer.attachments = {
            point: attachment
            for point, attachment in framebuffer.attachments.items()
            if attachment.owner is not resource
        }


@register_change("getExtension")
def _enable_extension(gl: State, call: Call) -> None:
    if call.result:
        gl.extensions.add(str(call.args[0]).lower())
