"""How many browsers fit on this machine, or in this container."""

import logging
import os

import psutil

from . import cgroups

MEMORY_PER_BROWSER = 3 << 29  # Bytes for a browser, and for a script that allocates up to its limit.
MIN_CONTAINER_HEADROOM = 64 << 20
MIN_SUSPECT_GROWTH = 128 << 20
OUT_OF_MEMORY_DETAIL = "The run needs more memory than this container has left."
logger = logging.getLogger(__name__)


def get_max_browser_count() -> int:
    """One for each whole core, as far as the available memory allows, and at least one."""
    core_count = min(os.process_cpu_count() or 1, cgroups.get_cpu_limit())
    available_memory = min(psutil.virtual_memory().available, cgroups.get_available_memory())
    browser_count = max(1, int(min(core_count, available_memory / MEMORY_PER_BROWSER)))
    logger.debug(
        "Browser limit: %d (%g cores, %d MiB available).", browser_count, core_count, available_memory / 2**20
    )
    return browser_count


def is_exhausting_container(memory_growth: int) -> bool:
    """Whether a run that has allocated `memory_growth` bytes is about to trigger the container's OOM killer."""
    return memory_growth > MIN_SUSPECT_GROWTH and cgroups.get_available_memory() < MIN_CONTAINER_HEADROOM
