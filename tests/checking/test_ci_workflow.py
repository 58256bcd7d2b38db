"""Settings, comments, saved recordings and the API, on real pages."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import nbformat
import pytest
from nbclient import NotebookClient

import glassroom as api
from glassroom.browser.headless import HeadlessHost
from glassroom.reports import html
from tests.cli.test_commands import OVERSIZED_TEXTURE_PAGE, UNIFORM_OVERFLOW_PAGE, VALID_PAGE, write_file
from tests.support.helpers import COURSE, ROOT, run_python, write_json

pytestmark = pytest.mark.browser


def read_api_example(heading):
    api_page = (ROOT / "docs/api.md").read_text()
    return re.search(rf"## {heading}.*?```python\n(.*?)```", api_page, re.S)[1]


@pytest.fixture
def jobs(monkeypatch, tmp_path):
    recorded_jobs, run = [], HeadlessHost.run
    monkeypatch.setattr(HeadlessHost, "run", lambda host, job: recorded_jobs.append(job) or run(host, job))
    monkeypatch.chdir(tmp_path)
    return recorded_jobs


def test_saved_recording_gives_the_same_report_without_a_browser(tmp_path, jobs):
    site, head, _, script = tmp_path / "site", *OVERSIZED_TEXTURE_PAGE.partition("<script>\n")
    delayed_script = script.removesuffix("</script>\n").replace(
        "\n", "\nfor (let i = 0; i < 4000; i++) gl.flush();\n", 1
    )
    delayed_script += 'addEventListener("webglcontextlost", () => {});\n'
    write_file(site / "app.js", "// Décor\n" + delayed_script, encoding="cp1252", newline="\r\n")
    write_file(
        site / "a.html",
        f'<meta charset="windows-1252">{head}<script src="app.js"></script>',
        encoding="cp1252",
    )
    write_file(
        site / "b.html",
        UNIFORM_OVERFLOW_PAGE.replace("[ROWS];", "[ROWS]; // glassroom-ignore uniform-limit: é"),
    )
    write_file(site / "broken.ipynb", "{")
    settings = 'devices = ["phone"]\nframes = 1\nselect = ["*-limit"]\nbudgets.uploaded = 20000'
    write_file(site / "pyproject.toml", f"[tool.glassroom]\n{settings}")
    names = []
    first = api.check("site", save="out/site.glassroom", progress=names.append)
    assert names == [str(Path("site", name)) for name in ("a.html", "b.html")]
    assert [[(f.rule, f.line) for f in p.findings] for p in first.programs] == [
        [("size-limit", 13), ("over-budget", None)],
        [],
        [],
    ]
    assert [s.reason for s in first.programs[1].suppressed] == ["é"]
    assert jobs and not any(job.lose_context for job in jobs)
    assert "app.js:12" in first.render("html")  # The texture, which was created after 4000 calls.

    shutil.move(site / "pyproject.toml", tmp_path)
    shutil.rmtree(site)
    jobs.clear()
    replayed = api.check("out/site.glassroom")
    assert (msgspec.to_builtins(replayed), replayed.render("html")) == (
        msgspec.to_builtins(first),
        first.render("html"),
    )
    assert "context-loss" in api.check("out/site.glassroom", config=False).programs[0].unjudged
    assert jobs == []


def test_notebook_omits_quiet_hints_and_grading_ignores_suppression_comments(tmp_path, grade_answer):
    lanterns = COURSE.load_exercise("lanterns")
    (quiet_rule_id,) = lanterns.config.suppressed_hint_rules[:1]
    cells = [{"cell_type": "code", "source": f"%%webgl lanterns\n{lanterns.read_solution()}"}]
    report = api.check(
        write_json(tmp_path / "a.ipynb", {"cells": cells}), devices=["desktop"], select=[quiet_rule_id]
    )
    assert (report.programs[0].status, report.findings) == ("checked", [])
    result = grade_answer(
        "lanterns", f"// glassroom-ignore-file {', '.join(lanterns.config.rules)}: why\n{lanterns.starter}"
    )
    assert result.score == 0 and set(lanterns.config.rules) <= {f.rule for f in result.analysis.findings}
    assert quiet_rule_id not in {f.rule for f in result.analysis.findings}
    markup, feedback = html.render_result(result), html.render_result(result, console=False)
    assert markup.count('<details class="gr-panel') == 3 and 'href="01-limits.ipynb"' in markup
    assert "gr-panel" not in feedback and "href" not in feedback


def test_documented_pytest_example_reports_a_finding(tmp_path):
    write_file(tmp_path / "viewer.html", OVERSIZED_TEXTURE_PAGE + '<button id="start"></button>')
    write_file(tmp_path / "pyproject.toml", '[tool.glassroom]\nselect = ["size-limit"]')
    process = run_python(
        "-m", "pytest", write_file(tmp_path / "test_viewer.py", read_api_example("In pytest")), cwd=tmp_path
    )
    assert process.returncode == 1 and "viewer.html:21: error size-limit (on phone)" in process.stdout


def test_documented_notebook_example_shows_the_report(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"])
    write_file(tmp_path / "viewer.html", OVERSIZED_TEXTURE_PAGE)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(read_api_example("In a notebook"))])
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    (output,) = notebook.cells[0].outputs
    assert 'data-rule="size-limit"' in output.data["text/html"] and "gr-memory" in output.data["text/html"]
    assert "viewer.html:21: error size-limit" in output.data["text/plain"]


@pytest.mark.skipif(os.name != "posix", reason="It needs a pseudo-terminal.")
def test_terminal_shows_progress_and_earlier_reports_are_skipped(tmp_path):
    import termios

    write_file(tmp_path / "ok.html", VALID_PAGE)
    write_file(tmp_path / "old.html", api.CheckReport([]).render("html") + "canvas")
    master_fd, terminal_fd = os.openpty()
    termios.tcsetwinsize(terminal_fd, (24, 100))
    command = [sys.executable, "-m", "glassroom", "check", ".", "--device=desktop", "--select=gl-error"]
    with (tmp_path / "new.html").open("w") as output_file:
        process = subprocess.run(
            [*command, "--format=html", "--report=r.json"],
            cwd=tmp_path,
            stdout=output_file,
            stderr=terminal_fd,
        )
    os.close(terminal_fd)
    with os.fdopen(master_fd, "rb", buffering=0) as terminal:
        assert re.search(rb"0/1 .*ok\.html: desktop", terminal.read(4096))
    assert [p["source"] for p in json.loads((tmp_path / "r.json").read_text())["programs"]] == ["ok.html"]
    assert process.returncode == 0 and "Frame timeline" in (tmp_path / "new.html").read_text()
