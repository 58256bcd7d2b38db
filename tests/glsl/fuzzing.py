"""Seeded mutations of the project's own shaders, and a driver that runs every pass on a shader."""

import copy
import re
from functools import cache
from pathlib import Path

from glassroom.devices import load_builtin_device
from glassroom.devices.compiler import Compiler
from glassroom.glsl import GlslError
from glassroom.glsl.builtins import RESULT_TYPE_FUNCTIONS, create_builtin_variables
from glassroom.glsl.flow import DataFlow, find_surface_samplers
from glassroom.glsl.types import TYPES_300
from glassroom.recording.trace_events import CompileRequest, LinkRequest
from tests.support.shaders import ShaderGenerator

# Many features in few tokens, so that a mutation is likely to reach each of them.
DENSE_SHADERS = [
    """#version 300 es
#define SQUARE(x) ((x) * (x))
#if defined(GL_ES) && __VERSION__ >= 300
#line 7
precision mediump float;
#endif
struct Light { vec3 color; float sizes[2]; };
layout(std140) uniform Scene { Light lights[SQUARE(2)]; mat3x2 skew; } scene;
const int N = 2; uniform sampler2D image; uniform lowp mat2 m; flat in ivec2 cell;
layout(location = 0) out vec4 color;
float twice(inout float x) { return x += x; }
void main() {
  float[] weights = float[](1., .5e-1, 2.0f); float a[N];
  for (int i = 0; i < weights.length(); ++i) color.rg += scene.skew * scene.lights[i].color;
  switch (cell.x >> 1) { case 0: color.b++; default: break; }
  color = texture(image, inverse(m) * normalize(color.rg)) * mod(twice(a[1]), 2.0);
  gl_FragDepth = clamp(gl_FragCoord.z, 0.0, gl_DepthRange.far);
}""",
    """precision mediump float; attribute vec2 p; varying vec2 uv; uniform sampler2D image;
uniform vec4 v[gl_MaxVaryingVectors];
void main() {
  uv = p; gl_PointSize = 70.0;
  for (float x = 0.0; x < 1.0; x += 0.25) while (uv.x < x) uv *= distance(uv, v[1].xy);
  gl_FragData[0] = texture2D(image, fract(uv * 2.0)) + smoothstep(0.0, 1.0, v[0]);
}""",
]
_TOKEN = re.compile(r"#define \w+\(?|\d*\.?\d[\w.]*(?:(?<=e)-\d+)?|\w+|\n|[-+*/<>=!&|]+|\S")
_NUMBERS = [
    "0",
    "1",
    "3u",
    "0.0",
    "1e999",
    "1e-320",
    "2147483647",
    "- 2000000000",
    "0x" + "F" * 4000,
    "09",
    "true",
]
_REPLACEMENT_GROUPS = [
    list(RESULT_TYPE_FUNCTIONS),
    list(TYPES_300),
    _NUMBERS,
    ["+", "-", "*", "/", "%", "<<", "&", "&&", "==", "<", ">=", "=", "+=", "*=", ","],
    [
        "const",
        "uniform",
        "in",
        "out",
        "inout",
        "flat",
        "lowp",
        "mediump",
        "highp",
        "attribute",
        "varying",
        "",
    ],
]
_SUFFIXES = ["[0]", "[1e999]", "[-1]", "[2000000000]", "[]", ".x", ".xyz", ".length()", "++", "()", ", 1"]
_BUILTIN_VARIABLES = [variable.name for variable in create_builtin_variables(300, {})]


@cache
def load_corpus():
    """Return the shaders in the template literals of the course, and generated ones."""
    paths = (Path(__file__).parents[2] / "notebooks" / "exercises").rglob("*.js")
    literals = {text for path in paths for text in re.findall(r"`([^`$]*void main[^`$]*)`", path.read_text())}
    return [
        *sorted(literals),
        *(source for seed in range(2) for source in ShaderGenerator(seed).generate_sources()),
    ]


def mutate_shader(source, rng):
    """Apply one or two edits. Most keep the syntax valid, so that they reach the later passes."""
    tokens = _TOKEN.findall(source)
    for _ in range(rng.randint(1, 2)):
        index = rng.randrange(len(tokens))
        token, choice = tokens[index], rng.random()
        group = next((group for group in _REPLACEMENT_GROUPS if token in group), None)
        if choice < 0.15:
            start = rng.randrange(len(tokens))
            tokens[index : index + rng.randrange(4)] = tokens[start : start + rng.randrange(4)]
        elif token == "," and choice < 0.6 and ")" in tokens[index:]:
            del tokens[index : tokens.index(")", index)]
        elif group or token[:1].isdigit():
            tokens[index] = rng.choice(group or _NUMBERS)
        elif token.isidentifier() and choice < 0.6:
            tokens[index] = rng.choice(
                rng.choice([_BUILTIN_VARIABLES, [t for t in tokens if t.isidentifier()]])
            )
        elif token.isidentifier() or token in ")]":
            tokens.insert(index + 1, rng.choice(_SUFFIXES))
    return " ".join(tokens)


def run_all_passes(source, stage="fragment", device_name="budget-phone"):
    """Compile, link and analyze `source`. Return the rewritten source, None if unchanged, or the `GlslError`."""
    device = copy.replace(load_builtin_device(device_name), depth_bits=16, clips_points=True)
    compiler = Compiler(device, bounds_loops=True, point_viewports={source: (8, 8)})
    version = 2 if "300 es" in source else 1
    requests = {name: CompileRequest(version, (), name, source) for name in ("vertex", "fragment")}
    rewritten_source = compiler.handle_request(requests[stage])
    shader = compiler.parse_shader(requests[stage])
    if isinstance(shader, GlslError):
        assert 0 <= shader.offset <= len(source)
        return shader
    compiler.handle_request(LinkRequest(requests[stage], requests[stage], ("uv",), ()))
    find_surface_samplers(shader)
    for node in shader.reachable_expressions:
        shader.get_cached(DataFlow).get_degree(node)
        assert str(node.type)
    return rewritten_source
