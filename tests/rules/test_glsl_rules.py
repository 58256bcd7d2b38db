"""The rules that only read GLSL."""

import pytest

from glassroom.glsl import parse_shader
from glassroom.glsl.flow import find_surface_samplers
from glassroom.rules.builtin import handwritten_builtin, ifdef_gl_es, per_fragment_work

HEAD = """precision highp float;
varying vec3 a, b; varying vec2 uv; varying float t; uniform float u, w; uniform mat3 m; uniform sampler2D s, r;
float twice(float x) { return 2.0 * x; }
"""


def build_shader(body, stage="fragment"):
    return parse_shader(f"{HEAD}void main() {{ {body}; }}", stage)


@pytest.mark.parametrize(
    ("expression", "builtin_name"),
    [
        ("a.x * b.x + a.y * b.y + a.z * b.z", "dot"),
        ("(b.r * a.x) + (a.y * b.g)", "dot"),
        ("0.3 * a.r + a.g * 0.6 + 0.1 * a.b", "dot"),
        ("sqrt(dot(a, a))", "length"),
        ("sqrt(t * t + u * u)", "length"),
        ("sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y))", "length"),
        ("a / length(a)", "normalize"),
        ("a / sqrt(a.x * a.x + a.y * a.y + a.z * a.z)", "normalize"),
        ("inversesqrt(dot(a, a)) * a", "normalize"),
        ("a * (1.0 / length(a))", "normalize"),
        ("vec3 c = a; c /= length(c)", "normalize"),
        ("a * (1.0 - t) + b * t", "mix"),
        ("t * b + (1.0 - t) * a", "mix"),
        ("a + (b - a) * t", "mix"),
        ("min(max(t, 0.0), 1.0)", "clamp"),
        ("max(0.0, min(1.0, t))", "clamp"),
        ("min(max(t, u), w)", "clamp"),
        ("t < 0.0 ? 0.0 : (t > 1.0 ? 1.0 : t)", "clamp"),
        ("vec3 span = b - a; a + span * t", "mix"),
        ("float square = dot(a, a); sqrt(square)", "length"),
        ("float square = dot(a, a); sqrt(square) + square", None),
        ("vec3 c = a; vec3 span = b - c; c *= 2.0; c + span * t", None),
        ("a.x * b.y + a.y * b.x", None),
        ("a.x * b.x - a.y * b.y", None),
        ("a.x * b.x + a.x * b.x", None),
        ("uv.x * 3.0 + uv.y * 2.0", None),
        ("a.x * b.x + uv.y * b.y", None),
        ("a / length(b)", None),
        ("sqrt(dot(a, b))", None),
        ("sqrt(t * t)", None),
        ("a * (1.0 - t) + b * u", None),
        ("a + (b - vec3(t)) * t", None),
        ("min(max(a.x, a.y), a.z)", None),
        ("max(max(t, 0.0), 1.0)", None),
    ],
)
def test_handwritten_builtin_is_recognized(expression, builtin_name):
    matches = [
        message.split("`")[3] for _, message in handwritten_builtin.check_shader(build_shader(expression))
    ]
    assert matches == ([builtin_name] if builtin_name else [])


@pytest.mark.parametrize(
    ("body", "expected_text"),
    [
        ("t * sin(u * 2.0)", "only on uniforms"),
        ("float k = u + w; normalize(vec2(k, 1))", "only on uniforms"),
        ("m * m * normalize(a)", "only on uniforms"),
        ("m * a", "evenly"),
        ("texture2D(s, uv + u)", "evenly"),
        ("vec2 moved = uv * 2.0 + vec2(u, 0); texture2D(s, moved)", "evenly"),
        ("texture2D(s, fract(uv + u))", "evenly"),
        ("sin(t)", None),
        ("sin(1.0) * u + w", None),
        ("m * normalize(a)", None),
        ("texture2D(s, uv)", None),
        ("texture2D(s, uv / t)", None),
        ("texture2D(s, uv * t)", None),
        ("texture2D(s, gl_FragCoord.xy / u)", None),
        ("float k = u; k += t; sin(k)", None),
        ("for (int i = 0; i < 4; i++) texture2D(s, uv + float(i) * u)", None),
        ("sin(twice(t))", None),
    ],
)
def test_hoistable_expression_is_reported(body, expected_text):
    matches = [
        expected_text in message if expected_text else message
        for _, message in per_fragment_work.check_shader(build_shader(body))
    ]
    assert matches == [True] * bool(expected_text)


def test_vertex_shader_expression_is_not_reported():
    assert list(per_fragment_work.check_shader(build_shader("sin(u)", "vertex"))) == []


@pytest.mark.parametrize(
    ("lines", "is_reported"),
    [
        ("#ifndef GL_ES\n#endif", True),
        ("#if 0\n#elif defined(GL_ES) && 1\n#endif", True),
        ("#ifdef GL_FRAGMENT_PRECISION_HIGH\n#endif", False),
        ("/*\n#ifdef GL_ES\n*/", False),
        ("#ifdef GL_ES_SOMETHING\n#endif", False),
    ],
)
def test_gl_es_conditional_is_reported(lines, is_reported):
    assert (
        bool(list(ifdef_gl_es.check_shader(parse_shader(f"{lines}\nvoid main() {{}}", "vertex"))))
        == is_reported
    )


@pytest.mark.parametrize(
    ("body", "expected_samplers"),
    [
        ("texture2D(s, fract(uv * 4.0))", {"s"}),
        ("vec4 c = texture2D(s, uv); texture2D(r, c.xy)", {"s"}),
        ("vec2 p = uv; texture2D(s, p); vec2 q = p; q += texture2D(s, uv).xy; texture2D(r, q)", {"s"}),
        ("texture2D(r, vec2(twice(dot(a, b)), u))", set()),
    ],
)
def test_image_samplers_are_distinguished_from_lookup_tables(body, expected_samplers):
    assert find_surface_samplers(build_shader(body)) == expected_samplers
