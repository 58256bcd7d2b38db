"""Find the shader expressions whose emulated arithmetic changes a device's image."""

from collections.abc import Callable
from copy import replace

from ...execution.plan import Plan
from ...execution.run import Run
from ...glsl import Shader
from ...glsl.rounding import RewriteSite
from ..api import Rule, bisect_first_true
from ..context import RuleContext
from ..violations import Violation

MAX_FAULTY_EXPRESSIONS = 4
# Harmless rounding errors accumulate. A faulty expression raises the mismatch to this fraction of the total.
_MIN_MISMATCH_FRACTION = 0.25


def _get_mismatch_ratio(run: Run, exact_run: Run) -> float:
    difference = run.compare_images(exact_run)
    return 0 if difference.matches else difference.mismatch_ratio


def _find_faulty_expressions(context: RuleContext) -> Plan[list[tuple[Shader, RewriteSite, int]]]:
    """Enable the sites in execution order, and bisect for the one that makes the image mismatch."""
    run = context.run
    faulty_expressions: list[tuple[Shader, RewriteSite, int]] = []
    if not context.has_image_difference or context.has_cause:
        return []
    compile_indices = {
        trace_event.request: trace_event.call_index
        for trace_event in run.recording.compiles
        if trace_event.ok
    }
    candidates = [
        (shader, site, call_index)
        for request, call_index in compile_indices.items()
        if isinstance(shader := run.compiler.parse_shader(request), Shader)
        for site in run.compiler.find_rewrite_sites(request)
    ]
    candidates.sort(key=lambda candidate: (candidate[1].kind != "undefined", candidate[0].stage != "vertex"))
    if not candidates:
        return []
    exact_run = yield from run.rerun_with(replace(run.compiler, enabled_sites=frozenset()))

    def measure_mismatch(site_count: int) -> Plan[float]:
        rerun = yield from run.rerun_with(
            replace(run.compiler, enabled_sites=frozenset(site for _, site, _ in candidates[:site_count]))
        )
        return _get_mismatch_ratio(rerun, exact_run)

    total_mismatch = _get_mismatch_ratio(run, exact_run)
    while total_mismatch and len(faulty_expressions) < MAX_FAULTY_EXPRESSIONS:

        def has_significant_mismatch(
            site_count: int, min_mismatch: float = total_mismatch * _MIN_MISMATCH_FRACTION
        ) -> Plan[bool]:
            return (yield from measure_mismatch(site_count)) >= min_mismatch

        shader, site, _ = faulty_expression = candidates[
            (yield from bisect_first_true(len(candidates), has_significant_mismatch)) - 1
        ]
        faulty_expressions.append(faulty_expression)
        # Later rounding sites in that shader mostly repeat the same loss, so only other shaders can add a violation.
        # A library includes the same GLSL chunk in many shaders, and it is reported once.
        text, is_rounding = shader.format_expression(site.node), site.kind != "undefined"
        candidates = [
            (other_shader, other_site, call_index)
            for other_shader, other_site, call_index in candidates
            if not (is_rounding and other_shader is shader)
            and (
                other_site.node.text != site.node.text
                or other_shader.format_expression(other_site.node) != text
            )
        ]
        total_mismatch = (yield from measure_mismatch(len(candidates))) if candidates else 0
    return faulty_expressions


def _get_repair_offset(shader: Shader, site: RewriteSite) -> int:
    """Return the source offset to report: a sampler's declaration, or else the expression."""
    sampler = site.node.operands[0].get_root_variable() if site.kind == "sampler" else None
    return sampler.offset if sampler else shader.get_offset(site.node)


def register_arithmetic_experiment(
    rule: Rule, kind: str, describe: Callable[[str, RewriteSite], str]
) -> None:
    """Make `rule` report the faulty expressions of `kind`. `describe` receives an expression's source text."""

    @rule.register_experiment
    def find_violations(context: RuleContext) -> Plan[list[Violation]]:
        faulty_expressions = yield from context.experiment_cache.run_once(_find_faulty_expressions, context)
        return [
            Violation(
                describe(shader.format_expression(site.parent_operation or site.node), site),
                call_index,
                glsl_position=(shader.source, _get_repair_offset(shader, site)),
                subject=kind,
            )
            for shader, site, call_index in faulty_expressions
            if site.kind == kind
        ]


def describe_precision_loss(text: str, site: RewriteSite) -> str:
    assert site.format
    holds = site.format.describe_range(unsigned=site.node.type.base == "uint")
    return f"`{text}` is {site.qualifier} here, which {holds}. That visibly changes the picture."
