"""Format a check as JUnit XML: a suite per program, with a case for the run and a case per finding."""

import re
from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..analysis.program_report import ProgramReport
from ..common.run_status import RunStatus
from . import text
from .check_result import CheckResult

_INVALID_XML_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_TAG_BY_COUNT_ATTRIBUTE = {
    "tests": "testcase",
    "failures": "failure",
    "errors": "error",
    "skipped": "skipped",
}


def _set_counts(parent: Element) -> None:
    for attribute, tag in _TAG_BY_COUNT_ATTRIBUTE.items():
        parent.set(attribute, str(sum(1 for _ in parent.iter(tag))))


def _build_suite(program: ProgramReport) -> Element:
    suite, name_counts = Element("testsuite", name=program.source), Counter[str]()

    def add_case(name: str) -> Element:
        name_counts[name] += 1  # Some parsers drop cases with duplicate names.
        unique_name = name if name_counts[name] == 1 else f"{name} ({name_counts[name]})"
        return SubElement(suite, "testcase", classname=program.source, name=unique_name, time="0")

    run_case = add_case("runs to the end")
    if program.status != RunStatus.CHECKED:
        SubElement(run_case, "error", type=program.status, message=program.detail).text = program.detail
    elif program.detail:
        SubElement(run_case, "system-out").text = program.detail
    for finding in program.findings:
        finding_case = add_case(f"{finding.rule} at {finding.location}")
        finding_case.set("file", finding.file)
        if finding.line:
            finding_case.set("line", str(finding.line))
        if finding.severity == "hint":
            body = SubElement(finding_case, "system-out")
        else:
            body = SubElement(finding_case, "failure", type=finding.severity, message=finding.message)
        body.text = text.format_finding(finding)
    skipped = [(f"{f.rule} at {f.location}", "In the baseline.") for f in program.known]
    skipped += [(f"{s.finding.rule} at {s.finding.location}", s.reason) for s in program.suppressed]
    skipped += [(rule, text.format_unevaluated_rules(program)) for rule in program.unjudged]
    for name, reason in skipped:
        SubElement(add_case(name), "skipped", message=reason)
    _set_counts(suite)
    return suite


def format_report(report: CheckResult) -> str:
    root = Element("testsuites", name="glassroom")
    root.extend(map(_build_suite, report.programs))
    _set_counts(root)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _INVALID_XML_CHARACTERS.sub(
        "\ufffd", tostring(root, "unicode")
    )
