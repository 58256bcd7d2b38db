from glassroom.checking.targets import iter_programs
from glassroom.course.course import Course
from glassroom.course.playground import create_playground_program
from tests.support.helpers import write_json


def test_playground_gets_only_the_assets_that_it_names(tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "secret.txt").write_text("no")
    for name in ("rock.ktx2", "dark-rock.ktx2", "rock.ktx", "codec.js", "codec.wasm", "other.bin"):
        (tmp_path / "assets" / name).write_text(name)
    code = (
        """fetch("./dark-rock.ktx2"); importScripts('codec.js'); fetch("../secret.txt"); // And codec.wasm."""
    )
    assets = create_playground_program("cell", code, Course(tmp_path, released=True)).script.assets
    assert assets == {name: name.encode() for name in ("codec.js", "codec.wasm", "dark-rock.ktx2")}


def test_check_loads_playground_assets_from_the_notebooks_directory(tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/rock.bin").write_bytes(b"rock")
    cell = {"cell_type": "code", "source": '%%webgl\nfetch("rock.bin");'}
    ((program, _),) = iter_programs(write_json(tmp_path / "mine.ipynb", {"cells": [cell]}))
    assert program.script.assets == {"rock.bin": b"rock"}
