"""Self-paced study in a real JupyterLab, and the pages that it saves."""

import copy
import io
import json
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from glassroom.browser.launch import launch_browser
from glassroom.course.course import Course
from glassroom.execution.job import Script
from glassroom.rules.helpers.samples import build_sample
from glassroom.workspace.export import render_standalone_page
from glassroom_widgets.task import CellTask
from tests.support.helpers import COURSE, read_json, read_solution, run_glassroom, write_json
from tests.support.lab import TOKEN, LabDriver, start_lab_server

pytestmark = pytest.mark.browser

SOLUTION_CELL = "%%webgl balloons\n" + read_solution("balloons").rstrip()
UNEXECUTED_CELL = "%%webgl balloons\n// Typed, and never run."


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_browser(playwright, "swiftshader")[0]


def click_and_expect_reply(view, name, reply):
    view.get_by_role("button", name=name, exact=True).last.click()
    expect(view.locator(".gr-reply")).to_contain_text(reply)


def test_progress_persists_across_two_sessions_without_network(browser, tmp_path):
    hosts = set()

    def open_tab(url):
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.on("websocket", lambda socket: hosts.add(urlsplit(socket.url).hostname))
        return LabDriver(page, url)

    with start_lab_server(tmp_path) as url:
        lab = open_tab(url)
        lab.page.goto(f"{url}/?token={TOKEN}")
        overview = lab.page.locator(".jp-MarkdownViewer")
        expect(overview).to_contain_text(f"0 of {len(COURSE.exercise_ids)} exercises passed")
        overview.locator("p", has_text="Next step").get_by_role("link").click()
        lab.wait_for_kernel()
        index = lab.find_cell("%%webgl balloons")  # The cell that loads the extension is skipped.
        expect(lab.run_and_get_view(index, SOLUTION_CELL)).to_contain_text("Passed")
        view = lab.run_and_get_view(index, SOLUTION_CELL + "\nnoSuchThing();")
        view.get_by_role("button", name="Hint 1 of 3").click()
        lab.set_source(index, UNEXECUTED_CELL)
        click_and_expect_reply(view, "Reset", "The starter is back")
        lab.evaluate("await panel.context.save();")
        lab.page.get_by_role("tab", name="00-overview.md").click()
        expect(overview).to_contain_text(f"1 of {len(COURSE.exercise_ids)} exercises passed")
        expect(overview).to_contain_text("Next step: A call that is ignored")
        lab.close()

        # Jupyter does not trust a notebook that was modified externally.
        lesson = tmp_path / "course/00-start.ipynb"
        notebook = read_json(lesson)
        notebook["metadata"]["moved"] = True
        write_json(lesson, notebook)
        lab = open_tab(url).open(lesson.name)
        expect(lab.get_cell(index).locator(".gr-head")).to_contain_text("of 10 points")
        expect(lab.get_cell(index).locator(".gr-image").first).to_have_js_property("naturalWidth", 320)

        view = lab.run_and_get_view(index)
        expect(view.get_by_role("button", name="Hint 2 of 3")).to_be_visible()
        click_and_expect_reply(view, "Undo the reset", "Your earlier answer is back")
        assert lab.get_sources()[index] == UNEXECUTED_CELL
        view.get_by_text("Earlier answers").click()
        view.locator(".gr-answer", has_text="your best").get_by_role("button").click()
        lab.page.wait_for_function(
            "([i, text]) => jupyterapp.shell.currentWidget.content.model.cells.get(i).sharedModel.source === text",
            arg=[index, SOLUTION_CELL],
        )
        with lab.page.expect_download() as download:  # Exports the starter, which was run last.
            click_and_expect_reply(view, "Save as a page", "balloons.html")
        download.value.save_as(page := tmp_path / download.value.suggested_filename)

        lab.run_cell(lab.find_cell("%load_ext"))
        lab.run_cell(explorer_index := lab.find_cell("YourBrowser"))
        expect(lab.get_cell(explorer_index).locator(".jp-OutputArea")).to_contain_text("SwiftShader")
        lab.run_and_get_view(lab.find_cell("%%webgl\n")).get_by_role("link", name="02-precision").click()
        lab.page.wait_for_function("jupyterapp.shell.currentWidget.context.path === '02-precision.ipynb'")
        assert len(lab.page.context.pages) == 1
        lab.close()
    assert hosts - {None} == {"127.0.0.1"}

    check_process = run_glassroom(
        "check", page, "--device", "legacy-phone", "--no-lose-context", "--format", "json"
    )
    (finding,) = json.loads(check_process.stdout)["programs"][0]["findings"]
    assert (finding["rule"], finding["devices"]) == ("script-error", ["legacy-phone"])
    assert "createVertexArray" in page.read_text().split("\n")[finding["line"] - 1]


@pytest.fixture
def open_on_phone(browser, tmp_path):
    context = browser.new_context(viewport={"width": 320, "height": 600}, is_mobile=True, offline=True)

    def open_on_phone(markup):
        (tmp_path / "my page.html").write_text(markup)
        page = context.new_page()
        page.goto((tmp_path / "my page.html").as_uri())
        return page

    yield open_on_phone
    context.close()


def test_exported_answer_renders_the_reference_image(open_on_phone, grade_answer):
    page = open_on_phone(CellTask(read_solution("kites"), COURSE.load_exercise("kites")).export_page()[1])
    actual = np.asarray(Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB"))
    expected = grade_answer("kites", read_solution("kites")).reference_run.get_screenshot(0)[..., :3]
    assert (actual != expected).any(axis=2).mean() < 0.002
    page.locator("canvas").click()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_exported_playground_embeds_assets_escapes_text_and_fits_the_viewport(open_on_phone, tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/word.txt").write_text("</script> fetched")
    (tmp_path / "assets/codec.js").write_text("var imported = 'imported';")
    code = build_sample("""importScripts("codec.js"); // </ScRiPt>
      console.log(await (await fetch("word.txt")).text(), imported, "<!--<script></script>é{{ 1 }}");""")
    program = CellTask(code, None, course=Course(tmp_path, released=True)).create_program()
    wide_program = copy.replace(program, script=Script(code, width=800, assets=program.script.assets))
    page = open_on_phone(render_standalone_page(wide_program, "<b>Mine"))
    expect(page.get_by_role("log")).to_have_text("</script> fetched imported <!--<script></script>é{{ 1 }}")
    expect(page.get_by_role("heading")).to_have_text("<b>Mine")
    assert page.evaluate("[document.documentElement.scrollWidth, canvas.clientHeight]") == [320, 80]


@pytest.mark.parametrize(
    ("code", "expected_text"),
    [
        ("\nlet a;\na.b;", "Line 3 of the cell: TypeError"),
        ("\n(a +;", "Line 2 of the cell: SyntaxError"),
        ("\n\nrequestAnimationFrame(() => late());", "Line 3 of the cell: ReferenceError"),
        (build_sample("gl.enable(123);"), "INVALID_ENUM"),
        (build_sample("const p = gl.createProgram(); gl.linkProgram(p); gl.useProgram(p);"), "did not link"),
        (build_sample("gl.getExtension('WEBGL_lose_context').loseContext();"), "context was lost"),
        ("canvas.getContext('experimental-webgl2');", "would not make a WebGL context"),
    ],
    ids=["exception", "syntax", "later", "GL error", "link", "lost", "no context"],
)
def test_exported_page_displays_errors(open_on_phone, code, expected_text):
    expect(open_on_phone(CellTask(code, None).export_page()[1]).get_by_role("alert")).to_contain_text(
        expected_text, timeout=20_000
    )
