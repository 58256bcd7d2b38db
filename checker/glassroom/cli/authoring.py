"""`glassroom verify`, and the `glassroom class` subcommands that create courses and exercises."""

import argparse
from argparse import Namespace
from pathlib import Path

from ..browser.renderers import DEFAULT_RENDERER, RENDERERS
from ..common.progress import show_progress
from .formatters import format_verification, print_command_result, print_result
from .options import Subparsers, add_command
lazy from ..classroom.command_result import CommandResult
lazy from ..course.scaffold import DEFAULT_TEMPLATE_ID, FIRST_EXERCISE_ID, create_course, create_exercise
lazy from ..course.variants import create_variant
lazy from ..course.verification import verify


def add_commands(commands: Subparsers) -> None:
    parser = add_command(commands, "verify", "Verify that a course's exercises grade correctly.", _run_verify)
    parser.add_argument(
        "course", nargs="?", help="a directory with notebooks/ and solutions/ (default: the built-in course)"
    )
    parser.add_argument("--only", action="append", default=[], metavar="ID", help="one exercise; repeatable")
    parser.add_argument("--renderer", action="append", choices=RENDERERS, help="repeatable")
    parser.add_argument("--seeds", type=int, default=2, metavar="N", help="default: %(default)s")
    parser.add_argument("--sync", action="store_true", help="first copy the starters into the lessons")
    parser.add_argument(
        "--exhaustive", action="store_true", help="run the sample answers on every renderer and seed"
    )


def _add_destination_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--course", type=Path, required=True, metavar="DIR", help="created if it is missing")
    parser.add_argument("--lesson", metavar="NAME", help="the lesson to add it to (default: the last)")


def add_class_commands(commands: Subparsers) -> None:
    summary = "Start a course of your own, with a lesson and an exercise."
    parser = add_command(commands, "new-course", summary, _run_new_course)
    parser.add_argument("course", type=Path, metavar="DIR")

    summary = "Add an exercise to your course, as a copy to rewrite."
    parser = add_command(commands, "new-exercise", summary, _run_new_exercise)
    parser.add_argument("id")
    parser.add_argument("--like", metavar="ID", help="the exercise to copy")
    _add_destination_options(parser)

    summary = "Add a private variant of one of Glassroom's exercises to your course."
    parser = add_command(commands, "variant", summary, _run_variant)
    parser.add_argument("like", metavar="EXERCISE")
    parser.add_argument("--as", dest="id", metavar="ID", help="default: EXERCISE-variant")
    _add_destination_options(parser)


def _run_verify(args: Namespace) -> int:
    with show_progress("exercises") as progress:
        report = verify(
            args.course,
            only=args.only,
            seeds=args.seeds,
            sync=args.sync,
            exhaustive=args.exhaustive,
            renderers=args.renderer or [DEFAULT_RENDERER],
            progress=progress,
        )
    print_result(report, args.format, format_verification)
    return report.exit_code


def _print_next_steps(args: Namespace, exercise_id: str, lesson: object) -> int:
    summary = [
        f"Set {exercise_id} in {lesson}.",
        f"In {args.course}, rewrite notebooks/exercises/{exercise_id} and solutions/{exercise_id}, "
        "and run `glassroom verify . --sync`.",
    ]
    return print_command_result(CommandResult(summary=summary), args.format)


def _run_new_course(args: Namespace) -> int:
    return _print_next_steps(args, FIRST_EXERCISE_ID, create_course(args.course))


def _run_new_exercise(args: Namespace) -> int:
    return _print_next_steps(
        args, args.id, create_exercise(args.course, args.id, args.like or DEFAULT_TEMPLATE_ID, args.lesson)
    )


def _run_variant(args: Namespace) -> int:
    exercise_id = args.id or f"{args.like}-variant"
    lesson = create_variant(args.course, args.like, exercise_id, args.lesson)
    summary = f"Set {exercise_id} in {lesson}. It is sound, and the published answers earn nothing on it."
    return print_command_result(CommandResult(summary=[summary]), args.format)
