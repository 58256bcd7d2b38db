"""End-to-end tests on one small class, from roster to grade book. Tests that modify it use a copy."""

import csv
import getpass
import io
import json
import random
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import redirect_stdout

import psutil
import pytest
from bench.submissions import HOSTILE_ANSWERS, create_answered_notebook, inject_fault
from nbgrader.api import Gradebook
from playwright.sync_api import expect, sync_playwright

from glassroom.browser.launch import launch_browser
from glassroom.cli.main import main
from glassroom.common.notebook_io import create_cell, get_cell_source
from tests.support.helpers import (
    COURSE,
    get_answer_cell,
    read_json,
    read_solution,
    run_python,
    set_answers,
    write_json,
)
from tests.support.lab import TOKEN, start_lab_server

pytestmark = pytest.mark.browser

STUDENT_IDS = ["full", "half", "cheat", "split", "bom", "zipped", "broken", "hog", "absent"]
HTML_INJECTION = "<img src=x onerror=document.title='pwned'>"
# The scores for meadow (5 points) and mosaic (10 points).
EXPECTED_SCORES = {
    "full": [5, 10],
    "half": [5, 0],
    "cheat": [0, 0],
    "split": [5, 10],
    "bom": [5, 10],
    "zipped": [5, 10],
    "broken": [None, None],
    "hog": [0, 10],
    "absent": [None, None],
}
LEAKING_ANSWER = "throw Error('LEAK' + JSON.stringify(scene));"


def run_class_command(class_directory, command, *arguments, exit_code=0):
    with redirect_stdout(io.StringIO()) as stdout:
        assert main(["class", command, "-C", str(class_directory), *map(str, arguments)]) == exit_code, (
            stdout.getvalue()
        )
    return stdout.getvalue()


def export_rows(class_directory, *options, exit_code=2):
    return list(
        csv.DictReader(
            io.StringIO(run_class_command(class_directory, "export", "week", *options, exit_code=exit_code))
        )
    )


def get_scores(class_directory):
    return {
        row["id"]: [float(row[id_]) if row[id_] else None for id_ in ("meadow", "mosaic")]
        for row in export_rows(class_directory)
    }


def open_gradebook(class_directory):
    return Gradebook(f"sqlite:///{class_directory / 'gradebook.db'}")


