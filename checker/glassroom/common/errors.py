"""The exceptions whose messages are shown to users, and the formatting of other exceptions."""

import logging
import re
import shutil

from .text import replace_surrogates, strip_control_characters

_MAX_EXCEPTION_LENGTH = 200
logger = logging.getLogger(__name__)


class GlassroomError(Exception):
    """A command failed. The message names the cause and, if there is one, the fix."""


class InputError(GlassroomError):
    """One file or cell is invalid. The rest of a batch can still be processed."""


def format_os_error(error: OSError, default_path: object) -> str:
    """Format `error` as "path: reason", on one line. `default_path` is for an error that names no file."""
    if isinstance(error, shutil.Error) and isinstance(error.args[0], list):  # `copytree` lists every file.
        _, target, message = error.args[0][0]
        return f"{target}: {re.sub(r'^\[Errno \d+\] ([^:]+).*', r'\1', message)}"
    return f"{error.filename2 or error.filename or default_path}: {error.strerror or error}"


def report_internal_error(error: Exception) -> str:
    """Log the traceback of the unexpected `error` at debug level, and return a one-line message that names it."""
    logger.debug("Internal error:", exc_info=error)
    summary = replace_surrogates(strip_control_characters(f"{type(error).__name__}: {error}"))[
        :_MAX_EXCEPTION_LENGTH
    ]
    return f"Internal error in Glassroom ({summary.rstrip(': ')}). Run with --verbose for the traceback."
