import argparse
import logging
import subprocess
import sys
from importlib import metadata

import pytest

from glassroom.cli import check
from glassroom.cli.main import build_parser, main


def list_commands(parser, prefix=()):
    yield prefix
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield from list_commands(subparser, (*prefix, name))


def test_every_command_prints_help(capsys):
    commands = list(list_commands(build_parser()))
    assert ("class", "export") in commands
    for command in commands:
        with pytest.raises(SystemExit, match="0"):
            main([*command, "--help"])
        assert " ".join(["glassroom", *command]) in capsys.readouterr().out


def test_version_is_the_installed_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"glassroom {metadata.version('glassroom')}\n"


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        (["rules"], ["warning"]),
        (["-v", "rules"], ["debug", "warning"]),
        (["rules", "-v"], ["debug", "warning"]),
    ],
)
def test_warnings_reach_stderr_and_details_need_verbose(monkeypatch, capsys, argv, expected):
    def log_messages(_):
        logging.getLogger("glassroom.example").debug("debug")
        logging.getLogger("glassroom.example").warning("warning")
        return 0

    monkeypatch.setattr(check, "_run_rules", log_messages)
    assert main(argv) == 0
    assert capsys.readouterr().err.splitlines() == [f"glassroom: {message}" for message in expected]


def test_grade_accepts_options_between_paths():
    args = build_parser().parse_args(["grade", "a.zip", "--jobs", "2", "b.zip"])
    assert (args.paths, args.jobs) == (["a.zip", "b.zip"], 2)


def test_unknown_option_is_a_usage_error():
    with pytest.raises(SystemExit, match="2"):
        main(["grade", "a.zip", "--job", "2"])


@pytest.mark.slow
def test_grade_to_csv_does_not_import_classroom(tmp_path):
    (tmp_path / "broken.ipynb").write_text("{")
    script = "import sys, glassroom.cli.main as cli; cli.main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "grade", tmp_path, "--format", "csv"]
    modules = set(subprocess.check_output(command, text=True).split())
    assert "glassroom.grading.grade_sheet" in modules
    assert not modules & {"glassroom.classroom", "nbgrader"}
