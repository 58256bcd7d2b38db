"""A shader's loops ran for more than 4096 iterations on one vertex or pixel.

A shader that never ends hangs the GPU for the whole browser, so cells and scripts run with their loops
bounded, and whatever reaches the bound is not drawn. Pages run unbounded, under a time limit.
"""

from copy import replace

from ...execution.plan import Plan
from ...glsl import Shader
from ...glsl.loops import MAX_LOOP_ITERATIONS, count_max_iterations, find_loops, get_max_trip_count
from ..api import Rule, RuleTag
from ..context import RuleContext
from ..helpers.samples import build_sample
from ..violations import Violation

_LOOP = """void main() {{ float v = uv.x;
    for (int i = 0; i < 8; i += {}) v = v * 0.9;
    gl_FragColor = vec4(v, uv, 1); }}"""
RULE = Rule(
    "runaway-shader",
    "error",
    __doc__,
    lesson="00-start",
    advice="Give the loop a small, fixed number of rounds, and check that its counter moves.",
    bad_example=build_sample(fragment=_LOOP.format(0)),
    good_example=build_sample(fragment=_LOOP.format(1)),
    role="cause",
    tags=(RuleTag.NONTERMINATING,),
)


@RULE.register_experiment
def check_loop_limit(context: RuleContext) -> Plan[list[Violation]]:
    run = context.run
    if not run.compiler.bounds_loops or context.reference_run:
        return []
    shaders = (
        (compile_event, run.compiler.parse_shader(compile_event.request))
        for compile_event in run.recording.compiles
        if compile_event.ok
    )
    candidates = [
        (min(get_max_trip_count(loop), 1e9), compile_event, shader, loop)
        for compile_event, shader in shaders
        if isinstance(shader, Shader) and shader.get_cached(count_max_iterations) > MAX_LOOP_ITERATIONS
        for loop in find_loops(shader)
    ]
    if not candidates or run.has_same_images(
        (yield from run.rerun_with(replace(run.compiler, discard_on_loop_limit=False)))
    ):
        return []
    _, compile_event, shader, loop = max(candidates, key=lambda candidate: candidate[0])
    message = f"The {shader.stage} shader's loops were stopped after {MAX_LOOP_ITERATIONS} iterations."
    return [
        Violation(message, compile_event.call_index, glsl_position=(shader.source, shader.get_offset(loop)))
    ]
