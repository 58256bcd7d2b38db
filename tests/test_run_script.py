"""run.py, and the version requirements that it enforces."""

import ast
import importlib.util
import json
import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.helpers import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.fixture
def script(tmp_path, monkeypatch):
    """The run.py module, with its virtual environment in `tmp_path`."""
    spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setattr(
        module, "PYTHON", tmp_path / ".venv" / module.PYTHON.relative_to(module.VENV_DIRECTORY)
    )
    monkeypatch.setattr(module, "VENV_DIRECTORY", tmp_path / ".venv")
    return module


def test_old_python_parses_the_script_and_is_rejected(script, monkeypatch):
    ast.parse((ROOT / "run.py").read_text(), feature_version=(3, 8))
    monkeypatch.setattr(sys, "version_info", (3, 14, 0))
    with pytest.raises(SystemExit, match=r"Python 3\.15 or later"):
        script.main(["lab"])


def test_all_files_require_the_same_versions(script):
    python_version = ".".join(map(str, script.MIN_PYTHON_VERSION))
    assert PROJECT["requires-python"] == f">={python_version}"
    assert (ROOT / ".python-version").read_text().strip() == python_version
    assert f'python-version: "{python_version}"' in (ROOT / "docs/ci.md").read_text()
    assert (ROOT / ".node-version").read_text().strip() == str(script.MIN_NODE_VERSION)
    assert (
        json.loads((ROOT / "package.json").read_text())["engines"]["node"] == f">={script.MIN_NODE_VERSION}"
    )


def test_constraints_pin_every_dependency_within_its_bounds(script):
    lines = [line for line in script.CONSTRAINTS.read_text().splitlines() if not line.startswith("#")]
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    for requirement in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier


def test_venv_is_recreated_only_if_its_python_is_too_old(script, monkeypatch):
    create_venv = script.venv.create  # Installing pip would take seconds.
    monkeypatch.setattr(script.venv, "create", lambda path, with_pip, **options: create_venv(path, **options))
    script.prepare_venv()
    sentinel = script.VENV_DIRECTORY / "sentinel"
    sentinel.touch()
    script.prepare_venv()
    assert sentinel.exists()

    monkeypatch.setattr(script, "MIN_PYTHON_VERSION", (99, 0))
    script.prepare_venv()
    assert not sentinel.exists()
    assert script.PYTHON.exists()


def test_missing_node_is_reported_before_anything_is_installed(script, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(SystemExit, match=r"Node\.js 26 or later.*`node` is not on PATH"):
        script.main(["setup"])
    assert not script.VENV_DIRECTORY.exists()


def test_old_node_is_rejected(script, monkeypatch):
    monkeypatch.setattr(script.shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: "v20.20.2\n")
    with pytest.raises(SystemExit, match=r"Node\.js 26 or later.* is 20\.20\.2"):
        script.find_npm()
