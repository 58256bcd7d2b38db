"""A draw samples a texture that cannot be sampled, and gets opaque black.

No error is raised. The usual cause is the default minification filter, which needs mipmaps. The run is
repeated with a coloured texture in its place; if no picture changes, this is only a hint.
"""

from collections.abc import Iterator
from copy import replace

from ...execution.plan import Plan
from ...gl.events import DrawEvent
from ...gl.textures import get_incompleteness_reason
from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import TEXTURED, build_sample
from ..violations import Violation

_UPLOAD = """gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(16).fill(200));
"""
RULE = Rule(
    "incomplete-texture",
    "error",
    __doc__,
    lesson="00-start",
    advice="Give the texture all that its filters need, or choose filters that suit it.",
    bad_example=build_sample(_UPLOAD, TEXTURED),
    good_example=build_sample(
        _UPLOAD + "gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);", TEXTURED
    ),
    role="symptom",
)
MAX_EXPERIMENTS = 8  # Violations beyond this count share one rerun.


@RULE.register_handler(DrawEvent)
def check_sampled_textures(event: DrawEvent) -> Iterator[Violation]:
    gl, call_index = event.gl, event.call.index
    for sampling in gl.get_sampler_bindings():
        if not (sampling.texture and sampling.texture.has_reported_error) and (
            reason := get_incompleteness_reason(gl, sampling)
        ):
            override = call_index, sampling.unit, sampling.type.target
            subject = sampling.name.partition("[")[0]
            yield Violation(
                f"`{sampling.name}` samples black: {reason}.", call_index, subject=subject, data=[override]
            )


@RULE.register_experiment
def check_image_dependence(context: RuleContext) -> Plan[list[Violation]]:
    violations, results = list(context.violations.get(RULE.id, ())), []
    for group in filter(
        None, [*([violation] for violation in violations[:MAX_EXPERIMENTS]), violations[MAX_EXPERIMENTS:]]
    ):
        rerun = yield from context.run.rerun_with(
            texture_overrides=tuple(override for violation in group for override in violation.data)
        )
        if rerun.has_same_images(context.run):
            suffix = " The picture does not depend on it."
            results += [
                replace(violation, severity="hint", message=violation.message + suffix) for violation in group
            ]
        else:
            results += group
    return results
