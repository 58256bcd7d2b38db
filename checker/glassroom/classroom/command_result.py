"""The result of a `glassroom class` command."""

from collections.abc import Iterator

import msgspec


class CommandResult(msgspec.Struct, kw_only=True):
    """`problems` need the instructor's action, and make the exit code 2."""

    summary: list[str] = []
    notes: list[str] = []
    problems: list[str] = []

    @property
    def exit_code(self) -> int:
        return 2 if self.problems else 0

    def format_lines(self) -> Iterator[str]:
        yield from (f"Note: {note}" for note in self.notes)
        yield from (f"NEEDS YOU: {problem}" for problem in self.problems)
        yield from self.summary
