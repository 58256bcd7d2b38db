"""Find a Chromium-family browser."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ..common.errors import GlassroomError

BROWSER_ENV_VAR = "GLASSROOM_BROWSER"
_COMMAND_NAMES = [
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    *("microsoft-edge", "microsoft-edge-stable", "msedge"),
]


def _iter_candidate_paths() -> Iterator[Path]:
    yield from (Path(executable) for name in _COMMAND_NAMES if (executable := shutil.which(name)))
    for directory in (Path("/Applications"), Path.home() / "Applications"):
        for name in ("Chromium", "Google Chrome", "Microsoft Edge"):
            yield directory / f"{name}.app/Contents/MacOS/{name}"
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        if root := os.environ.get(variable):
            for vendor in ("Chromium", "Google/Chrome"):
                yield Path(root, vendor, "Application/chrome.exe")
            yield Path(root, "Microsoft/Edge/Application/msedge.exe")


def find_browser() -> str | None:
    """Return the browser that BROWSER_ENV_VAR names, or an installed one. None selects Playwright's own."""
    if command := os.environ.get(BROWSER_ENV_VAR):
        if executable := shutil.which(command):
            return executable
        raise GlassroomError(f"{BROWSER_ENV_VAR} is set to '{command}', which is not an executable.")
    return next((str(path) for path in _iter_candidate_paths() if path.is_file()), None)


def format_install_instructions() -> str:
    return (
        "No Chromium, Chrome or Edge was found. Install one of them (Debian: `sudo apt install chromium`), "
        f'or run `"{sys.executable}" -m playwright install chromium`, or set {BROWSER_ENV_VAR} to the path of one.'
    )
