"""Check pages, scripts, notebooks and saved recordings."""

import copy
import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from ..analysis.pipeline import ProgramAnalysis, analyze_program
from ..analysis.program_report import ProgramReport
from ..archive import ArchiveReader, ArchiveWriter, is_archive
from ..archive.format import UnreadableInput
from ..browser.pool import HostPool
from ..common.errors import GlassroomError, InputError, report_internal_error
from ..common.files import prepare_output, read_bytes, write_atomically
from ..common.notebook_io import find_webgl_cells, parse_notebook
from ..common.progress import ProgressBar, ProgressCallback, set_progress_total
from ..common.run_status import RunStatus
from ..common.text import strip_control_characters
from ..config.baseline import apply_baseline, read_baseline
from ..config.meta_rules import find_exceeded_budgets
from ..config.settings import Settings, find_nearest_settings, load_settings, parse_settings
from ..config.suppression import Suppressions
from ..course.course import load_adjacent_course
from ..devices import resolve_devices
from ..execution.actions import Action
from ..execution.job import Job
from ..execution.plan import run_plan
from ..execution.program import Program
from ..findings import sort_findings
from ..gl.run_statistics import MEASURES
from ..recording.images import encode_png, select_capture_index
from ..reports import is_report
from ..reports.check_report import CheckReport
from ..rules.api import RuleTag
from ..rules.registry import get_all_rules, get_tagged_rule_ids
from .targets import expand_target, iter_programs
lazy from ..reports.views import collect_views

type Target = str | Path  # After expansion, a str is always a URL.
logger = logging.getLogger(__name__)


def _save_images(analysis: ProgramAnalysis, directory: Path) -> None:
    """Write `<device>.png` for each device. A device without a screenshot gets a transparent image."""
    runs = analysis.runs
    capture_index = select_capture_index(
        runs["desktop"].run.screenshots, (run_analysis.difference for run_analysis in runs.values())
    )
    screenshots = {
        name: run_analysis.run.get_screenshot(capture_index) for name, run_analysis in runs.items()
    }
    blank_image = np.zeros(
        (1, 1, 4) if screenshots["desktop"] is None else screenshots["desktop"].shape, np.uint8
    )
    with prepare_output(directory):
        directory.mkdir(exist_ok=True)
        for name in ("desktop", *(device.name for device in analysis.devices)):
            image = screenshots.get(name)
            write_atomically(directory / f"{name}.png", encode_png(blank_image if image is None else image))


def _reserve_directory_name(source: str, used_names: set[str]) -> str:
    """Derive a directory name from `source` that is not in `used_names`, ignoring case, and add it there."""
    name = base = re.sub(r"[^\w-]+", "-", "-".join(re.split(r"[/\\]", source)[-2:])).strip("-")[-80:]
    while name.lower() in used_names:
        name = f"{base}-{len(used_names)}" if name == base else f"{name}-"
    used_names.add(name.lower())
    return name


def _list_inputs(target: Target) -> list[Target]:
    """Expand `target`. In a directory, skip earlier reports and the file that stdout is redirected to."""
    if is_archive(Path(target)):
        return [Path(target)]

    def is_stdout(path: Path) -> bool:
        with suppress(OSError):
            return os.path.samestat(path.stat(), os.fstat(1))
        return False

    return [
        file
        for file in expand_target(target)
        if isinstance(file, str) or file == Path(target) or not (is_report(file) or is_stdout(file))
    ]


def _get_quiet_rule_ids(file: Target) -> dict[str, tuple[str, ...]]:
    """Map each answer cell in the notebook `file` to the rules whose hints its exercise suppresses."""
    if isinstance(file, str) or file.suffix.lower() != ".ipynb":
        return {}
    course, quiet_rule_ids_by_cell = load_adjacent_course(file.parent), {}
    for cell in find_webgl_cells(parse_notebook(read_bytes(file), file)):
        if cell.exercise_id:
            with suppress(InputError):  # `iter_programs` reports it.
                config = course.load_exercise(cell.exercise_id).config
                quiet_rule_ids_by_cell[f"{file}#cell-{cell.index + 1}"] = config.suppressed_hint_rules
    return quiet_rule_ids_by_cell


