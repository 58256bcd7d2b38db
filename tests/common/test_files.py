"""Writing users' files."""

import pytest

from glassroom.common.files import write_atomically


def test_replaced_file_keeps_its_mode(tmp_path):
    (path := tmp_path / "grades.csv").touch(0o600)
    mode = path.stat().st_mode
    write_atomically(path, "new")
    assert (path.read_text(), path.stat().st_mode) == ("new", mode)


@pytest.mark.parametrize("name", ["directory", "nowhere/grades.csv"])
def test_failed_write_names_the_target_and_leaves_no_temporary_file(tmp_path, name):
    (tmp_path / "directory").mkdir()
    with pytest.raises(OSError) as raised:
        write_atomically(tmp_path / name, "new")
    assert raised.value.filename == str(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["directory"]
