"""Merge the violations of several devices into findings at the user's source locations."""

from collections.abc import Hashable
from textwrap import dedent

from ..findings import CodeFrameLine, Finding, Origin, sort_findings
from ..rules.registry import get_all_rules
from ..rules.violations import Violation
from ..sources.origins import find_origin_lines
from .run_analysis import RunAnalysis

_CONTEXT_LINE_COUNT = 2  # On each side of a code frame's line.
_MAX_LINE_LENGTH, _MINIFIED_LINE_LENGTH = 160, 500  # Characters.


def aggregate_findings(runs: dict[str, RunAnalysis]) -> list[Finding]:
    """Return one finding per rule, subject, severity and location, listing every device that has it."""
    findings: dict[Hashable, Finding] = {}
    limits: dict[Hashable, dict[tuple[str, int], list[str]]] = {}
    counts: dict[Hashable, int] = {}
    for device_name, analysis in runs.items():
        for rule_id, violations in analysis.violations.items():
            for violation in violations:
                finding = _create_finding(analysis, rule_id, violation)
                location = (
                    None if violation.glsl_position and violation.limit else (finding.file, finding.line)
                )
                # A hint about one line of a library is reported once, whichever user code called it.
                library_location = finding.severity == "hint" and finding.library
                key: Hashable = rule_id, violation.subject, finding.severity, library_location or location
                finding = findings.setdefault(key, finding)
                counts[key, device_name] = counts.get((key, device_name), 0) + violation.count
                finding.count = max(finding.count, counts[key, device_name])
                if device_name not in finding.devices:
                    finding.devices.append(device_name)
                    if violation.limit:
                        limits.setdefault(key, {}).setdefault(violation.limit, []).append(device_name)
    for key, values in limits.items():
        limit_text = "; ".join(
            f"{value} on {', '.join(device_names)}" for (_, value), device_names in values.items()
        )
        findings[key].message += f" {next(iter(values))[0]} is {limit_text}."
    # An error on any device replaces the same rule's lesser findings on that line.
    error_locations = {(f.rule, f.file, f.line) for f in findings.values() if f.severity == "error"}
    remaining = [
        f
        for f in findings.values()
        if f.severity == "error" or (f.rule, f.file, f.line) not in error_locations
    ]
    return sort_findings(remaining)


def extract_code_frame(source: str, line: int | None) -> list[CodeFrameLine]:
    """Return `line` with its context lines. A minified line has none, since they would be unrelated."""
    if not line:
        return []
    first_line = max(1, line - _CONTEXT_LINE_COUNT)
    lines_by_number = dict(
        enumerate(
            source.split("\n", line + _CONTEXT_LINE_COUNT)[first_line - 1 : line + _CONTEXT_LINE_COUNT],
            first_line,
        )
    )
    if not lines_by_number.get(line, "").strip():
        return []
    if len(lines_by_number[line]) > _MINIFIED_LINE_LENGTH:
        lines_by_number = {line: lines_by_number[line]}
    nonblank_numbers = [number for number, text in lines_by_number.items() if text.strip()]
    numbers = range(nonblank_numbers[0], nonblank_numbers[-1] + 1)
    texts = dedent(
        "\n".join(
            lines_by_number[number][:_MINIFIED_LINE_LENGTH].expandtabs(2).rstrip() for number in numbers
        )
    ).split("\n")
    truncated_texts = (
        text if len(text) <= _MAX_LINE_LENGTH else text[: _MAX_LINE_LENGTH - 1] + "…" for text in texts
    )
    return list(map(CodeFrameLine, numbers, truncated_texts, strict=False))


def _create_finding(analysis: RunAnalysis, rule_id: str, violation: Violation) -> Finding:
    rule, sources = get_all_rules()[rule_id], analysis.run.program.sources
    stack = (
        analysis.run.recording.get_stack(violation.location_call_index)
        if violation.stack is None
        else violation.stack
    ) or ""
    location = (
        sources.locate_glsl(*violation.glsl_position, stack)
        if violation.glsl_position
        else sources.locate_stack(stack)
    )
    caller_line = sources.find_caller_line(stack)
    origin_lines = (
        find_origin_lines(location.source, location.line, *violation.argument, caller_line)
        if violation.argument and location.line
        else []
    )
    return Finding(
        rule=rule_id,
        severity=violation.severity or rule.severity,
        message=violation.message,
        advice=violation.advice or rule.advice,
        file=location.file,
        line=location.line,
        excerpt=location.get_excerpt(location.line) if location.line else "",
        devices=[],
        count=0,
        origins=[Origin(line, location.get_excerpt(line)) for line in origin_lines],
        library=location.library,
        lesson=rule.lesson or None,
        context=extract_code_frame(location.source, location.line),
    )
