"""Suppression comments."""

import pytest

from glassroom.config.settings import Settings
from glassroom.config.suppression import Suppressions
from glassroom.sources.locations import ScriptSource
from tests.support.findings import create_finding, create_program_report


def apply_suppressions(source, *lines, settings=None, status="checked"):
    report, suppressions = (
        create_program_report(*(create_finding(source, line) for line in lines), status=status),
        Suppressions(),
    )
    suppressions.apply(ScriptSource("app.js", source), report, settings or Settings())
    suppressions.report_unused()
    return [(f.rule, f.line, f.message) for f in report.findings], [s.reason for s in report.suppressed]


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("wide(); // glassroom-ignore size-limit: a kiosk\nother();", 1),
        ("//glassroom-ignore size-limit -- a kiosk\n\n  // More words.\nwide();", 4),
        ("/* glassroom-ignore size-limit: a kiosk */ wide();\nother();", 1),
        ("/**\n * glassroom-ignore size-limit: a kiosk\n */\nwide();", 4),
        ("<!-- glassroom-ignore size-limit: a kiosk -->\n<script>wide()</script>", 2),
        ("glsl = `\n  // glassroom-ignore size-limit: a kiosk\n  uniform vec4 rows[65];`", 3),
        ("// glassroom-ignore-file size-limit: a kiosk\nother();\nwide();", None),
    ],
)
def test_comment_suppresses_its_finding(source, line):
    assert apply_suppressions(source, line) == ([], ["a kiosk"])


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("", "names no rule"),
        (" size-limit", "gives no reason"),
        (" size-limit because", "gives no reason"),
        (" size-limt: why", "Did you mean 'size-limit'?"),
        (" gl-error: why", "no gl-error finding on line 2"),
    ],
)
def test_ineffective_comment_gets_a_hint(arguments, expected_message):
    (kept, hint), reasons = apply_suppressions(f"// glassroom-ignore{arguments}\nwide();", 2)
    assert (kept[:2], hint[:2], reasons) == (("size-limit", 2), ("unused-suppression", 1), [])
    assert expected_message in hint[2]


def test_comment_covers_one_line_and_is_not_unused_in_a_partial_check():
    source = "wide(); // glassroom-ignore size-limit: why\nwide();"
    assert apply_suppressions(source, 1, 2) == ([("size-limit", 2, "Too wide.")], ["why"])
    assert apply_suppressions(source, status="timed-out") == ([], [])
    assert apply_suppressions(source, settings=Settings(ignore=("size-limit",))) == ([], [])


def test_comment_in_a_shared_script_is_used_if_any_page_needs_it():
    source, suppressions = "wide(); // glassroom-ignore size-limit: why", Suppressions()
    reports = [create_program_report(), create_program_report(create_finding(source, 1))]
    for report in reports:
        suppressions.apply(ScriptSource("app.js", source), report, Settings())
    suppressions.report_unused()
    assert [report.findings for report in reports] == [[], []]
