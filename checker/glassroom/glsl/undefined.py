"""Make built-ins return arbitrary values outside their domains, as chapter 8 of the specifications allows.

In a fragment shader the values form stripes of +1000, -1000 and NaN, so they differ from any result of the
host. A value that is unused, or that a branch discards, does not affect the image.
"""

from functools import partial

from .analysis import Shader
from .formats import format_highp_type
from .rewrite import Rewrite
from .rounding import RewriteSite
from .syntax import Expression

# By function name and argument count: when the result is undefined, as a GLSL condition on the arguments a, b
# and c, and as text.
UNDEFINED_CONDITIONS = {
    ("asin", 1): ("abs(a) > 1.0", "its argument is outside -1 to 1"),
    ("acos", 1): ("abs(a) > 1.0", "its argument is outside -1 to 1"),
    ("atan", 2): ("a == 0.0 && b == 0.0", "both arguments are 0"),
    ("acosh", 1): ("a < 1.0", "its argument is below 1"),
    ("atanh", 1): ("abs(a) >= 1.0", "its argument is not strictly between -1 and 1"),
    ("pow", 2): (
        "a < 0.0 || (a == 0.0 && b <= 0.0)",
        "its base is negative, or is 0 with a power of 0 or less",
    ),
    ("log", 1): ("a <= 0.0", "its argument is 0 or negative"),
    ("log2", 1): ("a <= 0.0", "its argument is 0 or negative"),
    ("sqrt", 1): ("a < 0.0", "its argument is negative"),
    ("inversesqrt", 1): ("a <= 0.0", "its argument is 0 or negative"),
    ("clamp", 3): ("b > c", "its minimum is above its maximum"),
    ("smoothstep", 3): ("a >= b", "its first edge is not below its second"),
    ("normalize", 1): ("dot(a, a) == 0.0", "its argument is zero"),
    ("inverse", 1): ("determinant(a) == 0.0", "its matrix is singular"),
}
_UNDEFINED_VALUE_BODIES = {
    "vertex": "return 1000.0;",
    "fragment": "highp float k = floor(mod((gl_FragCoord.x + gl_FragCoord.y) / 8.0, 3.0)); "
    "return k < 1.0 ? 1000.0 : k < 2.0 ? -1000.0 : sqrt(-k);",
}


def _add_domain_check(node: Expression, rewrite: Rewrite) -> None:
    rewrite.declare(
        f"highp float glassroom_undefined_value() {{ {_UNDEFINED_VALUE_BODIES[rewrite.shader.stage]} }}"
    )
    name, type_, parameter_names = f"glassroom_{node.text}", node.type, "abc"[: len(node.operands)]
    condition = UNDEFINED_CONDITIONS[node.text, len(parameter_names)][0]
    if node.text in ("normalize", "inverse"):
        # Wrapping the argument leaves the function name for the rounding rewrite to replace.
        body = f"return {condition} ? {type_}(glassroom_undefined_value()) : a;"
        rewrite.declare(f"{format_highp_type(type_)} {name}({format_highp_type(type_)} a) {{ {body} }}")
        rewrite.wrap(node.operands[0], f"{name}(", ")", layer=1)
        return
    scalars = ", ".join(f"highp float {parameter}" for parameter in parameter_names)
    body = f"return {condition} ? glassroom_undefined_value() : {node.text}({', '.join(parameter_names)});"
    rewrite.declare(f"highp float {name}({scalars}) {{ {body} }}")
    if type_.rows > 1:
        parameters = list(zip(parameter_names, (operand.type for operand in node.operands), strict=True))
        argument_lists = (
            ", ".join(
                f"{parameter}[{i}]" if parameter_type.rows > 1 else parameter
                for parameter, parameter_type in parameters
            )
            for i in range(type_.rows)
        )
        body = f"return {type_}({', '.join(f'{name}({arguments})' for arguments in argument_lists)});"
        signature = ", ".join(
            f"{format_highp_type(parameter_type)} {parameter}" for parameter, parameter_type in parameters
        )
        rewrite.declare(f"{format_highp_type(type_)} {name}({signature}) {{ {body} }}")
    rewrite.replace(node.first_token, name)


def _has_ordered_constant_bounds(node: Expression) -> bool:
    if node.text not in ("clamp", "smoothstep"):
        return False
    lower_bound, upper_bound = (
        operand.value for operand in (node.operands[1:] if node.text == "clamp" else node.operands[:2])
    )
    return bool(lower_bound and upper_bound and max(lower_bound) < min(upper_bound))


def find_undefined_sites(shader: Shader) -> list[RewriteSite]:
    """Return the calls to check. Constants, global initializers and GLSL ES 1.00 indices cannot call a function."""
    excluded_nodes = {node for statement in shader.globals for node in statement.iter_expressions()}
    if shader.preprocessed.version == 100:
        # A node precedes its operands, so a nested index is walked once.
        for node in shader.reachable_expressions:
            if node.kind == "index" and node not in excluded_nodes:
                excluded_nodes.update(node.operands[1].walk())
    nodes = [
        node
        for node in shader.reachable_expressions
        if node.kind == "builtin"
        and (node.text, len(node.operands)) in UNDEFINED_CONDITIONS
        and node.type.base == "float"
        if not (node.is_constant or node in excluded_nodes or _has_ordered_constant_bounds(node))
    ]
    return [
        RewriteSite(node, "undefined", "", None, partial(_add_domain_check, node))
        for node in sorted(nodes, key=lambda node: node.last_token)
    ]
