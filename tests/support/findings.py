"""Factories for findings and program reports, for tests that need no browser."""

from glassroom import Finding, ProgramReport
from glassroom.analysis.aggregation import extract_code_frame


def create_finding(source, line, rule="size-limit", file="app.js", severity="error", **fields):
    excerpt = source.split("\n")[line - 1].strip()[:200] if line else ""
    defaults = {
        "message": "Too wide.",
        "advice": "Shrink it.",
        "devices": ["phone"],
        "count": 1,
        "origins": [],
    }
    context = extract_code_frame(source, line)
    return Finding(
        rule, severity, file=file, line=line, excerpt=excerpt, context=context, **defaults | fields
    )


def create_program_report(*findings, source="page.html", status="checked", detail=""):
    return ProgramReport(source, status, detail, ["desktop", "phone"], list(findings))
