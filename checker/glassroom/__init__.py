"""Glassroom runs WebGL programs on virtual devices, and checks or grades them.

These names are the public API (docs/api.md). They are imported lazily, so that `import glassroom` is fast.
"""

lazy from .analysis.program_report import ProgramReport
lazy from .checking.api import check
lazy from .cli.diagnosis import Diagnosis, diagnose
lazy from .common.errors import GlassroomError
lazy from .course.verification import VerifyReport, verify
lazy from .execution.actions import Click, Resize
lazy from .findings import Finding
lazy from .grading.api import GradeReport, grade
lazy from .reports.check_report import CheckReport
lazy from .workspace.workspace import start

__all__ = [
    "CheckReport",
    "Click",
    "Diagnosis",
    "Finding",
    "GlassroomError",
    "GradeReport",
    "ProgramReport",
    "Resize",
    "VerifyReport",
    "check",
    "diagnose",
    "grade",
    "start",
    "verify",
]
