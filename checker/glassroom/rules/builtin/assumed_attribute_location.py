"""The program relies on the locations that the linker happens to give its attributes.

Most linkers number them as declared, and some do not. `bindAttribLocation` only counts before the link.
The run is repeated with the desktop's numbering, to prove the cause.
"""

import copy

from ...execution.plan import Plan
from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import build_sample
from ..violations import Violation

_VERTEX = (
    "attribute vec2 shift;\n  void main() { uv = corner; gl_Position = vec4(corner * 0.5 + shift, 0, 1); }"
)
RULE = Rule(
    "assumed-attribute-location",
    "error",
    __doc__,
    lesson="09-canvas",
    advice="Look locations up with getAttribLocation, bind them before linking, or use `layout(location)`.",
    bad_example=build_sample("gl.vertexAttrib2f(1, 0.4, 0.4);", vertex=_VERTEX),
    good_example=build_sample(
        'gl.vertexAttrib2f(gl.getAttribLocation(program, "shift"), 0.4, 0.4);', vertex=_VERTEX
    ),
    role="cause",
    example_device="laptop",
)


@RULE.register_experiment
def check_unshuffled_attributes(context: RuleContext) -> Plan[list[Violation]]:
    run = context.run
    if not run.device.shuffles_attribute_locations or not (
        context.has_image_difference or context.get_device_specific_violations("gl-error")
    ):
        return []
    rerun = yield from run.rerun_on_device(copy.replace(run.device, shuffles_attribute_locations=False))
    if run.compare_images(rerun).matches and run.count_failures() == rerun.count_failures():
        return []
    linked_programs, late_binding_indices, fixed_location_indices = set(), [], []
    for call, rerun_call in zip(run.recording.iter_calls(), rerun.recording.iter_calls(), strict=False):
        if call.name == "linkProgram":
            linked_programs.add(call.args[0])
        elif call.name == "bindAttribLocation" and call.args[0] in linked_programs:
            late_binding_indices.append(call.index)
        elif call.name.startswith("vertexAttrib") and call.args[:1] == rerun_call.args[:1]:
            fixed_location_indices.append(call.index)
    if late_binding_indices:
        message = "bindAttribLocation comes after the link, so it does nothing, and the device chose other locations."
    else:
        message = "This location is a guess, and the device's linker chose another."
    return [
        Violation(message, 0, blamed_call_index=(late_binding_indices or fixed_location_indices or [0])[0])
    ]
