"""A real JupyterLab in a real browser."""

import http.server
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from glassroom.browser.launch import launch_browser
from glassroom.reports import text
from glassroom.rules.helpers.samples import build_frame_loop, build_sample
from glassroom.rules.registry import get_all_rules
from tests.course.test_grading_answers import INFINITE_LOOP, SHADER_TEMPLATE
from tests.support.helpers import COURSE, LESSON_EXERCISE_IDS, LESSON_FILENAME, read_solution, run_glassroom
from tests.support.lab import LabDriver, start_lab_server

pytestmark = pytest.mark.browser

SOLUTION_CELL = "%%webgl meadow\n" + read_solution("meadow")
STARTER_CELL = "%%webgl meadow\n" + COURSE.load_exercise("meadow").starter.rstrip()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with start_lab_server(tmp_path_factory.mktemp("lab")) as url:
        yield url


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture
def open_browser(playwright, server):
    sessions = []

    def open_browser(*flags):
        browser, _ = launch_browser(playwright, "swiftshader", *flags)
        sessions.append(
            (browser, LabDriver(browser.new_page(viewport={"width": 1400, "height": 1000}), server))
        )
        return sessions[-1][1]

    yield open_browser
    for browser, notebook in sessions:
        notebook.close()
        browser.close()


@pytest.fixture
def lab(open_browser):
    return open_browser()


@pytest.fixture
def create_notebook(lab, request):
    """A function that creates a notebook from cell sources, and loads the extension."""

    def create_notebook(*sources):
        lab.create(f"{request.node.originalname}.ipynb", *sources).run_cell(0)
        return lab

    return create_notebook


def test_typed_answer_shows_findings_differences_and_score(lab):
    lab.open(LESSON_FILENAME)
    lab.run_cell(lab.find_cell("%load_ext"))
    index = lab.find_cell("%%webgl meadow")
    expect(lab.get_cell(index).locator(".cm-content")).to_have_attribute("data-language", "javascript")

    view = lab.run_and_get_view(index)
    expect(view.locator(".gr-head")).to_contain_text("Not attempted")
    expect(view.locator(".gr-caption")).to_contain_text(
        ["expected", "matches", "matches", "nothing was drawn"]
    )
    expect(view.locator(".gr-finding")).to_contain_text("MAX_VERTEX_ATTRIBS is 8 on spec-minimum")
    view.get_by_role("button", name="Line 14").first.click()
    assert lab.page.evaluate("String(getSelection())").strip() == "attribute float red, green, blue;"

    view = lab.run_and_get_view(
        index, "%%webgl meadow\nconsole.log('petals', 5);\n" + read_solution("meadow", "wrong.js")
    )
    expect(view.locator(".gr-head")).to_contain_text("Failed")
    expect(view.get_by_role("log")).to_have_text("petals 5")
    expect(view.locator(".gr-difference").first).to_be_hidden()
    view.get_by_label("Show differences").check()
    expect(view.locator(".gr-difference").first).to_be_visible()

    view = lab.run_and_get_view(index, SOLUTION_CELL)
    expect(view.locator(".gr-head")).to_contain_text("Passed")
    expect(view.locator(".gr-score")).to_have_text("10 of 10 points")
    expect(view.locator(".gr-criteria")).to_contain_text("Draw calls in a frame: 1 of at most 1")
    expect(lab.get_cell(index).locator(".gr-view:visible")).to_have_count(1)


def test_run_all_reaches_cells_off_screen_and_agrees_with_the_headless_host(lab, grade_answer):
    answers = [
        (id_, read_solution(id_, file)) for id_ in LESSON_EXERCISE_IDS for file in ("solution.js", "wrong.js")
    ]
    answers += [(id_, COURSE.load_exercise(id_).starter) for id_ in LESSON_EXERCISE_IDS]
    lab.create("many.ipynb", *(f"%%webgl {id_}\n{code}" for id_, code in answers))
    lab.execute_command("notebook:run-all-cells")
    live_reports = lab.wait_for_results()
    assert len(live_reports) > 20
    assert live_reports == [
        text.format_grading_result(grade_answer(id_, "\n" + code)) for id_, code in answers
    ]
    expect(lab.get_view(1).locator(".gr-head")).to_contain_text("Passed")


