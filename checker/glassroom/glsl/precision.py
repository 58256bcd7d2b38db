"""Infer the precision of expressions, by section 4.5.2 of both GLSL ES specifications."""

from .syntax import Expression

_PRECISION_RANKS = {None: 0, "lowp": 1, "mediump": 2, "highp": 3}
FIXED_RESULT_PRECISIONS = {
    **dict.fromkeys(("textureSize", "floatBitsToInt", "floatBitsToUint", "intBitsToFloat"), "highp"),
    **dict.fromkeys(("uintBitsToFloat", "packSnorm2x16", "packUnorm2x16", "packHalf2x16"), "highp"),
    **dict.fromkeys(("unpackSnorm2x16", "unpackUnorm2x16"), "highp"),
    "unpackHalf2x16": "mediump",
}


def get_highest_precision(*nodes: Expression) -> str | None:
    precision = None
    for node in nodes:
        if _PRECISION_RANKS[node.precision] > _PRECISION_RANKS[precision]:
            precision = node.precision
    return precision


def is_texture_fetch(node: Expression) -> bool:
    return node.kind == "builtin" and node.operands[0].type.is_sampler and node.text != "textureSize"


def is_constant(node: Expression) -> bool:
    """Return whether `node` is a constant expression in GLSL, even if `fold_constant` cannot evaluate it."""
    if node.kind in ("variable", "call", "sequence") or node.is_write:
        return bool(node.variable and node.variable.storage == "const")
    return node.kind == "length" or all(operand.is_constant for operand in node.operands)


def infer_precision(node: Expression) -> str | None:
    """Return the precision of `node`: None for booleans, structs and literals, which take their consumer's."""
    operands = node.operands
    if node.type.base in ("bool", "void", "struct") or node.kind == "length":
        return None
    if declaration := node.variable or node.function:
        return declaration.precision
    if node.kind == "field" and (struct := operands[0].type.struct):
        return struct.fields[node.text].precision
    if node.kind in ("index", "assign") or node.text in ("<<", ">>") or is_texture_fetch(node):
        return operands[0].precision
    if node.kind == "builtin" and node.text in FIXED_RESULT_PRECISIONS:
        return FIXED_RESULT_PRECISIONS[node.text]
    return operands[-1].precision if node.kind == "sequence" else get_highest_precision(*operands)
