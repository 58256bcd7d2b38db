"""A cell gets the same result live in Firefox, on Mesa's OpenGL, as in headless Chromium."""

import re

import pytest

from glassroom.reports import text
from glassroom.rules.registry import get_all_rules
from tests.course.test_grading_answers import INFINITE_LOOP, SHADER_TEMPLATE
from tests.support.firefox import launch_firefox
from tests.support.helpers import COURSE, read_solution
from tests.support.lab import IS_KERNEL_IDLE_JS, SAVED_RESULTS_JS, TOKEN, start_lab_server, upload_notebook

pytestmark = [pytest.mark.browser, pytest.mark.firefox]


def summarize_report(report):
    """Return the outcome, score, and each finding's line, rule and devices. Error text differs by browser."""
    outcome = re.match(r"[^.]*(\.\d+ of \d+)?", report)[0]
    return outcome, re.findall(
        r"^cell:?(\d*): (\w+ [\w-]+) \(on ([^)]*?)(?:, \d+ times)?\)", report, re.MULTILINE
    )


def test_firefox_results_match_headless_chromium(tmp_path, grade_answer, analyze_script, is_exhaustive):
    first_ids = [ids[0] for ids in COURSE.exercise_ids_by_lesson.values()]
    answers = [(id_, read_solution(id_)) for id_ in (COURSE.exercise_ids if is_exhaustive else first_ids)]
    # The rules' own samples are below, so one starter from each lesson is enough.
    answers += [(id_, COURSE.load_exercise(id_).starter) for id_ in first_ids[: None if is_exhaustive else 3]]
    answers += [
        ("meadow", code)
        for code in (SHADER_TEMPLATE.format("", INFINITE_LOOP), "let a;\na.b;", "let a;\n(a +;")
    ]
    samples = [
        (rule.example_device, rule.bad_example)
        for rule in get_all_rules().values()
        if rule.id != "context-loss"
    ][:: 1 if is_exhaustive else 4]
    cells = [f"%%webgl {id_}\n{code}" for id_, code in answers]
    cells += [f"%%webgl --device {device}\n{code}" for device, code in samples]
    with start_lab_server(tmp_path) as url, launch_firefox(tmp_path) as browser:
        upload_notebook(url, "all.ipynb", *cells)
        browser.goto(f"{url}/lab/tree/all.ipynb?token={TOKEN}")
        browser.wait_until(IS_KERNEL_IDLE_JS)
        browser.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        browser.wait_until(
            f"{SAVED_RESULTS_JS}.every((text) => text && !text.includes('no result yet'))", 1200
        )
        live_reports = browser.evaluate(SAVED_RESULTS_JS)
    headless_reports = [text.format_grading_result(grade_answer(id_, "\n" + code)) for id_, code in answers]
    headless_reports += [
        text.format_analysis(analyze_script("\n" + code, device, include_cost_rules=True))
        for device, code in samples
    ]
    pairs = zip(live_reports, headless_reports, strict=True)
    mismatches = [
        f"Firefox: {firefox_report}\nChromium: {chromium_report}"
        for firefox_report, chromium_report in pairs
        if summarize_report(firefox_report) != summarize_report(chromium_report)
    ]
    assert not mismatches, "\n\n".join(mismatches)
