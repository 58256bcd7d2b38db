from copy import replace

import pytest

from glassroom.analysis.pipeline import analyze_program
from glassroom.checking.targets import iter_programs
from glassroom.devices import resolve_devices
from glassroom.execution.plan import run_plan_serially
from glassroom.rules.registry import get_cost_rule_ids
from tests.runtime.test_pages import HEAD, PAINTER
from tests.support.sites import write_files


@pytest.fixture
def find_finding_lines(host, tmp_path):
    """A function that returns the line numbers of a rule's findings in a page. `body` starts on line 2."""

    def find_lines(rule, body, *devices):
        write_files(tmp_path, {"index.html": HEAD + body, "vendor/painter.js": PAINTER})
        for program, _ in iter_programs(tmp_path / "index.html"):
            rule_program = replace(
                program, frames=3, lose_context=True, skipped_rule_ids=get_cost_rule_ids() - {rule}
            )
            analysis = run_plan_serially(
                analyze_program(rule_program, resolve_devices(["desktop", *devices])), host
            )
        assert analysis.status == "checked", analysis.detail
        return [finding.line for finding in analysis.findings if finding.rule == rule]

    return find_lines
