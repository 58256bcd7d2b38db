"""A uniform that is never set, a name that no shader declares, or a matrix of zeros.

Each is legal, and each usually means a blank picture. A uniform that the compiler optimised away is
not reported, and neither is a single sampler left on unit 0. Nor are more than three unknown names: an
engine asks for every uniform that it knows of, and leaves at zero those of its own shaders that it does
not need.
"""

import re
from collections.abc import Iterator
from copy import replace
from functools import lru_cache

from ...gl.events import CallEvent, DrawEvent
from ...gl.objects import Program
from ...glsl import Shader
from ...recording import Array, trace_events
from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import build_sample
from ..violations import Violation

_FADE_SHADER = "uniform float fade; void main() { gl_FragColor = vec4(uv * fade, 0, 1); }"
MAX_UNKNOWN_NAMES = 3
RULE = Rule(
    "suspect-uniform",
    "hint",
    __doc__,
    lesson="00-start",
    advice="Check the spelling, and that the value is set before the draw.",
    bad_example=build_sample('gl.uniform1f(gl.getUniformLocation(program, "faed"), 0.5);', _FADE_SHADER),
    good_example=build_sample('gl.uniform1f(gl.getUniformLocation(program, "fade"), 0.5);', _FADE_SHADER),
    role="symptom",
)


@lru_cache(maxsize=64)
def _extract_identifiers(link_request: trace_events.LinkRequest) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", f"{link_request.vertex.source} {link_request.fragment.source}"))


@RULE.register_handler(CallEvent, "getUniformLocation")
def check_uniform_name(event: CallEvent) -> Iterator[Violation]:
    call = event.call
    program = event.gl.find_resource(call.args[0], Program)
    link = program.link if program else None
    if call.result is None and program and link and link.ok and (link_request := link.request):
        name = str(call.args[1])
        if not _extract_identifiers(link_request).issuperset(re.findall(r"[A-Za-z_]\w*", name)):
            yield Violation(
                f"Neither shader of {program.label} declares a uniform `{name}`.", call.index, data=[name]
            )


@RULE.register_handler(CallEvent, "uniformMatrix")
def check_zero_matrix(event: CallEvent) -> Iterator[Violation]:
    data = event.call.args[2]
    if (
        isinstance(data, Array)
        and data.is_all_zero
        and (location := event.gl.find_uniform_location(event.call.args[0]))
    ):
        yield Violation(f"The matrix `{location.uniform.name}` is set to all zeros.", event.call.index)


@RULE.register_handler(DrawEvent)
def check_unset_uniforms(event: DrawEvent) -> Iterator[Violation]:
    program = event.gl.program
    if program and not program.drawn:
        unset_names = [
            name for name in program.uniforms if name not in program.assigned and name[:3] != "gl_"
        ]
        samplers = [name for name in program.sampler_names if name in unset_names]
        if names := [name for name in sorted(unset_names) if [name] != samplers]:
            yield Violation(
                _describe_unset_uniforms(names),
                event.call.index,
                data=[(program.link, name) for name in names],
            )


def _describe_unset_uniforms(names: list[str]) -> str:
    return f"This draw reads {', '.join(f'`{name}`' for name in names)}, which nothing has set."


def _is_library_uniform(context: RuleContext, link: trace_events.Link, name: str) -> bool:
    for request in (link.request.vertex, link.request.fragment) if link.request else ():
        shader = context.run.compiler.parse_shader(request)
        for variable in shader.get_used_variables("uniform") if isinstance(shader, Shader) else ():
            if variable.name == re.split(r"\W", name)[0]:
                return context.is_in_library(link.call_index, (request.source, variable.offset))
    return False


@RULE.register_refinement
def drop_library_violations(context: RuleContext) -> list[Violation]:
    violations, results = context.violations.get(RULE.id, ()), []
    unknown_names = {name for violation in violations for name in violation.data if isinstance(name, str)}
    for violation in violations:
        if not violation.data:
            results.append(violation)
        elif isinstance(violation.data[0], str):
            if len(unknown_names) <= MAX_UNKNOWN_NAMES:
                results.append(violation)
        elif user_names := sorted(
            {name for link, name in violation.data if not _is_library_uniform(context, link, name)}
        ):
            results.append(replace(violation, message=_describe_unset_uniforms(user_names)))
    return results
