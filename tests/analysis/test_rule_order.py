"""Findings depend on the rules' declared dependencies, and not on the order in which the rules are loaded."""

import random

import pytest

import glassroom
from glassroom.rules import registry
from glassroom.rules.api import Rule
from glassroom.rules.violations import Violation

from ..compatibility.fixtures import FORMAT_1, read_expected


@pytest.fixture
def set_rule_order(monkeypatch):
    def clear_caches():
        for value in vars(registry).values():
            if hasattr(value, "cache_clear"):
                value.cache_clear()

    def set_order(rules):
        monkeypatch.setattr(registry, "load_builtin_rules", lambda: rules)
        clear_caches()
        assert list(registry.get_all_rules()) == [rule.id for rule in rules]

    yield set_order
    clear_caches()


@pytest.mark.slow
@pytest.mark.parametrize("name", read_expected("recordings"))
def test_shuffled_registry_gives_the_same_report(set_rule_order, name):
    def check_recording():
        path = FORMAT_1 / "recordings" / f"{name}.glassroom"
        return glassroom.check(path, config=False, views=False).programs

    rules, expected = registry.load_builtin_rules(), check_recording()
    for order in (rules[::-1], random.Random(name).sample(rules, len(rules))):
        set_rule_order(order)
        assert check_recording() == expected


def test_experiment_replaces_the_violation_of_its_prerequisite(set_rule_order):
    general = Rule("general", "warning", "", "", "", "", "")
    specific = Rule("specific", "warning", "", "", "", "", "", runs_after=("general",))
    general.register_refinement(
        lambda _: [Violation("replaced", 0, stack=""), Violation("kept", 0, stack="")]
    )
    specific.register_refinement(
        lambda context: [Violation("new", 0, stack="", replaces=context.violations["general"][0])]
    )
    set_rule_order([specific, general])
    report = glassroom.check(FORMAT_1 / "recordings" / "depth-bits.glassroom", config=False, views=False)
    assert [(finding.rule, finding.message) for finding in report.findings] == [
        ("general", "kept"),
        ("specific", "new"),
    ]


def test_each_rule_runs_after_its_prerequisites(set_rule_order):
    set_rule_order(registry.load_builtin_rules()[::-1])
    rules = registry.get_rules_in_dependency_order(frozenset())
    indices = {rule.id: index for index, rule in enumerate(rules)}
    assert indices.keys() == registry.get_all_rules().keys()
    assert all(indices[other_id] < indices[rule.id] for rule in rules for other_id in rule.runs_after)


def test_only_last_resort_rules_have_a_fallback():
    assert all(
        bool(rule.fallback) == (rule.role == "last-resort") for rule in registry.get_all_rules().values()
    )


def test_no_experiment_depends_on_a_cost_rule():
    """The engine goes on after a cost rule's incomplete rerun, and settings may skip cost rules."""
    assert all(
        registry.get_cost_rule_ids().isdisjoint(rule.runs_after) for rule in registry.get_all_rules().values()
    )
