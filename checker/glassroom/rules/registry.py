"""Loads the rules from `builtin/`."""

import importlib
import pkgutil
import re
from functools import cache
from graphlib import TopologicalSorter

from . import builtin
from .api import Handler, Rule, RuleTag


def load_builtin_rules() -> list[Rule]:
    names = [module.name for module in pkgutil.iter_modules(builtin.__path__)]
    return [importlib.import_module(f"{builtin.__name__}.{name}").RULE for name in names]


@cache
def get_all_rules() -> dict[str, Rule]:
    return {rule.id: rule for rule in load_builtin_rules()}


@cache
def get_tagged_rule_ids(tag: RuleTag) -> frozenset[str]:
    return frozenset(rule.id for rule in get_all_rules().values() if tag in rule.tags)


@cache
def get_rules_in_dependency_order(skipped_rule_ids: frozenset[str]) -> list[Rule]:
    """Return the rules that are not in `skipped_rule_ids`, each after those in its `runs_after`."""
    rules = get_all_rules()
    sorter = TopologicalSorter({rule.id: rule.runs_after for rule in rules.values()})
    return [rules[rule_id] for rule_id in sorter.static_order() if rule_id not in skipped_rule_ids]


@cache
def get_cost_rule_ids() -> frozenset[str]:
    return frozenset(rule.id for rule in get_all_rules().values() if rule.role == "cost")


@cache
def get_enabled_rules(skipped_rule_ids: frozenset[str]) -> list[Rule]:
    return [rule for rule in get_all_rules().values() if rule.id not in skipped_rule_ids]


@cache
def get_handlers(
    skipped_rule_ids: frozenset[str], event_type: type, method_name: str = ""
) -> list[tuple[Rule, Handler]]:
    """Return the enabled rules' handlers for `event_type` whose pattern matches `method_name`."""
    return [
        (rule, handler)
        for rule in get_enabled_rules(skipped_rule_ids)
        for pattern, handler in rule.handlers.get(event_type, ())
        if re.match(pattern, method_name)
    ]
