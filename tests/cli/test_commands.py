"""check, grade, verify and doctor, through the command line."""

import copy
import json
import shutil
import tempfile
from pathlib import Path

import pytest
from PIL import Image

import glassroom as api
from glassroom.browser.page_server import serve_directory
from glassroom.execution import program
from glassroom.rules.registry import get_all_rules
from tests.support.helpers import (
    COURSE,
    LESSON_EXERCISE_IDS,
    LESSON_FILENAME,
    ROOT,
    get_answer_cell,
    read_json,
    read_solution,
    run_glassroom,
    set_answers,
    write_json,
)

pytestmark = pytest.mark.browser

VALID_PAGE = """<!DOCTYPE html>
<title>Frise décorative</title>
<canvas width="64" height="48"></canvas>
<script type="x-shader" id="fragment">
  precision mediump float;
  uniform sampler2D frieze;
  uniform vec4 tints[ROWS];
  void main() { gl_FragColor = texture2D(frieze, vec2(0.5)) + tints[ROWS - 1]; }
</script>
<script>
const gl = document.querySelector("canvas").getContext("webgl"), program = gl.createProgram();
const vertex = "attribute vec4 p; void main() { gl_Position = p; gl_PointSize = 30.0; }";
[vertex, "#define ROWS 1\\n" + fragment.text].forEach((source, index) => {
  const shader = gl.createShader(gl.VERTEX_SHADER - index);
  gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader);
});
gl.linkProgram(program); gl.useProgram(program);
gl.uniform4f(gl.getUniformLocation(program, "tints"), 0, 0, 0.5, 0);
const width = 4096;
gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4 * width).fill(255));
gl.generateMipmap(gl.TEXTURE_2D);
gl.drawArrays(gl.POINTS, 0, 1);
</script>
"""
OVERSIZED_TEXTURE_PAGE, UNIFORM_OVERFLOW_PAGE = (
    VALID_PAGE.replace("= 4096", "= 8192"),
    VALID_PAGE.replace("ROWS 1", "ROWS 65"),
)


def write_file(path, text, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, **options)
    return path


def summarize_report(report):
    return [
        (p.status, [(f.rule, f.line) for f in p.findings if f.severity != "hint"]) for p in report.programs
    ]


def test_check_prints_json_and_saves_images(tmp_path):
    page = write_file(
        tmp_path / "mes pages" / "frise #1 é.html",
        OVERSIZED_TEXTURE_PAGE,
        encoding="utf-8-sig",
        newline="\r\n",
    )
    process = run_glassroom("check", page, "--format", "json", "--pictures", tmp_path / "out")
    (program_report,) = json.loads(process.stdout)["programs"]
    (finding,) = [item for item in program_report["findings"] if item["severity"] != "hint"]
    assert (process.returncode, program_report["status"], program_report["source"]) == (
        1,
        "checked",
        str(page),
    )
    assert (finding["rule"], finding["severity"], finding["file"]) == ("size-limit", "error", str(page))
    assert (finding["line"], finding["devices"]) == (21, ["phone", "budget-phone"])
    assert finding["origins"] == [{"line": 19, "excerpt": "const width = 8192;"}]
    colors = {path.stem: Image.open(path).getpixel((32, 24))[:2] for path in (tmp_path / "out").iterdir()}
    assert colors == {"desktop": (255, 255), "laptop": (255, 255), "phone": (0, 0), "budget-phone": (0, 0)}


