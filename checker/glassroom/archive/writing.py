"""Save a check's runs as they are recorded."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from ..analysis.pipeline import ProgramAnalysis, Runner
from ..common.errors import GlassroomError, format_os_error
from ..common.files import open_atomically, prepare_output
from ..common.run_status import RunStatus
from ..devices.compiler import Compiler
from ..execution.job import JobOverrides
from ..execution.plan import IncompleteRunError, Plan
from ..execution.program import Program
from ..execution.run import Run
from ..recording import trace_events
from .format import FORMAT_VERSION, MANIFEST_NAME, ArchivedRun, Manifest, SavedProgram, SavedRun
from .reading import is_archive
from .run_keys import RunKeyBuilder
from .sources import snapshot_sources

MAX_TRACED_CALLS = 100_000  # Capturing a stack costs about 10 µs.


class ArchiveWriter:
    def __init__(self, archive: ZipFile, path: Path) -> None:
        self._archive, self._path = archive, path
        self._blob_names: set[str] = set()
        self.manifest = Manifest(FORMAT_VERSION, [], [])

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[ArchiveWriter]:
        """Write `path` atomically. An existing file is replaced only if it is a saved recording."""
        with prepare_output(path):
            if path.exists() and not is_archive(path):
                raise GlassroomError(f"{path} is not a saved recording, so it will not be overwritten.")
            with open_atomically(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
                writer = cls(archive, path)
                yield writer
                archive.writestr(MANIFEST_NAME, msgspec.json.encode(writer.manifest))

    def write_blob(self, data: bytes) -> str:
        name = hashlib.sha256(data).hexdigest()
        if name not in self._blob_names:
            self._blob_names.add(name)
            try:
                self._archive.writestr(name, data)
            except OSError as error:  # The archive is now corrupt, which ends the whole check.
                raise GlassroomError(f"Cannot write {format_os_error(error, self._path)}") from None
        return name

    def create_runner(self, program: Program) -> RecordingRunner:
        return RecordingRunner(self, program)


class RecordingRunner(Runner):
    """Runs one program in the browser, and saves every run."""

    def __init__(self, writer: ArchiveWriter, program: Program) -> None:
        self._writer, self._key_builder = writer, RunKeyBuilder(program.frames)
        self._runs: list[SavedRun] = []
        self._stacks: set[str] = set()

    def _save_run(self, run: Run, run_key: str) -> Run:
        recording, end = run.recording, run.recording.end
        blob_name = self._writer.write_blob(recording.data[:]) if recording.data else None
        self._runs.append(
            SavedRun(
                run_key,
                blob_name,
                end.status,
                end.detail,
                run.compiler.host_has_real_mediump,
                run.job.probe_frame_indices,
                run.job.exclusive,
            )
        )
        return ArchivedRun(run.program, run.compiler, run.job, recording, self._record_rerun)

    def record_desktop_run(self, program: Program, previous_run: Run | None) -> Plan[Run]:
        run = yield from super().record_desktop_run(program, previous_run)
        return self._save_run(run, self._key_builder.build_key(run.compiler, {}))

    def _record_rerun(self, run: Run, compiler: Compiler, overrides: JobOverrides) -> Plan[Run]:
        run_key = self._key_builder.build_key(compiler, overrides)
        return self._save_run((yield from Run.record_rerun(run, compiler, overrides)), run_key)

    def save_program(self, analysis: ProgramAnalysis, quiet_rule_ids: tuple[str, ...]) -> Plan[None]:
        """Also capture the stacks that no finding needed, since another threshold or a later rule may need them."""
        for run_analysis in analysis.runs.values():
            run, call_indices = (
                run_analysis.run,
                range(min(run_analysis.run.recording.call_count, MAX_TRACED_CALLS)),
            )
            if run.recording.end.status == RunStatus.FINISHED and any(
                run.recording.get_stack(call_index) is None for call_index in call_indices
            ):
                with suppress(IncompleteRunError):  # A later check that needs these stacks reports it.
                    run = yield from run.rerun_with(
                        probe_call_indices=tuple(call_indices), timeout_seconds=run.job.timeout_seconds * 2
                    )
            self._stacks.update(run.recording.get_stack(call_index) or "" for call_index in call_indices)
            self._stacks.update(
                event.stack for event in run.recording.get_events(trace_events.UncaughtException)
            )
            self._stacks.update(
                violation.stack or ""
                for violations in run_analysis.violations.values()
                for violation in violations
            )
        program = analysis.program
        files, loaded_urls = snapshot_sources(program.sources, self._stacks, self._writer.write_blob)
        self._writer.manifest.programs.append(
            SavedProgram(
                name=program.sources.name,
                script=program.script,
                url=program.url,
                frames=program.frames,
                seed=program.seed,
                tolerances=dict(program.tolerances),
                actions=program.actions,
                quiet_rule_ids=quiet_rule_ids,
                desktop=analysis.runs["desktop"].run.device,
                devices=analysis.devices,
                files=files,
                loaded_urls=loaded_urls,
                runs=self._runs,
            )
        )
