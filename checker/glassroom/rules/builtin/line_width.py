"""Lines are drawn with a width over 1.

Nearly every browser draws them 1 pixel wide whatever is asked, and so does every virtual device.
"""

from collections.abc import Iterator

from ...gl.enums import GL
from ...gl.events import DrawEvent
from ..api import Rule
from ..helpers.samples import build_sample
from ..violations import Violation

_LINES = "gl.drawArrays(gl.LINES, 1, 2);"
RULE = Rule(
    "line-width",
    "warning",
    __doc__,
    lesson="09-canvas",
    advice="Draw wide lines as triangles.",
    bad_example=build_sample("gl.lineWidth(4);", draw=_LINES),
    good_example=build_sample("gl.lineWidth(1);", draw=_LINES),
)


@RULE.register_handler(DrawEvent)
def check_line_width(event: DrawEvent) -> Iterator[Violation]:
    width, width_call_index = event.gl.line_width
    if width > 1 and GL.LINES <= event.mode <= GL.LINE_STRIP:
        yield Violation(
            f"Lines of width {width:g} are drawn 1 pixel wide.",
            event.call.index,
            subject="wide",
            blamed_call_index=width_call_index,
        )
