import contextlib
import copy
import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassroom.devices import load_builtin_device
from glassroom.devices.compiler import Compiler
from glassroom.glsl import GlslError, parse_shader
from glassroom.glsl.formats import NumberFormat
from glassroom.glsl.loops import bound_loops, count_max_iterations
from glassroom.glsl.preprocess import preprocess
from glassroom.glsl.rewrite import Rewrite
from glassroom.recording.trace_events import CompileRequest
from tests.support.shaders import ShaderGenerator

ES3 = "#version 300 es\nprecision highp float;\n"
FEATURE_SHADER = (
    ES3
    + """#define SQUARE(x) ((x) * (x))
#if defined(GL_ES) && __VERSION__ >= 300
struct Light { vec3 colour; float sizes[2]; };
#endif
layout(std140) uniform Scene { Light lights[SQUARE(2)]; mat3x2 skew; } scene;
uniform highp sampler2DShadow shadow;
flat in ivec2 cell;
layout(location = 0) out vec4 colour;
float twice(float x);
vec2 twice(vec2 x) { return x * 2.0; }
void main() {
  float[] weights = float[](1., .5e-1, 2.0f);
  for (int i = 0; i < weights.length(); ++i) {
    switch (cell.x >> 1) { case 0: continue; default: break; }
    do { colour.rg += twice(scene.skew * scene.lights[i].colour); } while (false);
  }
  colour.a = cell.y > 0 ? twice(texture(shadow, colour.rgb)) : float(0xFFu);
}
float twice(float x) { return x + x; }
"""
)


