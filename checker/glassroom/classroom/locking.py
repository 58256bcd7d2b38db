"""Mutual exclusion between the commands that work on one class, and their scratch directories."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..common.errors import GlassroomError
from .state import STATE_DIRECTORY

LOCK_TIMEOUT_SECONDS = 10
_DRAFTS = Path(STATE_DIRECTORY, "drafts")


@contextmanager
def lock_class(root: Path) -> Iterator[None]:
    """Re-entrant within a thread. The operating system releases the lock of a process that is killed."""
    (root / STATE_DIRECTORY).mkdir(0o700, exist_ok=True)
    lock = FileLock(root.resolve() / STATE_DIRECTORY / "lock", is_singleton=True)
    try:
        acquired_lock = lock.acquire(LOCK_TIMEOUT_SECONDS)
    except Timeout:
        raise GlassroomError(
            f"Another command is working on the class in {root}. Run this one again when that has finished."
        ) from None
    with acquired_lock:
        if lock.lock_counter == 1:
            shutil.rmtree(root / _DRAFTS, ignore_errors=True)  # Left by a command that was killed.
        yield


@contextmanager
def create_draft_directory(root: Path) -> Iterator[Path]:
    """Yield an empty directory on the class's file system, from which results can be renamed into place."""
    with lock_class(root):
        (root / _DRAFTS).mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root / _DRAFTS) as directory:
            yield Path(directory)
