"""Fixtures that need a browser. Without one, their tests fail instead of being skipped."""

import copy

import pytest

from glassroom.analysis.pipeline import analyze_program
from glassroom.browser.headless import HeadlessHost
from glassroom.course.grader import AnswerGrader
from glassroom.devices import resolve_devices
from glassroom.execution.job import Script
from glassroom.execution.plan import run_plan_serially
from glassroom.execution.program import Program
from glassroom.rules.registry import get_cost_rule_ids
from tests.support.helpers import COURSE


@pytest.fixture(scope="session")
def host():
    with HeadlessHost() as host:
        yield host


@pytest.fixture(scope="session")
def analyze_script(host):
    def analyze_script(code, *devices, host=host, lose_context=False, include_cost_rules=False):
        program = Program.from_script("cell", Script(code), 3)
        skipped_rule_ids = frozenset() if include_cost_rules else get_cost_rule_ids() - {"context-loss"}
        program = copy.replace(program, lose_context=lose_context, skipped_rule_ids=skipped_rule_ids)
        return run_plan_serially(analyze_program(program, resolve_devices(["desktop", *devices])), host)

    return analyze_script


@pytest.fixture(scope="session")
def get_console_output(analyze_script):
    """A function that returns the console lines of a script on one device."""

    def get_console_output(code, device="desktop"):
        clear = '\n;canvas.getContext("webgl2")?.clear(0x4000); canvas.getContext("webgl")?.clear(0x4000);'
        analysis = analyze_script(code + clear, device)
        assert "script-error" not in [finding.rule for finding in analysis.findings], analysis.findings
        return [text for _, text, devices in analysis.console_lines if device in devices or not devices]

    return get_console_output


@pytest.fixture(scope="session")
def grade_answer(host):
    grader = AnswerGrader()
    return lambda exercise_id, code, seed=1: run_plan_serially(
        grader.grade_answer(COURSE.load_exercise(exercise_id), code, seed), host
    )
