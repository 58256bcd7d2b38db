"""Install Glassroom into .venv beside this file, and then use it. Needs only Python 3.15 or later.

python run.py lab [DIR]     open the course in JupyterLab; any other glassroom command works too
python run.py test [ARGS]   also install the test tools and a browser, and run pytest; --cov adds coverage
python run.py setup         install all that `test` does, and stop

`test` and `setup` also need Node.js 26 or later.
"""

from __future__ import annotations  # So that an older Python reaches the version check.

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

MIN_PYTHON_VERSION = (3, 15)
MIN_NODE_VERSION = 26
ROOT = Path(__file__).resolve().parent
VENV_DIRECTORY = ROOT / ".venv"
PYTHON = VENV_DIRECTORY / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "constraints.txt"
DEBIAN_PACKAGES = ["libegl1", "libgles2", "libgl1", "libgl1-mesa-dri", "firefox-esr", "xvfb", "xauth"]
_FIND_BROWSER = "from glassroom.browser.launch import has_browser; raise SystemExit(not has_browser())"


def command_succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def prepare_venv() -> None:
    """Create the virtual environment, or recreate it if its interpreter is missing or too old."""
    version_check = f"import sys; sys.exit(sys.version_info < {MIN_PYTHON_VERSION})"
    is_supported = PYTHON.exists() and command_succeeds(PYTHON, "-c", version_check)
    if not is_supported or not command_succeeds(PYTHON, "-m", "pip", "--version"):
        is_obsolete = not is_supported and (VENV_DIRECTORY / "pyvenv.cfg").exists()
        venv.create(VENV_DIRECTORY, clear=is_obsolete, with_pip=True, symlinks=os.name != "nt")


def install_package(is_dev: bool) -> None:
    """The install is editable, so it is repeated only when Python, the dependencies or the lab extension change."""
    input_paths = [ROOT / "pyproject.toml", CONSTRAINTS, *sorted(ROOT.glob("widgets/labextension/**/*.js*"))]
    inputs = [bytes(ROOT), bytes(sys.version_info[:2]), *(path.read_bytes() for path in input_paths)]
    digest = hashlib.sha256(b"".join(inputs)).hexdigest()
    stamp = VENV_DIRECTORY / "glassroom-installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() in (f"{digest} {is_dev}", f"{digest} True"):
        return
    print(f"Installing Glassroom into {VENV_DIRECTORY}. This takes a few minutes, once.", flush=True)
    prepare_venv()
    target = [".[dev]", "--constraint", CONSTRAINTS.name] if is_dev else ["."]
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", *target], cwd=ROOT, check=True)
    stamp.write_text(f"{digest} {is_dev}")


def find_npm() -> str:
    """Return the path of npm. Exit if npm is missing, or Node.js is older than MIN_NODE_VERSION."""
    node, npm = shutil.which("node"), shutil.which("npm")
    requirement = f"Developing Glassroom needs Node.js {MIN_NODE_VERSION} or later (https://nodejs.org)"
    if not node or not npm:
        sys.exit(f"{requirement}, and `{'npm' if node else 'node'}` is not on PATH.")
    version = subprocess.check_output([node, "--version"], text=True).strip().lstrip("v")
    if int(version.split(".")[0]) < MIN_NODE_VERSION:
        sys.exit(f"{requirement}, and {node} is {version}.")
    return npm


def is_debian() -> bool:
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().splitlines()


def apt_install(*packages: str) -> None:
    if missing_packages := [package for package in packages if not command_succeeds("dpkg", "-s", package)]:
        print(f"Installing {', '.join(missing_packages)} for the tests.", flush=True)
        sudo = [] if os.geteuid() == 0 else ["sudo"]
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "-y", *missing_packages], check=True, stdout=subprocess.DEVNULL)


def install_test_tools(npm: str) -> list[str]:
    """Install the tools that this system supports, and return the pytest markers to exclude."""
    has_browser = command_succeeds(PYTHON, "-c", _FIND_BROWSER)
    if is_debian():
        browser = [] if has_browser else ["chromium"]
        apt_install(*browser, *DEBIAN_PACKAGES)
    elif not has_browser:
        subprocess.run(
            [PYTHON, "-m", "playwright", "install", "--with-deps", "--no-shell", "chromium"], check=True
        )
    lock, stamp = ROOT / "package-lock.json", ROOT / "node_modules/glassroom-installed"
    if not (stamp.exists() and stamp.read_bytes() == lock.read_bytes()):
        subprocess.run([npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=ROOT, check=True)
        stamp.write_bytes(lock.read_bytes())
    return [] if is_debian() else ["mesa", "firefox"]


def main(arguments: list[str]) -> int:
    if sys.version_info < MIN_PYTHON_VERSION:
        sys.exit(f"Glassroom needs Python 3.15 or later, and this is {sys.version.split()[0]}.")
    if not arguments:
        sys.exit(__doc__)
    is_dev = arguments[0] in ("test", "setup")
    try:
        npm = find_npm() if is_dev else None
        install_package(is_dev)
        excluded_markers = install_test_tools(npm) if npm else []
    except subprocess.CalledProcessError as error:
        sys.exit(f"Installing failed at: {' '.join(map(str, error.cmd))}")
    except OSError as error:
        sys.exit(f"Installing failed: {error}")
    if arguments[0] == "setup":
        return 0
    if excluded_markers:
        print(
            f"Leaving out the tests marked {', '.join(excluded_markers)}: their tools are installed only on Debian."
        )
    selection = (
        ["-m", " and ".join(f"not {marker}" for marker in excluded_markers)] if excluded_markers else []
    )
    # Each worker has a browser, and a browser keeps more than one core busy.
    if arguments[1:] in ([], ["--cov"]):
        selection += ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
    module = ["pytest", *selection, *arguments[1:]] if is_dev else ["glassroom", *arguments]
    with subprocess.Popen([PYTHON, "-m", *module], cwd=ROOT if is_dev else None) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:
                continue  # The child gets Ctrl-C too, and JupyterLab asks before it stops.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
