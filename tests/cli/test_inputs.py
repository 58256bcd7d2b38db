"""Input files in various encodings and layouts, and the error messages for invalid ones."""

import json
import urllib.error
import urllib.request
import zipfile

import pytest

from glassroom import GlassroomError, grade
from glassroom.browser import discovery
from glassroom.browser.page_server import serve_directory
from glassroom.cli.main import main
from glassroom.common.notebook_io import find_webgl_cells, parse_notebook
from glassroom.devices import resolve_devices
from glassroom_widgets.magic import move_magic_to_first_line
from tests.support.helpers import (
    COURSE,
    LESSON_EXERCISE_IDS,
    LESSON_FILENAME,
    get_answer_cell,
    read_json,
    write_json,
)

DEVICE = 'format = 1\nname = "tablette"\ndescription = "Très petite"\nbase = "phone"\n[webgl1]\nMAX_TEXTURE_SIZE = 1024\n'


@pytest.mark.parametrize(
    ("source", "id_", "line"),
    [
        ("%%webgl meadow\ncode", "meadow", 2),
        ("%%webgl  Meadow  # mine\r\ncode", "meadow", 2),
        ("\n// Ana\n# second try\n  %%webgl meadow\n\ncode", "meadow", 6),
        ("\ufeff%%webgl --device all\ncode", "", 2),
    ],
)
def test_cells_keep_their_line_numbers(source, id_, line):
    data = b"\xef\xbb\xbf" + json.dumps({"cells": [{"cell_type": "code", "source": source}]}).encode()
    (cell,) = find_webgl_cells(parse_notebook(data, "x"))
    assert (cell.exercise_id, cell.code.split("\n").index("code") + 1) == (id_, line)
    moved_lines = "".join(move_magic_to_first_line(source.splitlines(keepends=True))).splitlines()
    assert (moved_lines[0][:7], moved_lines.index("code") + 1) == ("%%webgl", line)


@pytest.mark.parametrize("source", ["x = 1\n%%webgl meadow", "%%webgl2 meadow", "# %%webgl meadow"])
def test_other_cells_are_not_answers(source):
    assert find_webgl_cells({"cells": [{"cell_type": "code", "source": source}]}) == []


@pytest.mark.parametrize(
    "data", [b"", b"[]", b'{"cells": 3}', b'{"cells": [1]}', b'{"worksheets": []}', b"\xff\xfe{"]
)
def test_unreadable_submission_has_no_score(tmp_path, data):
    (tmp_path / "bad.ipynb").write_bytes(data)
    report = grade(tmp_path)
    (submission,) = report.submissions
    assert (submission.status, submission.score, report.exit_code) == ("unreadable", None, 2)
    assert "bad.ipynb is not" in submission.notes[0]


def test_zip_skips_ignored_paths_and_deleted_cells_still_count(tmp_path):
    notebook = read_json(COURSE.notebooks_directory / LESSON_FILENAME)
    notebook["cells"].remove(get_answer_cell(notebook, "meadow"))
    get_answer_cell(notebook, "airfield")["source"] = "%%webgl airfeild\n// work"
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in ("zoë/a.ipynb", "../b.ipynb", "__MACOSX/._a.ipynb", "zoë/.ipynb_checkpoints/a.ipynb"):
            archive.writestr(name, json.dumps(notebook))
    submissions = grade(tmp_path / "class.zip").submissions
    assert [s.source.partition("class.zip/")[2] for s in submissions] == ["../b.ipynb", "zoë/a.ipynb"]
    assert (submissions[0].score, submissions[0].max_score) == (0, 10 * len(LESSON_EXERCISE_IDS))
    assert "Did you mean 'airfield'?" in submissions[0].notes[0]
    assert "No cell starts with `%%webgl meadow`." in submissions[0].notes
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_device_file_inherits_and_accepts_bom_and_crlf(tmp_path):
    (tmp_path / "d.toml").write_text(DEVICE, encoding="utf-8-sig", newline="\r\n")
    (device,) = resolve_devices([tmp_path / "d.toml"])
    assert (device.description, device.pixel_ratio) == ("Très petite", 3)
    assert (device.webgl1_limits["MAX_TEXTURE_SIZE"], device.webgl2_limits["MAX_TEXTURE_SIZE"]) == (
        1024,
        4096,
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("MAX_TEXTURE_SIZE", "MAX_TEXTUR_SIZE", "unknown limit MAX_TEXTUR_SIZE"),
        ("1024", '"big"', "Expected `int`"),
        ('"tablette"', '"../x"', "name"),
        ('"tablette"', '"phone"', "belongs to a built-in"),
        ('"phone"', '"fone"', "d.toml is not a device file: There is no device 'fone'"),
        ('base = "phone"', "", "missing required field"),
        ("format = 1", "format = 9", "format"),
    ],
)
def test_invalid_device_file_names_the_error(tmp_path, old, new, message):
    (tmp_path / "d.toml").write_text(DEVICE.replace(old, new))
    with pytest.raises(GlassroomError, match=message):
        resolve_devices([tmp_path / "d.toml"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "nowhere.html"], "nowhere.html does not exist"),
        (["check", "notes.txt"], "Expected an .html, .js or .ipynb"),
        (["check", "plain.ipynb"], "There is no page, script or %%webgl cell"),
        (["check", "plain.ipynb", "--device", "fone"], "Choose from desktop"),
        (["check", "plain.ipynb", "--frames", "0"], "from 1 to"),
        (["grade", "nowhere"], "nowhere does not exist"),
        (["verify", "."], "is not a course"),
        (["start", "notes.txt"], "Cannot write notes.txt"),
        (["devices", "--capture", "notes.txt"], "Cannot write notes.txt"),
        (["rules", "size-limt"], "Did you mean 'size-limit'?"),
    ],
)
def test_invalid_command_input_exits_2(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").touch()
    write_json(tmp_path / "plain.ipynb", {"cells": []})
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


def test_edge_is_found_in_program_files(tmp_path, monkeypatch):
    edge = tmp_path / "Microsoft/Edge/Application/msedge.exe"
    edge.parent.mkdir(parents=True)
    edge.touch()
    monkeypatch.delenv(discovery.BROWSER_ENV_VAR, raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path))
    assert edge in [path for path in discovery._iter_candidate_paths() if path.is_file()]


@pytest.mark.parametrize("path", ["../outside.txt", "%2e%2e/outside.txt", ".env", ""])
def test_only_visible_files_under_the_root_are_served(tmp_path, path):
    (tmp_path / "site").mkdir()
    for name in ("outside.txt", "site/.env", "site/app.js"):
        (tmp_path / name).write_text("text")
    with serve_directory(tmp_path / "site") as (url, site):
        with urllib.request.urlopen(url + "app.js") as response:
            assert response.headers.get_content_type() == "text/javascript"
        with pytest.raises(urllib.error.HTTPError, match="404") as raised:
            urllib.request.urlopen(url + path)
        raised.value.close()
        assert list(site) == [tmp_path / "site/app.js"]
