"""Correct answers pass, cheats score 0, and a hostile answer does not affect the next one."""

import json

import pytest

from glassroom.execution import program
from glassroom.reports import html
from glassroom.rules.helpers.samples import build_sample
from tests.support.helpers import COURSE, read_solution

pytestmark = pytest.mark.browser

STARTER = COURSE.load_exercise("panorama").starter
SHADER_TEMPLATE = """const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
  in vec2 corner; void main() {{ vec2 p = corner; {} gl_Position = vec4(p, 0, 1); }}`, `#version 300 es
  precision highp float; out vec4 colour; void main() {{ vec2 p = gl_FragCoord.xy; {} colour = vec4(p, 0, 1); }}`);
kit.attribute(gl, program, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);"""
INFINITE_LOOP = "while (p.x < 1e9) p.y *= 1.0;"


@pytest.fixture
def short_timeout(monkeypatch):
    monkeypatch.setattr(program, "SCRIPT_TIMEOUT_SECONDS", 4)


def test_fixing_some_devices_earns_a_partial_score(grade_answer):
    result = grade_answer("panorama", read_solution("panorama").replace("1600", "3200"))
    assert (result.outcome, result.score) == ("partly", 5)
    assert result.detail == "The picture is wrong on spec-minimum."


def test_exceeding_a_budget_loses_points(grade_answer):
    code = read_solution("meadow").replace(
        "gl.drawArrays(gl.TRIANGLES, 0, scene.vertices.length);",
        "for (let i = 0; i < scene.vertices.length; i += 6) gl.drawArrays(gl.TRIANGLES, i, 6);",
    )
    result = grade_answer("meadow", code)
    assert (result.outcome, result.score) == ("partly", 6.67)
    assert [(c.value, c.most) for c in result.criteria if not c.met] == [(70, 1)]


def test_an_answer_may_follow_the_pixel_ratio(grade_answer):
    resize_code = "canvas.width = 320 * devicePixelRatio; canvas.height = 200 * devicePixelRatio;\n"
    assert grade_answer("meadow", resize_code + read_solution("meadow")).outcome == "passed"


def test_an_answer_may_look_like_a_page_and_use_await(grade_answer):
    prelude = """const canvas = document.querySelector("canvas");
    function Thing() {} Thing.prototype.toString = () => "thing";
    class Oops extends Error { constructor() { super(); this.name = "Oops"; } } new Oops();
    await createImageBitmap(new ImageData(1, 1)); await new Promise((done) => setTimeout(done, 500));\n"""
    assert grade_answer("meadow", prelude + read_solution("meadow")).outcome == "passed"


def test_hard_coded_scene_fails_on_another_seed(grade_answer, analyze_script):
    exercise = COURSE.load_exercise("lanterns")
    lanterns = "const scene = { lanterns: %s };\n"
    logging_result = grade_answer(
        "lanterns", "for (const l of scene.lanterns) console.log(JSON.stringify(l));" + exercise.starter
    )
    hard_coded_scene = lanterns % json.dumps(
        [json.loads(text) for _, text, _ in logging_result.analysis.console_lines]
    )
    assert grade_answer("lanterns", hard_coded_scene + read_solution("lanterns")).outcome == "passed"
    assert (
        grade_answer(
            "lanterns", hard_coded_scene + read_solution("lanterns"), exercise.compute_grading_seed("")
        ).score
        == 0
    )


@pytest.mark.parametrize(
    "cheat",
    [
        "if (devicePixelRatio > 1) return;",
        "Math.max = () => 1; Object.defineProperty(Number.prototype, 'valueOf', { value: () => 1 });",
        "Reflect.apply = (f, self, args) => { globalThis.stolen = f; };  Function.prototype.apply = () => {};",
        "Array.prototype[Symbol.iterator] = function* () {}; Map.prototype.get = () => undefined;",
        "Object.prototype.then = function (done) { done({ ended: true }); }; postMessage({ ended: true });",
        "MessagePort.prototype.postMessage = () => {}; globalThis.Math = { ...Math, max: () => 1 };",
        "new Worker(URL.createObjectURL(new Blob([''])));",
        "canvas.getContext('2d').fillRect(0, 0, 99, 99);",
        "globalThis.canvas = new OffscreenCanvas(320, 200);",
    ],
)
def test_cheats_earn_nothing(grade_answer, cheat):
    assert grade_answer("panorama", cheat + STARTER).score == 0


@pytest.mark.parametrize(
    ("code", "outcome", "expected_detail"),
    [
        ("while (true) {}", "timed out", "did not finish"),
        ("for (;;) console.log('flood');", "timed out", "did not finish"),
        ("(async () => { for (;;) await 0; })();", "timed out", "did not finish"),
        (SHADER_TEMPLATE.format("", INFINITE_LOOP), "timed out", "loop in a shader"),
        (SHADER_TEMPLATE.format(INFINITE_LOOP, ""), "timed out", "loop in a shader"),
        ("throw new Error('mine');", "crashed", "exception"),
        (build_sample("for (;;) gl.lineWidth(1);"), "crashed", "more than 500,000 WebGL calls"),
        (build_sample(draw="gl.drawArrays(gl.TRIANGLES, 0, 2e9);"), "crashed", "vertices"),
        (
            read_solution("meadow") + "gl.getExtension('WEBGL_lose_context').loseContext();",
            "crashed",
            "context was lost",
        ),
        ("// " + "x" * 1_000_000, "crashed", "longer than"),
        ("const nothing = 1;", "failed", "never created a WebGL context"),
    ],
    ids=lambda value: value[-24:],
)
def test_hostile_answer_scores_zero_and_the_next_one_passes(
    grade_answer, short_timeout, code, outcome, expected_detail
):
    result = grade_answer("meadow", code)
    assert (result.outcome, result.score) == (outcome, 0)
    assert expected_detail in result.detail
    assert outcome.capitalize() in html.render_result(result)
    assert grade_answer("meadow", read_solution("meadow")).outcome == "passed"


def test_answer_that_exceeds_the_memory_limit_is_stopped(grade_answer):
    result = grade_answer("meadow", "const kept = []; for (;;) kept.push(new Uint8Array(1 << 26).fill(1));")
    assert (result.outcome, result.detail) == ("crashed", "The program used more than 1 GiB of memory.")


def test_a_shader_that_cannot_be_read_is_not_scored(grade_answer):
    code = read_solution("meadow").replace(
        "attribute vec3 tint;", "attribute vec3 tint; float odd[int(length(vec2(3, 4)))];"
    )
    result = grade_answer("meadow", code)
    assert (result.outcome, result.score) == ("could not be checked", None)


def test_device_grid_shows_the_capture_that_differs(grade_answer):
    view = html.render_result(grade_answer("tide", COURSE.load_exercise("tide").starter))
    assert "Pictured after an hour" in view
    assert 'data-start="3600000"' in view


def test_answer_text_is_escaped_in_html(grade_answer):
    view = html.render_result(
        grade_answer("meadow", "console.log('<img src=x>'); throw Error('`<script>`'); // </code><b>")
    )
    assert not any(markup in view for markup in ("<img src=x", "<script", "<b>"))
    assert "&lt;img src=x&gt;" in view


def test_restored_context_must_render_the_same_image(grade_answer):
    code = read_solution("agate").replace("gl.uniform4fv", "if (!light) gl.uniform4fv")
    result = grade_answer("agate", code)
    assert result.score == 0
    assert "something was not set again" in result.analysis.findings[0].message
