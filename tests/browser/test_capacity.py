"""Container limits, read from fake cgroup files. No browser is needed."""

import math
import os
from types import SimpleNamespace

import psutil
import pytest

from glassroom.browser import cgroups, process
from glassroom.browser.capacity import get_max_browser_count, is_exhausting_container
from glassroom.browser.headless import HeadlessHost
from glassroom.devices import load_builtin_device
from glassroom.execution.job import Script
from glassroom.execution.program import Program

MIB, GIB = 2**20, 2**30
V1_UNLIMITED = 9223372036854771712
V2_MOUNT = "30 25 0:26 / {root} rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate"
V1_MOUNTS = """31 25 0:27 {name} {root}/cpu ro - cgroup cgroup rw,cpu,cpuacct
32 25 0:28 {name} {root}/memory ro - cgroup cgroup rw,memory
33 25 0:29 / {root}/unified rw - cgroup2 cgroup2 rw"""


@pytest.fixture
def write_cgroups(tmp_path, monkeypatch):
    """The machine has 16 cores and 64 GiB."""
    monkeypatch.setattr(cgroups, "PROC_SELF", tmp_path)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 16)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=64 * GIB))

    def write_files(membership, mounts, files, mount_root="/"):
        (tmp_path / "cgroup").write_text(membership)
        (tmp_path / "mountinfo").write_text(mounts.format(root=tmp_path / "fs", name=mount_root))
        for name, value in files.items():
            (path := tmp_path / "fs" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{value}\n")

    return write_files


def test_machine_without_cgroups_uses_every_core(write_cgroups):
    assert (get_max_browser_count(), is_exhausting_container(GIB)) == (16, False)


@pytest.mark.parametrize(
    ("cpu_max", "memory_max", "expected"),
    [
        ("max 100000", "max", 16),
        ("50000 100000", "max", 1),
        ("250000 100000", "max", 2),
        ("max 100000", 768 * 10**6, 1),
        ("max 100000", 5 * GIB, 3),
    ],
)
def test_v2_limits_bound_the_browser_count(write_cgroups, cpu_max, memory_max, expected):
    write_cgroups(
        "0::/", V2_MOUNT, {"cpu.max": cpu_max, "memory.max": memory_max, "memory.current": 100 * MIB}
    )
    assert get_max_browser_count() == expected


def test_v2_ancestor_limit_applies_with_the_usage_of_siblings(write_cgroups):
    files = {
        "pod/cpu.max": "300000 100000",
        "pod/memory.max": 8 * GIB,
        "pod/memory.high": 7 * GIB,
        "pod/memory.current": 7 * GIB,
        "pod/memory.stat": f"file {4 * GIB}\nshmem {2 * GIB}\nactive_file {GIB}\ninactive_file {GIB}",
        "pod/job/cpu.max": "max 100000",
        "pod/job/memory.max": 6 * GIB,
        "pod/job/memory.current": GIB,
    }
    write_cgroups("0::/pod/job", V2_MOUNT, files)
    assert (cgroups.get_cpu_limit(), cgroups.get_available_memory()) == (3, 2 * GIB)


@pytest.mark.parametrize(
    ("mount_root", "directory"), [("/", "ecs/task"), ("/ecs/task", "."), ("/other", ".")]
)
def test_v1_limits_are_found_under_any_mount_root(write_cgroups, mount_root, directory):
    stats = f"inactive_file 0\nhierarchical_memory_limit {768 * MIB}\ntotal_inactive_file {200 * MIB}"
    files = {
        f"cpu/{directory}/cpu.cfs_quota_us": 50000,
        f"cpu/{directory}/cpu.cfs_period_us": 100000,
        f"memory/{directory}/memory.limit_in_bytes": V1_UNLIMITED,
        f"memory/{directory}/memory.usage_in_bytes": 300 * MIB,
        f"memory/{directory}/memory.stat": stats,
    }
    write_cgroups("4:memory:/ecs/task\n2:cpu,cpuacct:/ecs/task\n0::/", V1_MOUNTS, files, mount_root)
    assert (cgroups.get_cpu_limit(), cgroups.get_available_memory()) == (0.5, 668 * MIB)


def test_v1_negative_quota_is_no_limit(write_cgroups):
    write_cgroups("2:cpu,cpuacct:/", V1_MOUNTS, {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000})
    assert cgroups.get_cpu_limit() == math.inf


@pytest.mark.parametrize(
    ("usage", "cache", "growth", "expected"),
    [(740, 0, 300, True), (740, 0, 20, False), (740, 200, 300, False), (600, 0, 300, False)],
)
def test_only_a_growing_run_exhausts_a_full_container(write_cgroups, usage, cache, growth, expected):
    files = {
        "memory.max": 768 * MIB,
        "memory.current": usage * MIB,
        "memory.stat": f"active_file {cache * MIB}",
    }
    write_cgroups("0::/", V2_MOUNT, files)
    assert is_exhausting_container(growth * MIB) == expected


def test_run_that_exhausts_the_container_is_a_host_fault(write_cgroups, monkeypatch):
    """A host fault has no score, whereas "too-large" would score 0."""
    write_cgroups("0::/", V2_MOUNT, {"memory.max": 768 * MIB, "memory.current": 750 * MIB})
    descendant = psutil.Process()
    monkeypatch.setattr(process, "_get_descendants", lambda _: [descendant])
    monitor = process._UsageMonitor(None, GIB, None)
    monitor._min_memory = descendant.memory_info().rss - 300 * MIB
    with pytest.raises(process.RunAbortedError, match="host-fault"):
        monitor.sample_usage()


@pytest.mark.parametrize(("kill_count", "expected"), [(2, "timed-out"), (3, "host-fault")])
def test_timeout_after_an_oom_kill_is_a_host_fault(write_cgroups, monkeypatch, kill_count, expected):
    def time_out(*_):
        raise process.RunAbortedError("timed-out", "")

    write_cgroups("0::/", V2_MOUNT, {"memory.events": f"oom 9\noom_kill {kill_count}"})
    host = HeadlessHost()
    monkeypatch.setattr(host, "start", lambda: SimpleNamespace(was_stopped=False, initial_oom_kill_count=2))
    monkeypatch.setattr(host, "_record", time_out)
    job = Program.from_script("script", Script("")).create_job(load_builtin_device("desktop"))
    assert host.run(job).end.status == expected
