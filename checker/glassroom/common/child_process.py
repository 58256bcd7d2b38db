"""A Python child process that exchanges pickled messages with its parent, and ends when its stdin closes.

multiprocessing would import the caller's script again, and its workers outlive a parent that is killed.
"""

import logging
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import IO, Any

from .active_time import wait_for_item

logger = logging.getLogger("glassroom")


class ChildExitedError(Exception):
    """The child process ended before it replied."""


class ChildProcess:
    """The parent's end. `module` runs as `__main__`, and its stderr is logged at debug level."""

    def __init__(self, module: str, *arguments: str, env: Mapping[str, str] | None = None) -> None:
        command, pipe = [sys.executable, "-P", "-m", module, *arguments], subprocess.PIPE
        self.process = subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=pipe)
        self.replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        for target, args in (
            (_write_requests, (self.process.stdin, self._requests)),
            (_read_replies, (self.process.stdout, self.replies, self._requests)),
            (_log_stderr, (self.process.stderr, module)),
        ):
            threading.Thread(target=target, args=args, daemon=True).start()

    def send(self, request: object) -> None:
        """Never blocks, even if the child is suspended."""
        self._requests.put(pickle.dumps(request))

    def receive(self, timeout_seconds: float, on_poll: Callable[[], None] = lambda: None) -> Any:
        """Return the next reply, or raise it if it is an exception. See `wait_for_item` for the arguments."""
        reply = wait_for_item(self.replies, timeout_seconds, on_poll)
        if isinstance(reply, Exception):
            raise reply
        return reply


def _write_requests(pipe: IO[bytes], requests: queue.SimpleQueue[bytes]) -> None:
    with suppress(OSError), pipe:
        while request := requests.get():
            pipe.write(request)
            pipe.flush()


def _read_replies(
    pipe: IO[bytes], replies: queue.SimpleQueue[Any], requests: queue.SimpleQueue[bytes]
) -> None:
    with pipe, suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
        while True:
            replies.put(pickle.load(pipe))
    replies.put(ChildExitedError())
    requests.put(b"")  # Ends _write_requests.


def _log_stderr(pipe: IO[bytes], module: str) -> None:
    with pipe:
        for line in pipe:
            logger.debug("%s: %s", module, line.decode(errors="replace").rstrip())


def ignore_interrupts() -> None:
    """In the child: Ctrl-C reaches the whole process group, and the parent decides when to stop."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def iter_requests() -> Iterator[Any]:
    """In the child: yield each request until the parent ends."""
    with suppress(EOFError):
        while True:
            yield pickle.load(sys.stdin.buffer)


def send_reply(reply: object) -> None:
    """In the child."""
    pickle.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()
