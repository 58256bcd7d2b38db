"""Read a saved recording, and serve its runs to the analysis."""

import copy
import io
import os.path
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec

from ..analysis.pipeline import Runner
from ..analysis.run_analysis import RunAnalysis
from ..common.errors import GlassroomError, InputError
from ..devices import Device, resolve_devices
from ..devices.compiler import Compiler
from ..execution.job import JobOverrides
from ..execution.plan import IncompleteRunError, Plan
from ..execution.program import Program
from ..execution.run import Run
from ..recording import Recording, read_recording
from ..recording.format import MAX_RECORDING_BYTES, create_aborted_recording
from ..rules.api import RuleTag
from ..rules.registry import get_all_rules, get_tagged_rule_ids
from .format import (
    ARCHIVE_SUFFIX,
    FORMAT_VERSION,
    MANIFEST_NAME,
    ArchivedRun,
    Manifest,
    ManifestHeader,
    SavedProgram,
    SavedRun,
)
from .run_keys import RunKeyBuilder
from .sources import SavedSources

_CORRUPTION_ERRORS = (
    BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    msgspec.DecodeError,
)


def is_archive(path: Path) -> bool:
    """A file with ARCHIVE_SUFFIX counts even if it is corrupt, so that the error message can say so."""
    if path.suffix.lower() == ARCHIVE_SUFFIX:
        return os.path.isfile(path)  # noqa: PTH113
    try:
        with ZipFile(path) as archive, archive.open(MANIFEST_NAME) as manifest:
            return b'"glassroom_recording"' in manifest.read(64)
    except (*_CORRUPTION_ERRORS, KeyError):
        return False


