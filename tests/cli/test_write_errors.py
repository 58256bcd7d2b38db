"""A write error gives one line and exit code 2, and leaves no partial output."""

import errno
import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from glassroom.archive import ArchiveWriter
from glassroom.cli.main import main
from glassroom.common.errors import GlassroomError
from glassroom.grading.gradescope import write_bundle

COMMAND = [sys.executable, "-m", "glassroom"]


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.fixture
def fill_disk(monkeypatch):
    """Returns a function that makes every file after the first `file_count` fail with ENOSPC."""

    def fail_after(file_count):
        counter = itertools.count()

        def sync_file(_):
            if next(counter) >= file_count:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", sync_file)

    return fail_after


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def assert_disk_full_error(argv, capsys):
    assert main(argv) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert os.strerror(errno.ENOSPC) in line


@pytest.mark.parametrize(("option", "unbuffered"), [("--help", ""), ("--help", "1"), ("--version", "")])
def test_closed_stdout_gives_one_line(closed_pipe, option, unbuffered):
    environment = {**os.environ, "PYTHONUNBUFFERED": unbuffered}
    result = subprocess.run([*COMMAND, option], stdout=closed_pipe, stderr=subprocess.PIPE, env=environment)
    [line] = result.stderr.splitlines()
    assert result.returncode == 2 and b"standard output" in line


def test_closed_stdout_and_stderr_exit_2(closed_pipe):
    assert subprocess.run([*COMMAND, "--help"], stdout=closed_pipe, stderr=closed_pipe).returncode == 2


@pytest.mark.parametrize(
    ("argv", "file_count"),
    [
        (["start", "new/workspace"], 2),
        (["start", "."], 2),
        (["class", "new-course", "new/course"], 0),
        (["class", "new-course", "."], 3),
        (["class", "new-exercise", "mine", "--course", "new"], 7),
        (["devices", "--capture", "new/page.html"], 0),
    ],
)
def test_full_disk_leaves_no_new_file(tmp_path, monkeypatch, capsys, fill_disk, argv, file_count):
    monkeypatch.chdir(tmp_path)
    Path(".hidden").write_text("kept")
    fill_disk(file_count)
    assert_disk_full_error(argv, capsys)
    assert read_tree(tmp_path) == {tmp_path / ".hidden": b"kept"}


def test_full_disk_leaves_a_course_unchanged_whichever_file_fails(tmp_path, capsys, fill_disk):
    fill_disk(100)
    assert main(["class", "new-course", str(tmp_path)]) == 0
    expected = read_tree(tmp_path)
    for file_count in range(20):
        fill_disk(file_count)
        if main(["class", "new-exercise", "mine", "--like", "meadow", "--course", str(tmp_path)]) == 0:
            break
        assert len(capsys.readouterr().err.splitlines()) == 1
        assert read_tree(tmp_path) == expected
    assert 5 < file_count < 19


def test_full_disk_leaves_no_recording(tmp_path, fill_disk):
    fill_disk(0)
    with (
        pytest.raises(GlassroomError, match=r"run\.glassroom"),
        ArchiveWriter.open(tmp_path / "new/run.glassroom"),
    ):
        pass
    assert read_tree(tmp_path) == {}


def test_full_disk_keeps_the_previous_gradescope_bundle(tmp_path, fill_disk):
    (path := tmp_path / "bundle.zip").write_text("previous")
    fill_disk(0)
    with pytest.raises(GlassroomError, match=r"bundle\.zip"):
        write_bundle(tmp_path, "secret", path)
    assert read_tree(tmp_path) == {path: b"previous"}


def test_full_disk_leaves_no_class(tmp_path, capsys, fill_disk):
    fill_disk(1)
    assert_disk_full_error(["class", "create", str(tmp_path / "new/class")], capsys)
    assert read_tree(tmp_path) == {}


@pytest.mark.slow
def test_read_only_grade_book_gives_one_line(tmp_path, capsys, caplog):
    assert main(["class", "create", str(tmp_path)]) == 0
    with (tmp_path / "nbgrader_config.py").open("a") as config:
        config.write(
            f'c.CourseDirectory.db_url = "sqlite:///file:{tmp_path}/gradebook.db?mode=ro&uri=true"\n'
        )
    assert main(["class", "assign", "week", "meadow", "-C", str(tmp_path)]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "readonly database" in line and len(caplog.records) == 1
    assert not (tmp_path / "source").exists()


def test_lab_does_not_start_without_a_runtime_directory(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "file/runtime"))
    assert main(["lab", str(tmp_path / "workspace")]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert str(tmp_path / "file") in line
