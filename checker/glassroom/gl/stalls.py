"""Classify the synchronous calls that make JavaScript wait for the GPU process."""

import re
from functools import cache
from typing import Literal

from ..recording import Array, Call
from .enums import GL
from .objects import Program, Shader
from .state import State

StallKind = Literal["readback", "compile", "query"]
_SHADER_QUERY_PATTERN = (
    r"get(Shader|Program)(Parameter|InfoLog)|getActive|get(Uniform|Attrib|FragData)Location"
    r"|getUniform(BlockI|I)nd"
)
_STATE_QUERY_PATTERN = (
    r"getError|finish|checkFramebufferStatus|validateProgram|get(?!Sync|Query)\w*Parameter|getUniform$|getVertexAttrib"
    r"|is(Buffer|Framebuffer|Program|Query|Renderbuffer|Sampler|Shader|Sync|Texture|TransformFeedback|VertexArray)"
    r"|getShaderPrecisionFormat"
)
READBACK_PATTERN = "readPixels|getBufferSubData"
STALL_PATTERN = f"{READBACK_PATTERN}|{_SHADER_QUERY_PATTERN}|{_STATE_QUERY_PATTERN}"


@cache
def is_shader_query(method: str) -> bool:
    return bool(re.match(_SHADER_QUERY_PATTERN, method))


def classify_stall(call: Call, gl: State) -> StallKind | None:
    """`call` must match STALL_PATTERN, and `gl` is the state before it."""
    args = call.args
    if call.name == "readPixels":
        return "readback" if isinstance(args[6], Array) else None
    if call.name == "getBufferSubData":
        buffer = gl.get_bound_buffer(args[0])
        return "readback" if buffer and buffer.gpu_write_index >= gl.signaled_fence_index else None
    if not is_shader_query(call.name):
        return None if call.name == "getParameter" and args[0] == GL.GPU_DISJOINT_EXT else "query"
    if args[1:2] == [GL.COMPLETION_STATUS_KHR]:
        return None
    resource = gl.find_resource(args[0], Program) or gl.find_resource(args[0], Shader)
    if resource and resource.pending:
        return "compile"
    return "query" if call.name.endswith(("Parameter", "InfoLog")) else None
