"""Plans, the host pool and the RPC server, without a browser."""

import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest
from msgspec.structs import replace

from glassroom.browser import pool
from glassroom.browser.rpc_server import RpcServer
from glassroom.devices import load_builtin_device
from glassroom.execution.job import Script
from glassroom.execution.plan import gather_plans, run_plan
from glassroom.execution.program import Program
from glassroom.recording.format import create_aborted_recording

JOB = Program.from_script("cell", Script("")).create_job(load_builtin_device("desktop"))


def test_each_recording_is_analyzed_before_the_next_is_awaited():
    events = []

    def create_plan(name, run_count):
        for _ in range(run_count):
            (recording,) = yield [name]
            events.append(f"analyzed {recording}")
        return name

    def run_all(jobs):
        for job in jobs:
            events.append(f"ran {job}")
            yield job

    nested = gather_plans([create_plan("a", 2), gather_plans([create_plan("b", 1), create_plan("c", 0)])])
    assert run_plan(nested, run_all) == ["a", ["b", "c"]]
    assert events == ["ran a", "analyzed a", "ran b", "analyzed b", "ran a", "analyzed a"]


@pytest.fixture
def run_log(monkeypatch):
    """Each run's seed, its host, and whether another run overlapped it."""
    log, running_hosts = [], []

    class Host:
        def start(self):
            pass

        shut_down = start

        def run(self, job):
            running_hosts.append(self)
            time.sleep(0.05)
            log.append((job.seed, self, len(running_hosts) > 1))
            time.sleep(0.05)
            running_hosts.remove(self)
            return create_aborted_recording("finished", str(job.seed))

    monkeypatch.setattr(pool, "HeadlessHost", Host)
    monkeypatch.setattr(pool, "get_max_browser_count", lambda: 2)
    return log


@pytest.mark.parametrize(("threshold_seconds", "expected_host_count"), [(60, 1), (0.01, 2)])
def test_pool_scales_up_only_for_slow_runs_and_isolates_exclusive_jobs(
    run_log, monkeypatch, threshold_seconds, expected_host_count
):
    monkeypatch.setattr(pool, "SCALE_UP_THRESHOLD_SECONDS", threshold_seconds)
    with pool.HostPool() as host_pool:
        list(host_pool.run_all([JOB]))
        ends = [
            recording.end
            for recording in host_pool.run_all(
                [replace(JOB, seed=seed, exclusive=seed == 9) for seed in (9, 2, 3)]
            )
        ]
    assert [(end.status, end.detail) for end in ends] == [("finished", seed) for seed in "923"]
    assert len({host for _, host, _ in run_log}) == expected_host_count
    assert [was_concurrent for seed, _, was_concurrent in run_log if seed == 9] == [False]


def test_rpc_route_responds_only_at_its_secret_url_while_registered():
    def send_request(url):
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, b"abc") as reply:
                return reply.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.code

    with RpcServer() as server:
        with server.register_routes({"echo": bytes.upper}) as url:
            assert [send_request(f"{url}echo"), send_request(f"{server.url}echo")] == [b"ABC", 404]
        assert send_request(f"{url}echo") == 404


def test_loading_the_extension_does_not_import_the_checker():
    code = "import sys, glassroom_widgets.magic; print({'numpy', 'ipywidgets', 'glassroom.rules'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
