"""A shader that is nearly as deep as the browser allows still compiles after a device has rewritten it."""

import json

import pytest

from .long_shaders import LONG_SHADERS

pytestmark = pytest.mark.browser

SIZES = {"sum": 230, "builtin-calls": 150, "conditionals": 230, "else-if": 120, "blocks": 240, "indices": 230}


def test_rewritten_deep_shaders_compile(get_console_output):
    sources = {kind: LONG_SHADERS[kind](size) for kind, size in SIZES.items()}
    code = f"""const gl = canvas.getContext("webgl2");
    for (const [kind, source] of Object.entries({json.dumps(sources)})) {{
      const shader = gl.createShader(gl.FRAGMENT_SHADER);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      console.log(kind, gl.getShaderParameter(shader, gl.COMPILE_STATUS));
    }}"""
    assert get_console_output(code, "phone") == [f"{kind} true" for kind in SIZES]
