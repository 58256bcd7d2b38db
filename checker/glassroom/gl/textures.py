"""Texture completeness: whether a texture can be sampled, and why not."""

from .enums import GL, get_enum_name
from .objects import Image, Texture
from .state import SamplerBinding, State

NON_MIPMAP_FILTERS = (GL.NEAREST, GL.LINEAR)


def _get_unfilterable_reason(gl: State, image: Image, has_compare_mode: bool) -> str | None:
    format_name = get_enum_name(image.format)
    if format_name.endswith("I"):
        return f"{format_name} is an integer format"
    if format_name.startswith("DEPTH"):
        is_sized = gl.version == 2 and format_name not in ("DEPTH_COMPONENT", "DEPTH_STENCIL")
        return (
            f"{format_name} is a depth format with no compare mode"
            if is_sized and not has_compare_mode
            else None
        )
    if image.float_bits == 32:
        extension = "OES_texture_float_linear"
    elif image.float_bits and gl.version == 1:
        extension = "OES_texture_half_float_linear"
    else:
        return None
    return None if extension.lower() in gl.extensions else f"it holds floats and {extension} is not enabled"


def _describe_invalid_level(texture: Texture, base: Image, mipmapped: bool) -> str | None:
    first_level = texture.base_level
    last_level = min(
        first_level + base.count_mip_levels(texture.target) - 1,
        texture.parameters.get(GL.TEXTURE_MAX_LEVEL, 1000),
    )
    for level in range(first_level, last_level + 1 if mipmapped else first_level + 1):
        expected = base.get_mip_level(level - first_level, texture.target)
        for face in texture.faces:
            image = texture.images.get((face, level))
            subject = f"mip level {level}" if level > first_level else f"the face {get_enum_name(face)}"
            if image is None:
                return f"{subject} is missing"
            if image[:4] != expected[:4]:
                actual_text, expected_text = (
                    f"{item.width}×{item.height} {get_enum_name(item.format)}" for item in (image, expected)
                )
                return f"{subject} is {actual_text}, not {expected_text}"
    return None


def get_incompleteness_reason(gl: State, binding: SamplerBinding) -> str | None:
    texture = binding.texture
    if texture is None:
        return f"no texture is bound to {get_enum_name(binding.type.target)} on unit {binding.unit}"
    base = texture.base
    if base is None or 0 in base[:3]:
        return f"{texture.label} has no image"
    parameters = (gl.samplers.get(binding.unit) or texture).parameters
    min_filter, mag_filter = gl.get_filters(binding)
    mipmapped = min_filter not in NON_MIPMAP_FILTERS
    if gl.version == 1 and not base.is_power_of_two:
        wraps = {parameters.get(axis, GL.REPEAT) for axis in (GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T)}
        if mipmapped or wraps != {GL.CLAMP_TO_EDGE}:
            requirement = "a filter without mipmaps" if mipmapped else "CLAMP_TO_EDGE on both axes"
            return f"{texture.label} is {base.width}×{base.height}, not a power of two, so WebGL 1 needs {requirement}"
    if not texture.immutable_levels and (problem := _describe_invalid_level(texture, base, mipmapped)):
        default = "" if GL.TEXTURE_MIN_FILTER in parameters else "default "
        explanation = (
            f", and its {default}filter {get_enum_name(min_filter)} needs mipmaps" if "mip" in problem else ""
        )
        return f"in {texture.label}, {problem}{explanation}"
    if mag_filter != GL.NEAREST or min_filter not in (GL.NEAREST, GL.NEAREST_MIPMAP_NEAREST):
        reason = _get_unfilterable_reason(gl, base, bool(parameters.get(GL.TEXTURE_COMPARE_MODE)))
        return reason and f"{texture.label} is filtered linearly, but {reason}"
    return None
