"""Compensate in shaders for the emulation of a depth buffer with fewer bits.

The runtime compresses the drawing buffer's depth range into the top of [0, 1] (see
runtime/emulation/depth_bits.js). A shader that reads or writes window depth must invert or apply the same
mapping. It detects the compression from `gl_DepthRange`, so one rewritten shader works for every framebuffer.
"""

from .rewrite import Rewrite

HOST_DEPTH_BITS = 24


def compensate_depth_range(rewrite: Rewrite, bits: int) -> None:
    if bits >= HOST_DEPTH_BITS:
        return
    scale = float(2 ** (HOST_DEPTH_BITS - bits))
    range_start = 1 - 1 / scale
    is_compressed = f"min(gl_DepthRange.near, gl_DepthRange.far) >= {range_start}"
    nodes = rewrite.shader.reachable_expressions
    reads_without_z = {n.operands[0] for n in nodes if n.kind == "swizzle" and not set(n.text) & set("zbp")}
    for node in nodes:
        if node.kind == "variable" and node.text == "gl_FragCoord" and node not in reads_without_z:
            original_z = f"{is_compressed} ? (gl_FragCoord.z - {range_start}) * {scale} : gl_FragCoord.z"
            rewrite.replace(node.first_token, f"vec4(gl_FragCoord.xy, {original_z}, gl_FragCoord.w)")
        elif node.kind == "field" and node.operands[0].text == "gl_DepthRange":
            value, origin = f"gl_DepthRange.{node.text}", 0.0 if node.text == "diff" else range_start
            rewrite.wrap(node, f"({is_compressed} ? ({value} - {origin}) * {scale} : ", ")")
    for output in {node.text for node in nodes} & {"gl_FragDepth", "gl_FragDepthEXT"}:
        rewrite.epilogue.append(
            f"if ({is_compressed}) {output} = {range_start} + clamp({output}, 0.0, 1.0) / {scale};"
        )
