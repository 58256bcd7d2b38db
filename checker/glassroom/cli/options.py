"""The parser class and the options that several subcommands share."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .streams import print_output

type Handler = Callable[[argparse.Namespace], int]  # Returns the exit code.
type Subparsers = argparse._SubParsersAction[CommandParser]


class CommandParser(argparse.ArgumentParser):
    """With `intermixed`, positional arguments may follow options, as in `grade a.zip --jobs 2 b.zip`."""

    intermixed = False

    def parse_known_args(
        self, args: Iterable[str] | None = None, namespace: Any = None
    ) -> tuple[Any, list[str]]:
        parse = super().parse_known_intermixed_args if self.intermixed else super().parse_known_args
        return parse(args, namespace)

    def print_help(self, file: object = None) -> None:
        print_output(self.format_help(), end="")  # argparse would ignore a write error.


def add_verbose_option(parser: argparse.ArgumentParser) -> None:
    # With a default, a subcommand's value would overwrite a --verbose that precedes the subcommand.
    parser.add_argument(
        "-v", "--verbose", action="store_true", default=argparse.SUPPRESS, help="log details to stderr"
    )


def add_command(
    commands: Subparsers,
    name: str,
    summary: str,
    handler: Handler,
    formats: Sequence[str] = ("text", "json"),
) -> CommandParser:
    """Add a subcommand that has `--format` and `--verbose`. `formats[0]` is the default format."""
    parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    parser.add_argument("--format", choices=formats, default=formats[0])
    add_verbose_option(parser)
    parser.set_defaults(handler=handler)
    return parser


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="answers to run at once (default: as CPU and memory allow)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the answers on this Dask cluster")
