"""Seeded, well-typed fragment shaders that use most of the language, and stay inside every built-in's domain."""

import random

COMPONENT_COUNTS = {"float": 1, "vec2": 2, "vec3": 3, "vec4": 4}


class ShaderGenerator:
    def __init__(self, seed):
        self.rng, self.is_glsl3 = random.Random(seed), seed % 2 == 0
        self.names = {"float": ["uv.x", "uv.y"], "vec2": ["uv"], "vec3": [], "vec4": [], "int": []}
        self.variables, self.statement_count = [], 0

    def choose_precision(self):
        return self.rng.choice(["", "", "lowp ", "mediump ", "highp "])

    def generate_integer(self, depth):
        if depth <= 0:
            return self.rng.choice([*self.names["int"], str(self.rng.randint(1, 5))])
        operators = ["+", "-", *(["&", "|", "^"] if self.is_glsl3 else [])]
        return f"({self.generate_integer(depth - 1)} {self.rng.choice(operators)} {self.generate_integer(depth - 1)})"

    def generate_expression(self, type_, depth=3):
        rng, size = self.rng, COMPONENT_COUNTS[type_]
        if depth <= 0:
            if self.names[type_] and rng.random() < 0.8:
                return rng.choice(self.names[type_])
            return f"{type_}({', '.join(rng.choice(['uv.x', f'{rng.random():.3f}']) for _ in range(size))})"
        a, b, s, v = (
            lambda t=t: self.generate_expression(t, depth - 1) for t in (type_, type_, "float", "vec3")
        )
        forms = [
            lambda: f"({a()} {rng.choice('+-*')} {b()})",
            lambda: f"{a()} * {s()}",
            lambda: f"({a()} / (abs({b()}) + 1.0))",
            lambda: f"(-{rng.choice(['abs', 'tame'])}({a()}))" if size == 1 else f"(- ({a()}))",
            lambda: f"{rng.choice(['min', 'max'])}({a()}, {rng.choice([b, s])()})",
            lambda: f"mix({a()}, {b()}, clamp({s()}, 0.0, 1.0 + uv.x))",
            lambda: f"smoothstep(-1.0 - uv.y, 2.0, {a()})",
            lambda: f"sqrt(abs({a()}) + 0.5)",
            lambda: f"mod(abs({a()}), 500.0)",
            lambda: f"normalize(abs({a()}) + 0.5)",
            lambda: (
                f"{type_}({rng.choice([f'length({v()})', f'distance({v()}, {v()})', f'dot({v()}, {v()})'])})"
            ),
            lambda: f"({v()}).{''.join(rng.choices('xyz', k=size))}",
            lambda: f"({self.generate_integer(1)} > 2 ? {a()} : {b()})",
            lambda: f"{type_}(float({self.generate_integer(2)}) * 0.1)",
            lambda: f"({s()}, {a()})",
            lambda: f"{type_}(HALF({s()}))",
            lambda: f"{type_}((mat3({s()}) * {v()}).x)",
            lambda: f"{type_}(shade(Light({v()}, {s()})).power)",
        ]
        return rng.choice(forms)()

    def generate_statement(self, depth=2):
        rng, self.statement_count = self.rng, self.statement_count + 1
        name, type_ = f"v{self.statement_count}", rng.choice(list(COMPONENT_COUNTS))
        choice = rng.randrange(9) if self.variables else 0
        if choice < 2 and depth == 2:
            text = f"{self.choose_precision()}{type_} {name} = clamp({self.generate_expression(type_)}, -1.5, 1.5);"
            self.names[type_].append(name)
            self.variables.append((name, type_))
            return text
        variable, type_ = rng.choice(self.variables)
        if choice == 2 and depth == 2:
            self.names["int"].append(name)
            return (
                f"{self.choose_precision()}int {name} = {rng.randint(0, 4)}; {name}++; --{name}; {name} += 2;"
            )
        if choice == 3 and depth:
            return f"for (int i = 0; i < {rng.randint(1, 3)}; i++) {self.generate_statement(depth - 1)}"
        if choice == 4 and depth:
            return f"if ({self.generate_integer(1)} < 3) {{ {self.generate_statement(depth - 1)} }} else {self.generate_statement(depth - 1)}"
        if choice == 5:
            return f"{{ {self.choose_precision()}{type_} a[2]; a[0] = {variable}; a[1] = a[0]++; {variable} = (a[1] - --a[0] * 0.5); }}"
        if choice == 6:
            return f"nudge({variable}{'' if type_ == 'float' else '.y'}, tame({self.generate_expression('float', 1)}));"
        if choice == 7:
            return f"{{ {self.choose_precision()}mat2 m = mat2(0.8, 0.1, uv); m *= m; m += 0.1; {variable} *= m[1].x * 0.5; }}"
        return f"{variable} {rng.choice(['=', '+=', '-=', '*='])} 0.5 * clamp({self.generate_expression(type_, 2)}, -1.0, 1.0);"

    def generate_sources(self):
        body = "\n".join(self.generate_statement() for _ in range(10))
        total = " + ".join(
            f"vec3({name}{'' if type_ == 'float' else '.xyx'})" for name, type_ in self.variables
        )
        version_directive, input_qualifier, output_qualifier = (
            ("#version 300 es\n", "in", "out") if self.is_glsl3 else ("", "attribute", "varying")
        )
        vertex = f"{version_directive}{input_qualifier} vec2 corner; {output_qualifier} vec2 uv; void main() {{ uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }}"
        fragment = f"""{version_directive}precision mediump float;
#define HALF(x) ((x) * 0.5)
{"in vec2 uv; out vec4 colour;" if self.is_glsl3 else "varying vec2 uv;"}
struct Light {{ {self.choose_precision()}vec3 colour; {self.choose_precision()}float power; }};
{self.choose_precision()}float tame({self.choose_precision()}float x) {{ return x / (1.0 + abs(x)); }}
Light shade(Light light) {{ light.power = tame(light.power + light.colour.g); return light; }}
void nudge(inout {self.choose_precision()}float x, {self.choose_precision()}float by) {{ x = x * 0.5 + by; }}
void main() {{
{body}
{"colour" if self.is_glsl3 else "gl_FragColor"} = vec4(0.4 + 0.1 * ({total}) + 0.2 * uv.xyx, 1);
}}"""
        return vertex, fragment


def build_draw_script(vertex, fragment):
    return f"""const gl = canvas.getContext("{"webgl2" if vertex.startswith("#version") else "webgl"}");
const program = kit.program(gl, `{vertex}`, `{fragment}`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);"""
