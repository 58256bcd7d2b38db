"""A framebuffer's attachments are changed frame after frame.

After each change the browser has to check again that the framebuffer is complete, and the driver may
rebuild its render pass. Changing them when the window is resized is fine. Attaching the same image
again is only a hint.
"""

from collections.abc import Hashable, Iterator

from ...gl.changes.attachments import ATTACH_PATTERN, parse_attachment
from ...gl.enums import to_integer
from ...gl.state import State
from ...recording import Call
from ..api import Rule
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import DRAW, build_frame_loop, build_sample
from ..violations import Violation

_ATTACH = "gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);"
_TARGETS = f"""const targets = [0, 1].map(() => {{
  const texture = kit.texture(gl, gl.NEAREST, {{ width: 1, height: 1, data: null }});
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  {_ATTACH}
  return {{ texture, framebuffer }};
}});"""
_PASSES = f"for (const {{{{ texture, framebuffer }}}} of targets) {{{{\n  {{}}\n  {DRAW}\n}}}}"
RULE = Rule(
    "framebuffer-mutation",
    "warning",
    __doc__,
    lesson="06-batching",
    advice="Make one framebuffer for each target in set-up, and only bind it when drawing.",
    bad_example=build_sample(_TARGETS, draw=build_frame_loop(_PASSES.format(_ATTACH), "")),
    good_example=build_sample(
        _TARGETS,
        draw=build_frame_loop(_PASSES.format("gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);"), ""),
    ),
    role="cost",
)
_ANY_FRAMEBUFFER = "one framebuffer or another"


@RULE.register_visitor
class AttachmentChangeTracker(RecurringCallTracker):
    """Keys are a framebuffer's label, and whether the call changes the attachment."""

    method_pattern = ATTACH_PATTERN

    def visit_call(self, call: Call, gl: State) -> None:
        if framebuffer := gl.get_bound_framebuffer(call.args[0]):
            is_change = framebuffer.attachments.get(to_integer(call.args[1])) != parse_attachment(gl, call)
            label = "a new framebuffer" if framebuffer.frame_index == gl.frame_index else framebuffer.label
            self.record_call((label, is_change), call)
            # Rotating through a pool has the same cost, although no single framebuffer recurs.
            self.record_call((_ANY_FRAMEBUFFER, is_change), call)

    def iter_violations(self) -> Iterator[Violation]:
        recurring_calls = {
            recurring_call.key: recurring_call for recurring_call in self.iter_recurring_calls()
        }
        reported_kinds = set()
        for key, recurring_call in sorted(recurring_calls.items(), key=lambda item: _is_combined(item[0])):
            assert isinstance(key, tuple)
            label, is_change = key
            if _is_combined(key) and is_change in reported_kinds:
                continue
            reported_kinds.add(is_change)
            if is_change:
                yield recurring_call.create_violation(
                    f"The attachments of {label} are changed {recurring_call.rate_text}."
                )
            elif (label, True) not in recurring_calls:
                message = f"An image is attached to {label} again, {recurring_call.rate_text}."
                yield recurring_call.create_violation(message, severity="hint")


def _is_combined(key: Hashable) -> bool:
    return key in ((_ANY_FRAMEBUFFER, True), (_ANY_FRAMEBUFFER, False))
