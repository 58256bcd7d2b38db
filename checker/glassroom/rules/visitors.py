"""Call visitors detect violations that span several calls."""

import re
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache
from typing import Any, ClassVar

from ..execution.run import Run
from ..gl.replay import CallListener, Replay
from ..gl.state import State
from ..recording import Call
from .violations import Violation


class CallVisitor(ABC):
    """Instantiated once per run. Visits the successful calls whose names start with a match of `method_pattern`.

    Unless `visits_every_frame` is set, frames that repeat an earlier one are skipped (gl/frame_sampling.py).
    Even if it is set, repeated calls that only bind, set or draw may be skipped (gl/memoized_replay.py).
    """

    method_pattern: ClassVar[str]
    visits_every_frame: ClassVar[bool] = False

    def __init__(self, visitors: CallVisitors) -> None:
        # A reference cycle would keep the run's screenshots alive until the next garbage collection.
        self.visitors: CallVisitors = weakref.proxy(visitors)
        self.run, self.replay = visitors.run, visitors.replay
        self.initialize_state()

    def initialize_state(self) -> None:  # noqa: B027
        """Create the subclass's attributes."""

    @abstractmethod
    def visit_call(self, call: Call, gl: State) -> None:
        """`gl` is the state before `call`."""

    def iter_violations(self) -> Iterable[Violation]:
        """Called after the last call. A visitor that several rules share yields none."""
        return ()


@cache
def _should_visit(visitor_class: type[CallVisitor], method_name: str, is_sampled_frame: bool) -> bool:
    return (is_sampled_frame or visitor_class.visits_every_frame) and bool(
        re.match(visitor_class.method_pattern, method_name)
    )


class CallVisitors:
    """A run's visitors, one per class.

    A visitor that another requests in `initialize_state` visits each call before the requester does.
    """

    def __init__(self, run: Run, replay: Replay) -> None:
        self.run, self.replay = run, replay
        self._instances: dict[type[CallVisitor], Any] = {}

    def get_visitor[V: CallVisitor](self, visitor_class: type[V]) -> V:
        if visitor_class not in self._instances:
            self._instances[visitor_class] = visitor_class(self)
        visitor: V = self._instances[visitor_class]
        return visitor

    def get_listeners(self, method_name: str, is_sampled_frame: bool) -> list[CallListener]:
        return [
            visitor.visit_call
            for visitor_class, visitor in self._instances.items()
            if _should_visit(visitor_class, method_name, is_sampled_frame)
        ]
