import stat
from concurrent.futures import ThreadPoolExecutor

import platformdirs
import pytest

from glassroom import GlassroomError, grade
from glassroom.cli.main import main
from glassroom.course.course import Exercise
from glassroom.grading.secret import get_default_secret, load_or_create_secret
from tests.support.helpers import COURSE, LESSON_FILENAME, read_json, set_answers, write_json


@pytest.fixture
def secret_path(tmp_path, monkeypatch):
    monkeypatch.delenv("GLASSROOM_SECRET")
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name: tmp_path / "data" / name)
    return tmp_path / "data/glassroom/secret"


def test_grade_creates_a_private_secret_and_prints_its_path(secret_path, tmp_path, capsys):
    write_json(notebook := tmp_path / "a.ipynb", read_json(COURSE.notebooks_directory / LESSON_FILENAME))
    assert main(["grade", str(notebook)]) == 0
    secret, output = secret_path.read_text().strip(), capsys.readouterr()
    assert str(secret_path) in output.err and secret not in output.out + output.err
    assert len(secret) == 32 and stat.S_IMODE(secret_path.stat().st_mode) == 0o600
    assert get_default_secret() == secret


@pytest.mark.parametrize(
    ("argument", "variable", "expected"),
    [("argument", "variable", "argument"), (None, "variable", "variable"), ("", "", "file")],
)
def test_seeds_derive_from_the_first_secret_that_is_set(
    secret_path, tmp_path, monkeypatch, argument, variable, expected
):
    def raise_secret(_, secret):
        raise LookupError(secret)

    secret_path.parent.mkdir(parents=True)
    secret_path.write_text("file\n")
    monkeypatch.setenv("GLASSROOM_SECRET", variable)
    monkeypatch.setattr(Exercise, "compute_grading_seed", raise_secret)
    write_json(
        notebook := tmp_path / "a.ipynb",
        set_answers(read_json(COURSE.notebooks_directory / LESSON_FILENAME), {"meadow": "draw();"}),
    )
    with pytest.raises(LookupError, match=f"^{expected}$"):
        grade(notebook, secret=argument)


def test_concurrent_callers_get_the_same_secret(tmp_path):
    with ThreadPoolExecutor(16) as executor:
        secrets = set(executor.map(load_or_create_secret, [tmp_path / "secret"] * 16))
    assert secrets == {path.read_text().strip() for path in tmp_path.iterdir()} and len(secrets) == 1


def test_empty_secret_file_is_an_error(tmp_path):
    (tmp_path / "secret").touch()
    with pytest.raises(GlassroomError, match="is empty"):
        load_or_create_secret(tmp_path / "secret")


def test_unwritable_data_directory_is_an_error(secret_path, tmp_path):
    (tmp_path / "data").touch()
    with pytest.raises(GlassroomError, match="GLASSROOM_SECRET"):
        get_default_secret()
