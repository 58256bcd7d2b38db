"""The registry of state changes, by method name pattern."""

import re
from collections.abc import Callable
from functools import cache

from ...recording import Call
from ..state import State

StateChange = Callable[[State, Call], None]
_CHANGES: list[tuple[str, StateChange]] = []


def register_change(pattern: str) -> Callable[[StateChange], StateChange]:
    def decorate(change: StateChange) -> StateChange:
        _CHANGES.append((pattern, change))
        return change

    return decorate


@cache
def find_state_change(method: str) -> StateChange | None:
    return next((change for pattern, change in _CHANGES if re.fullmatch(pattern, method)), None)
