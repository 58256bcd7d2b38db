"""Create tests from two tables of scripts, in which `// !` marks the expected line.

VIOLATIONS holds a rule, a severity, expected message text and a script; NEAR_MISSES holds a rule and a script.
"""

from copy import replace

import pytest

from glassroom.analysis.pipeline import analyze_program
from glassroom.devices import resolve_devices
from glassroom.execution.job import Script
from glassroom.execution.plan import run_plan_serially
from glassroom.execution.program import Program
from glassroom.rules.registry import get_all_rules, get_cost_rule_ids

_DEVICE_DEPENDENT_RULE_IDS = ("provoking-vertex", "fractional-pixel-ratio", "stale-viewport")


def find_rule_findings(host, rule, code, frames=6):
    program = replace(
        Program.from_script("cell", Script(code), frames), skipped_rule_ids=get_cost_rule_ids() - {rule}
    )
    devices = [get_all_rules()[rule].example_device] if rule in _DEVICE_DEPENDENT_RULE_IDS else []
    analysis = run_plan_serially(analyze_program(program, resolve_devices(["desktop", *devices])), host)
    assert analysis.status == "checked", (analysis.detail, analysis.findings)
    assert [
        finding for finding in analysis.findings if finding.severity == "error" and finding.rule != rule
    ] == []
    return [finding for finding in analysis.findings if finding.rule == rule]


def create_table_tests(violations, near_misses):
    @pytest.mark.parametrize(
        ("rule", "severity", "expected_text", "code"), violations.values(), ids=violations
    )
    def test_violation_is_reported_once_on_its_line(host, rule, severity, expected_text, code):
        findings = find_rule_findings(host, rule, code)
        assert [(finding.severity, finding.line) for finding in findings] == [
            (severity, code[: code.index("// !")].count("\n") + 1)
        ]
        assert expected_text in findings[0].message

    @pytest.mark.parametrize(("rule", "code"), near_misses.values(), ids=near_misses)
    def test_near_miss_is_not_reported(host, rule, code):
        assert find_rule_findings(host, rule, code) == []

    return test_violation_is_reported_once_on_its_line, test_near_miss_is_not_reported
