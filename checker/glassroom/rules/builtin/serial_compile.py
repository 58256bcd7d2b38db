"""The program waits for one shader program before it starts on the next.

Browsers compile on other threads, and any question about a shader or program waits until that one is
done. Asking after each link makes them queue up one behind the other.
"""

from collections.abc import Iterator

from ...gl.stalls import STALL_PATTERN, classify_stall
from ...gl.state import State
from ...recording import Call
from ..api import Rule, Threshold
from ..helpers.samples import build_link_sample
from ..violations import Violation
from ..visitors import CallVisitor

_CHECK = "if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw Error(gl.getProgramInfoLog(program));"
_DELETE = "gl.deleteShader(shader);"
RULE = Rule(
    "serial-compile",
    "warning",
    __doc__,
    lesson="07-shaders",
    advice="Compile every shader, then link every program, and only then ask about any of them.",
    bad_example=build_link_sample(2, _DELETE, after_link=_CHECK),
    good_example=build_link_sample(2, _DELETE, at_end=f"for (const program of programs) {_CHECK}"),
    role="cost",
    thresholds={"programs": Threshold(2, "programs built one after another, in set-up or in one frame")},
)


@RULE.register_visitor
class SerialLinkVisitor(CallVisitor):
    method_pattern = f"{STALL_PATTERN}|linkProgram"

    def initialize_state(self) -> None:
        # By context and frame: the call index of each stall that another link followed.
        self.stall_indices: dict[tuple[int, int], list[int]] = {}
        # The first stall since the last link.
        self.pending_stall_indices: dict[tuple[int, int], int | None] = {}

    def visit_call(self, call: Call, gl: State) -> None:
        # A script's set-up may span frames. A page's may also wait for the network between programs.
        is_script_setup = self.run.program.script and self.replay.last_draw_index < 0
        key = call.context, 0 if is_script_setup else gl.frame_index
        if call.name == "linkProgram":
            if (stall_index := self.pending_stall_indices.get(key)) is not None:
                self.stall_indices.setdefault(key, []).append(stall_index)
            self.pending_stall_indices[key] = None
        elif self.pending_stall_indices.get(key, 0) is None and classify_stall(call, gl) == "compile":
            self.pending_stall_indices[key] = call.index

    def iter_violations(self) -> Iterator[Violation]:
        stall_indices = max(self.stall_indices.values(), key=len, default=[])
        if stall_indices and len(stall_indices) + 1 >= RULE.get_threshold(self.run, "programs"):
            message = (
                f"{len(stall_indices) + 1} programs are built in "
                "turn: this call waits before the next one is linked."
            )
            yield Violation(message, stall_indices[0], subject="programs", count=len(stall_indices))
