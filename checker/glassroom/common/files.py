"""Read and write users' files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import BinaryIO

from .errors import GlassroomError, InputError, format_os_error
from .text import replace_surrogates

MAX_FILE_BYTES = 200_000_000


def is_ignored_path(relative_path: PurePath) -> bool:
    """Whether the path is, or is inside, a hidden file, a macOS resource fork or node_modules."""
    return any(
        part in ("__MACOSX", "node_modules") or (part.startswith(".") and part != "..")
        for part in relative_path.parts
    )


def get_absolute_path(path: Path) -> Path:
    """Return `path` as an absolute path without `..`. Unlike `Path.resolve`, it does not follow symlinks."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None


def normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode_text(data: bytes, name: object) -> str:
    """Decode UTF-8 with an optional byte order mark, and normalize newlines. `name` is for the error message."""
    try:
        return normalize_newlines(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from None


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), path)


@contextmanager
def open_atomically(path: Path, *, private: bool = False, exclusive: bool = False) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` when the block ends, and is deleted if the block raises.

    The file has mode 0600 if `private`, and otherwise the mode of the file that it replaces. With `exclusive`,
    an existing `path` raises FileExistsError. An OSError of the temporary file is raised with the name `path`.
    """
    temporary_path = path.parent / f".{os.urandom(8).hex()}.tmp"
    try:
        if not exclusive and path.exists() and not path.is_file():  # Never replace a device or a named pipe.
            with path.open("wb") as file:
                yield file
            return
        mode = 0o600 if private else 0o666
        with open(temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if not private:
                with suppress(OSError):  # `path` may not exist, or its file system may have no modes.
                    shutil.copymode(path, temporary_path)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if exclusive:
            _link_exclusively(temporary_path, path)
        else:
            temporary_path.replace(path)
    except OSError as error:
        if error.errno and str(error.filename or temporary_path) == str(temporary_path):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def _link_exclusively(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except FileExistsError:
        raise
    except OSError:  # exFAT and some network file systems have no hard links.
        target.touch(exist_ok=False)
        source.replace(target)


def write_atomically(
    path: Path, content: str | bytes, *, private: bool = False, exclusive: bool = False
) -> None:
    """Write `content` with `open_atomically`. Text is encoded as UTF-8, with no newline translation."""
    with open_atomically(path, private=private, exclusive=exclusive) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def copy_atomically(source: str | Path, target: str | Path) -> None:
    """Copy the content alone, so that a copy of a read-only file is writable."""
    write_atomically(Path(target), read_bytes(Path(source)))


def _is_missing(path: Path) -> bool:
    """Unlike `not path.exists()`, false if `path` cannot be examined, so that it is never deleted in doubt."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


@contextmanager
def remove_on_error(*paths: Path) -> Iterator[None]:
    """If the block raises, remove each of `paths` that did not exist before, and its new, empty parents."""
    # Unresolved, `missing/..` would count as new.
    new_paths = [*filter(_is_missing, map(Path.resolve, paths))]
    new_parents = {parent for path in new_paths for parent in path.parents if _is_missing(parent)}
    try:
        yield
    except BaseException:
        for path in new_paths:
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                path.unlink()
        for parent in sorted(new_parents, reverse=True):
            with suppress(OSError):
                parent.rmdir()
        raise


@contextmanager
def prepare_output(path: Path) -> Iterator[None]:
    """Create the parents of the output `path`. On an error, remove what is new; OSError becomes GlassroomError."""
    try:
        with remove_on_error(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            yield
    except OSError as error:
        raise GlassroomError(f"Cannot write {format_os_error(error, path)}") from None


def write_output(path: Path, text: str) -> None:
    """Write a report or a baseline, with a final newline."""
    with prepare_output(path):
        write_atomically(path, replace_surrogates(text) + "\n")
