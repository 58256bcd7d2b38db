import subprocess
import sys

import pytest

from glassroom_widgets import explorers


@pytest.mark.slow
def test_importing_one_explorer_does_not_import_the_others():
    script = "import sys; from glassroom_widgets.explorers import NumberLine; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "glassroom_widgets.explorers.numberline" in modules
    assert {"pythreejs", "glassroom_widgets.explorers.zfighting"}.isdisjoint(modules)


def test_every_exported_explorer_resolves():
    assert [getattr(explorers, name).__name__ for name in explorers.__all__] == explorers.__all__
