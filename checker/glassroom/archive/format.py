"""A saved recording is a zip of `manifest.json` and of blobs, each named by its SHA-256.

A run is stored under its key (run_keys.py). Jobs and rewritten shaders are not stored, so a release that changes
either still finds every run. Give each new field a default, and keep a renamed field's wire name.
"""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from ..common.run_status import RunStatus
from ..devices import Device
from ..devices.compiler import Compiler
from ..execution.actions import Action
from ..execution.job import JobOverrides, Script
from ..execution.plan import Plan
from ..execution.run import Run
from ..recording.images import Tolerance

FORMAT_VERSION = 1
ARCHIVE_SUFFIX = ".glassroom"
MANIFEST_NAME = "manifest.json"


class SavedRun(msgspec.Struct):
    """A run that the host aborted has no `blob_name`, only its `status` and `detail`."""

    run_key: str = msgspec.field(name="purpose")
    blob_name: str | None = msgspec.field(name="blob")
    status: RunStatus
    detail: str
    host_has_real_mediump: bool = msgspec.field(name="host_rounds")
    probe_frame_indices: tuple[int, ...] = msgspec.field(name="probe_segments")
    exclusive: bool = msgspec.field(name="exclusive", default=False)  # If not, no retry confirmed a timeout.


class SavedFile(msgspec.Struct):
    name: str | None  # None for a library's file.
    blob_name: str = msgspec.field(name="blob")


class SavedProgram(msgspec.Struct):
    name: str
    script: Script | None
    url: str | None
    frames: int
    seed: int
    tolerances: dict[str, Tolerance]
    actions: tuple[Action, ...]
    quiet_rule_ids: tuple[str, ...] = msgspec.field(name="quiet")
    desktop: Device
    devices: list[Device]
    files: dict[str, SavedFile]  # By URL.
    loaded_urls: list[str] = msgspec.field(name="loaded")
    runs: list[SavedRun]


class UnreadableInput(msgspec.Struct):
    name: str
    detail: str


class ManifestHeader(msgspec.Struct):
    glassroom_recording: int


class Manifest(ManifestHeader):
    programs: list[SavedProgram]
    unreadable_inputs: list[UnreadableInput] = msgspec.field(name="unreadable")


RerunRecorder = Callable[[Run, Compiler, JobOverrides], Plan[Run]]


@dataclass
class ArchivedRun(Run):
    """A run whose reruns are saved to or loaded from an archive, transitively."""

    rerun_recorder: RerunRecorder | None = None

    def record_rerun(self, compiler: Compiler, overrides: JobOverrides) -> Plan[Run]:
        assert self.rerun_recorder
        return self.rerun_recorder(self, compiler, overrides)
