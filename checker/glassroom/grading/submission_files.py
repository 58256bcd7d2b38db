"""Find the notebooks in files, directories and zips. Zips are read in memory, never extracted."""

import copy
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ..common.errors import InputError
from ..common.files import MAX_FILE_BYTES, is_ignored_path, read_bytes
from ..common.notebook_io import Notebook, parse_notebook

MAX_NOTEBOOKS = 50  # From one student.
NOT_COLLECTED_PREFIX = b"Not collected. "  # Starts a placeholder file. The reason follows.
NamedNotebook = tuple[str, Notebook | InputError]
_UTF8_FLAG = 0x800
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


@dataclass(frozen=True)
class SubmittedFile:
    """`path` is relative to the containing directory or zip, and is never opened.

    `modified_at` is in UTC, without a zone, or None if the source does not give one.
    """

    name: str
    path: PurePosixPath
    read: Callable[[], bytes]
    modified_at: datetime | None = None

    @property
    def suffix(self) -> str:
        """Browsers save a notebook as .ipynb.json or .ipynb.txt."""
        name = self.path.name.lower()
        return ".ipynb" if name.endswith((".ipynb.json", ".ipynb.txt")) else self.path.suffix.lower()


def list_files(source: Path) -> list[SubmittedFile]:
    """List a directory or a zip, without ignored paths. A symlink is not followed: it could expose the secret."""
    if not source.is_dir():
        return _list_zip_members(source, str(source))
    paths = (path for path in sorted(source.rglob("*")) if path.is_symlink() or path.is_file())
    named_entries = ((path, PurePosixPath(path.relative_to(source).as_posix())) for path in paths)
    return [
        SubmittedFile(str(path), name, partial(_read_unless_symlink, path), get_modification_time(path))
        for path, name in named_entries
        if not is_ignored_path(name)
    ]


def get_modification_time(path: Path) -> datetime:
    return datetime.fromtimestamp(path.lstat().st_mtime, UTC).replace(tzinfo=None)


def _get_member_time(member: zipfile.ZipInfo) -> datetime | None:
    """A zip stores local time without a zone. Tools that store no time write the year 1980."""
    try:
        local_time = datetime(*member.date_time)
    except ValueError:
        return None
    return local_time.astimezone(UTC).replace(tzinfo=None) if local_time.year > 1980 else None


def _read_unless_symlink(path: Path) -> bytes:
    if path.is_symlink():
        raise InputError(f"{path} is a link, which is not followed. Put the file itself there.")
    return read_bytes(path)


def _decode_member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:  # macOS writes UTF-8 without it.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))


def _list_zip_members(source: Path | IO[bytes], name: str, is_nested: bool = False) -> list[SubmittedFile]:
    try:
        archive = zipfile.ZipFile(source)
    except _ZIP_ERRORS as error:
        raise InputError(f"Cannot read {name} as a zip: {error}") from None
    named_entries = ((member, _decode_member_path(member)) for member in archive.infolist())
    members = sorted(
        (
            (member, path)
            for member, path in named_entries
            if path.name and not member.is_dir() and not is_ignored_path(path)
        ),
        key=lambda member: member[1],
    )
    sizes = [member.file_size for member, path in members if path.suffix.lower() == ".ipynb"]
    if is_nested and (len(sizes) > MAX_NOTEBOOKS or sum(sizes) > MAX_FILE_BYTES):
        raise InputError(
            f"{name} holds over {MAX_NOTEBOOKS} notebooks, or over {MAX_FILE_BYTES // 10**6} MB of them."
        )
    return [
        SubmittedFile(
            f"{name}/{path}",
            path,
            partial(_read_member, archive, member, f"{name}/{path}"),
            _get_member_time(member),
        )
        for member, path in members
    ]


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    if member.file_size > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB")
    # Other methods have no output limit.
    if member.compress_type not in (
        zipfile.ZIP_STORED,
        zipfile.ZIP_DEFLATED,
    ):
        raise InputError(f"Cannot unpack {name}: it is not compressed with Deflate. Zip it again as usual.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except _ZIP_ERRORS as error:
        raise InputError(f"Cannot unpack {name}: {error}") from None


def _raise_error(error: InputError) -> bytes:
    raise error


def iter_notebook_files(files: Iterable[SubmittedFile]) -> Iterator[SubmittedFile]:
    """Yield the notebooks among `files` and inside their zips. For an invalid zip, `read` raises the error."""
    for file in files:
        if file.suffix == ".ipynb":
            yield file
        elif file.suffix == ".zip":
            try:
                inner_files = [
                    f
                    for f in _list_zip_members(io.BytesIO(file.read()), file.name, True)
                    if f.suffix == ".ipynb"
                ]
                if not inner_files:
                    raise InputError(f"{file.name} holds no notebook.")
            except InputError as error:
                inner_files = [copy.replace(file, read=partial(_raise_error, error))]
            yield from inner_files


def iter_parsed_notebooks(files: Iterable[SubmittedFile]) -> Iterator[NamedNotebook]:
    """Yield each notebook's name with its content, or with the error that reading it raised."""
    for file in iter_notebook_files(files):
        try:
            if (data := file.read()).startswith(NOT_COLLECTED_PREFIX):
                raise InputError(data[:500].decode(errors="replace"))
            yield file.name, parse_notebook(data, file.name)
        except InputError as error:
            yield file.name, error


def find_notebooks(paths: Iterable[str | Path]) -> Iterator[NamedNotebook]:
    """`paths` come from the user and are trusted: symlinks are followed, and zips may have any size."""
    for path in map(Path, paths):
        try:
            if path.is_dir():
                yield from find_notebooks(f.name for f in list_files(path) if f.suffix in (".ipynb", ".zip"))
            elif path.suffix.lower() != ".zip":
                yield str(path), parse_notebook(read_bytes(path), path)
            elif inner_files := [file for file in list_files(path) if file.suffix in (".ipynb", ".zip")]:
                yield from iter_parsed_notebooks(inner_files)
            else:
                raise InputError(f"{path} holds no notebook.")
        except InputError as error:
            yield str(path), error
