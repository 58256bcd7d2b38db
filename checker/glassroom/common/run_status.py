"""How a run ended, and whether its program could be checked."""

from enum import StrEnum


class RunStatus(StrEnum):
    """The values are stored in recordings and reports, and the runtime's JavaScript writes some of them."""

    # Only in a recording. Analysis replaces it with one of the next four, or with NOT_CHECKED.
    FINISHED = "finished"
    CHECKED = "checked"
    CRASHED = "crashed"
    NO_CONTEXT = "no-context"
    NEVER_DREW = "never-drew"
    TIMED_OUT = "timed-out"
    TOO_LARGE = "too-large"
    CONTEXT_LOST = "context-lost"
    NOT_LOADED = "not-loaded"
    ACTION_FAILED = "action-failed"
    NO_WEBGL = "no-webgl"
    HOST_FAULT = "host-fault"
    NOT_CHECKED = "not-checked"
    UNREADABLE = "unreadable"  # Only in a report: the input file could not be read, so nothing ran.