def test_cells_get_results_when_the_widget_module_loads_slowly(create_notebook):
    lab = create_notebook(SOLUTION_CELL, STARTER_CELL)
    # anywidget imports each widget's module from a Blob, and gives up on the widget's messages after 2 seconds.
    lab.evaluate("""const { createObjectURL } = URL;
      const delay = "await new Promise((resolve) => setTimeout(resolve, 2500)); globalThis.delayedImportCount++;";
      globalThis.delayedImportCount = 0;
      URL.createObjectURL = (blob) => createObjectURL(new Blob([delay, blob], { type: blob.type }));""")
    lab.execute_command("notebook:run-all-cells")
    expect(lab.get_view(1).locator(".gr-head")).to_contain_text("Passed")
    expect(lab.get_view(2).locator(".gr-head")).to_contain_text("Not attempted")
    assert lab.page.evaluate("delayedImportCount") == 2


def test_repeated_runs_leak_no_widgets_or_frames(create_notebook, is_exhaustive):
    lab = create_notebook(
        SOLUTION_CELL, "import ipywidgets.widgets.widget as w; print(len(w._instances), 'widgets')"
    )
    for _ in range(50 if is_exhaustive else 20):  # More than the 16 contexts that a browser keeps.
        expect(lab.run_and_get_view(1).locator(".gr-head")).to_contain_text("Passed")
    lab.run_cell(2)
    expect(lab.get_cell(2).locator(".jp-OutputArea")).to_have_text("3 widgets", use_inner_text=True)
    assert len(lab.page.frames) == 2


def test_result_survives_reload_and_kernel_restart(create_notebook):
    lab = create_notebook(SOLUTION_CELL)
    lab.run_and_get_view(1)
    lab.wait_for_results()
    lab.evaluate("await panel.context.save();")
    lab.page.reload()
    lab.wait_for_kernel()
    expect(lab.get_view(1)).to_contain_text("Passed")
    expect(lab.run_and_get_view(1, STARTER_CELL)).to_contain_text("Not attempted")

    lab.wait_for_results()
    lab.evaluate("await panel.context.save(); await panel.sessionContext.restartKernel();")
    lab.page.reload()
    lab.wait_for_kernel()
    output = lab.get_cell(1).locator(".jp-OutputArea")
    expect(output.locator(".gr-view:visible")).to_contain_text("Not attempted")
    expect(output.locator(".gr-image").first).to_be_visible()
    assert "widget" not in output.inner_text()

    lab.run_cell(0)
    expect(lab.run_and_get_view(1, SOLUTION_CELL)).to_contain_text("Passed")
    lab.evaluate("await panel.sessionContext.restartKernel();")
    lab.wait_for_kernel()
    lab.run_cell(0)
    expect(lab.run_and_get_view(1, STARTER_CELL)).to_contain_text("Not attempted")


def test_hanging_and_crashing_answers_get_a_result_and_the_lab_stays_usable(create_notebook):
    lab = create_notebook(SOLUTION_CELL, "print(6 * 7)")
    for code, expected_text in [
        ("console.log('before'); while (true) {}", "Timed out"),
        (SHADER_TEMPLATE.format("", INFINITE_LOOP), "runaway-shader"),
        ("const a = 1;\na.b.c;", "Line 3"),
        (
            read_solution("meadow") + "gl.getExtension('WEBGL_lose_context').loseContext();",
            "context was lost",
        ),
        ("", "The cell is empty"),
    ]:
        expect(lab.run_and_get_view(1, f"%%webgl meadow\n{code}")).to_contain_text(expected_text)
    lab.run_cell(2)
    expect(lab.get_cell(2).locator(".jp-OutputArea")).to_contain_text("42")
    expect(lab.run_and_get_view(1, SOLUTION_CELL)).to_contain_text("Passed")


