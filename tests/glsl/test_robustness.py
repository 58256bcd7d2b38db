"""Every input is either processed by all passes or refused with a `GlslError`."""

import random
import sys
from collections import Counter

import pytest

from glassroom.glsl import GlslError, parse_shader
from glassroom.glsl.limits import MAX_LOOP_DEPTH, MAX_STRUCT_DEPTH, MAX_TREE_DEPTH

from .fuzzing import DENSE_SHADERS, load_corpus, mutate_shader, run_all_passes
from .long_shaders import LONG_SHADERS, create_shader, repeat

pytestmark = pytest.mark.slow

# Above the default recursion limit, except where the front end has a lower limit of its own.
DEFAULT_SIZE = 1100
SIZES = {"loops": 120, "structs": MAX_STRUCT_DEPTH - 1, "macro-arguments": 400}


def test_mutated_shaders_raise_only_glsl_errors():
    rng, result_counts = random.Random(0), Counter()
    for _ in range(600):
        source = mutate_shader(rng.choice(rng.choice([load_corpus(), DENSE_SHADERS])), rng)
        result = run_all_passes(
            source, rng.choice(["vertex", "fragment"]), rng.choice(["budget-phone", "laptop"])
        )
        result_counts[type(result)] += 1
    # Both the error paths and the rewrites were exercised.
    assert min(result_counts[GlslError], result_counts[str]) > 100


@pytest.mark.parametrize("kind", LONG_SHADERS)
def test_long_valid_shader_is_rewritten(kind):
    recursion_limit = sys.getrecursionlimit()
    assert isinstance(run_all_passes(LONG_SHADERS[kind](SIZES.get(kind, DEFAULT_SIZE))), str)
    assert sys.getrecursionlimit() == recursion_limit


def test_nesting_at_the_depth_limit_is_rewritten():
    assert isinstance(run_all_passes(LONG_SHADERS["builtin-calls"](MAX_TREE_DEPTH - 8)), str)


@pytest.mark.parametrize(
    ("kind", "size", "limit"),
    [
        ("negations", MAX_TREE_DEPTH, MAX_TREE_DEPTH),
        ("blocks", MAX_TREE_DEPTH, MAX_TREE_DEPTH),
        ("loops", MAX_LOOP_DEPTH + 1, MAX_LOOP_DEPTH),
        ("structs", MAX_STRUCT_DEPTH, MAX_STRUCT_DEPTH),
    ],
)
def test_shader_over_a_depth_limit_is_refused(kind, size, limit):
    with pytest.raises(GlslError, match=f"{limit:,}"):
        parse_shader(LONG_SHADERS[kind](size), "fragment")


def test_depth_limit_includes_called_functions():
    functions = "void f0() {}" + repeat("void f$() " + "{" * 3000 + "f@();" + "}" * 3000, 6)
    with pytest.raises(GlslError, match=f"{MAX_TREE_DEPTH:,}"):
        parse_shader(create_shader("f6();", functions), "fragment")


@pytest.mark.parametrize(
    ("source", "error_text"),
    [
        ("uniform B { vec4 v; } block; void main() { block[0].v; }", "block[0]"),
        ("void main() { gl_FragData[1e999]; }", "gl_FragData"),
        ("void main() { transpose(vec3(1)); }", "transpose"),
        ("precision superp float; void main() { float x; x + x; }", "superp"),
        ("const int N = 1e999; float a[N]; void main() {}", "N]"),
        ("void f(); void g() { f(); } void f() { g(); } void main() {}", "f() { g"),
    ],
)
def test_invalid_shader_is_refused_at_the_error(source, error_text):
    source = f"#version 300 es\n{source}"
    with pytest.raises(GlslError) as raised:
        parse_shader(source, "fragment")
    assert raised.value.offset == source.index(error_text)


@pytest.mark.parametrize("value", ["texture2D(image)", "round(5, -2000000000)", "__LINE__"])
def test_invalid_arguments_are_left_to_the_browser(value):
    source = create_shader(declarations=f"#line 0x{'F' * 4000}", value=f"x * float({value})")
    assert isinstance(run_all_passes(source), str)
