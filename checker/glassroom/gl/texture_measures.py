"""The measures that are a sum over a run's textures, deleted ones included."""

from collections.abc import Iterable

from .objects import Sampler, Texture
from .state import State

TEXTURE_MEASURES = {
    "uncompressed": "bytes of uncompressed textures",
    "mutable": "bytes of mutable texture storage",
    "last_mips": "bytes in the last readable mip level of each texture",
}


def _get_last_mip_bytes(texture: Texture, samplers: list[Sampler]) -> int:
    """Any of `samplers` may have been bound in place of the texture's own parameters."""
    last_level = max(map(texture.get_last_readable_level, [texture, *samplers]))
    return sum(image.bytes for (_, level), image in texture.images.items() if level == last_level)


def measure_textures(contexts: Iterable[State]) -> dict[str, dict[Texture, int]]:
    """Return each texture's byte count, for each of the TEXTURE_MEASURES."""
    resources = [resource for gl in contexts for resource in gl.objects.values()]
    textures = [resource for resource in resources if isinstance(resource, Texture)]
    # Sampler objects with equal parameters are interchangeable, and a program may make thousands.
    samplers = {frozenset(item.parameters.items()): item for item in resources if type(item) is Sampler}
    return {
        "uncompressed": {texture: texture.peak_uncompressed_bytes for texture in textures},
        "mutable": {texture: texture.peak_mutable_bytes for texture in textures},
        "last_mips": {texture: _get_last_mip_bytes(texture, list(samplers.values())) for texture in textures},
    }
