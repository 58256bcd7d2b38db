"""A rule's result on one device."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from ..findings import Severity


@dataclass(slots=True)
class Violation:
    """A rule's match on one device, at `call_index`.

    Violations with the same `subject` (by default, the message) at one location become one finding. The location
    is that of the call, unless `blamed_call_index`, `stack` or `glsl_position` overrides it.
    """

    message: str
    call_index: int
    subject: Hashable = None
    severity: Severity | None = None
    advice: str | None = None
    blamed_call_index: int | None = None
    stack: str | None = None
    glsl_position: tuple[str, int] | None = None  # A shader's source, and an offset in it.
    limit: tuple[str, int] | None = None  # A device limit's name and value.
    argument: tuple[str, int] | None = None  # A method name, and the index of the faulty argument.
    may_be_handled: bool = False  # The program queried the failure, so it may have handled it.
    data: list[Any] = field(default_factory=list)  # For the rule's experiment. Concatenated on a merge.
    count: int = 1
    replaces: Violation | None = None  # Another rule's violation, which the engine then removes.

    def __post_init__(self) -> None:
        self.subject = self.message if self.subject is None else self.subject

    @property
    def location_call_index(self) -> int:
        return self.call_index if self.blamed_call_index is None else self.blamed_call_index
