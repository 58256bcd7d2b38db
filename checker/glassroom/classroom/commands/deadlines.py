"""Set due dates, late penalties and extensions."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from ...common.errors import GlassroomError
from ..assignment import Assignment
from ..classroom import Classroom
from ..command_result import CommandResult
from ..final_grades import load_final_grades
from ..timezones import format_time, load_timezone, save_timezone, to_naive_utc


def set_deadline(
    classroom: Classroom,
    name: str,
    due: datetime | None,
    percent_per_day: float | None,
    timezone: ZoneInfo | None = None,
) -> CommandResult:
    """`timezone` becomes the class's zone. A class that has none takes the zone that `due` names."""
    assignment, zone = classroom.get_assignment(name), load_timezone(classroom.root)
    if not (timezone or zone) and due and isinstance(due.tzinfo, ZoneInfo):
        timezone = due.tzinfo
    if timezone:
        save_timezone(classroom.root, zone := timezone)
    with assignment.open_gradebook() as gradebook:
        due_date = gradebook.update_or_create_assignment(
            name, **({"duedate": to_naive_utc(due)} if due else {})
        ).duedate
    late_policy = assignment.load_late_policy()
    if percent_per_day is not None:
        late_policy.percent_per_day = percent_per_day
        assignment.save_late_policy(late_policy)
    _refresh_grades(assignment)
    if not due_date:
        return CommandResult(summary=[f"{name} has no due date."])
    penalty = (
        late_policy.percent_per_day
        and f" Each day late, or part of one, costs {late_policy.percent_per_day:g}%."
    )
    extended_deadlines = {
        id_: due_date + timedelta(seconds=seconds) for id_, seconds in late_policy.extensions.items()
    }
    return CommandResult(
        summary=[
            f"{name} is due at {format_time(due_date, zone)}.{penalty or ''}",
            *(
                f"{student_id} has until {format_time(deadline, zone)}."
                for student_id, deadline in sorted((extended_deadlines | late_policy.deadlines).items())
                if deadline > due_date
            ),
        ]
    )


def extend_deadline(
    classroom: Classroom, name: str, students: Sequence[str], extension: timedelta | datetime
) -> CommandResult:
    """A timedelta moves with the due date, and a datetime stays fixed. Either replaces an earlier extension."""
    assignment, student_ids = (
        classroom.get_assignment(name),
        [classroom.resolve_student_id(student_id) for student_id in students],
    )
    late_policy, zone = assignment.load_late_policy(), load_timezone(classroom.root)
    with assignment.open_gradebook() as gradebook:
        if not (due_date := gradebook.update_or_create_assignment(name).duedate):
            raise GlassroomError(f"{name} has no due date. Set one with `glassroom class deadline`.")
        deadline = to_naive_utc(extension) if isinstance(extension, datetime) else due_date + extension
        if deadline < due_date:
            raise GlassroomError(f"That is before the due date, {format_time(due_date, zone)}.")
        submissions = assignment.load_submission_rows(gradebook)
        for student_id in student_ids:
            late_policy.extensions.pop(student_id, None)
            late_policy.deadlines.pop(student_id, None)
            if isinstance(extension, datetime):
                late_policy.deadlines[student_id] = deadline
            else:
                late_policy.extensions[student_id] = extension.total_seconds()
            if student_id in submissions:
                submissions[student_id].extension = deadline - due_date or None
        assignment.save_late_policy(late_policy)
        gradebook.db.commit()
    _refresh_grades(assignment)
    return CommandResult(
        summary=[f"{name} is due at {format_time(deadline, zone)} for {', '.join(student_ids)}."]
    )


def _refresh_grades(assignment: Assignment) -> None:
    """Update the penalties that formgrader shows."""
    if assignment.list_student_ids("autograded"):
        load_final_grades(assignment)
