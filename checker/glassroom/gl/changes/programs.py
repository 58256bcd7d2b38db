"""Calls on shaders, programs and their uniforms."""

import re

from ...recording import Call
from ..enums import to_integer
from ..objects import Program, Shader, UniformLocation
from ..settings import UNIFORM_PATTERN
from ..state import State
from .registry import register_change


@register_change("compileShader")
def _compile_shader(gl: State, call: Call) -> None:
    if shader := gl.find_resource(call.args[0], Shader):
        shader.pending = True


@register_change("getUniformLocation")
def _record_uniform_location(gl: State, call: Call) -> None:
    program, uniform_name = gl.find_resource(call.args[0], Program), str(call.args[1])
    element = re.fullmatch(r"(.*)\[([0-9]+)\]", uniform_name)
    if program and call.result and (uniform := program.uniforms.get(element[1] if element else uniform_name)):
        gl.locations[call.result] = UniformLocation(program, uniform, int(element[2]) if element else 0)


@register_change(f"{UNIFORM_PATTERN}.*")
def _set_uniform(gl: State, call: Call) -> None:
    if location := gl.find_uniform_location(call.args[0]):
        program, uniform, first_element = location
        program.assigned.add(uniform.name)
        if uniform.name in program.sampler_names:
            units = [to_integer(call.args[1])] if call.name == "uniform1i" else gl.list_argument or []
            for element, unit in enumerate(units, first_element):
                gl.set_entry(program, program.units, (uniform.name, element), unit)


@register_change("uniformBlockBinding")
def _bind_uniform_block(gl: State, call: Call) -> None:
    if program := gl.find_resource(call.args[0], Program):
        gl.set_entry(program, program.block_bindings, to_integer(call.args[1]), to_integer(call.args[2]))
