"""The result of checking one program, as `check` reports it."""

import msgspec

from ..common.run_status import RunStatus
from ..findings import Finding


class Suppressed(msgspec.Struct):
    """A finding that a suppression comment hides, and the comment's reason."""

    finding: Finding
    reason: str


class ProgramReport(msgspec.Struct):
    """`status` is "checked" if the program ran to the end of its frames. Otherwise `detail` says why not."""

    source: str
    status: RunStatus
    detail: str
    devices: list[str]
    findings: list[Finding]
    known: list[Finding] = []  # The findings that the baseline lists.
    suppressed: list[Suppressed] = []
    unjudged: list[str] = []  # The IDs of the rules that need a run which the saved recording lacks.
    measures: dict[str, int] = {}  # The maximum over the devices of each measure that a budget can limit.

    @property
    def exit_code(self) -> int:
        has_failure = any(finding.severity != "hint" for finding in self.findings)
        is_explained = has_failure and self.status in (RunStatus.CRASHED, RunStatus.NEVER_DREW)
        return int(has_failure) if self.status == RunStatus.CHECKED or is_explained else 2