@dataclass
class _BatchChecker:
    """The options and the accumulated results of one call of `check`."""

    overrides: Settings
    lose_context: bool
    actions: tuple[Action, ...]
    image_directory: Path | None
    has_multiple_programs: bool
    collects_views: bool
    progress: ProgressCallback
    pool: HostPool
    writer: ArchiveWriter | None
    report: CheckReport = field(default_factory=lambda: CheckReport([]))
    suppressions: Suppressions = field(default_factory=Suppressions)
    used_directory_names: set[str] = field(default_factory=set)
    has_internal_error: bool = False

    def add_target(
        self, file: Target, settings: Settings, remaining_target_count: int
    ) -> list[ProgramReport]:
        first_index = len(self.report.programs)
        for name in self._check_target(file, settings):
            logger.info("Checking %s", strip_control_characters(name))
            set_progress_total(self.progress, len(self.report.programs) + 1 + remaining_target_count)
            self.progress(name)
        return self.report.programs[first_index:]

    def _check_target(self, target: Target, settings: Settings) -> Iterator[str]:
        """Yield each program's name before checking it, so that `progress` runs outside the error handlers."""
        with self._isolate_errors(str(target)):
            if isinstance(target, Path) and is_archive(target):
                yield from self._check_archive(target, settings)
            else:
                yield from self._check_live(target, settings)

    @contextmanager
    def _isolate_errors(self, name: str) -> Iterator[None]:
        """Report an exception as the status of the program `name`, unless it affects the whole command."""
        index = len(self.report.programs)
        try:
            yield
        except InputError as error:
            self._report_failure(name, RunStatus.UNREADABLE, str(error), index)
        except GlassroomError:
            raise
        except Exception as error:
            self.has_internal_error = True
            self._report_failure(name, RunStatus.NOT_CHECKED, report_internal_error(error), index)

    def _report_failure(self, name: str, status: RunStatus, detail: str, index: int) -> None:
        """If the program has a report at `index` already, it failed after its analysis and keeps its findings."""
        self.pool.cancel_jobs()
        programs = self.report.programs
        if index < len(programs) and programs[index].source == name:
            programs[index].status, programs[index].detail = status, detail
        else:
            programs.append(ProgramReport(name, status, detail, [], []))
        if self.writer:  # Otherwise a check of the saved recording would pass without this program.
            self.writer.manifest.unreadable_inputs.append(UnreadableInput(name, detail))

    def _apply_settings(self, settings: Settings, program: Program) -> Program:
        """Return `program` with `settings` applied.

        Only disabled non-error `cost` rules are skipped; the others must run to suppress cascading errors.
        None is skipped while a recording is being saved, since a later check of it may enable them.
        """
        cost_rule_ids = (
            rule.id for rule in get_all_rules().values() if rule.role == "cost" and rule.severity != "error"
        )
        return copy.replace(
            program,
            lose_context=self.lose_context
            and any(map(settings.is_rule_enabled, get_tagged_rule_ids(RuleTag.NEEDS_CONTEXT_LOSS))),
            skipped_rule_ids=frozenset(
                () if self.writer else (id_ for id_ in cost_rule_ids if not settings.is_rule_enabled(id_))
            ),
            thresholds=settings.thresholds,
        )

    def _check_live(self, file: Target, settings: Settings) -> Iterator[str]:
        """Run each program of `file` in the browser, and yield its name first."""
        quiet_rule_ids_by_cell = _get_quiet_rule_ids(file)
        for program, default_devices in iter_programs(file, Path(settings.root) if settings.root else None):
            yield program.sources.name
            with self._isolate_errors(program.sources.name):
                program = copy.replace(
                    program, frames=settings.frames or program.frames, actions=self.actions
                )
                devices = resolve_devices(settings.devices or default_devices)
                runner = self.writer.create_runner(program) if self.writer else None
                analysis = run_plan(
                    analyze_program(self._apply_settings(settings, program), devices, runner=runner),
                    self.pool.run_all,
                )
                quiet_rule_ids = quiet_rule_ids_by_cell.get(program.sources.name, ())
                self._add_report(analysis, settings, quiet_rule_ids, set())
                if runner:
                    run_plan(runner.save_program(analysis, quiet_rule_ids), self.pool.run_all)

    def _check_archive(self, file: Path, settings: Settings) -> Iterator[str]:
        """Analyze each saved program, and yield its name first. `settings.devices` and `.frames` are ignored."""
        archive = ArchiveReader(file)
        self.has_multiple_programs |= len(archive.manifest.programs) > 1
        for saved in archive.manifest.programs:
            yield saved.name
            with self._isolate_errors(saved.name):
                program = self._apply_settings(settings, archive.load_program(saved, self.overrides.frames))
                devices = archive.select_devices(saved, self.overrides.devices)
                runner = archive.create_runner(saved)
                analysis = run_plan(analyze_program(program, devices, runner=runner), self.pool.run_all)
                self._add_report(analysis, settings, saved.quiet_rule_ids, runner.unevaluated_rule_ids)
        for unreadable_input in archive.manifest.unreadable_inputs:
            self.report.programs.append(
                ProgramReport(unreadable_input.name, RunStatus.UNREADABLE, unreadable_input.detail, [], [])
            )

    def _add_report(
        self,
        analysis: ProgramAnalysis,
        settings: Settings,
        quiet_rule_ids: tuple[str, ...],
        unevaluated_rule_ids: set[str],
    ) -> None:
        name = analysis.program.sources.name
        measures = {
            device: run_analysis.replay.compute_measures() for device, run_analysis in analysis.runs.items()
        }
        findings = [f for f in analysis.findings if f.severity != "hint" or f.rule not in quiet_rule_ids]
        if analysis.status == RunStatus.CHECKED:
            findings += find_exceeded_budgets(name, measures, settings.budgets)
        report = ProgramReport(
            name,
            analysis.status,
            analysis.detail,
            list(analysis.runs),
            [finding for finding in findings if settings.is_rule_enabled(finding.rule)],
            unjudged=sorted(filter(settings.is_rule_enabled, unevaluated_rule_ids)),
            measures={measure: max(values[measure] for values in measures.values()) for measure in MEASURES},
        )
        if selected_rule_ids := [rule for rule in report.unjudged if rule in (settings.select or ())]:
            report.status = RunStatus.NOT_CHECKED
            report.detail = (
                f"The saved recording lacks a run that {selected_rule_ids[0]} needs. Save it again."
            )
        self.suppressions.apply(analysis.program.sources, report, settings)
        self.report.programs.append(report)
        if self.collects_views:
            self.report.views[len(self.report.programs) - 1] = run_plan(
                collect_views(analysis), self.pool.run_all
            )
        if self.image_directory is not None:
            subdirectory = (
                _reserve_directory_name(name, self.used_directory_names) if self.has_multiple_programs else ""
            )
            _save_images(analysis, self.image_directory / subdirectory)