def test_check_prints_text(tmp_path):
    write_file(tmp_path / "many.html", UNIFORM_OVERFLOW_PAGE)
    write_file(tmp_path / "ok.html", VALID_PAGE)
    write_file(
        tmp_path / "pyproject.toml", '[tool.glassroom]\nselect = ["*-limit", "*-error", "device-mismatch"]'
    )
    process = run_glassroom("check", ".", "--device", "phone", "--pictures", "out", cwd=tmp_path)
    assert process.stdout.splitlines() == [
        "many.html:7: error uniform-limit (on phone)",
        "  The fragment shader's uniforms need 65 rows, and `tints` is the first that does not fit. "
        "MAX_FRAGMENT_UNIFORM_VECTORS is 64 on phone.",
        "        5 |   precision mediump float;",
        "        6 |   uniform sampler2D frieze;",
        "  >     7 |   uniform vec4 tints[ROWS];",
        "        8 |   void main() { gl_FragColor = texture2D(frieze, vec2(0.5)) + tints[ROWS - 1]; }",
        "        9 | </script>",
        "  Next: Fill all four columns with vec4s, or move the data into a texture or attributes.",
        "",
        "many.html: 1 error on desktop, phone",
        "ok.html: no findings on desktop, phone",
        "",
        "2 programs: 1 error, 0 not checked",
    ]
    assert sorted(path.name for path in (tmp_path / "out/ok-html").iterdir()) == ["desktop.png", "phone.png"]
    assert run_glassroom("check", "ok.html", "--device", "phone", cwd=tmp_path).returncode == 0


def test_finding_is_located_in_a_fetched_shader(tmp_path):
    head, _, script = UNIFORM_OVERFLOW_PAGE.partition("</script>\n<script>")
    write_file(tmp_path / "look.glsl", head.partition('"fragment">')[2])
    write_file(
        tmp_path / "app.js", script.replace("fragment.text", "await (await fetch('look.glsl')).text()")[:-10]
    )
    page = write_file(
        tmp_path / "index.html", '<canvas></canvas><script type="module" src="app.js"></script>'
    )
    (finding,) = api.check(tmp_path, devices=["phone"], select="*-limit").findings
    assert (finding.file, finding.line) == (str(tmp_path / "look.glsl"), 4)
    write_file(page, OVERSIZED_TEXTURE_PAGE)
    with serve_directory(tmp_path) as (url, _):
        report = api.check([url + "index.html", url + "missing.html"], devices=["phone"])
    assert summarize_report(report) == [("checked", [("size-limit", 21)]), ("not-loaded", [])]


def test_check_accepts_scripts_and_notebooks(tmp_path):
    script = write_file(tmp_path / "a.js", get_all_rules()["size-limit"].bad_example)
    cells = [
        {"cell_type": "code", "source": f"%%webgl {source}"}
        for source in ("\n" + script.read_text(), "meadow\n?")
    ]
    report = api.check([script, write_json(tmp_path / "b.ipynb", {"cells": cells})])
    assert summarize_report(report) == [
        ("checked", [("size-limit", 8)]),
        ("checked", [("size-limit", 9)]),
        ("crashed", [("script-error", 2)]),
    ]


@pytest.mark.parametrize(
    ("page", "status"),
    [
        ("<p>Nothing", "no-context"),
        ("<canvas id=c></canvas><script>c.getContext('webgl')</script>", "never-drew"),
        ("<script>while (true) {}</script>", "timed-out"),
    ],
)
def test_page_that_draws_nothing_exits_2(tmp_path, monkeypatch, page, status):
    monkeypatch.setattr(program, "PAGE_TIMEOUT_SECONDS", 5)
    report = api.check(write_file(tmp_path / "page.html", page))
    assert (summarize_report(report), report.exit_code) == ([(status, [])], 2)


def test_grade_reads_cells_and_runs_no_python(tmp_path):
    lesson = read_json(COURSE.notebooks_directory / LESSON_FILENAME)
    solved = set_answers(copy.deepcopy(lesson), {id_: read_solution(id_) for id_ in LESSON_EXERCISE_IDS})
    mixed = set_answers(
        lesson, {"meadow": read_solution("meadow"), "lanterns": read_solution("lanterns", "wrong.js")}
    )
    copied = {**get_answer_cell(mixed, "meadow"), "source": "%%webgl meadow\nan abandoned copy"}
    commented = {
        **copied,
        "source": "# Zoë\n%%webgl airfield\n" + read_solution("airfield").replace("\n", "\r\n"),
    }
    python_cell = {**copied, "source": f"open({str(tmp_path / 'ran')!r}, 'w')"}
    mixed["cells"] += [copied, commented, python_cell]
    write_json(tmp_path / "class/a.ipynb", solved)
    write_json(tmp_path / "class/b/renamed.ipynb", mixed)

    process = run_glassroom("grade", tmp_path / "class", "--format", "json", GLASSROOM_SECRET="spring")
    first, second = json.loads(process.stdout)["submissions"]
    assert (process.returncode, first["score"], first["max_score"], second["score"]) == (0, 70, 70, 20)
    statuses = {e["id"]: e["status"] for e in second["exercises"] if e["status"] != "not attempted"}
    assert statuses == {"meadow": "passed", "lanterns": "failed", "airfield": "passed"}
    assert len(second["notes"]) == 2
    assert not (tmp_path / "ran").exists()
    assert "renamed.ipynb: 20 of 70" in run_glassroom("grade", tmp_path / "class/b").stdout


