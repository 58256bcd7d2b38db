import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from glassroom.common.files import open_atomically, remove_on_error, write_atomically


def test_interrupted_write_keeps_the_previous_content(tmp_path):
    (path := tmp_path / "file").write_text("previous")
    with pytest.raises(KeyboardInterrupt), open_atomically(path) as file:
        file.write(b"partial")
        raise KeyboardInterrupt
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["previous"]


def test_concurrent_threads_leave_one_complete_file(tmp_path):
    contents = [letter * 100_000 for letter in "abcdefgh"]
    with ThreadPoolExecutor(8) as executor:
        list(executor.map(lambda text: write_atomically(tmp_path / "file", text), contents))
    [path] = tmp_path.iterdir()
    assert path.read_text() in contents


def test_longest_file_name_is_writable(tmp_path):
    write_atomically(path := tmp_path / ("a" * 255), b"\xff")
    assert path.read_bytes() == b"\xff"


def test_private_file_does_not_inherit_the_previous_mode(tmp_path):
    (path := tmp_path / "file").touch(0o644)
    write_atomically(path, "secret", private=True)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_named_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomically(path, "text")
        assert reader.read() == "text"
    assert path.is_fifo()


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_exclusive_write_keeps_the_first_content(tmp_path, monkeypatch, has_hard_links):
    def refuse_link(*_):
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))

    if not has_hard_links:
        monkeypatch.setattr(os, "link", refuse_link)
    write_atomically(tmp_path / "file", "first", exclusive=True)
    with pytest.raises(FileExistsError):
        write_atomically(tmp_path / "file", "second", exclusive=True)
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["first"]


def test_rollback_keeps_existing_paths_and_other_files(tmp_path):
    (tmp_path / "existing").touch()
    paths = [tmp_path / name for name in ("existing", "a/b/new", "a/..")]
    with pytest.raises(KeyboardInterrupt), remove_on_error(*paths):
        (tmp_path / "a/b/new/nested").mkdir(parents=True)
        (tmp_path / "a/other").touch()
        raise KeyboardInterrupt
    assert {path.name for path in tmp_path.rglob("*")} == {"existing", "a", "other"}
