"""The methods that poll a fence or a query, and their results."""

from ...gl.enums import GL
from ...recording import Call

POLL_METHODS = "clientWaitSync|getSyncParameter|getQueryParameter"


def is_pending_result(poll: Call) -> bool:
    return poll.result is False or poll.result in (GL.TIMEOUT_EXPIRED, GL.UNSIGNALED)
