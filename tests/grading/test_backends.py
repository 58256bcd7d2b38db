"""The local and Dask grading backends."""

import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

from glassroom import GlassroomError, grade
from glassroom.course.grader import AnswerGrader
from glassroom.execution.plan import run_plan_serially
from glassroom.grading.cache import GradingTask
from glassroom.grading.scheduler import GradingScheduler
from tests.support.helpers import COURSE, LESSON_FILENAME, read_json, read_solution, set_answers, write_json

pytestmark = pytest.mark.browser

MEADOW = COURSE.load_exercise("meadow")


@pytest.mark.parametrize(
    ("id_", "code", "score"),
    [
        ("mosaic", read_solution("mosaic", "wrong.js"), 0),
        ("mosaic", read_solution("mosaic"), 10),
        ("panorama", read_solution("panorama").replace("1600", "3200"), 5),
        ("meadow", read_solution("meadow") + "gl.enable(1);", 6.67),
    ],
    ids=["wrong", "right", "partly", "erring"],
)
def test_score_is_the_same_without_explanations(host, grade_answer, id_, code, score):
    score_only = run_plan_serially(
        AnswerGrader().grade_answer(COURSE.load_exercise(id_), code, 1, explain=False), host
    )
    full = grade_answer(id_, code)
    assert (score_only.score, score_only.outcome, score_only.detail) == (score, full.outcome, full.detail)
    assert full.score == score
    assert score_only.analysis.findings == (full.analysis.findings if score else [])


def test_answer_cannot_access_network_files_or_earlier_answers(grade_answer, tmp_path):
    connections = []

    class Listener(BaseHTTPRequestHandler):
        def setup(self):
            connections.append(self.client_address)
            super().setup()

    (tmp_path / "secret.js").write_text("globalThis.stolen = 1;")
    probe = """
      const attempt = async (name, work) => { try { if (await work()) console.log(name); } catch {} };
      const opened = (request) => new Promise((done, fail) => { request.onsuccess = done; request.onerror = fail; });
      const read = (url) => { const r = new XMLHttpRequest(); r.open("GET", url, false); r.send(); return true; };
      await attempt("trace", () => globalThis.left || kit.left || scene.left);
      globalThis.left = scene.left = 1;
      await attempt("", () => { kit.left = 1; });
      for (const url of URLS) {
        await attempt("xhr", () => read(url));
        await attempt("import", () => { importScripts(url); return true; });
        await attempt("fetch", () => fetch(url));
      }
      await attempt("", () => { new WebSocket(URLS[0].replace("http", "ws")); });
      await attempt("database", () => opened(indexedDB.open("a")));
      await attempt("cache", () => caches.open("a"));
      await attempt("files", () => navigator.storage.getDirectory());
      console.log("tried");
    """
    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        urls = [f"http://127.0.0.1:{server.server_port}/", (tmp_path / "secret.js").as_uri()]
        result = grade_answer("meadow", read_solution("meadow") + probe.replace("URLS", str(urls)))
        server.shutdown()
    assert ([text for _, text, _ in result.analysis.console_lines], connections) == (["tried"], [])


def test_task_is_retried_after_its_worker_is_killed():
    old_children = set(psutil.Process().children())
    with GradingScheduler(None, 1) as scheduler:
        future = scheduler.submit(GradingTask(MEADOW, read_solution("meadow"), 1, "score"))
        while not (new_children := set(psutil.Process().children()) - old_children):
            time.sleep(0.01)
        new_children.pop().kill()
        assert future.result().score == 10


def test_no_browser_is_an_error_and_no_score(tmp_path, monkeypatch):
    monkeypatch.setenv("GLASSROOM_BROWSER", "no-such-browser")
    write_json(
        tmp_path / "a.ipynb",
        set_answers(
            read_json(COURSE.notebooks_directory / LESSON_FILENAME), {"meadow": read_solution("meadow")}
        ),
    )
    with pytest.raises(GlassroomError, match="no-such-browser"):
        grade(tmp_path)


def test_a_dask_cluster_that_loses_a_worker_gives_every_score(host, tmp_path):
    files = ["solution.js", "wrong.js"] * 4
    for index, file in enumerate(files):
        code = f"// {index}\n{read_solution('meadow', file)}"
        write_json(
            tmp_path / f"{index}.ipynb",
            set_answers(read_json(COURSE.notebooks_directory / LESSON_FILENAME), {"meadow": code}),
        )
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        killed_pids = []

        def kill_busy_worker(source):
            if Path(source).stem == "1":
                busy_address = next(address for address, tasks in client.processing().items() if tasks)
                killed_pids.append(
                    next(
                        nanny.pid
                        for nanny in cluster.workers.values()
                        if nanny.worker_address == busy_address
                    )
                )
                psutil.Process(killed_pids[0]).kill()

        report = grade(tmp_path, scheduler=cluster.scheduler_address, progress=kill_busy_worker)
    assert killed_pids
    assert len(report.notices) == (0 if host.get_browser_info()["sandboxed"] else 1)
    assert [submission.score for submission in report.submissions] == [10, 0] * 4
