"""The `glassroom` command. Its modules import their dependencies lazily, so that `--help` is instant."""

import argparse
import logging
from collections.abc import Sequence
lazy from importlib import metadata

from ..common.errors import GlassroomError, format_os_error, report_internal_error
from . import authoring, check, classroom, doctor, grade, workspace
from .options import CommandParser, add_verbose_option
from .streams import configure_streams, print_output


class _VersionAction(argparse.Action):
    """Unlike `action="version"`, reads the package metadata only when the option is given."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print_output(f"glassroom {metadata.version('glassroom')}")
        parser.exit()


def build_parser() -> CommandParser:
    parser = CommandParser(
        prog="glassroom",
        description="Learn, check and grade WebGL best practice on a row of virtual devices.",
        epilog="Exit status: 0 if all is well, 1 for findings, 2 if the job could not be done.",
    )
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="show the version and exit")
    add_verbose_option(parser)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for module in (workspace, check, grade, classroom, authoring, doctor):
        module.add_commands(commands)
    return parser


def _parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = build_parser()
    args = argparse.Namespace()
    _, unknown_arguments = parser.parse_known_args(argv, args)
    if args.command == "lab":
        args.lab_options = unknown_arguments
    elif unknown_arguments:
        parser.error(f"unrecognized arguments: {' '.join(unknown_arguments)}")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv` (default: `sys.argv[1:]`), and return its exit code."""
    with configure_streams() as logger:
        try:
            args = _parse_arguments(argv)
            if "verbose" in args:
                logger.setLevel(logging.DEBUG)
            exit_code: int = args.handler(args)
            return exit_code
        except GlassroomError as error:
            logger.error("%s", error)
        except OSError as error:
            logger.error("Cannot use %s", format_os_error(error, "a file"))
            logger.debug("The error was raised here:", exc_info=True)
        except Exception as error:  # Python's own exit code would be 1, which means findings.
            logger.error("%s", report_internal_error(error))
        except KeyboardInterrupt:
            return 130
        return 2
