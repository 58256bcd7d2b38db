"""Expand the targets of `check` into files, and the files into programs."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from ..browser.page_server import serve_directory
from ..common.errors import GlassroomError, InputError
from ..common.files import get_absolute_path, is_ignored_path, read_bytes
from ..common.notebook_io import find_webgl_cells, parse_notebook
from ..course.course import PRACTICE_SEED, load_adjacent_course
from ..course.playground import create_playground_program
from ..devices import DEFAULT_DEVICE_NAMES
from ..execution.job import Script
from ..execution.program import Program
from ..findings import is_url
from ..sources.pages import DirectorySources, WebSources
from ..sources.site import PAGE_SUFFIXES
from ..sources.web_text import decode_web_text

_TARGET_SUFFIXES = (*PAGE_SUFFIXES, ".ipynb", ".js")
_SCRIPT_TAG = re.compile(r"""<script\b[^>]*?\ssrc\s*=\s*["']?([^"'>?#]*)""", re.IGNORECASE)
# Matches code that uses WebGL, or that loads other code which might.
_WEBGL_INDICATOR = re.compile(
    r"webgl|canvas|getContext|\bimport\b|\brequire\b|Worker|iframe|\beval\b|\.src\b|[\"'`]script[\"'`]",
    re.IGNORECASE,
)


def _walk_files(directory: Path) -> Iterator[Path]:
    """Skip node_modules and hidden directories without entering them, since they can be very large."""
    for parent, subdirectories, files in os.walk(directory):
        subdirectories[:] = [name for name in subdirectories if not is_ignored_path(Path(name))]
        yield from (Path(parent, name) for name in files if not is_ignored_path(Path(name)))


def expand_target(target: str | Path) -> Sequence[str | Path]:
    """Return the files to check for `target`. A URL is returned as a str."""
    if isinstance(target, str) and is_url(target):
        return [target]
    path = Path(target)
    try:
        is_directory = stat.S_ISDIR(path.stat().st_mode)
    except FileNotFoundError:
        hint = " A URL starts with http:// or https://." if ":" in str(target)[2:] else ""
        raise GlassroomError(f"{target} does not exist.{hint}") from None
    except OSError as error:
        raise GlassroomError(f"Cannot read {path}: {error.strerror}") from None
    if not is_directory:
        if path.suffix.lower() not in _TARGET_SUFFIXES:
            raise GlassroomError(
                f"Cannot check {path}. Expected an .html, .js or .ipynb file, a directory or a URL."
            )
        return [path]
    paths = sorted(
        file for file in _walk_files(path) if file.suffix.lower() in _TARGET_SUFFIXES and file.is_file()
    )
    # If the directory has a page, its scripts are assumed to belong to pages.
    if any(file.suffix.lower() in PAGE_SUFFIXES for file in paths):
        paths = [file for file in paths if file.suffix.lower() != ".js"]
    return [file for file in paths if not _is_non_webgl_page(file)] or paths


def _is_non_webgl_page(page: Path) -> bool:
    """Whether `page` is an HTML page that cannot use WebGL. False if one of its scripts is unreadable."""
    if page.suffix.lower() not in PAGE_SUFFIXES:
        return False
    try:
        markup = decode_web_text(read_bytes(page))
        scripts = [page.parent / unquote(url.strip()) for url in _SCRIPT_TAG.findall(markup)]
        are_scripts_local = all(script.is_relative_to(page.parent) and script.is_file() for script in scripts)
        if _WEBGL_INDICATOR.search(markup) or not are_scripts_local:
            return False
        return not any(_WEBGL_INDICATOR.search(decode_web_text(read_bytes(script))) for script in scripts)
    except InputError, OSError:
        return False


def _iter_cell_programs(notebook: Path) -> Iterator[tuple[Program, Sequence[str]]]:
    """Yield every valid cell's program, and only then raise InputError for the invalid cells."""
    course, errors = load_adjacent_course(notebook.parent), []
    for cell in find_webgl_cells(parse_notebook(read_bytes(notebook), notebook)):
        name = f"{notebook}#cell-{cell.index + 1}"
        try:
            if cell.exercise_id:
                exercise = course.load_exercise(cell.exercise_id)
                yield exercise.create_program(cell.code, PRACTICE_SEED, name), exercise.config.devices
            else:
                yield create_playground_program(name, cell.code, course), DEFAULT_DEVICE_NAMES
        except InputError as error:
            errors.append(f"Cell {cell.index + 1}: {error}")
    if errors:
        raise InputError(" ".join(errors))


def iter_programs(target: str | Path, root: Path | None = None) -> Iterator[tuple[Program, Sequence[str]]]:
    """Yield each program of the file or URL `target`, with the names of its default devices."""
    if isinstance(target, str):
        yield Program(WebSources(target), url=target), DEFAULT_DEVICE_NAMES
    elif target.suffix.lower() in PAGE_SUFFIXES:
        if root and not get_absolute_path(target).is_relative_to(get_absolute_path(root)):
            raise InputError(
                f"{target} is not inside {root}, the directory to serve. Specify another with --root."
            )
        with serve_directory(root or target.parent, target) as (base_url, site):
            yield (
                Program(DirectorySources(target, base_url, site), url=base_url + site.get_url_path(target)),
                DEFAULT_DEVICE_NAMES,
            )
    elif target.suffix.lower() == ".js":
        yield (
            Program.from_script(str(target), Script(decode_web_text(read_bytes(target)))),
            DEFAULT_DEVICE_NAMES,
        )
    else:
        yield from _iter_cell_programs(target)
