"""Format a check as SARIF 2.1.0, for code scanning. Paths are relative to the working directory."""

import hashlib
import json
import os
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..analysis.program_report import ProgramReport
from ..common.files import get_absolute_path
from ..common.run_status import RunStatus
from ..config.baseline import create_fingerprint
from ..findings import Finding, is_url, split_cell_suffix
from . import text
from .check_result import CheckResult
from .reference import RuleEntry, format_rule_section, list_rule_entries

SCHEMA_URL = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVEL_BY_SEVERITY = {"error": "error", "warning": "warning", "hint": "note"}
_ROOT_ID = "%SRCROOT%"
type Json = dict[str, Any]


def _build_message(content: str) -> Json:
    """Escape braces, since a single brace starts a placeholder in SARIF."""
    return {"text": content.replace("{", "{{").replace("}", "}}")}


def _build_artifact_location(file: str) -> Json:
    if is_url(file):
        return {"uri": quote(file, safe="%/:?#@!$&'()*+,;=", errors="replace")}
    path = get_absolute_path(Path(file))
    for candidate in (path, path.resolve()):
        if candidate.is_relative_to(Path.cwd()):
            return {
                "uri": quote(os.fsencode(candidate.relative_to(Path.cwd()).as_posix())),
                "uriBaseId": _ROOT_ID,
            }
    return {"uri": path.as_uri()}


def _build_location(file: str, line: int | None, excerpt: str = "") -> Json:
    """A notebook cell becomes a logical location, since its line numbers are not those of the file."""
    file, cell = split_cell_suffix(file)
    region: Json = {"startLine": 1 if cell else line or 1}
    if excerpt and not cell:
        region["snippet"] = {"text": excerpt}
    location: Json = {
        "physicalLocation": {"artifactLocation": _build_artifact_location(file), "region": region}
    }
    if cell:
        location["logicalLocations"] = [{"name": f"cell {cell}" + (f", line {line}" if line else "")}]
    return location


def _build_rule(entry: RuleEntry) -> Json:
    summary, _, description = entry.doc.partition("\n")
    return {
        "id": entry.id,
        "name": entry.id.title().replace("-", ""),
        "shortDescription": _build_message(summary),
        "fullDescription": _build_message(" ".join(description.split()) or summary),
        "help": {
            **_build_message(entry.advice),
            "markdown": _build_message(format_rule_section(entry))["text"],
        },
        "defaultConfiguration": {"level": _LEVEL_BY_SEVERITY[entry.severity]},
        "properties": {"tags": ["webgl"], **({"lesson": entry.lesson} if entry.lesson else {})},
    }


def _build_result(finding: Finding, source: str, rule_index: int, fingerprint: str) -> Json:
    cell = split_cell_suffix(finding.file)[1]
    content = [
        f"Cell {cell}{f', line {finding.line}' if finding.line else ''}:" if cell else "",
        finding.message,
        f"Seen {text.format_occurrence(finding)}.",
        f"Inside a library, at {finding.library}." if finding.library else "",
        finding.advice,
    ]
    related_locations = [
        {
            **_build_location(finding.file, origin.line, origin.excerpt),
            "message": _build_message("The value comes from here."),
        }
        for origin in finding.origins
    ]
    file, _, line = (finding.library or "").rpartition(":")
    if line.isdecimal():
        related_locations.append(
            {**_build_location(file, int(line)), "message": _build_message("The call, inside a library.")}
        )
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVEL_BY_SEVERITY[finding.severity],
        "message": _build_message(" ".join(filter(None, content))),
        "analysisTarget": _build_artifact_location(split_cell_suffix(source)[0]),
        "locations": [_build_location(finding.file, finding.line, finding.excerpt)],
        "relatedLocations": [{"id": index, **location} for index, location in enumerate(related_locations)],
        "partialFingerprints": {"glassroom/v1": fingerprint},
        "occurrenceCount": max(1, finding.count),
        "properties": {"devices": finding.devices},
    }


def _build_notification(program: ProgramReport) -> Json:
    is_checked = program.status == RunStatus.CHECKED
    content = (
        " ".join(text.list_caveats(program))
        if is_checked
        else f"Not checked ({program.status}). {program.detail}"
    )
    return {
        "level": "warning" if is_checked else "error",
        "message": _build_message(f"{program.source}: {content}"),
        "locations": [_build_location(program.source, None)],
    }


def format_report(report: CheckResult) -> str:
    rules, results, digest_counts = list_rule_entries(), [], Counter[str]()
    rule_indices = {entry.id: rule_index for rule_index, entry in enumerate(rules)}
    for program in report.programs:
        for finding in program.findings:
            key = create_fingerprint(program.source, finding, Path.cwd()).get_key()
            digest = hashlib.sha256(key).hexdigest()[:32]
            digest_counts[digest] += 1
            results.append(
                _build_result(
                    finding, program.source, rule_indices[finding.rule], f"{digest}:{digest_counts[digest]}"
                )
            )
    incomplete_programs = [
        program
        for program in report.programs
        if program.status != RunStatus.CHECKED or text.list_caveats(program)
    ]
    run = {
        "tool": {
            "driver": {
                "name": "Glassroom",
                "version": version("glassroom"),
                "rules": list(map(_build_rule, rules)),
            }
        },
        "originalUriBaseIds": {_ROOT_ID: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "invocations": [
            {
                "executionSuccessful": report.exit_code != 2,
                "exitCode": report.exit_code,
                "toolExecutionNotifications": list(map(_build_notification, incomplete_programs)),
            }
        ],
        "results": results,
    }
    return json.dumps({"$schema": SCHEMA_URL, "version": "2.1.0", "runs": [run]}, indent=2)
