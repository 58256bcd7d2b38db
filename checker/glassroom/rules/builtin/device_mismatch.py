"""The picture differs on a device, and no other rule explains why.

The device's picture is compared with the desktop's at the same pixel ratio. A program that made other
calls or shaders there, without any failing, has adapted on purpose and is not reported.
"""

from collections.abc import Iterator

from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import build_sample
from ..helpers.skipped_rendering import has_skipped_rendering
from ..violations import Violation

RULE = Rule(
    "device-mismatch",
    "error",
    __doc__,
    lesson="00-start",
    advice="Compare the pictures, and look for what the program assumes about its device.",
    bad_example=build_sample(
        fragment="void main() { gl_FragColor = vec4(uv, float(gl_MaxVaryingVectors) / 30.0, 1); }"
    ),
    good_example=build_sample(),
    role="last-resort",
)


@RULE.register_fallback
def report_image_mismatch(context: RuleContext) -> Iterator[Violation]:
    assert context.reference_run and context.difference
    if not has_skipped_rendering(context) and context.run.has_same_calls(context.reference_run):
        message = f"The same calls give another picture than on the desktop: {context.difference.describe()}."
        yield Violation(message, max(context.replay.last_draw_index, 0), subject="picture")
