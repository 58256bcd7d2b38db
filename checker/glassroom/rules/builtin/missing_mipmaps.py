"""An image is drawn much smaller than it is, without mipmaps.

Neighbouring pixels then read texels that lie far apart, which misses the GPU's cache and shimmers. The
run is repeated with a stand-in whose smaller levels are dark, to measure how much is minified about
three times or more. Lookup tables, float data and render targets are left alone.
"""

from ...execution.plan import Plan
from ...execution.run import Run
from ...gl.objects import Texture
from ...glsl.flow import find_surface_samplers
from ..api import Rule, Threshold
from ..context import RuleContext
from ..helpers.samples import TEXTURED, build_sample, build_striped_texture
from ..helpers.texture_usage import (
    TextureUsage,
    TextureUsageVisitor,
    is_color_image,
    is_desktop_run,
    rerun_with_mip_test_textures,
)
from ..violations import Violation

_SMALL = f"{build_striped_texture(256)}\ngl.viewport(0, 0, 32, 32);"
RULE = Rule(
    "missing-mipmaps",
    "warning",
    __doc__,
    lesson="08-memory",
    advice="Call generateMipmap and choose LINEAR_MIPMAP_LINEAR, or ship a smaller image.",
    bad_example=build_sample(_SMALL, TEXTURED),
    good_example=build_sample(
        f"{_SMALL}\ngl.generateMipmap(gl.TEXTURE_2D);\n"
        "gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);",
        TEXTURED,
    ),
    role="cost",
    needs_visitor=is_desktop_run,
    thresholds={
        "side": Threshold(64, "the shortest side of an image that is worth mipmaps"),
        "share": Threshold(0.02, "the share of the picture's foreground in which it is minified"),
    },
)
MIN_DARK_LEVEL = 2
MAX_EXPERIMENTS = 4
RULE.register_visitor(TextureUsageVisitor)


def _has_spatial_coordinates(run: Run, usage: TextureUsage) -> bool:
    for program, sampler in usage.sampler_uniforms:
        shader = run.get_fragment_shader(program.link)
        if shader and sampler.partition("[")[0].partition(".")[0] in shader.get_cached(find_surface_samplers):
            return True
    return False


@RULE.register_experiment
def find_minified_textures(context: RuleContext) -> Plan[list[Violation]]:
    if not is_desktop_run(run := context.run):
        return []
    visitor = context.visitors.get_visitor(TextureUsageVisitor)
    candidates = [
        texture
        for texture, usage in visitor.usages.items()
        if texture.base
        and min(texture.base[:2]) >= RULE.get_threshold(run, "side")
        and not usage.reads_mipmaps
        if is_color_image(texture) and _has_spatial_coordinates(run, usage)
    ]
    if not candidates or not run.screenshots:
        return []
    light_run = yield from rerun_with_mip_test_textures(run, candidates, [], MIN_DARK_LEVEL)

    def measure_minified_ratio(dark_textures: list[Texture]) -> Plan[float]:
        difference = (
            yield from rerun_with_mip_test_textures(run, candidates, dark_textures, MIN_DARK_LEVEL)
        ).compare_images(light_run)
        return (
            difference.mismatch_ratio if difference.mismatch_ratio >= RULE.get_threshold(run, "share") else 0
        )

    if not (total_ratio := (yield from measure_minified_ratio(candidates))):
        return []
    violations = []
    # Textures of the same size and sampler uniform, such as a row of thumbnails, share one rerun.
    groups: dict[object, list[Texture]] = {}
    for texture in sorted(candidates, key=lambda texture: -texture.bytes):
        assert texture.base
        groups.setdefault((texture.base[:2], frozenset(visitor.usages[texture].sampler_uniforms)), []).append(
            texture
        )
    for group in list(groups.values())[:MAX_EXPERIMENTS]:
        group_ratio = total_ratio if len(groups) == 1 else (yield from measure_minified_ratio(group))
        if group_ratio and (base := group[0].base):
            description = group[0].label + (f" and {len(group) - 1} like it" if len(group) > 1 else "")
            cause = (
                "no mipmaps" if group[0].mipmap_call_index is None else "a filter that ignores its mipmaps"
            )
            message = (
                f"With {cause}, {description} ({base.width}×{base.height}) "
                "is drawn at a third of its size or less."
            )
            violations.append(
                Violation(
                    message,
                    visitor.usages[group[0]].first_draw_index,
                    blamed_call_index=base.call_index,
                    subject="minified",
                )
            )
    return violations
