import logging
import time

import pytest

from glassroom.common.child_process import ChildExitedError, ChildProcess


def test_stderr_is_logged_and_an_exit_raises(caplog):
    caplog.set_level(logging.DEBUG, "glassroom")
    child = ChildProcess("no_such_module")
    with pytest.raises(ChildExitedError):
        child.receive(60)
    child.process.wait()
    deadline = time.monotonic() + 10
    while not caplog.records and time.monotonic() < deadline:
        time.sleep(0.01)
    assert "No module named no_such_module" in caplog.text