def test_verify_passes_on_the_builtin_course(is_exhaustive):
    ids = COURSE.exercise_ids if is_exhaustive else COURSE.exercise_ids_by_lesson["00-start"]
    process = run_glassroom("verify", *(f"--only={id_}" for id_ in ids), "--format", "json")
    assert process.returncode == 0, process.stdout + process.stderr
    assert json.loads(process.stdout)["exercises"] == [
        {"id": id_, "problems": [], "checked": True} for id_ in ids
    ]


@pytest.mark.parametrize(
    ("file", "text", "problem"),
    [
        (
            "solutions/meadow/solution.js",
            read_solution("meadow").replace("0.625", "0.7"),
            "the solution is failed",
        ),
        (
            "solutions/meadow/wrong.js",
            read_solution("meadow") + "// sound",
            "the wrong answer earns 10 points",
        ),
        ("notebooks/exercises/meadow/starter.js", read_solution("meadow") + "// sound", "the starter meets"),
        (
            "notebooks/exercises/meadow/starter.js",
            COURSE.load_exercise("meadow").starter + "// new",
            "stale copy",
        ),
        (
            "notebooks/exercises/meadow/scene.js",
            COURSE.load_exercise("meadow").scene.replace("Math.random()", "0.3"),
            "two seeds give the same picture",
        ),
    ],
    ids=["solution", "wrong", "starter", "stale", "unseeded"],
)
def test_verify_reports_an_invalid_exercise(tmp_path, file, text, problem):
    for directory in ("notebooks", "solutions"):
        shutil.copytree(ROOT / directory, tmp_path / directory, ignore=shutil.ignore_patterns("*-score"))
    write_file(tmp_path / file, text)
    process = run_glassroom("verify", tmp_path, "--only", "meadow")
    assert process.returncode == 1
    assert problem in process.stdout


def test_doctor_reports_the_browser(tmp_path):
    (tmp_path / ("long" * 20)).mkdir()
    process = run_glassroom("doctor", "--format", "json", TMPDIR=str(tmp_path / ("long" * 20)))
    assert process.returncode == 0, process.stdout
    assert "SwiftShader" in json.loads(process.stdout)["checks"][-1]["detail"]
    process = run_glassroom("doctor", GLASSROOM_BROWSER="no-such-browser")
    assert process.returncode == 1
    assert "MISSING  headless browser" in process.stdout
    assert "GLASSROOM_BROWSER is set to 'no-such-browser'" in process.stdout


def test_canvas_resized_through_an_attribute_has_no_finding(tmp_path):
    resized_page = VALID_PAGE.replace(
        "gl.drawArrays", 'gl.canvas.setAttribute("width", 40); gl.viewport(0, 0, 40, 48); gl.drawArrays'
    )
    assert summarize_report(
        api.check(write_file(tmp_path / "page.html", resized_page), devices=["desktop"])
    ) == [("checked", [])]


def test_check_leaves_no_temporary_files(tmp_path):
    with tempfile.TemporaryDirectory() as temporary_directory:
        process = run_glassroom(
            "check",
            write_file(tmp_path / "ok.html", VALID_PAGE),
            "--device",
            "desktop",
            TMPDIR=temporary_directory,
        )
        assert (process.returncode, list(Path(temporary_directory).iterdir())) == (0, [])