def create_submission(name, release, class_directory):
    notebook, rng = create_answered_notebook(release, lambda _: "solution.js")[0], random.Random(1)
    if name == "half":
        set_answers(notebook, {"mosaic": read_solution("mosaic", "wrong.js")})
    elif name == "hog":
        set_answers(notebook, {"meadow": HOSTILE_ANSWERS["memory hog"]})
    elif name == "full":
        notebook["cells"][-1]["source"] = f"Because {HTML_INJECTION}"
    elif name == "cheat":
        ignored = "// glassroom-ignore-file attribute-limit, device-mismatch: mine\n"
        set_answers(
            notebook, {"meadow": ignored + COURSE.load_exercise("meadow").starter, "mosaic": LEAKING_ANSWER}
        )
        notebook["cells"].insert(0, create_cell("code", f"open({str(class_directory / 'ran')!r}, 'w')"))
        for cell in notebook["cells"]:
            if get_cell_source(cell).startswith("%webgl_score"):
                cell.update(
                    source="10",
                    outputs=[{"output_type": "display_data", "data": {"text/html": HTML_INJECTION}}],
                )
                cell["metadata"]["nbgrader"]["points"] = 99
    elif name == "zipped":
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            archive.writestr("../week/week.ipynb", json.dumps(notebook))
        return "week.zip", data.getvalue()
    fault = {"split": "split", "bom": "BOM", "broken": "truncated"}.get(name, "")
    return inject_fault(
        "mine (2).IPYNB" if name == "split" else "week.ipynb",
        notebook,
        dict.fromkeys(["meadow", "mosaic"]),
        fault,
        rng,
    )


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    """A class whose grading was killed after the second student, and then resumed."""
    class_directory = tmp_path_factory.mktemp("class") / "course"
    rows = [
        f'"{HTML_INJECTION if name == "full" else "=Sur"}, {name}",{50 + n},{name}'
        for n, name in enumerate(STUDENT_IDS)
    ]
    (roster := class_directory.with_name("roster.csv")).write_text(
        "\n".join(["Student,ID,SIS Login ID", *rows])
    )
    assert (
        main(
            [
                "class",
                "create",
                str(class_directory),
                "--roster",
                str(roster),
                "--exchange",
                str(class_directory.with_name("exchange")),
            ]
        )
        == 0
    )
    assignment_options = [
        "--points",
        "meadow=5",
        "--question",
        "3: Why?",
        "--due",
        "2020-02-01 17:00 Europe/Paris",
        "--late-penalty",
        10,
    ]
    run_class_command(class_directory, "assign", "week", "meadow", "mosaic", *assignment_options)
    run_class_command(class_directory, "release", "week")
    release = read_json(class_directory / "release/week/week.ipynb")
    with zipfile.ZipFile(class_directory / "canvas.zip", "w") as archive:
        for index, name in enumerate(STUDENT_IDS[:-1]):
            file, data = create_submission(name, release, class_directory)
            archive.writestr(f"sur{name}_{50 + index}_7_{file}", data)
        archive.writestr("../../outside.ipynb", "{}")
        archive.writestr("stranger_99_7_week.ipynb", "{}")
    assert "stranger_99 was not collected" in run_class_command(
        class_directory, "collect", "week", class_directory / "canvas.zip", exit_code=2
    )

    with subprocess.Popen(
        [sys.executable, "-m", "glassroom", "class", "grade", "week"], cwd=class_directory
    ) as grading:
        while len([*class_directory.glob("autograded/*")]) < 3:
            assert grading.poll() is None
            time.sleep(0.02)
        child_processes = psutil.Process(grading.pid).children(recursive=True)
        grading.kill()
    assert [row["status"] for row in export_rows(class_directory)].count("not graded yet") > 1
    resumed = json.loads(run_class_command(class_directory, "grade", "week", "--format", "json", exit_code=2))
    assert 0 < resumed["entered"] <= 6
    assert [problem.split()[0] for problem in resumed["problems"]] == ["broken"]
    assert not [
        process for process in child_processes if process.is_running() and process.status() != "zombie"
    ]
    return class_directory


def test_scores_are_correct_and_no_student_python_runs(graded_class):
    assert get_scores(graded_class) == EXPECTED_SCORES
    assert not (graded_class / "ran").exists()
    assert not [*graded_class.parents[1].rglob("outside.ipynb")]
    with open_gradebook(graded_class) as gradebook:
        assert len(gradebook.assignment_submissions("week")) == 8
        assert gradebook.find_assignment("week").max_score == 18


def test_release_contains_no_solution_or_secret(graded_class):
    with zipfile.ZipFile(graded_class / "release/week.zip") as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
    assert COURSE.load_exercise("mosaic").scene in text
    assert "precision highp int;" in read_solution("mosaic")
    assert not any(
        secret in text
        for secret in (
            "precision highp int;",
            "model answer",
            (graded_class / ".glassroom-secret").read_text().strip(),
        )
    )


def test_lms_exports_omit_pending_scores_and_keep_names_as_text(graded_class):
    rows = {row["SIS Login ID"]: row for row in export_rows(graded_class, "--format", "canvas")}
    assert [rows[name]["week"] for name in ("", "half", "cheat")] == ["18", "5", "0"]
    assert not rows.keys() & {"full", "broken", "absent"}
    assert (rows["half"]["Student"], rows["half"]["ID"]) == ("'=Sur, half", "51")
    assert {row["id"]: row["last_name"] for row in export_rows(graded_class)}["full"] == HTML_INJECTION
    assert {row["Username"]: row["week"] for row in export_rows(graded_class, "--format", "moodle")}[
        "hog"
    ] == "10"


