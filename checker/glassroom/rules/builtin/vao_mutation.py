"""Attributes are pointed anew between draws, frame after frame.

A browser works out how far each attribute can be read, and keeps the answer for as long as the vertex
array stays as it is. Pointing, enabling or disabling an attribute discards that result, and so does
building an identical vertex array in every frame. Repeating the same values once a frame is only a hint.
"""

from collections.abc import Iterator

from ...gl.changes.attachments import SET_ATTRIBUTE_PATTERN, get_updated_attribute
from ...gl.draws import DRAW_PATTERN, is_draw
from ...gl.enums import to_integer
from ...gl.objects import Attribute, VertexArray
from ...gl.state import State
from ...recording import Call
from ..api import Rule
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import DRAW, build_frame_loop, build_sample
from ..violations import Violation

_SHAPES = """const at = gl.getAttribLocation(program, "corner");
const shapes = [1, 0.5].map((size) => {{
{}  kit.attribute(gl, program, "corner", 2, kit.quad.map((x) => x * size));
  return gl.getParameter(gl.{}_BINDING);
}});"""
_LOOP = f"for (const shape of shapes) {{{{\n  {{}}\n  {DRAW}\n}}}}"
RULE = Rule(
    "vao-mutation",
    "warning",
    __doc__,
    lesson="06-batching",
    advice="Make one vertex array object for each mesh in set-up, and only bind it when drawing.",
    bad_example=build_sample(
        _SHAPES.format("", "ARRAY_BUFFER"),
        draw=build_frame_loop(
            _LOOP.format(
                "gl.bindBuffer(gl.ARRAY_BUFFER, shape);\n  gl.vertexAttribPointer(at, 2, gl.FLOAT, false, 0, 0);"
            ),
            "",
        ),
        version=2,
    ),
    good_example=build_sample(
        _SHAPES.format("  gl.bindVertexArray(gl.createVertexArray());\n", "VERTEX_ARRAY"),
        draw=build_frame_loop(_LOOP.format("gl.bindVertexArray(shape);"), ""),
        version=2,
    ),
    role="cost",
)


@RULE.register_visitor
class AttributeChangeTracker(RecurringCallTracker):
    """Keys are "changed", "same", or the attributes of a vertex array that is drawn in the frame that created it."""

    method_pattern = f"{SET_ATTRIBUTE_PATTERN}|{DRAW_PATTERN}"

    def initialize_state(self) -> None:
        # For each new vertex array that has not been drawn, the first call that set an attribute.
        self.first_setter_calls: dict[VertexArray, Call] = {}

    def visit_call(self, call: Call, gl: State) -> None:
        if gl.bound_array and gl.bound_array.frame_index == gl.frame_index:
            self._visit_new_array_call(call, gl.bound_array)
        elif not is_draw(call.name):
            previous = gl.vertex_array.attributes.get(to_integer(call.args[0])) or Attribute()
            if get_updated_attribute(gl, call, previous) != previous:
                self.record_call("changed", call, gl.vertex_array.label)
            elif call.name.endswith("Pointer"):
                self.record_call("same", call, gl.vertex_array.label)

    def _visit_new_array_call(self, call: Call, array: VertexArray) -> None:
        """A new array for new buffers is loading. Only one that repeats an earlier array's attributes recurs."""
        if not is_draw(call.name):
            self.first_setter_calls.setdefault(array, call)
        elif setter_call := self.first_setter_calls.pop(array, None):
            self.record_call((frozenset(array.attributes.items()), array.indices), setter_call)

    def iter_violations(self) -> Iterator[Violation]:
        recurring_calls = {
            recurring_call.key: recurring_call for recurring_call in self.iter_recurring_calls()
        }
        changed, repeated = recurring_calls.pop("changed", None), recurring_calls.pop("same", None)
        if changed:
            yield changed.create_violation(
                f"Attributes are changed {changed.rate_text}, as in {changed.payload}."
            )
        elif rebuilt := next(iter(recurring_calls.values()), None):
            yield rebuilt.create_violation(
                f"An identical vertex array is built {rebuilt.rate_text}.", subject="rebuilt"
            )
        elif repeated:
            has_several_draws = max(self.replay.draws[frame] for frame in repeated.counts_by_frame) > 1
            message = f"Attributes are pointed where they already point, {repeated.rate_text}."
            yield repeated.create_violation(
                message, severity=None if has_several_draws and repeated.max_count > 4 else "hint"
            )
