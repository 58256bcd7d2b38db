import shutil
from uuid import uuid4

import pytest
from hypothesis import settings

from glassroom.cli.main import main
from glassroom.grading.scheduler import LocalBackend
from tests.support.class_driver import ClassDriver, FakeGrader

pytest_plugins = ["tests.support.browser_fixtures"]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--exhaustive",
        action="store_true",
        help="run the slowest test matrices in full, and not a sample of each",
    )


@pytest.fixture
def is_exhaustive(request):
    return request.config.getoption("--exhaustive")


@pytest.fixture(autouse=True)
def isolate_grade_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("GLASSROOM_CACHE", str(tmp_path_factory.getbasetemp() / "caches" / uuid4().hex))


@pytest.fixture(autouse=True, scope="session")
def set_grading_secret():
    """Keeps the grading inputs reproducible, and the user's own secret file untouched."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLASSROOM_SECRET", "test secret")
        yield


@pytest.fixture
def fake_grader(monkeypatch):
    grader = FakeGrader()
    monkeypatch.setattr(LocalBackend, "grade_task", lambda _, task, *args, **kwargs: grader.grade_task(task))
    return grader


@pytest.fixture(scope="session")
def class_template(tmp_path_factory):
    root = tmp_path_factory.mktemp("template") / "class"
    (roster := root.with_name("roster.csv")).write_text(
        'Student,ID,SIS Login ID\n"Silva, Ana",51,ana\n"Kim, Bo",52,bo\n"Young, Cy",53,cy\n'
    )
    assert main(["class", "create", str(root), "--roster", str(roster)]) == 0
    driver = ClassDriver(root)
    deadline = ["--due", "2020-02-01 12:00 UTC", "--late-penalty", 10]
    driver.run("assign", "meadow", "mosaic", "--question", "3: Why?", *deadline)
    driver.run("release")
    return root


@pytest.fixture
def classroom(class_template, fake_grader, tmp_path):
    """A class whose assignment `week` has the exercises meadow and mosaic, and a question worth 3."""
    return ClassDriver(shutil.copytree(class_template, tmp_path / "class"))
