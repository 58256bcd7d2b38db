"""Built-in variables, and the result types of built-in functions."""

from collections.abc import Callable, Mapping, Sequence

from .syntax import Variable
from .types import BOOL, FLOAT, INT, UINT, Field, Struct, Type

VEC2, VEC4 = Type("float", 2), Type("float", 4)

# The `getParameter` limit that each built-in constant exposes to shaders.
LIMIT_CONSTANTS = {
    "gl_MaxVertexAttribs": "MAX_VERTEX_ATTRIBS",
    "gl_MaxVertexUniformVectors": "MAX_VERTEX_UNIFORM_VECTORS",
    "gl_MaxFragmentUniformVectors": "MAX_FRAGMENT_UNIFORM_VECTORS",
    "gl_MaxVaryingVectors": "MAX_VARYING_VECTORS",
    "gl_MaxVertexOutputVectors": "MAX_VARYING_VECTORS",
    "gl_MaxFragmentInputVectors": "MAX_VARYING_VECTORS",
    "gl_MaxVertexTextureImageUnits": "MAX_VERTEX_TEXTURE_IMAGE_UNITS",
    "gl_MaxCombinedTextureImageUnits": "MAX_COMBINED_TEXTURE_IMAGE_UNITS",
    "gl_MaxTextureImageUnits": "MAX_TEXTURE_IMAGE_UNITS",
    "gl_MaxDrawBuffers": "MAX_DRAW_BUFFERS",
}
_DEPTH_RANGE = Type(
    "struct",
    struct=Struct("gl_DepthRangeParameters", {n: Field(n, FLOAT, "highp") for n in ("near", "far", "diff")}),
)


def create_builtin_variables(version: int, limits: Mapping[str, int]) -> list[Variable]:
    """Return the variables of both stages and of WebGL's extensions. The browser's compiler rejects misuse."""
    window_precision = "highp" if version == 300 else "mediump"
    table: list[tuple[str, Type, str, str | None]] = [
        ("gl_Position", VEC4, "output", "highp"),
        ("gl_PointSize", FLOAT, "output", window_precision),
        ("gl_FragCoord", VEC4, "input", window_precision),
        ("gl_FrontFacing", BOOL, "input", None),
        ("gl_PointCoord", VEC2, "input", "mediump"),
        ("gl_FragColor", VEC4, "output", "mediump"),
        ("gl_FragData", VEC4.with_length(limits.get("MAX_DRAW_BUFFERS", 1)), "output", "mediump"),
        ("gl_SecondaryFragColorEXT", VEC4, "output", "mediump"),
        ("gl_SecondaryFragDataEXT", VEC4.with_length(1), "output", "mediump"),
        ("gl_FragDepth", FLOAT, "output", "highp"),
        ("gl_FragDepthEXT", FLOAT, "output", "highp"),
        ("gl_ClipDistance", FLOAT.with_length(8), "output", "highp"),
        ("gl_CullDistance", FLOAT.with_length(8), "output", "highp"),
        ("gl_SampleMask", INT.with_length(1), "output", "highp"),
        ("gl_SampleMaskIn", INT.with_length(1), "input", "highp"),
        ("gl_SamplePosition", VEC2, "input", "mediump"),
        ("gl_ViewID_OVR", UINT, "input", "highp"),
        ("gl_DepthRange", _DEPTH_RANGE, "uniform", None),
        *(
            (f"gl_{name}", INT, "input", "highp")
            for name in ("VertexID", "InstanceID", "DrawID", "BaseVertex", "BaseInstance", "SampleID")
        ),
        ("gl_NumSamples", INT, "uniform", "lowp"),
    ]
    constants = {name: limits.get(limit, 1) for name, limit in LIMIT_CONSTANTS.items()}
    constants |= {"gl_MinProgramTexelOffset": -8, "gl_MaxProgramTexelOffset": 7}
    return [
        *(Variable(name, type_, storage, -1, precision) for name, type_, storage, precision in table),
        *(Variable(name, INT, "const", -1, "mediump", value=(n,)) for name, n in constants.items()),
    ]


def _get_texel_type(argument_types: Sequence[Type]) -> Type:
    sampler = argument_types[0].base
    return (
        FLOAT if sampler.endswith("Shadow") else Type({"i": "int", "u": "uint"}.get(sampler[0], "float"), 4)
    )


def _get_texture_size_type(argument_types: Sequence[Type]) -> Type:
    return Type("int", 3 if "3D" in argument_types[0].base or "Array" in argument_types[0].base else 2)


_RESULT_TYPES: dict[str, Callable[[Sequence[Type]], Type]] = {
    """radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2
    sqrt inversesqrt abs sign floor trunc round roundEven ceil fract mod modf min max clamp mix normalize
    cross faceforward reflect refract matrixCompMult inverse not dFdx dFdy fwidth interpolateAtCentroid
    interpolateAtSample interpolateAtOffset""": lambda argument_types: argument_types[0],
    "step smoothstep": lambda argument_types: argument_types[-1],
    "length distance dot determinant": lambda _: FLOAT,
    "any all": lambda _: BOOL,
    """lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual
    isnan isinf""": lambda argument_types: Type("bool", argument_types[0].rows),
    "floatBitsToInt": lambda argument_types: Type("int", argument_types[0].rows),
    "floatBitsToUint": lambda argument_types: Type("uint", argument_types[0].rows),
    "intBitsToFloat uintBitsToFloat": lambda argument_types: Type("float", argument_types[0].rows),
    "packSnorm2x16 packUnorm2x16 packHalf2x16": lambda _: UINT,
    "unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16": lambda _: VEC2,
    "outerProduct": lambda argument_types: Type("float", argument_types[0].rows, argument_types[-1].rows),
    "transpose": lambda argument_types: Type("float", argument_types[0].columns, argument_types[0].rows),
    "textureSize": _get_texture_size_type,
    """texture2D texture2DProj texture2DLod texture2DProjLod textureCube textureCubeLod texture2DLodEXT
    texture2DProjLodEXT textureCubeLodEXT texture2DGradEXT texture2DProjGradEXT textureCubeGradEXT texture
    textureProj textureLod textureOffset texelFetch texelFetchOffset textureProjOffset textureLodOffset
    textureProjLod textureProjLodOffset textureGrad textureGradOffset textureProjGrad
    textureProjGradOffset""": _get_texel_type,
}
RESULT_TYPE_FUNCTIONS = {
    name: get_result_type for names, get_result_type in _RESULT_TYPES.items() for name in names.split()
}
