"""Run a program on several devices, and analyze each run."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..common.run_status import RunStatus
from ..devices import Device, load_builtin_device
from ..devices.compiler import Compiler
from ..execution.plan import IncompleteRunError, Plan, gather_plans
from ..execution.program import Program
from ..execution.run import Run, record_first_run
from ..execution.status import INCONCLUSIVE_STATUSES, get_status
from ..findings import Finding
from ..recording import trace_events
from ..rules.api import RuleTag
from .aggregation import aggregate_findings
from .rule_engine import analyze_run, discard_violations, finalize_violations
from .run_analysis import RunAnalysis


@dataclass
class ProgramAnalysis:
    """`runs` is by device name. The desktop is first, and is the only entry if its run is no usable reference."""

    program: Program
    devices: list[Device]
    runs: dict[str, RunAnalysis]
    status: RunStatus
    detail: str
    findings: list[Finding]
    failed_in_rerun: bool = False  # Each device's first run completed, and `status` is that of a rerun.

    def report_incomplete_reruns(self) -> None:
        """Set `status` and `detail` if a rerun did not complete, and no first run has already failed."""
        for device_name, analysis in self.runs.items():
            if self.status == RunStatus.CHECKED and (failure := analysis.rerun_failure):
                self.status, self.detail = failure.error.status, f"On {device_name}: {failure.error.detail}"
                self.failed_in_rerun = True

    @property
    def console_lines(self) -> list[tuple[str, str, list[str]]]:
        """The level, text and device names of each line. The list is empty if every device logged the line."""
        lines: dict[tuple[int, str, str], list[str]] = {}
        for device_name, run_analysis in self.runs.items():
            for index, event in enumerate(run_analysis.run.recording.get_events(trace_events.ConsoleMessage)):
                lines.setdefault((index, event.level, event.text), []).append(device_name)
        sorted_lines = sorted(lines.items(), key=lambda item: item[0][0])
        return [
            (level, text, device_names if len(device_names) < len(self.runs) else [])
            for (_, level, text), device_names in sorted_lines
        ]


class Runner:
    """Provides the runs of an analysis. Subclasses save them, replay them, or defer the experiments."""

    def record_desktop_run(self, program: Program, previous_run: Run | None) -> Plan[Run]:
        """Record the desktop's run. Every other run derives from it, through `Run.record_rerun`."""
        return record_first_run(program, load_builtin_device("desktop"), previous_run)

    def finalize_violations(self, analysis: RunAnalysis) -> Plan[None]:
        return finalize_violations(analysis)

    def rerecord_run(self, run: Run, compiler: Compiler) -> Plan[Run]:
        """Rerecord a device's first run, whose compiler made a wrong assumption."""
        return run.record_rerun(compiler, {})


def _record_other_devices(
    desktop: RunAnalysis, devices: Sequence[Device], experiments: Plan[None]
) -> Plan[list[Run]]:
    """Record the first run on each of `devices`, and run the desktop's `experiments` concurrently if possible."""
    run, point_viewports = desktop.run, desktop.replay.get_point_viewports()
    plans: list[Plan[Any]] = [
        run.record_rerun(copy.replace(run.compiler, device=device, point_viewports=point_viewports), {})
        for device in devices
    ]
    if not run.compiler.bounds_loops:
        return (yield from gather_plans([experiments, *plans]))[1:]
    yield from experiments  # They may find a nonterminating shader, which is too slow to run again.
    return [] if desktop.find_violations(RuleTag.NONTERMINATING) else (yield from gather_plans(plans))


def _compare_with_desktop(desktop: RunAnalysis, run: Run, runner: Runner) -> Plan[RunAnalysis]:
    run_analysis = yield from analyze_run(run, desktop)
    # A shader that drew only points on the desktop may draw triangles here, which must not be clipped as points.
    point_viewports, excluded_sources = run.compiler.point_viewports, run_analysis.replay.non_point_shaders
    if run.device.clips_points and not excluded_sources.isdisjoint(point_viewports):
        point_viewports = {
            source: viewport for source, viewport in point_viewports.items() if source not in excluded_sources
        }
        run = yield from runner.rerecord_run(run, copy.replace(run.compiler, point_viewports=point_viewports))
        run_analysis = yield from analyze_run(run, desktop)
    if get_status(run, is_desktop=False)[0] != RunStatus.CHECKED:
        run_analysis.violations.clear()
        return run_analysis
    run_analysis.reference_run, run_analysis.difference = desktop.run, run.compare_images(desktop.run)
    if not run_analysis.difference.matches and run.screenshots and not run.has_same_calls(desktop.run):
        # A program that depends on the pixel ratio is compared with the desktop at the same ratio.
        reference_device = copy.replace(desktop.run.device, pixel_ratio=run.device.pixel_ratio)
        if reference_device != desktop.run.device and run.program.may_follow_pixel_ratio:
            try:
                run_analysis.reference_run = yield from desktop.run.rerun_on_device(reference_device)
            except IncompleteRunError as error:
                run_analysis.reference_run = run_analysis.difference = None
                discard_violations(run_analysis, error)
                return run_analysis
            run_analysis.difference = run.compare_images(run_analysis.reference_run)
    yield from runner.finalize_violations(run_analysis)
    return run_analysis


def analyze_program(
    program: Program, devices: Sequence[Device], previous_run: Run | None = None, runner: Runner | None = None
) -> Plan[ProgramAnalysis]:
    """The desktop always runs, as the reference, whether or not it is among `devices`."""
    runner = runner or Runner()
    run = yield from runner.record_desktop_run(program, previous_run)
    desktop = yield from analyze_run(run, None)
    status, detail = get_status(run)
    runs, other_runs = {"desktop": desktop}, list[Run]()
    if status == RunStatus.CHECKED:
        other_devices = [device for device in devices if device.name != "desktop"]
        other_runs = yield from _record_other_devices(
            desktop, other_devices, runner.finalize_violations(desktop)
        )
    elif status in INCONCLUSIVE_STATUSES and not run.find_unreadable_shaders():
        desktop.violations.clear()
    elif run.recording.end.status == RunStatus.FINISHED:
        yield from runner.finalize_violations(desktop)
    run_analyses = yield from gather_plans(
        [_compare_with_desktop(desktop, other_run, runner) for other_run in other_runs]
    )
    for run_analysis in run_analyses:
        device_name = run_analysis.run.device.name
        runs[device_name] = run_analysis
        if status == RunStatus.CHECKED:
            device_status, device_detail = get_status(run_analysis.run, is_desktop=False)
            if device_status != RunStatus.CHECKED:
                status, detail = device_status, f"On {device_name}: {device_detail}"
    analysis = ProgramAnalysis(program, list(devices), runs, status, detail, aggregate_findings(runs))
    analysis.report_incomplete_reruns()
    return analysis
