"""`glassroom doctor`."""

from argparse import Namespace

from .formatters import format_diagnosis, print_result
from .options import Subparsers, add_command
lazy from .diagnosis import diagnose


def add_commands(commands: Subparsers) -> None:
    add_command(commands, "doctor", "Check the installation, and list missing components.", _run_doctor)


def _run_doctor(args: Namespace) -> int:
    diagnosis = diagnose()
    print_result(diagnosis, args.format, format_diagnosis)
    return diagnosis.exit_code
