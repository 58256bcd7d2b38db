"""Access to the files that release 0.1.0 stored. format-1/README.md describes them."""

import json
import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).parent / "format-1"


def read_expected(name):
    return json.loads((FORMAT_1 / f"{name}.json").read_text())


def read_lines(name):
    return (FORMAT_1 / name).read_text().splitlines()


def copy_fixture(name):
    """Copy the directory `name` into the working directory, so that a test can write to it."""
    return Path(shutil.copytree(FORMAT_1 / name, name)).absolute()
