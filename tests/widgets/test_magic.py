"""The options of `%%webgl`."""

from types import SimpleNamespace

import pytest
from IPython.core.error import UsageError

from glassroom.devices import DEFAULT_DEVICE_NAMES
from glassroom_widgets.cell_runner import CellRunner, NotPassedError
from glassroom_widgets.magic import Glassroom


@pytest.fixture
def tasks(monkeypatch):
    tasks = []
    monkeypatch.setattr(CellRunner, "run", lambda self, task, *_: tasks.append(task))
    return tasks


@pytest.fixture
def magics(tasks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my kiosk.toml").write_text('format = 1\nname = "kiosk"\nbase = "phone"\n')
    magics = Glassroom()
    magics.shell = SimpleNamespace(starting_dir=tmp_path)
    return magics


@pytest.mark.parametrize(
    ("line", "exercise_id", "devices", "lose_context"),
    [
        ("", None, DEFAULT_DEVICE_NAMES, False),
        (" Meadow  # it's --device phone", "meadow", DEFAULT_DEVICE_NAMES, False),
        ("meadow// second try", "meadow", DEFAULT_DEVICE_NAMES, False),
        ("--device phone --lose-context --device=all", None, ("desktop", "phone", "all"), True),
        ('--device "my kiosk.toml" // --lose-context', None, ("desktop", "my kiosk.toml"), False),
    ],
)
def test_options_configure_the_task(magics, tasks, line, exercise_id, devices, lose_context):
    magics.webgl(line, "code")
    (task,) = tasks
    assert (task.exercise and task.exercise.id, task.devices, task.lose_context) == (
        exercise_id,
        devices,
        lose_context,
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--devices all", "unrecognized arguments: --devices"),
        ("--device", "--device: expected one argument"),
        ("--device phone laptop", "are for playgrounds"),
        ("--device phoen", "no device 'phoen'"),
        ("--lose-context meadow", "are for playgrounds"),
        ('--device "phone', "No closing quotation"),
    ],
)
def test_invalid_options_are_reported_and_nothing_runs(magics, tasks, line, message):
    with pytest.raises(UsageError, match=message):
        magics.webgl(line, "code")
    assert tasks == []


def test_invalid_option_gives_no_score_instead_of_zero(magics):
    with pytest.raises(UsageError):
        magics.webgl("meadow --verbose", "code")
    with pytest.raises(NotPassedError, match="--verbose"):
        magics.webgl_score("meadow")
