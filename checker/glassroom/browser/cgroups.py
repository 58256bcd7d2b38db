"""Read the CPU and memory limits that Linux control groups (v1 and v2) put on this process.

psutil and `os.process_cpu_count` report the whole machine, even inside a container.
"""

import math
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

PROC_SELF = Path("/proc/self")


def _read_fields(path: Path) -> list[list[str]]:
    """Split each line of `path` at whitespace. A missing file, as on any other platform, has no lines."""
    try:
        return [line.split() for line in path.read_text(errors="surrogateescape").splitlines()]
    except OSError:
        return []


def _read_limits(*paths: Path) -> list[float]:
    """The values in `paths`, in order. "max" (v2) and -1 (v1) mean no limit, and become infinity."""
    values = (value for path in paths for line in _read_fields(path) for value in line)
    return [int(value) if value.isdigit() else math.inf for value in values]


def _find_directories(controller: str) -> Iterator[Path]:
    """Yield this process's cgroup and its mounted ancestors, since the limits of all of them apply."""
    mounts = _read_fields(PROC_SELF / "mountinfo")
    for line in _read_fields(PROC_SELF / "cgroup"):
        _, controllers, name = " ".join(line).split(":", 2)
        for _, _, _, mount_root, mount_point, *_, file_system, _, options in mounts:
            is_v1 = file_system == "cgroup" and controller in {*options.split(",")} & {
                *controllers.split(",")
            }
            if is_v1 or (file_system == "cgroup2" and not controllers):
                group = PurePosixPath(name)
                # A container may mount only its own cgroup, under a name that differs from the host's.
                is_visible = group.is_relative_to(mount_root) and ".." not in group.parts
                relative = group.relative_to(mount_root) if is_visible else PurePosixPath()
                yield from (Path(mount_point, level) for level in (relative, *relative.parents))


def get_cpu_limit() -> float:
    """The CPU quota, in cores. Infinity if there is none."""
    limit = math.inf
    for directory in _find_directories("cpu"):
        match _read_limits(
            *(directory / name for name in ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"))
        ):
            case [quota, period]:
                limit = min(limit, quota / period)
    return limit


def get_available_memory() -> float:
    """Bytes left under the tightest memory limit, counting reclaimable cache as free. Infinity if there is none."""
    available = math.inf
    for directory in _find_directories("memory"):
        usage = _read_limits(directory / "memory.current", directory / "memory.usage_in_bytes")
        if not usage:
            continue
        stats = {name: int(value) for name, value in _read_fields(directory / "memory.stat")}
        limit = min(
            [
                *_read_limits(*(directory / f"memory.{name}" for name in ("max", "high", "limit_in_bytes"))),
                stats.get("hierarchical_memory_limit", math.inf),  # v1: includes unmounted ancestors.
            ]
        )
        # v1's counters include descendants only with the prefix. Shared memory is in none of these.
        reclaimable = sum(
            stats.get(f"total_{name}", stats.get(name, 0))
            for name in ("active_file", "inactive_file", "slab_reclaimable")
        )
        available = min(available, max(0, limit - max(0, usage[0] - reclaimable)))
    return available


def get_oom_kill_count() -> int:
    """How many processes of this process's cgroup the kernel has killed for lack of memory."""
    counts = (
        int(value)
        for directory in _find_directories("memory")
        for file_name in ("memory.events", "memory.oom_control")
        for name, value in _read_fields(directory / file_name)
        if name == "oom_kill"
    )
    return next(counts, 0)
