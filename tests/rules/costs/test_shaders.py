"""The rules that only read GLSL are tested without a browser, in tests/rules/test_glsl_rules.py."""

import pytest

from glassroom.rules.helpers.samples import build_link_sample
from glassroom.rules.registry import get_all_rules
from tests.rules.costs.tables import create_table_tests

pytestmark = pytest.mark.browser

STATUS = "gl.getProgramParameter(program, gl.LINK_STATUS);"
POLL = (
    'gl.getProgramParameter(program, gl.getExtension("KHR_parallel_shader_compile").COMPLETION_STATUS_KHR);'
)
FLAT = get_all_rules()["provoking-vertex"].bad_example
VIOLATIONS = {
    "by a lookup": (
        "serial-compile",
        "warning",
        "4 programs",
        build_link_sample(4, after_link='gl.getAttribLocation(program, "corner"); // !'),
    ),
    "by compile status": (
        "serial-compile",
        "warning",
        "3 programs",
        build_link_sample(3, "gl.getShaderParameter(shader, gl.COMPILE_STATUS); // !"),
    ),
    "each shader": (
        "eager-compile-status",
        "hint",
        "COMPILE_STATUS",
        build_link_sample(2, "gl.getShaderParameter(shader, gl.COMPILE_STATUS); // !"),
    ),
    "a log before the link": (
        "eager-compile-status",
        "hint",
        "getShaderInfoLog",
        build_link_sample(2, "gl.getShaderInfoLog(shader); // !"),
    ),
    "polled once, then waited": (
        "blocking-link",
        "hint",
        "4 links",
        build_link_sample(4, after_link=POLL, at_end=f"for (const program of programs) {STATUS} // !"),
    ),
    "polled in a loop": (
        "blocking-link",
        "hint",
        "in a loop",
        build_link_sample(1, at_end=f"const [program] = programs;\nwhile (!{POLL[:-1]}); // !"),
    ),
    "enabled but not chosen": (
        "provoking-vertex",
        "hint",
        "`shade`",
        FLAT.replace("gl.drawArrays", 'gl.getExtension("WEBGL_provoking_vertex"); gl.drawArrays').rstrip()
        + " // !",
    ),
}
NEAR_MISSES = {
    "one program": ("serial-compile", build_link_sample(1, after_link=STATUS)),
    "only polled": ("serial-compile", build_link_sample(4, after_link=POLL)),
    "after its link, once one has failed": (
        "eager-compile-status",
        build_link_sample(
            1,
            "globalThis.lastShader = shader;",
            after_link=f"{STATUS} gl.getShaderParameter(lastShader, gl.COMPILE_STATUS);",
        ).replace(
            "const programs",
            f"{{ const program = gl.createProgram(); gl.linkProgram(program); {STATUS} }} const programs",
        ),
    ),
    "a log after the link": (
        "eager-compile-status",
        build_link_sample(
            1, "globalThis.lastShader = shader;", after_link="gl.getShaderInfoLog(lastShader);"
        ),
    ),
    "one link": ("blocking-link", build_link_sample(1, after_link=STATUS)),
    "smooth": ("provoking-vertex", FLAT.replace("flat ", "")),
}
test_fires, test_silent = create_table_tests(VIOLATIONS, NEAR_MISSES)
