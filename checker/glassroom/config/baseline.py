"""A baseline of known findings. Each is identified by its line's text, so it still matches when lines move."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePath
from urllib.parse import urlsplit

import msgspec

from ..analysis.program_report import ProgramReport
from ..common.errors import GlassroomError
from ..common.files import read_text, write_output
from ..common.run_status import RunStatus
from ..common.text import format_count
from ..findings import Finding, is_url, split_cell_suffix
from .settings import Settings

FORMAT_VERSION = 1
_BUDGET_CODE = "Budget `{}`"  # The stored `code` of an exceeded budget, which has no source line.


class Fingerprint(msgspec.Struct, frozen=True, order=True):
    """The properties of a finding that do not change when the surrounding code does."""

    source: str = msgspec.field(name="source")
    file: str
    rule: str
    severity: str
    code: str = msgspec.field(name="code")

    def get_key(self) -> bytes:
        """Return the key for comparisons. It ignores spaces in `code`, so that reformatting does not change it."""
        return msgspec.json.encode(
            [self.source, self.file, self.rule, self.severity, self.code.replace(" ", "")]
        )


class _BaselineHeader(msgspec.Struct):
    glassroom_baseline: int


class _Baseline(_BaselineHeader):
    findings: list[Fingerprint]


def _normalize_path(file: str, base_directory: Path) -> str:
    """Return `file` relative to `base_directory`, without a URL's host and port or a notebook's cell number."""
    if is_url(file):
        return "url:" + (urlsplit(file).path or "/")
    path = Path(split_cell_suffix(file)[0]).absolute()
    return PurePath(
        os.path.relpath(path, base_directory) if path.anchor == base_directory.absolute().anchor else path
    ).as_posix()


def create_fingerprint(source: str, finding: Finding, base_directory: Path) -> Fingerprint:
    code = finding.excerpt if finding.budget is None else _BUDGET_CODE.format(finding.budget)
    files = _normalize_path(source, base_directory), _normalize_path(finding.file, base_directory)
    return Fingerprint(*files, finding.rule, finding.severity, " ".join(code.split()))


def read_baseline(path: Path, allow_missing: bool) -> list[Fingerprint]:
    if not os.path.exists(path):  # noqa: PTH110
        if not allow_missing:
            raise GlassroomError(f"The baseline {path} does not exist. --update-baseline creates it.")
        return []
    text = read_text(path)
    try:
        if (version := msgspec.json.decode(text, type=_BaselineHeader).glassroom_baseline) != FORMAT_VERSION:
            raise GlassroomError(
                f"{path} has format {version}, and this Glassroom reads {FORMAT_VERSION}. Upgrade it."
            )
        return msgspec.json.decode(text, type=_Baseline).findings
    except msgspec.DecodeError as error:
        raise GlassroomError(f"{path} is not a baseline: {error}") from None


def _write_baseline(path: Path, entries: list[Fingerprint]) -> None:
    text = msgspec.json.format(msgspec.json.encode(_Baseline(FORMAT_VERSION, sorted(entries))), indent=1)
    write_output(path, text.decode())


def apply_baseline(
    path: Path, checked_programs: Sequence[tuple[ProgramReport, Settings]], update: bool
) -> list[str]:
    """Move each program's known findings from `findings` to `known`, and return the notes for the report.

    With `update`, first rewrite the file. Entries of programs and rules that were not fully checked are kept.
    """
    entries, base_directory = read_baseline(path, update), path.parent
    programs = [program for program, _ in checked_programs]
    unchecked_sources = {
        _normalize_path(program.source, base_directory)
        for program in programs
        if program.status != RunStatus.CHECKED
    }
    settings_by_source = {
        _normalize_path(program.source, base_directory): settings for program, settings in checked_programs
    }
    unevaluated_rule_ids = {rule for program in programs for rule in program.unjudged}

    def is_in_scope(entry: Fingerprint) -> bool:
        settings = None if entry.source in unchecked_sources else settings_by_source.get(entry.source)
        return (
            bool(settings and settings.is_rule_enabled(entry.rule)) and entry.rule not in unevaluated_rule_ids
        )

    if update:
        current_entries = [
            create_fingerprint(program.source, f, base_directory)
            for program in programs
            for f in program.findings
        ]
        entries = [*(e for e in entries if not is_in_scope(e)), *filter(is_in_scope, current_entries)]
        _write_baseline(path, entries)
    unmatched_counts = Counter(entry.get_key() for entry in entries)
    for program in programs:
        new_findings: list[Finding] = []
        for finding in program.findings:
            key = create_fingerprint(program.source, finding, base_directory).get_key()
            (program.known if unmatched_counts[key] > 0 else new_findings).append(finding)
            unmatched_counts[key] -= 1
        program.findings = new_findings
    if update:
        return [f"{path} now holds {format_count(len(entries), 'known finding')}."]
    stale_count = sum(
        max(0, unmatched_counts[key]) for key in {entry.get_key() for entry in entries if is_in_scope(entry)}
    )
    note = f"{format_count(stale_count, 'known finding')} did not occur. --update-baseline updates {path}."
    return [note] if stale_count else []
