"""GPU writes to buffers, and the fences that signal their completion."""

from ...recording import Call
from ..enums import GL
from ..objects import Resource
from ..state import State
from .registry import register_change


@register_change("getSyncParameter|clientWaitSync")
def _poll_fence(gl: State, call: Call) -> None:
    fence = gl.find_resource(call.args[0], Resource)
    if fence and call.result in (GL.SIGNALED, GL.ALREADY_SIGNALED, GL.CONDITION_SATISFIED):
        gl.signaled_fence_index = max(gl.signaled_fence_index, fence.creation_index)


@register_change("readPixels|endTransformFeedback")
def _record_gpu_write(gl: State, call: Call) -> None:
    if buffer := gl.buffers.get(
        GL.PIXEL_PACK_BUFFER if call.name == "readPixels" else GL.TRANSFORM_FEEDBACK_BUFFER
    ):
        buffer.gpu_write_index = call.index
