"""Calls that bind objects and set context state."""

from ...recording import Call
from ..enums import GL, to_integer
from ..objects import Buffer, Framebuffer, Program, Renderbuffer, Sampler, Texture, VertexArray
from ..settings import SETTING_PATTERN, get_stored_values
from ..state import State
from .registry import register_change


@register_change("enable|disable")
def _set_capability(gl: State, call: Call) -> None:
    (gl.enabled.add if call.name == "enable" else gl.enabled.discard)(call.args[0])


@register_change(SETTING_PATTERN)
def _store_setting(gl: State, call: Call) -> None:
    gl.settings.update(get_stored_values(call))


@register_change("bindBuffer")
def _bind_buffer(gl: State, call: Call) -> None:
    buffer = gl.find_resource(call.args[1], Buffer)
    if call.args[0] != GL.ELEMENT_ARRAY_BUFFER:
        gl.buffers[call.args[0]] = buffer
    elif gl.vertex_array.indices is not buffer:
        gl.vertex_array.indices = buffer
        gl.increment_revision(gl.bound_array)


@register_change("bindBuffer(Base|Range)")
def _bind_indexed_buffer(gl: State, call: Call) -> None:
    target, index, buffer = call.args[0], to_integer(call.args[1]), gl.find_resource(call.args[2], Buffer)
    gl.buffers[target] = buffer
    if target == GL.UNIFORM_BUFFER:
        gl.uniform_buffers[index] = buffer, to_integer(call.args[4]) if call.name.endswith("Range") else None


@register_change("activeTexture")
def _set_active_texture(gl: State, call: Call) -> None:
    gl.unit = to_integer(call.args[0]) - GL.TEXTURE0


@register_change("bindTexture")
def _bind_texture(gl: State, call: Call) -> None:
    texture = gl.textures[gl.unit, call.args[0]] = gl.find_resource(call.args[1], Texture)
    if texture:
        texture.target = texture.target or to_integer(call.args[0])


@register_change("bindSampler")
def _bind_sampler(gl: State, call: Call) -> None:
    gl.samplers[to_integer(call.args[0])] = gl.find_resource(call.args[1], Sampler)


@register_change("bindRenderbuffer")
def _bind_renderbuffer(gl: State, call: Call) -> None:
    gl.renderbuffer = gl.find_resource(call.args[1], Renderbuffer)


@register_change("bindFramebuffer")
def _bind_framebuffer(gl: State, call: Call) -> None:
    framebuffer = gl.find_resource(call.args[1], Framebuffer)
    if call.args[0] != GL.READ_FRAMEBUFFER:
        gl.draw_framebuffer = framebuffer
    if call.args[0] != GL.DRAW_FRAMEBUFFER:
        gl.read_framebuffer = framebuffer


@register_change("bindVertexArray")
def _bind_vertex_array(gl: State, call: Call) -> None:
    gl.bound_array = gl.find_resource(call.args[0], VertexArray)


@register_change("useProgram")
def _use_program(gl: State, call: Call) -> None:
    gl.program = gl.find_resource(call.args[0], Program)


@register_change("getContext")
def _initialize_viewport(gl: State, call: Call) -> None:
    gl.viewport, gl.resize_call_index = (0, 0, *gl.size), call.index


@register_change(r"canvas\.width|canvas\.height")
def _resize_canvas(gl: State, call: Call) -> None:
    # Width then height is one resize.
    if call.name == "canvas.width" or call.index > gl.resize_call_index + 1:
        gl.resize_call_index = call.index


@register_change("viewport")
def _set_viewport(gl: State, call: Call) -> None:
    gl.viewport, gl.viewport_call_index = tuple(map(to_integer, call.args[:4])), call.index


@register_change("lineWidth")
def _set_line_width(gl: State, call: Call) -> None:
    gl.line_width = call.args[0] if type(call.args[0]) in (int, float) else 1, call.index
