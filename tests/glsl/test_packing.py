import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassroom.devices import load_builtin_device
from glassroom.glsl import parse_shader
from glassroom.glsl.linking import find_limit_overflows
from glassroom.glsl.packing import count_required_rows, flatten_variables, get_std140_size, pack_items

ES3 = "#version 300 es\nprecision highp float;\n"


def parse_variables(declarations):
    shader = parse_shader(f"{ES3}{declarations} void main() {{}}", "fragment")
    return [variable for statement in shader.globals for variable, _ in statement.declarations]


@pytest.mark.parametrize(
    ("declarations", "row_count"),
    [
        ("float a[17];", 17),
        ("float a[16]; vec4 b;", 17),
        ("float a[4], b[4], c[4], d[4];", 4),
        ("vec3 a[6]; float b[6];", 6),
        ("vec3 a[6]; vec2 b[3];", 9),
        ("vec2 a, b, c, d;", 2),
        ("mat2 a; vec2 b;", 3),
        ("mat3 a; float b[3];", 3),
        ("mat2x4 a;", 4),
        ("struct S { vec3 v; float f; }; S s[5];", 5),
        ("uniform sampler2D a[9]; float b;", 1),
        ("flat in vec3 a; in float b;", 2),
        ("vec4 a; mat3 b; vec2 c[3], d[2], e; float f[3], g[2], h;", 8),
    ],
)
def test_required_row_count(declarations, row_count):
    assert count_required_rows(flatten_variables(parse_variables(declarations))) == row_count


def test_layout_follows_the_specifications_order():
    placements = pack_items(
        flatten_variables(parse_variables("float f; vec2 p, q; vec3 v; vec4 w; mat2 m;")), 5
    ).placements
    layout = [(placement.item.name, placement.row, placement.column) for placement in placements]
    assert layout == [("m", 0, 0), ("w", 2, 0), ("v", 3, 0), ("p", 4, 0), ("q", 4, 2), ("f", 3, 3)]


@given(
    st.lists(
        st.tuples(st.sampled_from(["float", "vec2", "vec3", "vec4", "mat2", "mat3"]), st.integers(1, 5))
    ),
    st.integers(1, 20),
)
def test_items_never_overlap_and_declaration_order_is_irrelevant(variables, row_count):
    lines = [f"{type_} v{i}[{length}];" for i, (type_, length) in enumerate(variables)]
    packing = pack_items(flatten_variables(parse_variables("".join(lines))), row_count)
    cells = [
        (placement.row + y, placement.column + x)
        for placement in packing.placements
        for y in range(placement.item.height)
        for x in range(placement.item.width)
    ]
    assert len(cells) == len(set(cells))
    assert all(0 <= y < row_count and 0 <= x < 4 for y, x in cells)
    assert len(
        pack_items(flatten_variables(parse_variables("".join(reversed(lines)))), row_count).unplaced_items
    ) == len(packing.unplaced_items)


@pytest.mark.parametrize(
    ("members", "size"),
    [
        ("vec3 a; float b;", 16),
        ("float a; vec3 b;", 32),
        ("float a[3];", 48),
        ("float a; vec2 b; mat3 c;", 64),
        ("mat2x4 a; layout(row_major) mat2x4 b;", 96),
    ],
)
def test_std140_size(members, size):
    assert get_std140_size(parse_variables(f"uniform B {{ {members} }} b;")[0].block.members) == size


def find_overflows(vertex, fragment, version=1):
    header = ES3 if version == 2 else "precision mediump float;"
    shaders = parse_shader(header + vertex, "vertex"), parse_shader(header + fragment, "fragment")
    return [
        (overflow.limit, overflow.required, overflow.name)
        for overflow in find_limit_overflows(
            *shaders, load_builtin_device("spec-minimum").get_limits(version)
        )
    ]


def test_varyings_count_only_when_both_stages_use_them():
    vertex = "varying vec4 a[8], b; void main() { a[0] = vec4(1); b = a[0]; }"
    assert find_overflows(vertex, "varying vec4 a[8], b; void main() { a[0]; }") == []
    assert find_overflows(vertex, "varying vec4 a[8], b; void main() { a[0] + b; }") == [
        ("MAX_VARYING_VECTORS", 9, "b")
    ]
    with_position = find_overflows(vertex, "varying vec4 a[8]; void main() { a[0] + gl_FragCoord; }")
    assert with_position == [("MAX_VARYING_VECTORS", 9, "gl_FragCoord")]


@pytest.mark.parametrize(
    ("vertex", "fragment", "expected"),
    [
        (
            "layout(location = 13) in mat4 m; void main() { m; }",
            "void main() {}",
            ("MAX_VERTEX_ATTRIBS", 17, "m"),
        ),
        (
            "void main() {}",
            "layout(location = 4) out vec4 c; void main() { c; }",
            ("MAX_DRAW_BUFFERS", 5, "c"),
        ),
        (
            "uniform B { vec4 v[1025]; }; void main() { v; }",
            "void main() {}",
            ("MAX_UNIFORM_BLOCK_SIZE", 16400, "B"),
        ),
        (
            "uniform B { vec4 v; } b[13]; void main() { b; }",
            "void main() {}",
            ("MAX_VERTEX_UNIFORM_BLOCKS", 13, "B"),
        ),
        (
            "void main() {}",
            "struct S { sampler2D a, b; }; uniform S s[9]; void main() { s; }",
            ("MAX_TEXTURE_IMAGE_UNITS", 18, "s"),
        ),
        (
            "struct S { vec4 a[9]; }; uniform S s[2000000000]; void main() { s; }",
            "void main() {}",
            ("MAX_VERTEX_UNIFORM_VECTORS", 180_000, "s"),
        ),
    ],
)
def test_webgl2_limits(vertex, fragment, expected):
    assert find_overflows(vertex, fragment, version=2) == [expected]