def _to_string_list(names: Iterable[str | Path] | str | Path) -> list[str]:
    return [str(names)] if isinstance(names, str | Path) else [str(name) for name in names]


def _load_target_settings(
    files: list[Target], config: str | Path | Literal[False] | None, overrides: Settings
) -> dict[Target, Settings]:
    """Load the settings of all `files` before any run, so that an invalid file fails at once."""
    if config is None:
        directories = {file: Path() if isinstance(file, str) else file.parent for file in files}
        nearest = {path: find_nearest_settings(path) for path in set(directories.values())}
        return {file: nearest[path].merge_overrides(overrides) for file, path in directories.items()}
    if (settings := Settings() if config is False else load_settings(Path(config))) is None:
        raise GlassroomError(f"{config} has no [tool.glassroom].")
    return dict.fromkeys(files, settings.merge_overrides(overrides))


def check(
    targets: Iterable[str | Path] | str | Path,
    *,
    devices: Iterable[str | Path] = (),
    frames: int | None = None,
    pictures: str | Path | None = None,
    lose_context: bool = True,
    root: str | Path | None = None,
    actions: Iterable[Action] = (),
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    thresholds: Mapping[str, Mapping[str, float]] | None = None,
    budgets: Mapping[str, float] | None = None,
    baseline: str | Path | None = None,
    update_baseline: bool = False,
    config: str | Path | Literal[False] | None = None,
    save: str | Path | None = None,
    views: bool = True,
    progress: ProgressCallback = lambda _: None,
) -> CheckReport:
    """Run each .html, .js or .ipynb file, directory, URL or saved recording on the devices, and report
    findings.

    Arguments override the nearest `[tool.glassroom]`, or the file `config`; `config=False` reads no file.
    With `views=False`, the HTML report has only the findings. docs/api.md describes every argument.
    """
    target_list = [targets] if isinstance(targets, str | Path) else list(targets)
    files = list(dict.fromkeys(file for target in target_list for file in _list_inputs(target)))
    overrides = parse_settings(
        {
            "devices": _to_string_list(devices),
            "frames": frames and int(frames),
            "root": root and str(root),
            "select": select if select is None else _to_string_list(select),
            "ignore": _to_string_list(ignore),
            "thresholds": thresholds or {},
            "budgets": budgets or {},
            "baseline": baseline and str(baseline),
        }
    )
    settings = _load_target_settings(files, config, overrides)
    archives = [file for file in files if isinstance(file, Path) and is_archive(file)]
    if archives and save is not None:
        raise GlassroomError(f"{archives[0]} is already a saved recording, so it cannot be saved.")
    if not archives:
        resolve_devices(overrides.devices)
    for path in {target_settings.baseline for target_settings in settings.values()}:
        if path:
            read_baseline(Path(path), update_baseline)
        elif update_baseline:
            raise GlassroomError("--update-baseline requires a baseline. Specify one with --baseline FILE.")
    has_multiple_programs = len(files) > 1 or any(str(file).lower().endswith(".ipynb") for file in files)

    def show_device(job: Job) -> None:
        if isinstance(progress, ProgressBar):
            progress.set_detail(job.device.name)

    with ExitStack() as stack:
        pool = stack.enter_context(HostPool(show_device))
        writer = None if save is None else stack.enter_context(ArchiveWriter.open(Path(save)))
        directory = None if pictures is None else Path(pictures)
        checker = _BatchChecker(
            overrides,
            lose_context,
            tuple(actions),
            directory,
            has_multiple_programs,
            views,
            progress,
            pool,
            writer,
        )
        reports = {
            file: checker.add_target(file, settings[file], len(files) - position)
            for position, file in enumerate(files, 1)
        }
        if not checker.report.programs:
            raise GlassroomError(
                f"There is no page, script or %%webgl cell in {', '.join(map(str, target_list))}."
            )
    if not checker.has_internal_error:  # The failed program may have needed any of the comments.
        checker.suppressions.report_unused()
    for path in sorted(
        {target_settings.baseline for target_settings in settings.values() if target_settings.baseline}
    ):
        checked_programs = [
            (program, settings[file])
            for file in files
            if settings[file].baseline == path
            for program in reports[file]
        ]
        checker.report.notes += apply_baseline(Path(path), checked_programs, update_baseline)
    for program in checker.report.programs:
        program.findings = sort_findings(program.findings)
    return checker.report
