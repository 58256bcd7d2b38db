"""Probe the installation for missing components: the implementation of `glassroom doctor`."""

import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

import msgspec
lazy from jupyter_core.paths import jupyter_path

from ..analysis.pipeline import analyze_program
from ..browser.headless import HeadlessHost
from ..common.errors import GlassroomError, report_internal_error
from ..common.run_status import RunStatus
from ..course.course import load_builtin_course
from ..devices import DEFAULT_DEVICE_NAMES, resolve_devices
from ..execution.job import Script
from ..execution.plan import IncompleteRunError, run_plan_serially
from ..execution.program import Program
from ..rules.registry import get_all_rules

_PACKAGES = (
    "jupyterlab",
    "ipykernel",
    "ipywidgets",
    "anywidget",
    "pythreejs",
    "nbgrader",
    "nbval",
    "playwright",
)
_LAB_EXTENSIONS = ("glassroom", "anywidget", "@jupyter-widgets/jupyterlab-manager", "jupyter-threejs")
_REINSTALL_ADVICE = "Install Glassroom again, into the environment that runs JupyterLab."


class ProbeResult(msgspec.Struct):
    name: str
    needed_for: str
    ok: bool
    detail: str
    checked: bool = True  # False if the probe itself failed, so that the component's state is unknown.


class Diagnosis(msgspec.Struct):
    checks: list[ProbeResult]

    @property
    def exit_code(self) -> int:
        if not all(result.checked for result in self.checks):
            return 2
        return int(not all(result.ok for result in self.checks))


def _probe_packages() -> str:
    try:
        versions = [f"{package} {metadata.version(package)}" for package in _PACKAGES]
    except metadata.PackageNotFoundError as error:
        raise GlassroomError(f"{error.name} is not installed. {_REINSTALL_ADVICE}") from None
    return ", ".join([f"Python {sys.version.split()[0]}", *versions])


def _probe_lab_extensions() -> str:
    for name in _LAB_EXTENSIONS:
        if not any(
            Path(directory, name, "package.json").exists() for directory in jupyter_path("labextensions")
        ):
            raise GlassroomError(f"JupyterLab cannot find the extension {name}. {_REINSTALL_ADVICE}")
    return ", ".join(_LAB_EXTENSIONS)


def _probe_course() -> str:
    course = load_builtin_course()
    exercises = [course.load_exercise(exercise_id) for exercise_id in course.exercise_ids]
    return f"{len(exercises)} exercises in {', '.join(course.exercise_ids_by_lesson)}"


def _probe_browser() -> str:
    """Run a rule's bad example on the default devices, and expect exactly that rule's finding."""
    rule = get_all_rules()["size-limit"]
    with HeadlessHost() as host:
        browser_info = host.get_browser_info()
        analysis = run_plan_serially(
            analyze_program(
                Program.from_script("sample", Script(rule.bad_example)), resolve_devices(DEFAULT_DEVICE_NAMES)
            ),
            host,
        )
    name = f"{browser_info['path']} {browser_info['version']}"
    if analysis.status in (RunStatus.NOT_CHECKED, RunStatus.HOST_FAULT):
        raise IncompleteRunError(
            analysis.status, f"{name} starts, but the sample did not complete. {analysis.detail}"
        )
    if [finding.rule for finding in analysis.findings] != [rule.id]:
        raise GlassroomError(f"{name} starts, but cannot run WebGL properly. {analysis.detail} Update it.")
    return f"{name}, {browser_info['renderer']}, Chromium's sandbox {'on' if browser_info['sandboxed'] else 'off'}"


def diagnose() -> Diagnosis:
    """Probe the packages, the course, the JupyterLab extensions and the headless browser."""
    probes: list[tuple[str, str, Callable[[], str]]] = [
        ("packages", "everything", _probe_packages),
        ("course", "lessons and grading", _probe_course),
        ("lab extensions", "lessons", _probe_lab_extensions),
        ("headless browser", "check, grade, verify and nbval, but not lessons", _probe_browser),
    ]
    diagnosis = Diagnosis([])
    for name, needed_for, probe in probes:
        try:
            diagnosis.checks.append(ProbeResult(name, needed_for, True, probe()))
        except GlassroomError as error:
            checked = not isinstance(error, IncompleteRunError)
            diagnosis.checks.append(ProbeResult(name, needed_for, False, str(error), checked))
        except ModuleNotFoundError as error:
            diagnosis.checks.append(
                ProbeResult(name, needed_for, False, f"{error.name} is not installed. {_REINSTALL_ADVICE}")
            )
        except Exception as error:
            diagnosis.checks.append(
                ProbeResult(name, needed_for, False, report_internal_error(error), checked=False)
            )
    return diagnosis
