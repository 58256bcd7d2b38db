"""`glassroom class`: the subcommands that work on a class."""

import argparse
import logging
import math
from argparse import Namespace
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from ..common.errors import GlassroomError, format_os_error
from ..common.files import write_atomically
from ..common.progress import show_progress
from ..common.text import strip_control_characters
from . import authoring, grade
from .formatters import print_command_result
from .options import CommandParser, Subparsers, add_command, add_verbose_option, add_worker_options
from .streams import print_output
lazy from ..classroom.classroom import (
    Classroom,
    create_classroom,
    remove_class_on_error,
    translate_database_errors,
)
lazy from ..classroom.command_result import CommandResult
lazy from ..classroom.commands.assign import create_assignment
lazy from ..classroom.commands.collect import collect_submissions
lazy from ..classroom.commands.deadlines import extend_deadline, set_deadline
lazy from ..classroom.commands.export import export_grades
lazy from ..classroom.commands.feedback import write_feedback
lazy from ..classroom.commands.grade import grade_class
lazy from ..classroom.commands.release import release_assignment
lazy from ..classroom.commands.replay import replay_submission
lazy from ..classroom.commands.report import write_report
lazy from ..classroom.commands.review import review_grades
lazy from ..classroom.commands.roster import drop_students, import_roster, merge_students
lazy from ..classroom.lms.roster import read_roster
lazy from ..classroom.locking import lock_class
lazy from ..classroom.timezones import load_timezone, parse_time, parse_timezone, save_timezone
lazy from ..course.course import Course
lazy from ..grading.gradescope import write_bundle

logger = logging.getLogger(__name__)

# A handler that prints its own output returns the exit code.
type ClassHandler = Callable[[Classroom, Namespace], CommandResult | int]


def _create_number_parser(maximum: float) -> Callable[[str], float]:
    def number(text: str) -> float:  # argparse puts this name in its error message.
        value = float(text)
        if not (math.isfinite(value) and 0 <= value <= maximum and value == round(value, 2)):
            raise argparse.ArgumentTypeError(
                f"{text} is not from 0 to {maximum:g}, with at most two decimals"
            )
        return value

    return number


def _parse_points(text: str) -> tuple[str, float]:
    """Parse `[ID=]N`."""
    exercise_id, _, number = text.rpartition("=")
    try:
        if value := _create_number_parser(1000)(number):
            return exercise_id, value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{number}' is not a number of points above 0")


def _parse_question(text: str) -> tuple[float, str]:
    """Parse `N: TEXT`."""
    points, _, prompt = text.partition(":")
    if not prompt.strip():
        raise argparse.ArgumentTypeError(
            "write its points, a colon and its text, as in '5: Why does it band?'"
        )
    return _parse_points(points)[1], prompt.strip()


def _add_deadline_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--due", metavar="TIME", help="such as '2027-02-01 17:00 Europe/Paris'")
    parser.add_argument(
        "--late-penalty",
        type=_create_number_parser(100),
        metavar="PERCENT",
        help="for each day, or part of one",
    )
    _add_timezone_option(parser)


def _add_timezone_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--timezone", metavar="ZONE", help="the class's time zone, such as Europe/Paris")


def _add_roster_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help="of the roster, if it is not UTF-8, such as cp1252")


def _add_grading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--student", action="append", default=[], metavar="ID", help="only this one; repeatable"
    )
    add_worker_options(parser)


def _add_output_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE")


def _run_in_class(handler: ClassHandler, args: Namespace) -> int:
    classroom = Classroom(args.root)
    try:
        with lock_class(classroom.root), translate_database_errors():
            result = handler(classroom, args)
    except OSError as error:
        raise GlassroomError(f"Cannot use {format_os_error(error, classroom.root)}") from None
    return result if isinstance(result, int) else print_command_result(result, args.format)


def _add_class_command(
    commands: Subparsers,
    name: str,
    summary: str,
    handler: ClassHandler,
    formats: Sequence[str] = ("text", "json"),
    *,
    takes_assignment: bool = True,
) -> CommandParser:
    """Add a subcommand whose `handler` receives the class that `--class` names."""
    parser = add_command(commands, name, summary, lambda args: _run_in_class(handler, args), formats)
    parser.add_argument(
        "-C", "--class", dest="root", default=".", metavar="DIR", help="default: this directory"
    )
    if takes_assignment:
        parser.add_argument("assignment", help="its name, such as week1")
    return parser


