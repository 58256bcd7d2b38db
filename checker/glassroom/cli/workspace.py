"""`glassroom lab` and `glassroom start`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

lazy from jupyter_core.paths import jupyter_runtime_dir
lazy from jupyterlab.labapp import LabApp

from ..common.files import prepare_output, write_atomically
from .formatters import format_workspace, print_result
from .options import Subparsers, add_command
lazy from ..workspace.workspace import start

DEFAULT_WORKSPACE = "~/glassroom-course"


def add_commands(commands: Subparsers) -> None:
    parser = add_command(
        commands, "lab", "Create or update a workspace, and open it in JupyterLab.", _run_lab
    )
    parser.add_argument("directory", nargs="?", default=DEFAULT_WORKSPACE, help="default: %(default)s")
    parser.epilog = "Other options go to JupyterLab, for example --no-browser --port=9000."

    parser = add_command(commands, "start", "Create or update a workspace.", _run_start)
    parser.add_argument("directory")
    parser.add_argument("--solved", action="store_true", help="fill in the reference answers")


def _run_start(args: Namespace) -> int:
    print_result(start(Path(args.directory).expanduser(), solved=args.solved), args.format, format_workspace)
    return 0


def _run_lab(args: Namespace) -> int:
    workspace = start(Path(args.directory).expanduser())
    print_result(workspace, args.format, format_workspace)
    _launch_jupyterlab(workspace.directory, workspace.overview or workspace.lessons[0].path, args.lab_options)
    return 0


def _launch_jupyterlab(directory: str, notebook_path: str, options: list[str]) -> None:
    # JupyterLab prints tracebacks if it cannot write its runtime files.
    probe_path = Path(jupyter_runtime_dir(), f"glassroom-{os.getpid()}")
    with prepare_output(probe_path.parent):
        probe_path.parent.mkdir(0o700, exist_ok=True)
        write_atomically(probe_path, "probe")
        probe_path.unlink()
    os.chdir(directory)
    # The kernel is found as `python` on the PATH, and this environment may never have been activated.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    root_options = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    LabApp.launch_instance(
        [f"--LabApp.default_url=/lab/tree/{Path(notebook_path).name}", *root_options, *options]
    )