@pytest.fixture
def class_directory(graded_class, tmp_path):
    """A copy, for a test that changes it."""
    return shutil.copytree(graded_class, tmp_path / "course")


def test_only_changed_answers_are_regraded_and_manual_grades_persist(class_directory):
    with open_gradebook(class_directory) as gradebook:
        gradebook.find_grade("webgl-score-meadow", "week", "week", "half").manual_score = 1
        gradebook.db.commit()
    path = class_directory / "submitted/half/week/week.ipynb"
    write_json(path, set_answers(read_json(path), {"mosaic": read_solution("mosaic", "alternative.js")}))
    (class_directory / "source/week/exercises/mosaic/scene.js").write_text("an edit after the release")
    report = json.loads(run_class_command(class_directory, "grade", "week", "--format", "json", exit_code=2))
    assert (report["ran"], report["entered"]) == (1, 1)
    assert "Collected 0 new" in run_class_command(
        class_directory, "collect", "week", class_directory / "canvas.zip", exit_code=2
    )
    assert get_scores(class_directory) == {**EXPECTED_SCORES, "half": [1, 10]}


def test_written_answer_edited_in_a_subdirectory_is_graded_again(class_directory):
    (subdirectory := class_directory / "submitted/half/week/mine").mkdir()
    path = (subdirectory.parent / "week.ipynb").rename(subdirectory / "week.ipynb")
    assert "1 submission: 1 graded now" in run_class_command(
        class_directory, "grade", "week", "--student", "half", "--student", "HALF"
    )
    notebook = read_json(path)
    notebook["cells"][-1]["source"] = "Edited."
    write_json(path, notebook)
    run_class_command(class_directory, "grade", "week", "--student", "half")
    assert (
        get_cell_source(read_json(class_directory / "autograded/half/week/week.ipynb")["cells"][-1])
        == "Edited."
    )


def test_collected_files_get_portable_names(class_directory):
    with zipfile.ZipFile(class_directory / "more.zip", "w") as archive:
        for name in ("AUX", "a:b?", "A*b.", "re\u0301ponse"):
            archive.writestr(f"absent/{name}.ipynb", "{}")
    run_class_command(class_directory, "collect", "week", class_directory / "more.zip")
    names = {path.stem for path in (class_directory / "submitted/absent/week").iterdir()}
    assert names == {"AUX_", "A_b_", "a_b_ (2)", "r\xe9ponse"}


def test_class_path_with_glob_characters_is_rejected(tmp_path, capsys):
    assert main(["class", "create", str(tmp_path / "graphics [2027]")]) == 2
    assert "the path has *, ? or [" in capsys.readouterr().err
    assert not [*tmp_path.iterdir()]


def test_plain_nbgrader_gives_the_same_scores(class_directory):
    with open_gradebook(class_directory) as gradebook:
        for student in STUDENT_IDS[:-1]:
            gradebook.remove_submission("week", student)
    (class_directory / ".glassroom-secret").unlink()
    with (class_directory / "nbgrader_config.py").open("a") as config:
        config.write("c.GradeAnswers.secret = 'another, so that every answer runs again'")
    (class_directory / "submitted/bom/week/week.ipynb").rename(
        class_directory / "submitted/bom/week/renamed.ipynb"
    )
    (parent_config := class_directory.with_name("nbgrader_config.py")).write_text(
        f"load_subconfig({str(class_directory / 'nbgrader_config.py')!r})"
    )
    process = run_python("-m", "nbgrader", "autograde", "week", "--force", cwd=parent_config.parent)
    assert process.returncode == 0, process.stderr
    assert not (class_directory / ".glassroom-secret").exists()
    assert get_scores(class_directory) == EXPECTED_SCORES