def add_commands(parent_commands: Subparsers) -> None:
    summary = "Run a class with nbgrader."
    group = parent_commands.add_parser("class", help=summary, description=summary)
    group.epilog = "The usual order: create, assign, release, collect, grade, feedback, export."
    add_verbose_option(group)
    commands = group.add_subparsers(dest="subcommand", required=True, metavar="COMMAND")

    parser = add_command(
        commands, "create", "Create a class's directory, which is an nbgrader course.", _run_create
    )
    parser.add_argument("directory", type=Path)
    parser.add_argument("--roster", type=Path, metavar="CSV")
    parser.add_argument("--id", help="the course's id in the exchange (default: the directory's name)")
    parser.add_argument("--exchange", type=Path, metavar="DIR", help="the directory of nbgrader's exchange")
    _add_timezone_option(parser)
    _add_roster_options(parser)

    summary = "Add or update students, from a spreadsheet's, Canvas's or Moodle's CSV."
    parser = _add_class_command(commands, "roster", summary, _run_roster, takes_assignment=False)
    parser.add_argument("roster", type=Path, metavar="CSV")
    parser.add_argument(
        "--assignment", metavar="NAME", help="the groups and anonymous ids are for this assignment only"
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace a name or number that contradicts a matching row"
    )
    _add_roster_options(parser)

    summary = "Merge two student records, with all of their work."
    parser = _add_class_command(commands, "merge", summary, _run_merge, takes_assignment=False)
    parser.add_argument("source", metavar="OLD", help="the id that becomes an alias")
    parser.add_argument("target", metavar="STUDENT", help="the id that stays")
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="[ASSIGNMENT=]ID",
        help="whose work counts where both have some; repeatable",
    )

    summary = "Leave students out of grading, reports and exports. Their work is kept."
    parser = _add_class_command(commands, "drop", summary, _run_drop, takes_assignment=False)
    parser.add_argument("students", nargs="+", metavar="STUDENT")
    parser.add_argument("--undo", action="store_true", help="restore them")

    summary = "Create an assignment from lessons and single exercises."
    parser = _add_class_command(commands, "assign", summary, _run_assign)
    parser.add_argument(
        "items", nargs="+", metavar="ITEM", help="a lesson, such as 01-limits, or an exercise"
    )
    parser.add_argument("--course", type=Path, metavar="DIR", help="also look in this course of your own")
    parser.add_argument(
        "--points", type=_parse_points, action="append", default=[], metavar="[ID=]N", help="repeatable"
    )
    parser.add_argument(
        "--question",
        type=_parse_question,
        action="append",
        default=[],
        metavar="'N: TEXT'",
        help="repeatable",
    )
    _add_deadline_options(parser)

    summary = "Show or change an assignment's due date and late penalty."
    _add_deadline_options(_add_class_command(commands, "deadline", summary, _run_deadline))

    parser = _add_class_command(commands, "extend", "Extend the deadline for some students.", _run_extend)
    parser.add_argument("students", nargs="+", metavar="STUDENT")
    amount = parser.add_mutually_exclusive_group(required=True)
    amount.add_argument(
        "--days", type=_create_number_parser(1000), metavar="N", help="0 removes an extension"
    )
    amount.add_argument("--until", metavar="TIME")

    summary = "Write the students' copy, and put it in the exchange if there is one."
    parser = _add_class_command(commands, "release", summary, _run_release)
    parser.add_argument("--force", action="store_true", help="replace an earlier release")

    parser = _add_class_command(commands, "collect", "Collect the students' submissions.", _run_collect)
    parser.add_argument(
        "source", nargs="?", type=Path, help="a directory, or a Canvas or Moodle zip (default: the exchange)"
    )
    parser.add_argument(
        "--replace",
        action="append",
        default=[],
        metavar="ID",
        help="take this student's work even if it is older",
    )

    summary = "Grade what is new or has changed. It may be stopped and run again."
    parser = _add_class_command(commands, "grade", summary, _run_grade)
    parser.add_argument("--regrade", action="store_true", help="run every answer again, and list each change")
    _add_grading_options(parser)

    summary = "List, keep or discard the manual grades whose answer or question has changed."
    parser = _add_class_command(commands, "review", summary, _run_review)
    for option in ("--student", "--question"):
        parser.add_argument(
            option, action="append", default=[], metavar="ID", help="only this one; repeatable"
        )
    decision = parser.add_mutually_exclusive_group()
    for name, meaning in (("keep", "confirm them for the current work"), ("discard", "delete them")):
        decision.add_argument(f"--{name}", dest="decision", action="store_const", const=name, help=meaning)

    summary = "Write each student's page of scores, comments, images and findings."
    parser = _add_class_command(commands, "feedback", summary, _run_feedback)
    parser.add_argument("--release", action="store_true", help="also return it through the exchange")
    _add_grading_options(parser)

    formats = ("exercises", "canvas", "moodle")
    _add_output_option(
        _add_class_command(commands, "export", "Write the grades as CSV.", _run_export, formats)
    )

    summary = "Write a page on the scores, the most frequent findings, and matching answers."
    _add_output_option(_add_class_command(commands, "report", summary, _run_report))

    summary = "Run one student's answers again, and compare with the grade book."
    parser = _add_class_command(commands, "replay", summary, _run_replay)
    parser.add_argument("student")
    _add_output_option(parser)

    summary = "Write a Gradescope autograder bundle."
    _add_output_option(_add_class_command(commands, "gradescope", summary, _run_gradescope))

    grade.add_class_commands(commands)
    authoring.add_class_commands(commands)


