import pytest

from glassroom.browser.headless import HeadlessHost


@pytest.fixture(autouse=True)
def disable_browser(monkeypatch, tmp_path):
    monkeypatch.delattr(HeadlessHost, "run")
    monkeypatch.chdir(tmp_path)
