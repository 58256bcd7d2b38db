"""`glassroom grade` and `glassroom class validate`, which grade notebooks without a class or nbgrader."""

from argparse import Namespace

from ..common.progress import show_progress
from .formatters import format_grades, print_result
from .options import Subparsers, add_command, add_worker_options
from .streams import print_output
lazy from ..grading.api import grade, validate_notebooks
lazy from ..grading.grade_sheet import format_grade_sheet


def add_commands(commands: Subparsers) -> None:
    summary = "Score notebooks, without running their Python."
    parser = add_command(commands, "grade", summary, _run_grade, ("text", "json", "csv"))
    parser.intermixed = True
    parser.epilog = (
        "The grading inputs derive from GLASSROOM_SECRET or, if it is not set, from a private secret that is "
        "created in your data directory. --verbose prints its path."
    )
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a notebook, a directory or a zip")
    parser.add_argument(
        "--course", metavar="DIR", help="your own course, or a released assignment's directory"
    )
    parser.add_argument("--no-cache", action="store_true", help="run every answer, and keep no result")
    add_worker_options(parser)


def add_class_commands(commands: Subparsers) -> None:
    summary = "For students: grade notebooks on the practice inputs."
    parser = add_command(commands, "validate", summary, _run_validate)
    parser.add_argument("notebooks", nargs="+", metavar="NOTEBOOK")


def _run_grade(args: Namespace) -> int:
    with show_progress("submissions") as progress:
        report = grade(
            args.paths,
            course=args.course,
            findings=args.format == "json",
            cache=not args.no_cache,
            jobs=args.jobs,
            scheduler=args.scheduler,
            progress=progress,
        )
    if args.format == "csv":
        print_output(format_grade_sheet(report), end="")
    else:
        print_result(report, args.format, format_grades)
    return report.exit_code


def _run_validate(args: Namespace) -> int:
    report = validate_notebooks(args.notebooks)
    print_result(report, args.format, format_grades)
    return report.exit_code or int(
        any(submission.score != submission.max_score for submission in report.submissions)
    )