def expand_macros(source, *defined_names):
    return " ".join(token.text for token in preprocess(source, defined_names).tokens)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define A B\n#define B 1\nA", "1"),
        ("#define A A + 1\nA", "A + 1"),
        ("#define A B\n#define B A\nA B", "A B"),
        ("#define F(x, y) x * y\nF((a, b), F(1,\n2))", "( a , b ) * 1 * 2"),
        ("#define F(x) [x]\n#define G F\nG(1) F", "[ 1 ] F"),
        ("#define F (x)\nF", "( x )"),
        ("#define F() 1\nF()", "1"),
        ("#define A 1\n#undef A\nA", "A"),
        ("#if 0\n' $ @\n#if 1\na\n#else\nb\n#endif\n#elif 2 > 1\nc\n#else\nd\n#endif", "c"),
        ("#if defined N && N > 2\na\n#else\nb\n#endif", "b"),
        ("#if -7 / 2 == -3 && (1 << 3) % 5 == 3 && 010 == 0x8 && !0\na\n#endif", "a"),
        ("#define HAS defined(GL_ES)\n#if HAS\na\n#endif", "a"),
        ("a /* #define a\nb */ c // d\n#\n  #  define e f\ne", "a c f"),
        ("#define LONG 1 + \\\r\n 2\nLO\\\nNG", "1 + 2"),
        ("__LINE__\n#line 20 3\n__LINE__ __FILE__ __VERSION__", "1 20 3 100"),
    ],
)
def test_preprocessor_output(source, expected):
    assert expand_macros(source) == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("#if 1\n", "without `#endif`"),
        ("#error no\n", "#error no"),
        ("#version 330\n", "no GLSL version"),
        ("#if MISSING\n#endif", "`MISSING` has no value"),
        ("/* open", "unterminated comment"),
        ("void main() { x = 1; }", "`x` is not declared"),
        ("void f() {}", "no `main`"),
        ("void main() { float x = " + "(" * 50_000, "levels deep"),
        (
            "#define A0 x x\n" + "".join(f"#define A{i + 1} A{i} A{i}\n" for i in range(40)) + "A40",
            "expand to more",
        ),
        (" " * 2_000_001, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_parse_error_names_its_cause(source, message):
    with pytest.raises(GlslError, match=message):
        parse_shader(source, "vertex")


@pytest.mark.parametrize(
    ("expression", "type_"),
    [
        ("mat3x2(1) * vec3(1)", "vec2"),
        ("vec2(1) * mat3x2(1)", "vec3"),
        ("mat3x2(1) * mat4x3(1)", "mat4x2"),
        ("2.0 * mat2(1)", "mat2"),
        ("mat3x2(1)[0]", "vec2"),
        ("transpose(mat3x2(1))", "mat2x3"),
        ("outerProduct(vec2(1), vec3(1))", "mat3x2"),
        ("1u << 2", "uint"),
        ("step(0.5, vec3(1)).zy", "vec2"),
        ("lessThan(ivec3(1), ivec3(2))", "bvec3"),
        ("vec2(1) == vec2(2)", "bool"),
        ("texelFetch(counts, ivec2(0), 0)", "uvec4"),
        ("float[](1., 2.)", "float[2]"),
        ("(1, 2.0)", "float"),
        ("gl_DepthRange.diff", "float"),
    ],
)
def test_expression_type_is_inferred(expression, type_):
    shader = parse_shader(f"{ES3}uniform highp usampler2D counts; void main() {{ {expression}; }}", "vertex")
    assert str(shader.main.body.children[0].expression.type) == type_


@pytest.mark.parametrize(
    ("size", "length"),
    [
        ("N * 2 + 1", 7),
        ("S.y", 5),
        ("int(max(2.5, 4.9))", 4),
        ("T[1]", 8),
        ("T.length()", 2),
        ("N > 2 ? 6 : 1", 6),
    ],
)
def test_constant_array_sizes(size, length):
    constants = "const int N = 3; const ivec2 S = ivec2(4, 5); const int T[2] = int[](7, 8);"
    shader = parse_shader(f"{ES3}{constants} uniform float a[{size}]; void main() {{ a[0]; }}", "vertex")
    assert shader.get_used_variables("uniform")[0].type.length == length


def test_only_reachable_and_unshadowed_variables_are_used():
    shader = parse_shader(
        """uniform float direct, called, dead, shadowed, early, other;
        float helper(float x) { return called; }
        float helper(int x) { return other; }
        float never() { return dead; }
        void main() { float shadowed = direct; { float early = early; } gl_PointSize = helper(shadowed); }""",
        "vertex",
    )
    assert [variable.name for variable in shader.get_used_variables("uniform")] == [
        "direct",
        "called",
        "early",
    ]


def test_default_precision_follows_scope():
    shader = parse_shader(
        "precision mediump float; void main() { { precision lowp float; float a; } float b; int c; highp float d; }",
        "fragment",
    )
    declared = {
        variable.name: variable.precision
        for statement in shader.main.body.walk()
        for variable, _ in statement.declarations
    }
    assert declared == {"a": "lowp", "b": "mediump", "c": "mediump", "d": "highp"}


@pytest.mark.parametrize(
    ("expression", "precision"),
    [
        ("m * 2.0", "mediump"),
        ("m + h", "highp"),
        ("l * l", "lowp"),
        ("1.0 + 2.0", None),
        ("m > h", None),
        ("h > 0.0 ? l : m", "mediump"),
        ("float(i)", "mediump"),
        ("vec2(l, m).x", "mediump"),
        ("texture(image, vec2(h))", "lowp"),
        ("textureSize(image, 0)", "highp"),
        ("narrow(h)", "lowp"),
        ("s.a[i]", "mediump"),
        ("i << int(h)", "mediump"),
        ("(h, l)", "lowp"),
        ("unpackHalf2x16(uint(h))", "mediump"),
    ],
)
def test_precision_is_inferred(expression, precision):
    declarations = """uniform lowp float l; uniform mediump float m; uniform float h; uniform int i;
    uniform sampler2D image; struct S { mediump float a[2]; }; uniform S s; lowp float narrow(float x) { return x; }"""
    shader = parse_shader(f"{ES3}{declarations} void main() {{ {expression}; }}", "fragment")
    assert shader.main.body.children[0].expression.precision == precision


@given(st.floats(-1e5, 1e5, width=32))
def test_the_mediump_format_is_ieee_half(value):
    with np.errstate(over="ignore"):
        assert NumberFormat(15, 15, 10).round_value(value) == np.float16(value)


@given(
    st.integers(0, 10**6), st.lists(st.tuples(st.integers(0), st.integers(0, 3), st.integers(0)), max_size=3)
)
def test_rewrites_accept_mutated_shaders(seed, edits):
    """Every rewrite must process any shader that the front end accepts, valid or not."""
    tokens = re.findall(r"\w+|\s+|.", ShaderGenerator(seed).generate_sources()[1])
    for offset, length, source_offset in edits:
        tokens[offset % len(tokens) : offset % len(tokens) + length] = [tokens[source_offset % len(tokens)]]
    request = CompileRequest(2 - seed % 2, (), "fragment", "".join(tokens))
    compiler = Compiler(copy.replace(load_builtin_device("budget-phone"), depth_bits=16), bounds_loops=True)
    rewritten_source = compiler.handle_request(request)
    if not edits:
        assert parse_shader(rewritten_source, "fragment").main


@pytest.mark.parametrize(
    "text", ["max(-v.x, 2. - .5) * a[1]", "(v.xy + 1.).y - -a[0]", "v.x > 0. ? a[0] : 1e3"]
)
def test_format_expression_uses_conventional_spacing(text):
    shader = parse_shader(f"uniform vec2 v; uniform float a[2]; void main() {{ {text}; }}", "vertex")
    assert shader.format_expression(shader.main.body.children[0].expression) == text


def test_keywords_of_version_300_are_identifiers_in_version_100():
    shader = parse_shader(
        "uniform float uint, sample, layout; void main() { uint + sample + layout; }", "vertex"
    )
    assert len(shader.get_used_variables("uniform")) == 3


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_offsets_account_for_macros_comments_and_continuations(newline):
    source = "#define U(n) uniform \\\n float n;\n/* é\n */ U(first)\nuniform vec2 second;\nvoid main() { first; second; }"
    source = source.replace("\n", newline)
    for variable in parse_shader(source, "vertex").get_used_variables("uniform"):
        assert source.startswith(variable.name, variable.offset)


@pytest.mark.parametrize(
    ("body", "expected_count"),
    [
        ("for (int i = 0; i < 10; i++) {}", 10),
        ("for (int i = 10; i >= 0; i -= 2) {}", 6),
        ("for (float x = 0.0; x < 1.0; x += 0.25) for (int j = 0; j < 3; ++j) {}", 16),
        ("for (int i = 0; i < 4; i++) five();", 24),
        ("for (int i = 0; i < 4; i--) {}", math.inf),
        ("for (int i = 0; i < 4; i++) { i = 0; }", math.inf),
        ("for (int i = 0; i < 4; i++) { reset(i); }", math.inf),
        ("for (int i = 0; i < count; i++) {}", math.inf),
        ("for (uint i = 4u; i >= 0u; i--) {}", math.inf),
        ("for (float x = 1e9; x < 1000000010.0; x += 1.0) {}", math.inf),
        ("while (true) {}", math.inf),
    ],
)
def test_max_iteration_count(body, expected_count):
    declarations = (
        "uniform int count; void five() { for (int k = 0; k < 5; k++) {} } void reset(out int n) { n = 0; }"
    )
    assert (
        count_max_iterations(parse_shader(f"{ES3}{declarations} void main() {{ {body} }}", "fragment"))
        == expected_count
    )


def test_rewrite_preserves_line_numbers_and_parses():
    rewrite = Rewrite(parse_shader(FEATURE_SHADER, "fragment"))
    bound_loops(rewrite, discard_on_limit=True)
    rewritten = rewrite.render_source()
    for word in ("#version", "struct", "sampler2DShadow", "switch", "0xFFu"):
        before, after = (text[: text.index(word)].count("\n") for text in (FEATURE_SHADER, rewritten))
        assert before == after
    assert [f.name for f in parse_shader(rewritten, "fragment").functions][-2:] == ["glassroom_main", "main"]


@given(
    st.lists(
        st.tuples(
            st.integers(0, len(FEATURE_SHADER)), st.integers(0, 12), st.integers(0, len(FEATURE_SHADER))
        ),
        max_size=4,
    )
)
def test_mutated_characters_raise_only_glsl_errors(edits):
    source = FEATURE_SHADER
    for offset, length, source_offset in edits:
        source = (
            source[:offset]
            + FEATURE_SHADER[source_offset : source_offset + 12 - length]
            + source[offset + length :]
        )
    with contextlib.suppress(GlslError):
        shader = parse_shader(source, "fragment")
        assert count_max_iterations(shader) >= 0
        assert all(0 <= shader.get_offset(node) < len(source) for node in shader.reachable_expressions)
