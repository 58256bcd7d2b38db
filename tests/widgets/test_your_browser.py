import copy
import re

from glassroom.devices import load_builtin_device
from glassroom_widgets.explorers.yourbrowser import ROWS, YourBrowser, render_comparison


def parse_lower_value_counts(table):
    return [int(count) for count in re.findall(r"<th>(\d+)</th>", table)]


def test_values_below_the_users_device_are_counted():
    assert parse_lower_value_counts(render_comparison(load_builtin_device("phone"), 1)) == [0, 2, 0, 2, 5, 8]
    assert parse_lower_value_counts(render_comparison(load_builtin_device("desktop"), 2))[::4] == [
        0,
        len(ROWS),
    ]


def test_missing_webgl_is_reported_and_the_description_is_escaped():
    assert render_comparison(load_builtin_device("legacy-phone"), 2) == "Your browser has no WebGL 2."
    assert "&lt;img" in render_comparison(copy.replace(load_builtin_device("phone"), description="<img>"), 1)
    explorer = YourBrowser()
    explorer.probe.profile = ""
    assert "no WebGL" in explorer.table.value
