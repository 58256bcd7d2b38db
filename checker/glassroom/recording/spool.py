"""Spool a long recording to a temporary file, so that memory use does not grow with the frame count."""

import os
import tempfile
import threading
import weakref

MAX_MEMORY_BYTES = 12 << 20


class Spool:
    """A byte buffer that one thread appends to while another slices it."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(MAX_MEMORY_BYTES)  # noqa: SIM115
        self._length, self._lock = 0, threading.Lock()
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(self._length)
        with self._lock:
            self._file.seek(start)
            return self._file.read(max(0, stop - start))

    def append(self, data: bytes) -> None:
        with self._lock:
            self._file.seek(0, os.SEEK_END)
            self._length += self._file.write(data)
            self._file.flush()
