"""The data that every report format renders."""

from functools import cached_property

import msgspec

from ..analysis.program_report import ProgramReport
from ..findings import Finding
lazy from .views import ProgramViews


class CheckResult(msgspec.Struct, dict=True):
    programs: list[ProgramReport]
    notes: list[str] = []

    @property
    def exit_code(self) -> int:
        return max(program.exit_code for program in self.programs)

    @property
    def findings(self) -> list[Finding]:
        return [finding for program in self.programs for finding in program.findings]

    @cached_property
    def views(self) -> dict[int, ProgramViews]:
        """The data that only the HTML format shows, by index in `programs`."""
        return {}
