"""Render the result of a cell or of a check as HTML. It has no script, so a saved notebook can show it."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from ..analysis.pipeline import ProgramAnalysis
from ..analysis.program_report import ProgramReport
from ..common.run_status import RunStatus
from ..common.text import format_count
from ..course.grader import GradingResult
from ..execution.run import Run
from ..execution.status import INCONCLUSIVE_STATUSES
from ..findings import Finding
from ..gl.formats import format_bytes
from ..recording import trace_events
from . import text
from .check_result import CheckResult
from .device_grid import build_device_grid
from .inspector import inspect_cell
from .views import ProgramViews

_TEMPLATE_DIRECTORY = Path(__file__).parent
MAX_FINDINGS = 100  # Per program.
_TONE_BY_OUTCOME = {
    "passed": "good",
    "partly": "warn",
    "not attempted": "note",
    "could not be checked": "note",
}


def render_inline_code(message: str) -> Markup:
    """Escape `message`, and convert its backtick spans to `<code>` elements."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


@cache
def _get_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATE_DIRECTORY),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "inline_code": render_inline_code,
        "number": "{:,}".format,
        "bytes": format_bytes,
        "count_of": format_count,
        "occurrence": text.format_occurrence,
        "code_rows": text.get_code_rows,
        "excluded_counts": text.format_excluded_counts,
        "unevaluated_rules": text.format_unevaluated_rules,
    }
    return environment


def _render_template(template: str, **values: Any) -> str:
    return _get_environment().get_template(template).render(values)


@cache
def load_stylesheet() -> str:
    return "".join((_TEMPLATE_DIRECTORY / name).read_text() for name in ("view.css", "inspector.css"))


def is_animated(run: Run) -> bool:
    return (
        run.recording.end.has_pending_frame and len(run.recording.get_events(trace_events.CanvasCapture)) > 1
    )


def _describe_status(status: RunStatus, findings: list[Finding]) -> tuple[str, str]:
    """Return the tone (the suffix of a CSS class) and the label of a result's header."""
    if status in INCONCLUSIVE_STATUSES:
        return "note", "could not be checked"
    if status != RunStatus.CHECKED:
        return "bad", status.replace("-", " ")
    severities = {finding.severity for finding in findings}
    return (
        "bad" if "error" in severities else "warn" if "warning" in severities else "good",
        text.format_severity_counts(findings),
    )


def render_result(result: GradingResult | ProgramAnalysis, console: bool = True) -> str:
    """Return the markup of a cell's result, without the stylesheet.

    `console=False` is for feedback on a graded run. It omits the console and the inspector, which could leak
    the grading inputs, and the links to lessons.
    """
    if isinstance(result, GradingResult):
        analysis, config = result.analysis, result.exercise.config
        header = {
            "title": config.title,
            "tone": _TONE_BY_OUTCOME.get(result.outcome, "bad"),
            "outcome": result.outcome,
            "score": text.format_score(result.score, config.points)
            + ("" if result.score is None else " points"),
        }
        grid = (
            build_device_grid(analysis, analysis.devices, result.reference_run, result.differences)
            if analysis
            else None
        )
        # The device grid already shows the image criteria that are met.
        criteria = [c for c in result.criteria if c.kind != "picture" or not c.met]
    else:
        analysis, criteria = result, []
        tone, outcome = _describe_status(analysis.status, analysis.findings)
        header = {"title": "Playground", "tone": tone, "outcome": outcome, "score": ""}
        grid = build_device_grid(analysis, analysis.devices)
    return _render_template(
        "view.html",
        **header,
        detail=result.detail,
        grid=grid,
        criteria=criteria if analysis and analysis.status == RunStatus.CHECKED else [],
        findings=analysis.findings if analysis else [],
        console=analysis.console_lines if analysis and console else [],
        link_lessons=console,
        inspection=inspect_cell(analysis) if analysis and console else None,
    )


def add_stylesheet(markup: str) -> str:
    return f"<style>{load_stylesheet()}</style>{markup}"


def render_internal_error(reason: str) -> str:
    """Return the markup that replaces a cell's result after an unexpected exception."""
    detail = f"This is a fault in Glassroom, not in the cell. {reason}"
    return _render_template(
        "view.html", title="Glassroom", tone="note", outcome="could not be checked", detail=detail
    )


def _build_program_context(program: ProgramReport, views: ProgramViews | None) -> dict[str, Any]:
    tone, outcome = _describe_status(program.status, program.findings)
    excluded = [(s.finding, s.reason) for s in program.suppressed] + [(f, "") for f in program.known]
    findings = [(finding, "") for finding in program.findings]
    return {
        "report": program,
        "views": views,
        "tone": tone,
        "outcome": outcome,
        "findings": findings,
        "excluded": excluded,
    }


def _render_check(template: str, report: CheckResult, in_notebook: bool) -> str:
    return _render_template(
        template,
        programs=[
            _build_program_context(program, report.views.get(index))
            for index, program in enumerate(report.programs)
        ],
        summary=text.format_summary(report),
        severity_counts=text.format_severity_counts(report.findings),
        notes=report.notes,
        max_findings=MAX_FINDINGS,
        in_notebook=in_notebook,
        stylesheet=Markup(load_stylesheet()),
    )


def render_report(report: CheckResult) -> str:
    """Return a self-contained page that makes no requests."""
    return _render_check("page.html", report, in_notebook=False)


def render_notebook_report(report: CheckResult) -> str:
    return add_stylesheet(_render_check("check.html", report, in_notebook=True))
