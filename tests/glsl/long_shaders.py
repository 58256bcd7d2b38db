"""Valid fragment shaders of a given size, each long or deeply nested in one way."""

HEADER = "precision mediump float; uniform float u; uniform int n[2]; uniform sampler2D image;\n"


def create_shader(body="", declarations="", value="x"):
    return f"{HEADER}{declarations}\nvoid main() {{ float x = u; {body} gl_FragColor = vec4({value}); }}"


def nest(opening, innermost, closing, depth):
    return opening * depth + innermost + closing * depth


def repeat(template, count):
    """Concatenate `count` copies of `template`, with `@` replaced by the index and `$` by the index plus 1."""
    return "".join(template.replace("@", str(index)).replace("$", str(index + 1)) for index in range(count))


LONG_SHADERS = {
    "sum": lambda size: create_shader(value="x" + " + u" * size),
    "constant-sum": lambda size: create_shader(value="x * (1.0" + " + 0.5" * size + ")"),
    "temporary": lambda size: create_shader(f"float t = u{' + u' * size};", value="t + x * (u - x)"),
    "sequence": lambda size: create_shader("x += u, " * size + "x;"),
    "assignments": lambda size: create_shader("x = " * size + "u;"),
    "conditionals": lambda size: create_shader(value=repeat("u < @.0 ? x : ", size) + "u"),
    "parentheses": lambda size: create_shader(value=nest("(", "x", ")", size)),
    "negations": lambda size: create_shader(value="- " * size + "x"),
    "builtin-calls": lambda size: create_shader(value=nest("sqrt(", "x", ")", size)),
    "swizzles": lambda size: create_shader(value="vec4(x)" + ".wzyx" * size),
    "indices": lambda size: (
        "#version 300 es\n"
        + create_shader(declarations="out vec4 color;", value=nest("n[", "0", "]", size)).replace(
            "gl_FragColor", "color"
        )
    ),
    "else-if": lambda size: create_shader(repeat("if (u < @.0) x += u; else ", size) + "x = 0.0;"),
    "blocks": lambda size: create_shader(nest("{", "x += u;", "}", size)),
    "call-chain": lambda size: create_shader(
        declarations="float f0(float a) { return a; }" + repeat("float f$(float a) { return f@(a); }", size),
        value=f"f{size}(x)",
    ),
    "preprocessor-condition": lambda size: create_shader(
        declarations=f"#if {nest('(', '1', ')', size)}\n#endif"
    ),
    "loops": lambda size: create_shader(repeat("for (int i@ = 0; i@ < 999; i@++) ", size) + "x += u;"),
    "structs": lambda size: create_shader(
        declarations="struct S0 { float m; };" + repeat("struct S$ { S@ m; };", size) + f"uniform S{size} s;",
        value="s" + ".m" * (size + 1),
    ),
    "macro-chain": lambda size: create_shader(
        declarations="#define M0 x\n" + repeat("#define M$ M@\n", size), value=f"M{size}"
    ),
    "macro-arguments": lambda size: create_shader(
        declarations="#define F(a) a", value=nest("F(", "x", ")", size)
    ),
}
