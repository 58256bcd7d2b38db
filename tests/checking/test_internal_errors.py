"""An unexpected exception on one program must not affect the others."""

import json
import logging
from pathlib import Path

import pytest

import glassroom
from glassroom.checking import api
from glassroom.cli.main import main
from glassroom.devices.compiler import Compiler

from ..compatibility.fixtures import FORMAT_1

RECORDING = FORMAT_1 / "recordings/frieze.glassroom"
SCRIPT = """const gl = canvas.getContext("webgl2"), shader = gl.createShader(gl.VERTEX_SHADER);
gl.shaderSource(shader, "void main() { gl_Position = vec4(NUMBER); }");
gl.compileShader(shader);
gl.clear(gl.COLOR_BUFFER_BIT);"""


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def raise_key_error(*_, **__):
    raise KeyError("injected")


def test_error_while_loading_a_target_affects_only_that_target(monkeypatch, capsys):
    monkeypatch.setattr(api, "iter_programs", raise_key_error)
    Path("a.js").write_text("")
    command = ["check", "a.js", str(RECORDING), "--device", "desktop", "--report", "report.json"]
    assert main([*command, "--verbose"]) == 2
    failed, checked = json.loads(Path("report.json").read_text())["programs"]
    assert (failed["source"], failed["status"], checked["status"]) == ("a.js", "not-checked", "checked")
    assert "KeyError: 'injected'" in failed["detail"] and checked["findings"]
    assert "in raise_key_error" in capsys.readouterr().err


def test_error_after_the_analysis_keeps_the_findings(monkeypatch):
    monkeypatch.setattr(api, "collect_views", raise_key_error)
    report = glassroom.check(RECORDING, devices=["desktop"])
    assert ([program.status for program in report.programs], report.exit_code) == (["not-checked"], 2)
    assert "gl-error" in {finding.rule for finding in report.findings}
    assert "injected" in report.render("html")


def test_error_in_the_progress_callback_propagates():
    with pytest.raises(KeyError):
        glassroom.check(RECORDING, progress=raise_key_error)


@pytest.mark.browser
def test_compiler_error_affects_one_program_and_is_saved(monkeypatch, caplog):
    original = Compiler.handle_request

    def fail_on_marker(compiler, request):
        return raise_key_error() if "13.0" in repr(request) else original(compiler, request)

    monkeypatch.setattr(Compiler, "handle_request", fail_on_marker)
    caplog.set_level(logging.INFO, "glassroom")
    Path("a.html").write_text(
        f"<canvas id=canvas></canvas><script>{SCRIPT.replace('NUMBER', '13.0')}</script>"
    )
    Path("b.js").write_text(SCRIPT.replace("NUMBER", "13.0"))
    Path("c.js").write_text(SCRIPT.replace("NUMBER", "1.0"))
    report = glassroom.check(["a.html", "b.js", "c.js"], devices=["desktop"], save="all.glassroom")
    assert [program.status for program in report.programs] == ["not-checked", "not-checked", "checked"]
    assert all("KeyError" in program.detail for program in report.programs[:2])
    assert any(record.getMessage().startswith("Run on desktop: finished") for record in caplog.records)
    replayed = glassroom.check("all.glassroom")
    statuses = {program.source: program.status for program in replayed.programs}
    assert statuses == {"a.html": "unreadable", "b.js": "unreadable", "c.js": "checked"}
    assert replayed.findings == report.findings
