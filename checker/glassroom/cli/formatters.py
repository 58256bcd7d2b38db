"""Format the commands' results, and print them. `reports` formats the result of `check`."""

from collections.abc import Callable, Iterable, Iterator

from ..common.text import format_count
from ..reports import format_json
from .streams import print_output
lazy from ..classroom.command_result import CommandResult
lazy from ..course.verification import VerifyReport
lazy from ..devices.listing import DeviceListing
lazy from ..grading.api import GradeReport
lazy from ..reports.text import format_score, join_lines
lazy from ..workspace.workspace import Workspace
lazy from .diagnosis import Diagnosis


def print_result[Result](
    result: Result, format_: str, format_lines: Callable[[Result], Iterable[str]]
) -> None:
    """Print `result` as JSON if `format_` is "json", and otherwise as the lines of `format_lines(result)`."""
    print_output(format_json(result) if format_ == "json" else join_lines(format_lines(result)))


def print_command_result(result: CommandResult, format_: str) -> int:
    """Print the result of a `glassroom class` command, and return its exit code."""
    print_result(result, format_, CommandResult.format_lines)
    return result.exit_code


def format_grades(report: GradeReport) -> Iterator[str]:
    for submission in report.submissions:
        status = "" if submission.status == "graded" else f" ({submission.status.upper()})"
        yield f"{submission.source}: {format_score(submission.score, submission.max_score)}{status}"
        for grade in submission.exercises:
            detail = "" if grade.status in ("passed", "not attempted") else f". {grade.detail}"
            yield f"  {grade.id:<20} {format_score(grade.score, grade.max_score):>11}  {grade.status}{detail}"
        yield from (f"  Note: {note}" for note in submission.notes)
    yield from (f"Warning: {notice}" for notice in report.notices)


def format_verification(report: VerifyReport) -> Iterator[str]:
    yield from report.problems
    for verification in report.exercises:
        status = (
            "NOT CHECKED" if not verification.checked else "NOT SOUND" if verification.problems else "sound"
        )
        yield f"{verification.id}: {status}"
        yield from (f"  {problem}" for problem in verification.problems)
    sound_count = sum(not verification.problems for verification in report.exercises)
    renderers = " and ".join(report.renderers)
    yield f"{sound_count} of {len(report.exercises)} sound, over {report.seeds} seeds on {renderers}"


def format_devices(listing: DeviceListing) -> Iterator[str]:
    if listing.capture_page:
        yield f"Wrote {listing.capture_page}. Open it on the device, save its file, and pass that to --device."
    for device in listing.devices:
        limits = device.get_limits(device.versions[0])
        mediump = device.get_number_formats("fragment", 1).get("mediump_float")
        yield f"{device.name}{' (default)' * (device.name in listing.default)}: {device.description}"
        yield (
            f"  WebGL {' and '.join(map(str, device.versions))}, textures to {limits['MAX_TEXTURE_SIZE']}, "
            f"{format_count(len(device.extensions), 'extension')}, {device.depth_bits}-bit depth, "
            f"points to {device.max_point_size:g}, pixel ratio {device.pixel_ratio:g}"
        )
        highp = "" if device.has_fragment_highp(1) else "; no fragment highp in WebGL 1"
        yield f"  mediump {mediump.describe_range() if mediump else 'is 32 bits'}{highp}"


def format_workspace(workspace: Workspace) -> Iterator[str]:
    for lesson in workspace.lessons:
        kept_answers = f", {format_count(lesson.answers, 'answer')} kept" if lesson.answers else ""
        yield f"{lesson.path}: {lesson.action}{kept_answers}"


def format_diagnosis(diagnosis: Diagnosis) -> Iterator[str]:
    for probe in diagnosis.checks:
        if probe.ok:
            yield f"ok       {probe.name}: {probe.detail}"
        else:
            status = "MISSING" if probe.checked else "UNKNOWN"
            yield f"{status}  {probe.name} (needed for {probe.needed_for}): {probe.detail}"