def test_preview_is_shown_while_another_device_is_running(create_notebook):
    lab = create_notebook(
        f"%%webgl --device phone --device laptop\n{build_sample()}\nwhile (devicePixelRatio === 3);"
    )
    lab.run_cell(1)
    expect(lab.get_cell(1).locator(".gr-preview")).to_be_visible()
    expect(lab.get_cell(1).locator(".gr-view")).to_have_count(0)
    # The laptop ran concurrently with the phone, and is unaffected by its timeout.
    expect(lab.get_view(1).locator(".gr-caption")).to_contain_text(["the reference", "timed out", "matches"])
    expect(lab.get_cell(1).locator(".gr-preview")).to_have_count(0)


def test_disabled_webgl_gives_no_score(open_browser):
    lab = open_browser("--disable-gpu", "--disable-software-rasterizer", "--disable-3d-apis")
    lab.create("disabled.ipynb", SOLUTION_CELL).run_cell(0)
    view = lab.run_and_get_view(1)
    expect(view.locator(".gr-head")).to_contain_text("Could not be checked")
    expect(view.locator(".gr-score")).to_have_text("no score")


def test_sandbox_blocks_access_to_the_page_cookies_and_network(create_notebook, server):
    requests = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Listener) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        listener_url = f"http://127.0.0.1:{listener.server_port}"
        code = f"""const attempts = {{
          api: () => fetch("{server}/api/contents", {{ credentials: "include" }}),
          fetch: () => fetch("{listener_url}/fetch", {{ mode: "no-cors" }}),
          script: () => importScripts("{listener_url}/script"),
          request: () => {{ const r = new XMLHttpRequest(); r.open("GET", "{listener_url}/xhr", false); r.send(); }},
          storage: () => indexedDB.open("x"),
          page: () => parent.document.title,
          cookies: () => document.cookie.length,
        }};
        for (const [name, attempt] of Object.entries(attempts)) {{
          try {{ await attempt(); console.log("reached", name); }} catch {{}}
        }}
        console.log("origin", origin);"""
        view = create_notebook("%%webgl\n" + build_sample(code)).run_and_get_view(1)
        expect(view.get_by_role("log")).to_have_text("origin null")
        listener.shutdown()
    assert requests == []


def test_hints_reset_and_undo_by_keyboard(create_notebook):
    edited_source = STARTER_CELL + "\n// mine"
    lab = create_notebook(edited_source)
    view, keyboard = lab.run_and_get_view(1), lab.page.keyboard
    lab.get_cell(1).focus()
    hint = view.get_by_role("button", name="Hint 1 of 3")
    for _ in range(12):
        if hint.evaluate("button => button === document.activeElement"):
            break
        keyboard.press("Tab")
    keyboard.press("Enter")
    expect(view.locator(".gr-hint")).to_have_count(1)
    keyboard.press("Space")
    expect(view.locator(".gr-hint")).to_have_count(2)
    for key in ("Tab", "Enter"):
        keyboard.press(key)
    expect(view).to_contain_text("attribute vec4 pose")
    for key in ("Tab", "Enter"):
        keyboard.press(key)
    expect(view.locator(".gr-reply")).to_contain_text("The starter is back")
    assert lab.get_sources()[1] == STARTER_CELL

    view = lab.run_and_get_view(1)
    expect(view.locator(".gr-hint")).to_have_count(2)
    view.get_by_role("button", name="Undo the reset").press("Enter")
    expect(view.locator(".gr-reply")).to_contain_text("Your earlier answer is back")
    assert lab.get_sources()[1] == edited_source


def test_an_animated_answer_plays_and_pauses(create_notebook):
    lab = create_notebook("%%webgl panorama\n" + read_solution("panorama"))
    view = lab.run_and_get_view(1)
    view.scroll_into_view_if_needed()
    canvas = view.locator("[data-device=phone] canvas")
    first_frame = canvas.evaluate("canvas => canvas.toDataURL()")
    lab.page.wait_for_function(
        "([canvas, first]) => canvas.toDataURL() !== first", arg=[canvas.element_handle(), first_frame]
    )
    view.get_by_role("button", name="Pause").click()
    expect(view.locator("canvas")).to_have_count(0)
    expect(view.locator(".gr-image").first).to_be_visible()


