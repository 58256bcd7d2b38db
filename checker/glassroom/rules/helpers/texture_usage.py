"""Record how each texture is sampled, and measure its minification with a rerun."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...execution.plan import Plan
from ...execution.run import Run
from ...gl.draws import DRAW_PATTERN
from ...gl.enums import GL, get_enum_name
from ...gl.objects import Program, Texture
from ...gl.state import State
from ...gl.textures import get_incompleteness_reason
from ...recording import Call
from ..visitors import CallVisitor

_MAX_TEST_TEXTURE_SIDE = 2048


@dataclass
class TextureUsage:
    """How draw calls sampled one texture. `sampler_uniforms` holds each program and uniform name."""

    first_draw_index: int
    reads_mipmaps: bool = False
    is_filtered: bool = False
    has_depth_test: bool = False
    sampler_uniforms: set[tuple[Program, str]] = field(default_factory=set)


class TextureUsageVisitor(CallVisitor):
    method_pattern = DRAW_PATTERN

    def initialize_state(self) -> None:
        self.usages: dict[Texture, TextureUsage] = {}
        self._visited_keys: set[object] = set()

    def visit_call(self, call: Call, gl: State) -> None:
        for sampling in gl.get_sampler_bindings():
            texture, filters, has_depth_test = (
                sampling.texture,
                gl.get_filters(sampling),
                GL.DEPTH_TEST in gl.enabled,
            )
            sampler = gl.samplers.get(sampling.unit)
            revisions = texture and texture.revision, sampler and sampler.revision
            key = texture, revisions, gl.program, sampling.name, filters, has_depth_test
            if (
                texture
                and gl.program
                and key not in self._visited_keys
                and not get_incompleteness_reason(gl, sampling)
            ):
                self._visited_keys.add(key)
                usage = self.usages.setdefault(texture, TextureUsage(call.index))
                usage.reads_mipmaps |= (
                    texture.get_last_readable_level(sampler or texture) > texture.base_level
                )
                usage.is_filtered |= filters != (GL.NEAREST, GL.NEAREST)
                usage.has_depth_test |= has_depth_test
                usage.sampler_uniforms.add((gl.program, sampling.name))


def is_desktop_run(run: Run) -> bool:
    """Minification is measured only on the desktop, since a higher pixel ratio minifies less."""
    return run.device.name == "desktop"


def is_color_image(texture: Texture) -> bool:
    """Return whether `texture` is a 2D or cube texture of normalized colors, and no render target."""
    base = texture.base
    if not base or texture.rendered or texture.target not in (GL.TEXTURE_2D, GL.TEXTURE_CUBE_MAP):
        return False
    return not (
        base.float_bits
        or get_enum_name(base.format).startswith("DEPTH")
        or get_enum_name(base.format).endswith("I")
    )


def rerun_with_mip_test_textures(
    run: Run, textures: Sequence[Texture], dark_textures: Sequence[Texture], min_dark_level: int
) -> Plan[Run]:
    """Rerun with light substitutes for `textures`. Those in `dark_textures` are dark from `min_dark_level` on."""
    test_textures = []
    for texture in textures:
        assert texture.base
        # WebGL 1 mipmaps need power-of-two sizes. A large image gets a smaller substitute, dark from a lower level.
        width, height = (1 << (side * 1414 // 1000).bit_length() - 1 for side in texture.base[:2])
        skipped_level_count = min(
            min_dark_level - 1, (max(width, height) // _MAX_TEST_TEXTURE_SIDE).bit_length()
        )
        sides = max(1, width >> skipped_level_count), max(1, height >> skipped_level_count)
        test_textures.append(
            (
                texture.creation_index,
                *sides,
                min_dark_level - skipped_level_count if texture in dark_textures else 32,
            )
        )
    return run.rerun_with(mip_test_textures=tuple(test_textures))
