"""Each kind of rerun that release 0.1.0 saved is found again, and gives the same findings."""

import pytest

import glassroom
from tests.compatibility.fixtures import FORMAT_1, read_expected, read_lines

EXPECTED = read_expected("recordings")
# A rule added since 0.1.0 may report more, or need a rerun that 0.1.0 did not save.
RULE_IDS = read_lines("rules.txt")
MEASURE_NAMES = ("draws", "uploaded", "frame_uploads", "calls", "stalls", "memory", "objects", "pixels")


def check_recording(name, views=False):
    path = FORMAT_1 / "recordings" / f"{name}.glassroom"
    return glassroom.check(path, select=RULE_IDS, config=False, views=views)


def summarize_program(program):
    findings = [[f.rule, f.file, f.line, f.severity, f.devices] for f in program.findings]
    return {
        "source": program.source,
        "status": program.status,
        "measures": {name: value for name, value in program.measures.items() if name in MEASURE_NAMES},
        "findings": sorted(findings, key=str),
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_recording_gives_the_original_findings(name):
    report = check_recording(name)
    assert [rule for program in report.programs for rule in program.unjudged] == []
    assert [summarize_program(program) for program in report.programs] == EXPECTED[name]


def test_inspector_locates_calls_that_only_a_rerun_traced():
    page = check_recording("stack-probing-and-inspector", views=True).render("html")
    assert "stack-probing-and-inspector.js:11" in page
