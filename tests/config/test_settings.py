"""Settings under [tool.glassroom]."""

import re
from pathlib import Path

import pytest

from glassroom import GlassroomError
from glassroom.config.settings import Settings, find_nearest_settings, load_settings, parse_settings
from glassroom.gl.run_statistics import MEASURES
from glassroom.rules.api import Threshold
from glassroom.rules.registry import get_all_rules
from tests.support.helpers import ROOT

TOML = '# Réglages\n[tool.glassroom]\ndevices = ["phone"]\nignore = ["point-*"]\nbaseline = "déjà/vu.json"\n'


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_file(name, text, **options):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, **options)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_settings_are_independent_of_bom_and_newlines(encoding, newline):
    settings = load_settings(write_file("web/pyproject.toml", TOML, encoding=encoding, newline=newline))
    assert settings == Settings(("phone",), ignore=("point-*",), baseline=str(Path("web/déjà/vu.json")))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_settings_that_are_not_utf_8_raise(encoding):
    write_file("pyproject.toml", TOML, encoding=encoding)
    with pytest.raises(GlassroomError, match="Save it as UTF-8"):
        find_nearest_settings(Path())


def test_nearest_file_with_settings_is_used(tmp_path_factory):
    write_file("pyproject.toml", "[tool.glassroom]\nframes = 3")
    write_file("a/pyproject.toml", "[tool.glassroom]\nframes = 4")
    write_file("a/b/pyproject.toml", "[project]\ndependencies = ['glassroom']")
    write_file("a/b/c/pyproject.toml", "another tool's [broken file")
    directories = Path("a/b/c"), Path("a/../z"), tmp_path_factory.mktemp("elsewhere")
    assert [find_nearest_settings(directory).frames for directory in directories] == [4, 3, 3]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ignores = []", "There is no setting 'ignores'. Did you mean 'ignore'?"),
        ("ignore = ['size-limt']", "There is no rule 'size-limt'. Did you mean 'size-limit'?"),
        ("select = []", "`select` is empty"),
        ("ignore = 'size-limit'", "Expected `array`, got `str` - at `ignore`"),
        ("devices = ['fone']", "There is no device 'fone'"),
        ("frames = 0", "from 1 to 10000"),
        ("budgets.draw = 3", "There is no budget 'draw'. Did you mean 'draws'?"),
        ("budgets.draws = nan", "'draws' must be a number of 0 or more"),
        ("budgets.memory = '64 MB'", "'memory' must be a number of 0 or more, not '64 MB'"),
        ("thresholds.script-error.most = 1", "script-error has no thresholds"),
        ("thresholds.line-width.widht = 1", "line-width has no threshold 'widht'. Did you mean 'width'?"),
        ("frames = ", "not valid TOML"),
    ],
)
def test_invalid_setting_is_named_in_the_error(line, message, monkeypatch):
    monkeypatch.setattr(get_all_rules()["line-width"], "thresholds", {"width": Threshold(1, "")})
    with pytest.raises(GlassroomError, match=rf"pyproject\.toml.*{re.escape(message)}"):
        load_settings(write_file("pyproject.toml", f"[tool.glassroom]\n{line}"))


def test_misspelled_table_name_raises():
    with pytest.raises(GlassroomError, match="belong under"):
        load_settings(write_file("pyproject.toml", "[tools.glassroom]\nframes = 3"))
    assert load_settings(write_file("own.toml", "frames = 3")).frames == 3


def test_options_override_the_file():
    file_settings = parse_settings({"select": ["point-*", "gl-error"], "ignore": ["point-size"], "frames": 3})

    def list_enabled_rules(**overrides):
        rules = "point-size", "point-clipping", "gl-error", "size-limit", "over-budget"
        return [
            rule
            for rule in rules
            if file_settings.merge_overrides(parse_settings(overrides)).is_rule_enabled(rule)
        ]

    assert list_enabled_rules() == ["point-clipping", "gl-error", "over-budget"]
    assert list_enabled_rules(ignore=["gl-error"]) == ["point-clipping", "over-budget"]
    assert list_enabled_rules(select=["point-size"]) == ["point-size"]
    assert file_settings.merge_overrides(parse_settings({"frames": 5})).frames == 5


def test_docs_list_every_setting_and_budget_and_their_example_loads():
    documentation = (ROOT / "docs/ci.md").read_text()
    assert [
        name for name in (*Settings.__struct_fields__, *MEASURES) if f"| `{name}" not in documentation
    ] == []
    write_file("devices/kiosk.toml", 'format = 1\nbase = "phone"\nname = "kiosk"')
    assert (
        load_settings(
            write_file("pyproject.toml", re.search("```toml(.*?)```", documentation, re.S)[1])
        ).frames
        == 30
    )