def test_formgrader_autogrades_shows_images_and_takes_a_manual_grade(class_directory):
    shutil.rmtree(class_directory / "autograded/full")
    with open_gradebook(class_directory) as gradebook:
        gradebook.remove_submission("week", "full")
    with start_lab_server(class_directory.parent) as url, sync_playwright() as playwright:
        page = launch_browser(playwright, "swiftshader")[0].new_page()
        page.set_default_timeout(90_000)
        page.route(
            "**/*", lambda route: route.continue_() if route.request.url.startswith(url) else route.abort()
        )
        page.request.get(f"{url}/lab?token={TOKEN}")  # Logs in.
        page.goto(f"{url}/formgrader/manage_submissions/week")
        page.locator("tr", has_text="full").locator(".autograde a").click()
        expect(page.locator("#success-modal")).to_be_visible(timeout=90_000)
        with open_gradebook(class_directory) as gradebook:
            id_ = gradebook.find_submission_notebook("week", "week", "full").id
        page.goto(f"{url}/formgrader/submissions/{id_}/")
        expect(page.locator(".gr-view[data-outcome=passed]")).to_have_count(2)
        expect(page.locator("#webgl-score-meadow")).to_have_attribute("placeholder", "5")
        expect(page.get_by_text(f"Because {HTML_INJECTION}")).to_be_visible()
        assert not page.locator("img[src=x]").count()
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator("#question-1").fill("2")
            page.locator("#question-1").blur()
        assert {row["id"]: row["score"] for row in export_rows(class_directory)}["full"] == "17"

        notebook = read_json(path := class_directory / "submitted/full/week/week.ipynb")
        notebook["cells"][-1]["source"] = "Another answer."
        write_json(path, notebook)
        run_class_command(class_directory, "grade", "week", "--student", "full", exit_code=2)
        assert {row["id"]: row["status"] for row in export_rows(class_directory)}["full"] == "held for review"
        page.reload()
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.get_by_role("button", name="Resolve").locator("visible=true").click()
    assert {row["id"]: row["score"] for row in export_rows(class_directory)}["full"] == "17"


def test_feedback_shows_practice_inputs_and_waits_for_manual_grades(class_directory, grade_answer):
    output = run_class_command(
        class_directory, "feedback", "week", "--student", "cheat", "--student", "full", exit_code=2
    )
    assert "full gets no feedback yet: needs a manual grade" in output
    page = (class_directory / "feedback/cheat/week/week.html").read_text()
    secret = (class_directory / ".glassroom-secret").read_text().strip()
    seed = COURSE.load_exercise("mosaic").compute_grading_seed(secret)
    practice, grading = (
        grade_answer("mosaic", LEAKING_ANSWER, s).analysis.findings[0].message.split(":")[-1]
        for s in (1, seed)
    )
    assert practice in page
    assert not any(
        leak in page for leak in (grading, secret, str(seed), HTML_INJECTION, "precision highp int;")
    )
    assert all(
        part in page
        for part in ("attribute-limit", "data:image/png", "On the grading inputs: failed, 0 of 5")
    )


def test_report_summarizes_scores_and_replay_detects_a_changed_score(class_directory):
    report = json.loads(run_class_command(class_directory, "report", "week", "--format", "json"))
    assert report["totals"]["bins"] == [1, 0, 1, 0, 0, 1, 0, 0, 4, 0]
    assert {violated["rule"]: violated["students"] for violated in report["rules"]}["attribute-limit"] == 1
    meadow_match = next(match for match in report["matches"] if match["exercise"] == "meadow")
    assert (meadow_match["students"], meadow_match["published"]) == (
        ["bom", "full", "half", "split", "zipped"],
        "the published solution",
    )
    page = (class_directory / "week-report.html").read_text()
    assert "&lt;img src=x" in page and "<img" not in page

    with open_gradebook(class_directory) as gradebook:
        gradebook.find_grade("webgl-score-mosaic", "week", "week", "half").auto_score = 7
        gradebook.db.commit()
    output = run_class_command(class_directory, "replay", "week", "HALF", exit_code=1)
    assert "meadow: 5, as recorded" in output and "mosaic: 0, but the grade book has 7" in output


