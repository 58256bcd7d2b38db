"""Baselines of known findings."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassroom import GlassroomError
from glassroom.config import baseline
from glassroom.config.settings import Settings
from tests.support.findings import create_finding, create_program_report


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def apply_to_programs(path, *program_reports, update=False, settings=None):
    return baseline.apply_baseline(path, [(item, settings or Settings()) for item in program_reports], update)


@given(
    preceding_lines=st.lists(st.sampled_from(["", "other();", "// é"]), max_size=9),
    indent=st.text(" \t", max_size=5),
)
def test_fingerprint_is_unchanged_when_the_line_moves(preceding_lines, indent):
    moved = create_finding(
        "\n".join([*preceding_lines, f"{indent}wide(1,2);"]), len(preceding_lines) + 1, message="texture 7"
    )
    keys = [
        baseline.create_fingerprint("page.html", item, Path()).get_key()
        for item in (moved, create_finding("wide(1, 2);", 1))
    ]
    assert keys[0] == keys[1]


def test_only_known_findings_are_excluded(monkeypatch):
    path, source = Path("ci/known.json").absolute(), "wide();\nwide();\ntall();"
    apply_to_programs(
        path,
        create_program_report(create_finding(source, 1), create_finding(source, 3, severity="hint")),
        update=True,
    )
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    monkeypatch.chdir("ci")
    rechecked = create_program_report(
        *(create_finding(source, line, file="../app.js") for line in (1, 2, 3)), source="../page.html"
    )
    (note,) = apply_to_programs(path, rechecked)
    assert ([f.line for f in rechecked.known], [f.line for f in rechecked.findings]) == ([1], [2, 3])
    assert note.startswith("1 known finding did not occur")


def test_fingerprint_ignores_cell_numbers_and_ports():
    def create_reports(number):
        names = f"a.ipynb#cell-{number}", f"http://localhost:800{number}/a.html"
        return [create_program_report(create_finding("wide();", 1, file=name), source=name) for name in names]

    apply_to_programs(Path("known.json"), *create_reports(1), update=True)
    rechecked = create_reports(2)
    assert (apply_to_programs(Path("known.json"), *rechecked), [item.exit_code for item in rechecked]) == (
        [],
        [0, 0],
    )


def test_update_keeps_entries_that_were_not_checked():
    path, findings = (
        Path("known.json"),
        [create_finding("wide();", 1), create_finding("wide();", 1, "gl-error")],
    )
    apply_to_programs(path, *(create_program_report(*findings, source=name) for name in "abc"), update=True)
    timed_out, single_rule_settings = (
        create_program_report(source="b", status="timed-out"),
        Settings(select=("gl-error",)),
    )
    apply_to_programs(
        path, create_program_report(source="a"), timed_out, update=True, settings=single_rule_settings
    )
    assert [(e["source"], e["rule"][0]) for e in json.loads(path.read_text())["findings"]] == [
        *[("a", "s"), ("b", "g"), ("b", "s"), ("c", "g"), ("c", "s")]
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"name": "app"}', "is not a baseline"), ('{"glassroom_baseline": 2}', "has format 2")],
)
def test_update_does_not_overwrite_another_file(text, message):
    Path("package.json").write_text(text)
    with pytest.raises(GlassroomError, match=message):
        apply_to_programs(Path("package.json"), create_program_report(), update=True)
    assert Path("package.json").read_text() == text
