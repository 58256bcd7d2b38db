"""The preprocessor tests `GL_ES`.

In WebGL it is always defined, so the test decides nothing. It comes from shaders that also had to run on
desktop OpenGL. Testing `GL_FRAGMENT_PRECISION_HIGH` is another matter, and is sound.
"""

from collections.abc import Iterator

from ...glsl import Shader
from ...glsl.tokens import iter_logical_lines
from ..api import Rule
from ..helpers.samples import GRADIENT, build_sample
from ..helpers.shaders import register_shader_check

RULE = Rule(
    "ifdef-gl-es",
    "hint",
    __doc__,
    lesson="07-shaders",
    advice="Delete the test, and keep what it guards.",
    bad_example=build_sample(fragment=f"#ifdef GL_ES\n  precision mediump int;\n  #endif\n  {GRADIENT}"),
    good_example=build_sample(fragment=f"precision mediump int;\n  {GRADIENT}"),
    role="cost",
)


@register_shader_check(RULE)
def check_shader(shader: Shader) -> Iterator[tuple[int, str]]:
    for line in iter_logical_lines(shader.source) if "GL_ES" in shader.source else ():
        if [token.text for token in line[:2]] in (["#", word] for word in ("if", "ifdef", "ifndef", "elif")):
            yield from (
                (token.offset, "`GL_ES` is always defined in WebGL.")
                for token in line
                if token.text == "GL_ES"
            )