def _run_create(args: Namespace) -> int:
    students = read_roster(args.roster, args.encoding) if args.roster else []
    timezone = parse_timezone(args.timezone) if args.timezone else None
    with remove_class_on_error(args.directory), translate_database_errors():
        classroom = create_classroom(args.directory, args.id, args.exchange)
        if timezone:
            save_timezone(classroom.root, timezone)
        result = import_roster(classroom, students) if students else CommandResult()
    result.summary.append(f"Made {classroom.root}. Go there, and run `glassroom class assign`.")
    return print_command_result(result, args.format)


def _run_roster(classroom: Classroom, args: Namespace) -> CommandResult:
    return import_roster(classroom, read_roster(args.roster, args.encoding), args.assignment, args.overwrite)


def _run_merge(classroom: Classroom, args: Namespace) -> CommandResult:
    return merge_students(classroom, args.source, args.target, args.keep)


def _run_drop(classroom: Classroom, args: Namespace) -> CommandResult:
    return drop_students(classroom, args.students, args.undo)


def _parse_deadline(classroom: Classroom, args: Namespace) -> tuple[datetime | None, ZoneInfo | None]:
    timezone = parse_timezone(args.timezone) if args.timezone else None
    return parse_time(args.due, timezone or load_timezone(classroom.root)) if args.due else None, timezone


def _run_assign(classroom: Classroom, args: Namespace) -> CommandResult:
    due, timezone = _parse_deadline(classroom, args)  # First, so that an invalid value changes nothing.
    result = create_assignment(
        classroom,
        args.assignment,
        args.items,
        course=Course(args.course) if args.course else None,
        points=dict(args.points),
        questions=args.question,
    )
    result.summary += set_deadline(classroom, args.assignment, due, args.late_penalty, timezone).summary
    return result


def _run_deadline(classroom: Classroom, args: Namespace) -> CommandResult:
    due, timezone = _parse_deadline(classroom, args)
    return set_deadline(classroom, args.assignment, due, args.late_penalty, timezone)


def _run_extend(classroom: Classroom, args: Namespace) -> CommandResult:
    zone = load_timezone(classroom.root)
    extension = timedelta(days=args.days) if args.until is None else parse_time(args.until, zone)
    return extend_deadline(classroom, args.assignment, args.students, extension)


def _run_release(classroom: Classroom, args: Namespace) -> CommandResult:
    return release_assignment(classroom, args.assignment, args.force)


def _run_collect(classroom: Classroom, args: Namespace) -> CommandResult:
    with show_progress("students") as progress:
        return collect_submissions(classroom, args.assignment, args.source, progress, args.replace)


def _run_grade(classroom: Classroom, args: Namespace) -> CommandResult:
    with show_progress("students") as progress:
        return grade_class(
            classroom,
            args.assignment,
            students=args.student,
            regrade=args.regrade,
            jobs=args.jobs,
            scheduler=args.scheduler,
            progress=progress,
        )


def _run_review(classroom: Classroom, args: Namespace) -> CommandResult:
    return review_grades(classroom, args.assignment, args.student, args.question, args.decision)


def _run_feedback(classroom: Classroom, args: Namespace) -> CommandResult:
    with show_progress("students") as progress:
        return write_feedback(
            classroom,
            args.assignment,
            release=args.release,
            students=args.student,
            jobs=args.jobs,
            scheduler=args.scheduler,
            progress=progress,
        )


def _run_export(classroom: Classroom, args: Namespace) -> int:
    """Standard output holds only the CSV, so problems go to standard error."""
    sheet, result = export_grades(classroom, args.assignment, args.format)
    if args.output:  # Excel needs the byte order mark to read UTF-8.
        write_atomically(args.output, "\ufeff" + sheet)
    else:
        print_output(sheet, end="")
    for message in (*result.notes, *result.problems):
        logger.warning(strip_control_characters(message))
    return result.exit_code


def _run_report(classroom: Classroom, args: Namespace) -> CommandResult:
    return write_report(classroom, args.assignment, args.output)


def _run_replay(classroom: Classroom, args: Namespace) -> CommandResult:
    return replay_submission(classroom, args.assignment, args.student, args.output)


def _run_gradescope(classroom: Classroom, args: Namespace) -> CommandResult:
    assignment = classroom.get_assignment(args.assignment)
    release_directory = assignment.get_directory("release")
    if not assignment.exercises or not release_directory.is_dir():
        raise GlassroomError(f"{release_directory} holds no exercise to bundle.")
    path = args.output or classroom.root / f"{assignment.name}-gradescope.zip"
    write_bundle(release_directory, assignment.secret, path)
    points = sum(e.config.points for exercises in assignment.exercises.values() for e in exercises)
    return CommandResult(
        summary=[f"Wrote {path}, for {points:g} autograder points. It holds the class's secret."]
    )