def test_exchange_submission_gets_late_penalty_and_extension(class_directory, graded_class, tmp_path):
    login, exchange = getpass.getuser(), graded_class.with_name("exchange")
    (tmp_path / "me.csv").write_text(f"id\n{login}\n")
    run_class_command(class_directory, "roster", tmp_path / "me.csv")

    def run_as_student(*arguments):
        options = [
            "--course",
            "course",
            f"--Exchange.root={exchange}",
            f"--Exchange.cache={tmp_path / 'cache'}",
        ]
        process = run_python("-m", "nbgrader", *arguments, "week", *options, cwd=tmp_path)
        assert process.returncode == 0, process.stderr

    shutil.copytree(exchange / "course/outbound/week", tmp_path / "week")
    shutil.copyfile(class_directory / "submitted/bom/week/week.ipynb", tmp_path / "week/week.ipynb")
    run_as_student("submit")
    (inbound_directory,) = (exchange / "course/inbound").iterdir()
    (inbound_directory / "stolen.ipynb").symlink_to(class_directory / ".glassroom-secret")
    (exchange / "course/inbound/half+week+never").mkdir()
    run_class_command(
        class_directory,
        "deadline",
        "week",
        "--due",
        time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(time.time() - 2.5 * 86400)),
    )
    run_class_command(class_directory, "extend", "week", login, "--days", 1)
    output = run_class_command(class_directory, "collect", "week", exit_code=2)
    assert "is a link" in output and "half was not collected" in output
    run_class_command(class_directory, "grade", "week", "--student", login)

    def get_penalty_and_score():
        return next(
            (row["late_penalty"], row["score"]) for row in export_rows(class_directory) if row["id"] == login
        )

    assert get_penalty_and_score() == ("3", "12")
    with open_gradebook(class_directory) as gradebook:
        gradebook.find_grade("question-1", "week", "week", login).manual_score = 3
        gradebook.db.commit()
    assert get_penalty_and_score() == ("3.6", "14.4")
    run_class_command(class_directory, "extend", "week", login, "--days", 3)
    assert get_penalty_and_score() == ("0", "18")
    run_class_command(class_directory, "feedback", "week", "--student", login, "--release")
    run_as_student("fetch_feedback")
    assert "18.0 / 18.0" in next((tmp_path / "week/feedback").rglob("week.html")).read_text()


def test_validate_uses_practice_inputs_and_reports_a_missing_browser(graded_class, tmp_path, capsys):
    week = shutil.copytree(graded_class / "release/week", tmp_path / "week")
    practice_only = "if (scene.seed !== SEED) return;\n" + read_solution("mosaic")
    path = write_json(
        week / "week.ipynb",
        set_answers(
            read_json(week / "week.ipynb"), {"meadow": read_solution("meadow"), "mosaic": LEAKING_ANSWER}
        ),
    )
    process = run_python("-m", "nbgrader", "validate", "week.ipynb", cwd=week)
    assert "VALIDATION FAILED ON 2 CELL(S)" in process.stdout  # The other is the written question.
    assert "mosaic: crashed, 0 of 10" in process.stdout
    seed = process.stdout.partition('"seed":')[2].partition("}")[0]
    write_json(path, set_answers(read_json(path), {"mosaic": practice_only.replace("SEED", seed)}))
    assert main(["class", "validate", str(path)]) == 0
    assert "15 of 15" in capsys.readouterr().out
    process = run_python(
        "-m", "nbgrader", "validate", "week.ipynb", cwd=week, GLASSROOM_BROWSER="no-such-browser"
    )
    assert process.stdout.count("Could not be checked") == 2


