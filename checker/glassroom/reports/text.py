"""Format the result of a check or of a cell as plain text, without color."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ..analysis.program_report import ProgramReport
from ..common.run_status import RunStatus
from ..common.text import format_count, strip_control_characters
from ..findings import SEVERITIES, Finding
from .check_result import CheckResult
lazy from ..analysis.pipeline import ProgramAnalysis
lazy from ..course.criteria import Criterion
lazy from ..course.grader import GradingResult


def join_lines(lines: Iterable[str]) -> str:
    return "\n".join(map(strip_control_characters, lines))


def format_severity_counts(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return (
        ", ".join(format_count(counts[severity], severity) for severity in SEVERITIES if counts[severity])
        or "no findings"
    )


def format_score(score: float | None, max_score: float | None) -> str:
    return "no score" if score is None else f"{score:g} of {max_score:g}"


class CodeRow(NamedTuple):
    line: int
    text: str
    is_origin: bool
    follows_gap: bool


def get_code_rows(finding: Finding) -> list[CodeRow]:
    """Merge the finding's `context` and `origins` into one code frame, in line order."""
    origins = {origin.line: origin.excerpt for origin in finding.origins}
    lines = origins | {line.line: line.text for line in finding.context}
    return [
        CodeRow(
            line_number,
            lines[line_number],
            line_number in origins,
            line_number - 1 not in lines and line_number > min(lines),
        )
        for line_number in sorted(lines)
    ]


def _format_code_frame(finding: Finding) -> Iterator[str]:
    for row in get_code_rows(finding):
        if row.follows_gap:
            yield "      ... |"
        annotation = "  <- the value comes from here" if row.is_origin else ""
        yield f"  {'>' if row.line == finding.line else ' '} {row.line:>5} | {row.text}{annotation}".rstrip()


def format_occurrence(finding: Finding) -> str:
    return f"on {', '.join(finding.devices)}" + (f", {finding.count:,} times" if finding.count > 1 else "")


def _format_finding_lines(finding: Finding) -> Iterator[str]:
    yield f"{finding.location}: {finding.severity} {finding.rule} ({format_occurrence(finding)})"
    yield f"  {finding.message}"
    yield from _format_code_frame(finding)
    if finding.library:
        yield f"  Inside a library, at {finding.library}"
    yield f"  Next: {finding.advice}"


def format_finding(finding: Finding) -> str:
    return join_lines(_format_finding_lines(finding))


def format_excluded_counts(program: ProgramReport) -> str:
    counts = (len(program.known), "in the baseline"), (len(program.suppressed), "hidden by comments")
    return ", ".join(f"{count} {description}" for count, description in counts if count)


def format_unevaluated_rules(program: ProgramReport) -> str:
    return f"Not judged, as the saved recording lacks a run that each needs: {', '.join(program.unjudged)}."


def list_caveats(program: ProgramReport) -> list[str]:
    """Return the limitations of a check that completed: its `detail`, and its unevaluated rules."""
    detail = [program.detail] if program.detail and program.status == RunStatus.CHECKED else []
    return detail + ([format_unevaluated_rules(program)] if program.unjudged else [])


def format_summary(report: CheckResult) -> str:
    unchecked_count = sum(program.status != RunStatus.CHECKED for program in report.programs)
    programs = format_count(len(report.programs), "program")
    return f"{programs}: {format_severity_counts(report.findings)}, {unchecked_count} not checked"


def format_analysis(analysis: ProgramAnalysis) -> str:
    heading = f"{analysis.status}: {format_severity_counts(analysis.findings)}. {analysis.detail}".strip()
    return join_lines(
        [heading, *(line for finding in analysis.findings for line in _format_finding_lines(finding))]
    )


def _format_unmet(criteria: Iterable[Criterion]) -> Iterator[str]:
    """Format the unmet `criteria`. Consecutive ones with the same location share one excerpt."""
    for location, group in groupby((c for c in criteria if not c.met), attrgetter("location")):
        for criterion in group:
            amount = (
                f": {criterion.value:,} of at most {criterion.most:,}" if criterion.kind == "budget" else ""
            )
            yield f"Not met: {criterion.label}{amount}"
        if location:
            yield f"  > {location.line:>5} | {location.excerpt}"


def format_grading_result(result: GradingResult) -> str:
    exercise, findings = result.exercise, result.analysis.findings if result.analysis else []
    score = format_score(result.score, exercise.config.points)
    heading = f"{exercise.id}: {result.outcome}, {score}. {result.detail}"
    unmet_lines = _format_unmet(result.criteria)
    return join_lines(
        [heading, *(line for finding in findings for line in _format_finding_lines(finding)), *unmet_lines]
    )


def _format_report_lines(report: CheckResult) -> Iterator[str]:
    for program in report.programs:
        for finding in program.findings:
            yield from (*_format_finding_lines(finding), "")
        if program.status == RunStatus.CHECKED:
            excluded = f" ({description})" if (description := format_excluded_counts(program)) else ""
            counts = format_severity_counts(program.findings)
            yield f"{program.source}: {counts} on {', '.join(program.devices)}{excluded}"
        else:
            yield f"{program.source}: NOT CHECKED ({program.status}). {program.detail}"
        yield from (f"  {caveat}" for caveat in list_caveats(program))
    if len(report.programs) > 1:
        yield from ("", format_summary(report))
    yield from report.notes


def format_report(report: CheckResult) -> str:
    return join_lines(_format_report_lines(report))