class ArchiveReader:
    """The file stays in memory, compressed, so that its index is read once and no file stays open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._translate_errors():
            self._zip = ZipFile(io.BytesIO(path.read_bytes()))
            manifest_json = self.read_blob(MANIFEST_NAME)
            version = msgspec.json.decode(manifest_json, type=ManifestHeader).glassroom_recording
            if version != FORMAT_VERSION:
                raise InputError(
                    f"{path} has format {version}, and this Glassroom reads {FORMAT_VERSION}. Upgrade it."
                )
            self.manifest = msgspec.json.decode(manifest_json, type=Manifest)

    def _create_corruption_error(self, reason: object) -> InputError:
        return InputError(f"The saved recording {self.path} is damaged: {reason}. Save it again.")

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except _CORRUPTION_ERRORS as error:
            raise self._create_corruption_error(error) from None

    def read_blob(self, name: str) -> bytes:
        try:
            entry = self._zip.getinfo(name)
        except KeyError:
            raise self._create_corruption_error(f"its blob {name[:16]} is missing") from None
        if entry.file_size > MAX_RECORDING_BYTES:
            raise self._create_corruption_error(
                f"its blob {name[:16]} is larger than {MAX_RECORDING_BYTES // 10**9} GB"
            )
        with self._translate_errors(), self._zip.open(entry) as file:
            return file.read(entry.file_size + 1)

    def load_program(self, saved: SavedProgram, frame_count: int | None) -> Program:
        if frame_count not in (None, saved.frames):
            raise InputError(
                f"{self.path} contains {saved.frames} frames of {saved.name}, not {frame_count}."
            )
        sources = SavedSources(saved, self.read_blob)
        return Program(
            sources,
            saved.script,
            saved.url,
            saved.frames,
            saved.seed,
            saved.tolerances,
            actions=saved.actions,
        )

    def select_devices(self, saved: SavedProgram, requested_names: Sequence[str]) -> list[Device]:
        """Return the devices as they were defined when the recording was saved."""
        saved_devices = {device.name: device for device in (saved.desktop, *saved.devices)}
        if not requested_names or "all" in requested_names:
            return saved.devices
        names = list(
            dict.fromkeys(
                name if name in saved_devices else resolve_devices([name])[0].name for name in requested_names
            )
        )
        if missing_names := [name for name in names if name not in saved_devices]:
            raise InputError(
                f"{self.path} contains no run of {saved.name} on {missing_names[0]}, "
                f"only on {', '.join(saved_devices)}."
            )
        return [saved_devices[name] for name in names]

    def create_runner(self, saved: SavedProgram) -> ReplayRunner:
        return ReplayRunner(self, saved)


class ReplayRunner(Runner):
    """Serves one program's saved runs. A rule that needs a missing run is added to `unevaluated_rule_ids`."""

    def __init__(self, archive: ArchiveReader, saved: SavedProgram) -> None:
        self._archive, self._saved, self._key_builder = archive, saved, RunKeyBuilder(saved.frames)
        self._miss_count, self._is_finalizing = 0, False
        self.unevaluated_rule_ids: set[str] = set()

    def _load_recording(self, saved: SavedRun) -> Recording:
        if saved.blob_name is None:
            return create_aborted_recording(saved.status, saved.detail)
        data = self._archive.read_blob(saved.blob_name)
        try:
            return read_recording(data)
        except GlassroomError as error:
            raise InputError(f"{self._archive.path}: {error}") from None

    def _select_run_with_stacks(
        self, candidates: list[SavedRun], call_indices: Sequence[int]
    ) -> tuple[SavedRun, Recording]:
        """Return the latest run with stacks for the most `call_indices`, or the first run if there are none."""
        best = None
        for saved in reversed(candidates) if call_indices else candidates[:1]:
            recording = self._load_recording(saved)
            stack_count = (
                sum(bool(recording.get_stack(call_index)) for call_index in call_indices)
                if saved.status == candidates[0].status
                else 0
            )
            if best is None or stack_count > best[0]:
                best = stack_count, saved, recording
            if stack_count == len(call_indices):
                break
        assert best
        return best[1:]

    def _find_run(self, program: Program, compiler: Compiler, overrides: JobOverrides) -> Run | None:
        run_key = self._key_builder.build_key(compiler, overrides)
        candidates = [run for run in self._saved.runs if run.run_key == run_key]
        if not candidates:
            return None
        if frame_indices := set(overrides.get("probe_frame_indices", ())):
            candidates = [
                max(candidates, key=lambda run: len(frame_indices.intersection(run.probe_frame_indices)))
            ]
            if not frame_indices.issubset(candidates[0].probe_frame_indices):
                self.unevaluated_rule_ids |= get_tagged_rule_ids(RuleTag.NEEDS_ERROR_PROBING)
        saved, recording = self._select_run_with_stacks(candidates, overrides.get("probe_call_indices", ()))
        compiler = copy.replace(compiler, host_has_real_mediump=saved.host_has_real_mediump)
        job = msgspec.structs.replace(
            program.create_job(compiler.device), exclusive=saved.exclusive, **overrides
        )
        return ArchivedRun(program, compiler, job, recording, self._load_rerun)

    def _create_missing_run_error(self, device: Device) -> InputError:
        return InputError(
            f"{self._archive.path} lacks a run of {self._saved.name} on {device.name}. Save it again."
        )

    def record_desktop_run(self, program: Program, previous_run: Run | None) -> Plan[Run]:
        yield from ()
        if run := self._find_run(program, Compiler(self._saved.desktop, program.script is not None), {}):
            return run
        raise self._create_missing_run_error(self._saved.desktop)

    def _load_rerun(self, run: Run, compiler: Compiler, overrides: JobOverrides) -> Plan[Run]:
        yield from ()
        if rerun := self._find_run(run.program, compiler, overrides):
            return rerun
        if not self._is_finalizing:
            raise self._create_missing_run_error(compiler.device)
        self._miss_count += 1
        return run  # The experiment ends as if its override had no effect, and its result is discarded.

    def rerecord_run(self, run: Run, compiler: Compiler) -> Plan[Run]:
        """A recording from 0.1.0 has only the uncorrected run."""
        yield from ()
        return self._find_run(run.program, compiler, {}) or run

    def finalize_violations(self, analysis: RunAnalysis) -> Plan[None]:
        initial_violations = {
            rule_id: [copy.replace(violation) for violation in violations]
            for rule_id, violations in analysis.violations.items()
        }
        self._miss_count, self._is_finalizing = 0, True
        yield from super().finalize_violations(analysis)
        # Repeat each experiment in isolation, to find the rules whose runs were missing.
        for rule in get_all_rules().values() if self._miss_count else ():
            if rule.experiment and rule.id not in analysis.run.program.skipped_rule_ids:
                self._miss_count, violations = (
                    0,
                    analysis.violations | {rule.id: initial_violations.get(rule.id, [])},
                )
                with suppress(IncompleteRunError):  # `analysis.rerun_failure` already has it.
                    yield from rule.experiment(copy.replace(analysis, violations=violations).create_context())
                if self._miss_count:
                    self.unevaluated_rule_ids.add(rule.id)
                    analysis.violations.pop(rule.id, None)
        self._is_finalizing = False