def test_a_fence_signals_in_the_next_frame_while_playing(create_notebook):
    code = build_sample(
        """const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
        await new Promise(requestAnimationFrame);
        gl.clearColor(0, Number(gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED), 1, 1);""",
        draw=build_frame_loop("gl.clear(gl.COLOR_BUFFER_BIT);"),
        version=2,
    )
    view = create_notebook("%%webgl --device phone\n" + code).run_and_get_view(1)
    view.scroll_into_view_if_needed()
    canvas = view.locator("[data-device=phone] canvas").element_handle()
    first_pixel = "[...canvas.getContext('2d').getImageData(0, 0, 1, 1).data]"
    view.page.wait_for_function(f"canvas => {first_pixel}[2] === 255", arg=canvas)
    assert canvas.evaluate(f"canvas => {first_pixel}") == [0, 255, 255, 255]


def test_recording_larger_than_one_message_is_received(create_notebook):
    code = build_sample("canvas.width = canvas.height = 2000; gl.viewport(0, 0, 2000, 2000);")
    expect(create_notebook("%%webgl --device phone\n" + code).run_and_get_view(1)).to_contain_text(
        "the reference, 2000×2000"
    )


def test_explorers_render_and_respond_to_input(create_notebook):
    imports = "from glassroom_widgets.explorers import *\n"
    lab = create_notebook(imports + "PackingGrid()", imports + "ZFighting()")
    lab.run_cell(1)
    lab.get_cell(1).locator(".jp-OutputArea textarea").fill("mat4 a, b; float c;")
    expect(lab.get_cell(1).locator(".gr-head")).to_contain_text("It needs 9 rows: no place for c")
    lab.run_cell(2)
    scene = lab.get_cell(2).locator(".jp-OutputArea canvas")
    expect(scene).to_be_visible()
    lab.page.wait_for_timeout(1000)
    z_fighting_image = scene.screenshot()
    lab.get_cell(2).get_by_label("24").check()
    expect(lab.get_cell(2).locator("td").nth(3)).to_contain_text("holds")
    lab.page.wait_for_timeout(1000)
    assert scene.screenshot() != z_fighting_image


def test_switching_an_extension_off_runs_the_program_again(create_notebook):
    lab = create_notebook("from glassroom_widgets.explorers import *\nExtensionSwitches()", "NumberLine()")
    expect(lab.run_and_get_view(1)).to_contain_text("No findings")
    for name, rule in [
        ("OES_texture_float", "unchecked-extension"),
        ("OES_texture_float_linear", "float-linear-filter"),
        ("WEBGL_color_buffer_float", "float-render-target"),
        ("EXT_float_blend", "float-blend"),
    ]:
        switch = lab.get_cell(1).get_by_label(name, exact=True)
        switch.uncheck()
        expect(lab.get_view(1).locator(".gr-finding")).to_have_attribute("data-rule", rule)
        switch.set_checked(name != "EXT_float_blend")
    lab.get_cell(1).get_by_label("With fallbacks").check()
    expect(lab.get_view(1)).to_contain_text("Adding light in bytes")
    expect(lab.get_view(1)).to_contain_text("No findings")
    lab.run_cell(2)
    expect(lab.get_cell(2).locator(".gr-view")).to_contain_text("1/32 apart")


def test_captured_device_file_works_with_check(playwright, tmp_path):
    assert run_glassroom("devices", "--capture", tmp_path / "capture.html").returncode == 0
    browser, _ = launch_browser(playwright, "swiftshader")
    page = browser.new_page(device_scale_factor=2.5)
    page.goto((tmp_path / "capture.html").as_uri())
    page.get_by_label("Name").fill('Zoë\'s "phone"')
    with page.expect_download() as download:
        page.get_by_role("button").click()
    device_path = tmp_path / download.value.suggested_filename
    download.value.save_as(device_path)
    browser.close()
    assert "pixel ratio 2.5" in run_glassroom("devices", device_path).stdout
    # SwiftShader reports a 16-bit mediump that it does not have. Its saved profile really has one.
    (tmp_path / "bands.js").write_text(get_all_rules()["low-precision-float"].bad_example)
    assert (
        "error low-precision-float (on Zoë-s-phone)"
        in run_glassroom("check", tmp_path / "bands.js", "--device", device_path).stdout
    )
