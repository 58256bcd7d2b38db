"""Suppression comments for `check`: `// glassroom-ignore RULE, RULE: reason`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..analysis.aggregation import extract_code_frame
from ..analysis.program_report import ProgramReport, Suppressed
from ..common.run_status import RunStatus
from ..findings import Finding
from ..sources.locations import SourceLocation, Sources
from .meta_rules import UNUSED_SUPPRESSION
from .settings import Settings, format_unknown_rule, list_rule_ids

_DIRECTIVE = "glassroom-ignore"
_COMMENT = re.compile(
    rf"(?://|/\*|<!--|^\s*\*)[\s*!/]{{0,20}}{_DIRECTIVE}(?P<file_scope>-file)?(?![\w-])(?P<arguments>.*?)(?:\*/|-->|$)"
)
_LINE_WITHOUT_CODE = re.compile(r"\s*(?:$|//|(?:/\*|\*\s|\*(?=/|$)|<!--)(?!.*(?:\*/|-->)\s*\S))")


@dataclass
class SuppressionComment:
    """`target_line` is the first line with code at or after `line`, or None for `glassroom-ignore-file`."""

    file: str
    line: int
    target_line: int | None
    rule_ids: list[str]
    reason: str
    unused_finding: Finding  # Reported if the comment is unused. Its message is set then.
    used_rule_ids: set[str] = field(default_factory=set)

    def suppresses_finding(self, finding: Finding) -> bool:
        is_in_scope = finding.file == self.file and self.target_line in (None, finding.line)
        return is_in_scope and finding.rule in self.rule_ids and bool(self.reason)

    def get_unused_message(self, settings: Settings, unevaluated_rule_ids: list[str]) -> str | None:
        if not self.rule_ids:
            return "This comment names no rule, so it hides nothing."
        if not self.reason:
            return "This comment gives no reason after a colon, so it hides nothing."
        if unknown_ids := [rule for rule in self.rule_ids if rule not in list_rule_ids()]:
            return format_unknown_rule(unknown_ids[0][:60])
        unused_ids = [
            r
            for r in self.rule_ids
            if r not in self.used_rule_ids and settings.is_rule_enabled(r) and r not in unevaluated_rule_ids
        ]
        scope = "in this file" if self.target_line is None else f"on line {self.target_line}"
        return f"There is no {' or '.join(unused_ids)} finding {scope} to hide." if unused_ids else None


def parse_comments(file: str, source: str) -> Iterator[SuppressionComment]:
    lines = source.split("\n") if _DIRECTIVE in source else []
    for line_number, text in enumerate(lines, 1):
        for match in _COMMENT.finditer(text) if _DIRECTIVE in text else ():
            target_line = line_number
            while target_line < len(lines) and _LINE_WITHOUT_CODE.match(lines[target_line - 1]):
                target_line += 1
            rule_list, reason = [*re.split(r":|\s--\s", match["arguments"], maxsplit=1), ""][:2]
            unused_finding = UNUSED_SUPPRESSION.create_finding("", file, [])
            unused_finding.line, unused_finding.excerpt = (
                line_number,
                SourceLocation(file, source=source).get_excerpt(line_number),
            )
            unused_finding.context = extract_code_frame(source, line_number)
            names = rule_list.replace(",", " ").split()
            yield SuppressionComment(
                file,
                line_number,
                None if match["file_scope"] else target_line,
                names,
                reason.strip(),
                unused_finding,
            )


class Suppressions:
    """The comments of all programs. Pages share scripts, so a comment is unused only if no program uses it."""

    def __init__(self) -> None:
        self._comments_by_file: dict[str, list[SuppressionComment]] = {}
        self._programs_by_file: dict[str, list[tuple[ProgramReport, Settings]]] = {}

    def apply(self, sources: Sources, report: ProgramReport, settings: Settings) -> None:
        user_files = {file.name: file.text for file in sources.get_user_files()}
        for file, source in user_files.items():
            if file not in self._comments_by_file:
                self._comments_by_file[file] = list(parse_comments(file, source))
            self._programs_by_file.setdefault(file, []).append((report, settings))
        remaining_findings = []
        for finding in report.findings:
            matching_comments = [
                comment
                for comment in self._comments_by_file.get(finding.file, ())
                if comment.suppresses_finding(finding)
            ]
            for comment in matching_comments:
                comment.used_rule_ids.add(finding.rule)
            if matching_comments:
                report.suppressed.append(Suppressed(finding, matching_comments[0].reason))
            else:
                remaining_findings.append(finding)
        report.findings = remaining_findings

    def report_unused(self) -> None:
        """Report each unused comment under the first program that loaded its file.

        A file is skipped if any program that loaded it was not fully checked.
        """
        for file, programs in self._programs_by_file.items():
            report, settings = programs[0]
            if settings.is_rule_enabled(UNUSED_SUPPRESSION.id) and all(
                r.status == RunStatus.CHECKED for r, _ in programs
            ):
                for comment in self._comments_by_file[file]:
                    if message := comment.get_unused_message(settings, report.unjudged):
                        comment.unused_finding.message, comment.unused_finding.devices = (
                            message,
                            list(report.devices),
                        )
                        report.findings.append(comment.unused_finding)
