"""The rule reference, as Markdown. docs/rules.md is the output of `glassroom rules all`."""

import difflib

import msgspec

from ..common.errors import GlassroomError
from ..config.meta_rules import META_RULES
from ..config.settings import format_unknown_rule
from ..rules.registry import get_all_rules

_TITLE = "# Rules\n\n<!-- Written by `glassroom rules all`. Edit the rules' files. -->"


class ThresholdEntry(msgspec.Struct):
    default: float
    meaning: str


class RuleEntry(msgspec.Struct):
    """`bad` and `good` are the rule's example programs. A meta rule has none."""

    id: str
    severity: str
    doc: str
    advice: str
    bad: str = ""
    good: str = ""
    lesson: str | None = None
    thresholds: dict[str, ThresholdEntry] = {}


class RuleReference(msgspec.Struct):
    rules: list[RuleEntry]
    full: bool


def list_rule_entries() -> list[RuleEntry]:
    entries = [RuleEntry(*meta_rule) for meta_rule in META_RULES.values()]
    for rule in get_all_rules().values():
        thresholds = {name: ThresholdEntry(*threshold) for name, threshold in rule.thresholds.items()}
        texts = rule.doc.strip(), rule.advice, rule.bad_example, rule.good_example
        entries.append(RuleEntry(rule.id, rule.severity, *texts, rule.lesson or None, thresholds))
    return sorted(entries, key=lambda entry: entry.id)


def build_reference(rule_id: str | None) -> RuleReference:
    """`rule_id` selects one rule in full, "all" every rule in full, and None a summary of every rule."""
    entries = [entry for entry in list_rule_entries() if rule_id in (None, "all", entry.id)]
    if not entries:
        raise GlassroomError(format_unknown_rule(rule_id or ""))
    return RuleReference(entries, bool(rule_id))


def format_rule_section(entry: RuleEntry) -> str:
    parts = [f"## {entry.id}", f"**{entry.severity}.** {entry.doc}", entry.advice]
    if entry.bad:
        diff_lines = list(
            difflib.unified_diff(entry.bad.splitlines(), entry.good.splitlines(), n=1, lineterm="")
        )
        diff = "\n".join(line.rstrip() for line in diff_lines[2:] if not line.startswith("@@"))
        parts.append(f"```diff\n{diff}\n```")
    if entry.thresholds:
        rows = [f"| `{name}` | {t.default:,.15g} | {t.meaning} |" for name, t in entry.thresholds.items()]
        parts.append("\n".join(["| Threshold | Default | Meaning |", "|---|--:|---|", *rows]))
    if entry.lesson:
        parts.append(f"Lesson: `{entry.lesson}`")
    return "\n\n".join(parts)


def format_reference(reference: RuleReference) -> str:
    if not reference.full:
        return "\n".join(f"{e.id:<28}{e.severity:<9}{e.doc.splitlines()[0]}" for e in reference.rules)
    sections = "\n\n".join(map(format_rule_section, reference.rules))
    return sections if len(reference.rules) == 1 else f"{_TITLE}\n\n{sections}"
