"""The definition of a rule: its metadata, and the registration of its callbacks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from ..execution.plan import Plan
from ..execution.run import Run
from ..findings import Severity
from .context import RuleContext
from .violations import Violation
from .visitors import CallVisitor


def bisect_first_true(max_count: int, predicate: Callable[[int], Plan[bool]]) -> Plan[int]:
    """Return the smallest count that satisfies `predicate`, given that 0 does not and `max_count` does."""
    low, high = 0, max_count
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if (yield from predicate(middle)) else (middle, high)
    return high


Handler = Callable[[Any], Iterable[Violation]]
Experiment = Callable[[RuleContext], Plan[list[Violation]]]
Fallback = Callable[[RuleContext], Iterable[Violation]]


class Threshold(NamedTuple):
    """A value at which a rule starts to report violations. Settings can override it."""

    default: float
    description: str


class RuleTag(Enum):
    """What the engine, the grader and the reports need to know about a rule, so that they name none."""

    NONTERMINATING = auto()  # A violation is a shader loop that was stopped. The program is not run again.
    UNCAUGHT_EXCEPTION = auto()  # A violation is an exception that the program threw.
    INVALIDATES_REFERENCE = auto()  # At the rule's own severity, the desktop's image is just as wrong.
    NEEDS_CONTEXT_LOSS = auto()  # Enabling the rule permits a rerun that loses the context.
    NEEDS_ERROR_PROBING = auto()  # Its violations are incomplete without the error probing rerun.


@dataclass
class Rule:
    """`doc` is Markdown whose first line is the summary. The examples are scripts that the tests run.

    A `cause` violation suppresses the `symptom` violations that follow it only on its device. A `last-resort`
    rule runs only if the image differs and no other rule explains why. A `cost` rule reports wasted work or poor
    practice; an exercise applies it only if it lists it.

    Rules run in three phases: event handlers and visitors, experiments, and fallbacks. The order within a phase
    is unspecified, except for `runs_after`: it must list each rule whose experiment changes the violations that
    this rule's experiment reads, or reads those that it replaces.
    """

    id: str
    severity: Severity
    doc: str
    advice: str
    bad_example: str
    good_example: str
    lesson: str  # The notebook that teaches it.
    role: Literal["cause", "symptom", "last-resort", "cost", "independent"] = "independent"
    example_device: str = "phone"  # A device on which `bad_example` violates the rule.
    thresholds: Mapping[str, Threshold] = field(default_factory=dict)
    tags: tuple[RuleTag, ...] = ()
    runs_after: tuple[str, ...] = ()  # Rule IDs.
    handlers: defaultdict[type, list[tuple[str, Handler]]] = field(default_factory=lambda: defaultdict(list))
    experiment: Experiment | None = None
    fallback: Fallback | None = None
    visitor_class: type[CallVisitor] | None = None
    needs_visitor: Callable[[Run], bool] = lambda run: True  # If false, the run omits the visitor.

    def register_handler[E](
        self, event_type: type[E], method_pattern: str = ""
    ) -> Callable[[Callable[[E], Iterable[Violation]]], Callable[[E], Iterable[Violation]]]:
        """Register a handler for each `event_type` whose method name starts with a match of `method_pattern`."""

        def register(handler: Callable[[E], Iterable[Violation]]) -> Callable[[E], Iterable[Violation]]:
            self.handlers[event_type].append((method_pattern, handler))
            return handler

        return register

    def get_threshold(self, run: Run, name: str) -> float:
        return run.program.thresholds.get(self.id, {}).get(name, self.thresholds[name].default)

    def register_visitor[V: CallVisitor](self, visitor_class: type[V]) -> type[V]:
        """Register a CallVisitor, for violations that span several calls."""
        self.visitor_class = visitor_class
        return visitor_class

    def register_refinement(self, refinement: Callable[[RuleContext], list[Violation]]) -> None:
        """As `register_experiment`, for a rule that needs the whole analysis but no rerun."""

        def run_refinement(context: RuleContext) -> Plan[list[Violation]]:
            yield from ()
            return refinement(context)

        self.experiment = run_refinement

    def register_experiment(self, experiment: Experiment) -> Experiment:
        """Register a plan that may rerun the program. Its result replaces the rule's violations."""
        self.experiment = experiment
        return experiment

    def register_fallback(self, fallback: Fallback) -> Fallback:
        """Register a `last-resort` rule's check of an image difference that no other rule explains."""
        self.fallback = fallback
        return fallback
