"""Copy students' work into submitted/, from the exchange, a directory or a zip."""

import copy
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from nbgrader.exchange.default import ExchangeCollect

from ...common.errors import GlassroomError
from ...common.files import read_bytes
from ...common.progress import ProgressCallback, set_progress_total
from ...common.text import format_count
from ...grading.submission_files import SubmittedFile, get_modification_time, list_files
from ..classroom import Classroom
from ..command_result import CommandResult
from ..exchange_inbound import iter_exchange_bundles
from ..lms.student import Student
from ..lms.student_matching import SubmissionBundle, SubmissionMatcher
from ..submission_intake import SubmissionIntake

MAX_SUBMISSIONS = 5000


def collect_submissions(
    classroom: Classroom,
    name: str,
    source: Path | None = None,
    progress: ProgressCallback = lambda _: None,
    replace: Sequence[str] = (),
) -> CommandResult:
    """Replaced work is archived. A file that the instructor has repaired stays until the student submits
    another.
    """
    assignment, records, result = (
        classroom.get_assignment(name),
        classroom.registry.load_records(),
        CommandResult(),
    )
    intake = SubmissionIntake(assignment, result, set(map(classroom.resolve_student_id, replace)))
    matcher = SubmissionMatcher(
        records, name, (path.stem for path in assignment.get_directory("source").glob("*.ipynb"))
    )
    if source is None:
        collector = classroom.create_exchange_action("Collect", name)
        if not isinstance(collector, ExchangeCollect):  # Another kind of exchange, such as ngshare.
            collector.update = True
            classroom.call_nbgrader(collector.start)
            return CommandResult(
                summary=[
                    f"{format_count(len(assignment.list_student_ids('submitted')), 'student')} handed in {name}."
                ]
            )
        bundles = list(iter_exchange_bundles(collector, assignment, matcher))
    else:
        bundles = matcher.create_bundles(_list_files(source))
    if len(bundles) > MAX_SUBMISSIONS:
        raise GlassroomError(f"{source} seems to hold over {MAX_SUBMISSIONS:,} students' work.")
    classroom.registry.save_records(_iter_changed_records(records, bundles, name))
    set_progress_total(progress, len(bundles))
    new_count = 0
    for bundle in bundles:
        progress(bundle.label)
        result.problems += bundle.problems
        result.notes += bundle.notes
        for student in bundle.owners:
            new_count += intake.add_submission(student.id, bundle.files, bundle.origin, bundle.submitted_at)
            if bundle.is_late:
                result.notes.append(
                    f"{student.id}: Canvas marks it late but gives no time, so the penalty is left to Canvas."
                )
    intake.report_lateness()
    _report_owners(records, bundles, name, result)
    submitted_ids = set(assignment.list_student_ids("submitted")) - {s.id for s in records if s.is_dropped}
    roster_ids = [student.id for student in records if not student.is_provisional and not student.is_dropped]
    if missing_ids := [student_id for student_id in roster_ids if student_id not in submitted_ids]:
        result.notes.append(f"Nothing yet from {', '.join(missing_ids)}.")
    result.summary.append(
        f"Collected {format_count(new_count, 'new submission')}. {name} has {len(submitted_ids)} in all."
    )
    return result


def _list_files(source: Path) -> list[SubmittedFile]:
    if not source.exists():
        raise GlassroomError(f"{source} does not exist.")
    if source.suffix.lower() == ".ipynb":
        return [
            SubmittedFile(
                str(source),
                PurePosixPath(source.name),
                partial(read_bytes, source),
                get_modification_time(source),
            )
        ]
    if not (files := list_files(source)):
        raise GlassroomError(f"There is no file in {source}.")
    return files


def _iter_changed_records(
    records: Sequence[Student], bundles: Sequence[SubmissionBundle], name: str
) -> Iterator[Student]:
    """Yield new provisional records, and pin group members, so that later groups do not redistribute this work."""
    known_ids = {record.id for record in records}
    for bundle in bundles:
        for student in bundle.owners:
            if bundle.group and name not in student.groups:
                yield copy.replace(student, groups=student.groups | {name: [bundle.group]})
            elif student.id not in known_ids:
                yield student


def _report_owners(
    records: Sequence[Student], bundles: Sequence[SubmissionBundle], name: str, result: CommandResult
) -> None:
    bundle_owners = [(bundle, student) for bundle in bundles for student in bundle.owners]
    if any(bundle.problems for bundle in bundles):
        result.notes.append(
            "To collect work that matches no student, add its student or group with `glassroom class roster`, or "
            "put it in a directory named with the student's id and collect that directory's parent."
        )
    result.notes += [
        f"{bundle.label} went to the group {bundle.group}: {', '.join(student.id for student in bundle.owners)}."
        for bundle in bundles
        if bundle.group and bundle.owners
    ]
    if dropped_ids := [student.id for _, student in bundle_owners if student.is_dropped]:
        result.notes.append(f"Work is kept but not graded for dropped students: {', '.join(dropped_ids)}.")
    active_owners = [(bundle, student) for bundle, student in bundle_owners if not student.is_dropped]
    if anonymous_ids := [student.id for _, student in active_owners if student.is_anonymous]:
        result.problems.append(
            f"Anonymous work was collected as {', '.join(anonymous_ids)}. You can grade it now. Before you export, "
            f"identify its students with `glassroom class roster CSV --assignment {name}` (Moodle's grading "
            "worksheet, or a sheet with an Anonymous ID column) or with `glassroom class merge`."
        )
    known_ids = {record.id for record in records}
    if new_ids := [
        student.id
        for bundle, student in active_owners
        if bundle.origin in ("canvas", "moodle") and not student.is_anonymous and student.id not in known_ids
    ]:
        result.notes.append(
            f"With no roster, each of {', '.join(new_ids)} counts as one student. If any is a group, add a roster "
            "with a group column and collect again."
        )
