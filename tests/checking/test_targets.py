"""Expansion of targets into programs."""

import os

import pytest

from glassroom.checking.targets import expand_target, iter_programs
from glassroom.cli.main import main
from glassroom.common.errors import InputError
from tests.support.helpers import write_json
from tests.support.sites import write_files


def test_root_is_served_and_must_contain_the_page(tmp_path):
    write_files(tmp_path, {"demos/a b.html": "", "common/gl.js": ""})
    for program, _ in iter_programs(tmp_path / "demos/a b.html", tmp_path):
        assert program.url.endswith("/demos/a%20b.html")
        assert program.sources.get_file_name(program.url.replace("demos/a%20b.html", "common/gl.js")) == str(
            tmp_path / "common/gl.js"
        )
    with pytest.raises(InputError, match="--root"):
        next(iter_programs(tmp_path / "demos/a b.html", tmp_path / "common"))


def test_directory_skips_pages_without_webgl(tmp_path):
    write_files(
        tmp_path, {"about.html": '<p>Hi<script src="menu.js?v=1"></script>', "menu.js": "menu.hidden = true;"}
    )
    assert expand_target(tmp_path) == [tmp_path / "about.html"]  # Kept, so that `no-context` is reported.
    pages = {
        "a.html": "<canvas></canvas>",
        "b.html": "<script src=app.js></script>",
        "c.html": '<script src="https://cdn.example/viewer.js"></script>',
        "d.html": '<script src="missing.js"></script>',
    }
    write_files(tmp_path, {**pages, "app.js": 'import("./scene.js");'})
    assert expand_target(tmp_path) == [tmp_path / name for name in pages]


def test_node_modules_and_hidden_directories_are_not_scanned(tmp_path, monkeypatch):
    write_files(
        tmp_path, dict.fromkeys(["b/a.js", "b/.a.js", "b/node_modules/e/i.js", ".git/hooks/a.js"], "")
    )
    scanned_directories, scandir = [], os.scandir
    monkeypatch.setattr(
        os, "scandir", lambda directory: scanned_directories.append(str(directory)) or scandir(directory)
    )
    assert expand_target(tmp_path) == [tmp_path / "b/a.js"]
    assert scanned_directories == [str(tmp_path), str(tmp_path / "b")]


def test_invalid_cell_does_not_skip_later_cells(tmp_path):
    sources = ["%%webgl meadwo\ndraw();", "%%webgl\ndraw();"]
    notebook = write_json(
        tmp_path / "a.ipynb", {"cells": [{"cell_type": "code", "source": s} for s in sources]}
    )
    programs = iter_programs(notebook)
    assert next(programs)[0].sources.name == f"{notebook}#cell-2"
    with pytest.raises(InputError, match="Cell 1: There is no exercise 'meadwo'"):
        next(programs)


TOO_LONG_NAME = "x" * 300


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["localhost:5173"], "A URL starts with http://"),
        ([f"{TOO_LONG_NAME}.html"], "Cannot read"),
        ([f"{TOO_LONG_NAME}.glassroom"], "Cannot read"),
        (["a.js", "--save", f"{TOO_LONG_NAME}.glassroom"], "Cannot write"),
        (["a.js", "--baseline", f"{TOO_LONG_NAME}.json"], "does not exist"),
    ],
)
@pytest.mark.slow
def test_invalid_path_exits_2_with_its_cause(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"a.js": ""})
    assert main(["check", *arguments]) == 2
    assert message in capsys.readouterr().err
