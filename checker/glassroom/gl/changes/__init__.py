"""The state change of each WebGL method. Arguments may be any JavaScript value.

A change to an object that could affect a draw rule must call `State.increment_revision` or `State.set_entry`.
"""

from . import attachments, bindings, fences, lifetimes, programs, storage
from .registry import StateChange, find_state_change

__all__ = [
    "StateChange",
    "attachments",
    "bindings",
    "fences",
    "find_state_change",
    "lifetimes",
    "programs",
    "storage",
]
