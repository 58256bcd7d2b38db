"""A texture has mipmaps that are never read.

They cost a third more memory, and time to make. Either the filter does not use them, or this is flat
art that is never drawn smaller than it is; a run with a stand-in whose smaller levels are dark shows
which. Anything drawn with a depth test is taken to be 3D, and keeps its mipmaps.
"""

from ...execution.plan import Plan
from ...gl.formats import format_bytes
from ...gl.objects import Texture
from ..api import Rule, Threshold
from ..context import RuleContext
from ..helpers.samples import TEXTURED, build_sample, build_striped_texture
from ..helpers.texture_usage import (
    TextureUsageVisitor,
    is_color_image,
    is_desktop_run,
    rerun_with_mip_test_textures,
)
from ..violations import Violation

RULE = Rule(
    "needless-mipmaps",
    "hint",
    __doc__,
    lesson="08-memory",
    advice="Allocate one level, and set the minification filter to LINEAR.",
    bad_example=build_sample(f"{build_striped_texture(64)}\ngl.generateMipmap(gl.TEXTURE_2D);", TEXTURED),
    good_example=build_sample(build_striped_texture(64), TEXTURED),
    role="cost",
    needs_visitor=is_desktop_run,
    thresholds={"side": Threshold(16, "the longest side of an image whose mipmaps are worth a word")},
)
RULE.register_visitor(TextureUsageVisitor)


def _create_violation(texture: Texture, reason: str) -> Violation:
    mipmap_size_text = format_bytes(sum(image.bytes for (_, level), image in texture.images.items() if level))
    return Violation(
        f"The mipmaps of {texture.label} take {mipmap_size_text}, and {reason}.",
        texture.mipmap_call_index or 0,
        subject=reason,
    )


@RULE.register_experiment
def find_unread_mipmaps(context: RuleContext) -> Plan[list[Violation]]:
    if not is_desktop_run(run := context.run):
        return []
    visitor = context.visitors.get_visitor(TextureUsageVisitor)
    usages = {
        texture: usage
        for texture, usage in visitor.usages.items()
        if texture.mipmap_call_index is not None and is_color_image(texture) and not texture.base_level
        if texture.base and max(texture.base[:2]) >= RULE.get_threshold(run, "side")
    }
    violations = [
        _create_violation(texture, "its filter never reads them")
        for texture, usage in usages.items()
        if not usage.reads_mipmaps
    ]
    flat_textures = [
        texture for texture, usage in usages.items() if usage.reads_mipmaps and not usage.has_depth_test
    ]
    if flat_textures and context.replay.last_depth_draw_index < 0:
        light_run = yield from rerun_with_mip_test_textures(run, flat_textures, [], 1)
        if not light_run.has_same_images(run) and (
            yield from rerun_with_mip_test_textures(run, flat_textures, flat_textures, 1)
        ).has_same_images(light_run):
            violations += [
                _create_violation(texture, "it is never drawn smaller than it is")
                for texture in flat_textures
            ]
    return violations