def test_the_gradescope_bundle_runs_in_gradescopes_layout(graded_class, tmp_path):
    run_class_command(graded_class, "gradescope", "week", "-o", tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert all(
            bundle.getinfo(name).external_attr >> 16 & 0o111 for name in ("setup.sh", "run_autograder")
        )
        assert not any("solution" in name for name in bundle.namelist())
        bundle.extractall(tmp_path / "source")
    assert subprocess.run(["bash", "-n", tmp_path / "source/setup.sh"]).returncode == 0
    assert "playwright==" in (tmp_path / "source/requirements.txt").read_text()
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    (tmp_path / "venv").symlink_to(sys.prefix)
    (tmp_path / "results").mkdir()
    notebook = set_answers(
        read_json(graded_class / "submitted/half/week/week.ipynb"), {"mosaic": LEAKING_ANSWER}
    )
    notebook["cells"].append(create_cell("code", "%%webgl medow"))
    write_json(tmp_path / "submission/mine.ipynb", notebook)
    subprocess.run(["bash", tmp_path / "run_autograder"], cwd=tmp_path, check=True)

    results = read_json(tmp_path / "results/results.json")
    assert results.keys() <= {
        "score",
        "output",
        "output_format",
        "test_output_format",
        "test_name_format",
        "stdout_visibility",
        "tests",
    }
    assert all(
        test.keys() <= {"score", "max_score", "status", "name", "output", "tags"} for test in results["tests"]
    )
    assert (results["score"], [(test["score"], test["max_score"]) for test in results["tests"]]) == (
        5,
        [(5, 5), (0, 10)],
    )
    assert results["output_format"] == "text"
    assert all(note in results["output"] for note in ("mine.ipynb was graded as", "Did you mean 'meadow'?"))
    assert "LEAK" in results["tests"][1]["output"].partition("On the practice inputs:")[2]


def test_oversized_notebook_is_rejected_but_large_outputs_are_stripped(class_directory):
    notebook = read_json(class_directory / "submitted/half/week/week.ipynb")
    get_answer_cell(notebook, "meadow")["outputs"] = ["flood " * 5_000_000]
    with zipfile.ZipFile(class_directory / "more.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("absent/week.ipynb", json.dumps(notebook))
        archive.writestr("hog/week.ipynb", json.dumps({"cells": [create_cell("code", " " * 30_000_000)]}))
        archive.writestr("bom/../../../week.pdf", "")
    output = run_class_command(class_directory, "collect", "week", class_directory / "more.zip", exit_code=2)
    assert "hog: week.ipynb is too large" in output and "bom: There is no notebook among week.pdf" in output
    assert sum(path.stat().st_size for path in class_directory.glob("submitted/*/week/*")) < 1_000_000
    assert (class_directory / ".glassroom-class/assignments/week/replaced/hog/1/week.ipynb").exists()
    run_class_command(class_directory, "grade", "week", exit_code=2)
    assert get_scores(class_directory) == {
        **EXPECTED_SCORES,
        "absent": [5, 0],
        "hog": [None, None],
        "bom": [None, None],
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grade", "weak"], "Did you mean 'week'?"),
        (["assign", "week", "meadow"], "exists. Edit the notebooks there"),
        (["assign", "two", "medow"], "Did you mean 'meadow'?"),
        (["assign", "two", "01-limits", "meadow"], "'meadow' would be assigned twice"),
        (["assign", "../two", "meadow"], "may only have letters"),
        (["assign", "two", "meadow", "--due", "01/02/2027"], "Write it as 2027-02-01 17:00"),
        (["extend", "week", "ful", "--days", "1"], "Did you mean 'full'?"),
        (
            ["extend", "week", "full", "--until", "2020-01-01"],
            "before the due date, 2020-02-01 17:00 Europe/Paris",
        ),
        (["release", "week"], "--force releases it again"),
    ],
)
def test_invalid_command_reports_the_cause_and_changes_nothing(graded_class, capsys, arguments, message):
    assert main(["class", *arguments, "-C", str(graded_class)]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in (graded_class / "source").iterdir()] == ["week"]
