"""Write to standard output and standard error, either of which may be a full disk or a closed pipe."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..common.errors import GlassroomError


def print_output(text: str, end: str = "\n") -> None:
    """Write `text` and `end` to standard output, or raise GlassroomError."""
    if sys.stdout is None:
        raise GlassroomError("Cannot write to standard output: it is closed")
    text += end
    try:
        # Unbuffered output ignores a partial write. Writing the last character separately reports the error.
        print(text[:-1], end=text[-1:], flush=True)
    except OSError as error:
        raise GlassroomError(f"Cannot write to standard output: {error.strerror}") from None


def _discard_unwritable_output() -> None:
    """Python flushes both streams again at exit, where a failure prints a traceback and sets exit code 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError), open(os.devnull, "wb") as null_device:  # noqa: PTH123
                os.dup2(null_device.fileno(), stream.fileno())


@contextmanager
def configure_streams() -> Iterator[logging.Logger]:
    """Encode standard output as UTF-8, and log warnings to standard error. Yields the package's logger."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    logger, handler = logging.getLogger("glassroom"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("glassroom: %(message)s"))
    previous_level = logger.level
    logger.setLevel(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield logger
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)
        _discard_unwritable_output()
