"""A draw reads attribute arrays, but attribute 0 is not one of them.

Desktop OpenGL needs an array there, so a browser that runs on it has to make one up for every draw.
"""

from collections.abc import Iterator

from ...gl.events import DrawEvent
from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import build_sample
from ..violations import Violation

_BIND = """gl.disableVertexAttribArray(0);
gl.bindAttribLocation(program, {}, "corner");
gl.linkProgram(program);
kit.attribute(gl, program, "corner", 2, kit.quad);"""
RULE = Rule(
    "attribute-zero",
    "hint",
    __doc__,
    lesson="09-canvas",
    advice="Bind the position to location 0 before linking.",
    bad_example=build_sample(_BIND.format(1)),
    good_example=build_sample(_BIND.format(0)),
)


@RULE.register_handler(DrawEvent)
def check_attribute_zero(event: DrawEvent) -> Iterator[Violation]:
    attributes = event.gl.vertex_array.attributes
    if not (0 in attributes and attributes[0].enabled) and any(
        attribute.enabled for attribute in attributes.values()
    ):
        yield Violation("Attribute 0 is not an array in this draw.", event.call.index)


@RULE.register_refinement
def drop_shuffled_violations(context: RuleContext) -> list[Violation]:
    """A device that shuffles attribute locations may itself have assigned location 0 to a constant attribute."""
    return (
        [] if context.run.device.shuffles_attribute_locations else list(context.violations.get(RULE.id, ()))
    )
