"""Read the chunk stream that runtime/recorder/recording_writer.js writes.

A chunk is two little-endian uint32s (the lengths of header and body), a JSON header, and a body:

    values  float64 each    every call's arguments, and then its result
    arrays  4 uint32 each   kind (a string), flags, length, digest
    calls   3 uint32 each   name (a string), stack (a string + 1, or 0), context * 256 + argument count
    tags    uint8 each      the type of each value
    blobs                   screenshots and index data, which trace events refer to

A page, each of its Workers and each of its iframes is a realm, and their chunks are interleaved in the stream.
String indices and the call indices of trace events count across a realm; array and blob indices, within a chunk.
"""

import struct
import zlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..common.errors import GlassroomError
from ..common.run_status import RunStatus
from .calls import Call, CallColumns
from .spool import Spool
from .trace_events import AnyTraceEvent, CanvasCapture, Compile, IndexData, RunEnd, TraceEvent

VERSION = 1
MAX_RECORDING_BYTES = 2_000_000_000  # The maximum number of calls in a page takes a quarter of this.
Screenshot = NDArray[np.uint8]  # Top row first, RGBA with premultiplied alpha.


class _Header(msgspec.Struct):
    version: int
    strings: list[str]
    events: list[AnyTraceEvent] = msgspec.field(name="notes")
    values: int
    arrays: int
    calls: int
    blobs: list[int]
    realm: int = 0


class _Chunk(NamedTuple):
    """A chunk with at least one call. `parts` are the stream slices of its values, arrays, calls and tags."""

    start: int
    length: int
    realm: int
    strings: list[str]
    parts: list[slice]


@dataclass
class Recording:
    events: list[TraceEvent] = field(default_factory=list)
    call_count: int = 0
    data: bytes | Spool = b""  # The chunk stream. Empty for an aborted run.
    _blobs: list[slice] = field(default_factory=list)
    _cached_rows: tuple[int, NDArray[np.uint32]] | None = None
    _strings: dict[int, list[str]] = field(default_factory=dict)  # By realm.
    _call_counts: Counter[int] = field(default_factory=Counter)  # By realm.
    _chunks: list[_Chunk] = field(default_factory=list)
    _chunk_starts: list[int] = field(default_factory=list)

    def get_events[EventType: TraceEvent](self, event_type: type[EventType]) -> list[EventType]:
        return self._events_by_type[event_type]

    @cached_property
    def _events_by_type(self) -> defaultdict[type, list[Any]]:
        events_by_type = defaultdict(list)
        for event in self.events:
            events_by_type[type(event)].append(event)
        return events_by_type

    @property
    def compiles(self) -> list[Compile]:
        return self.get_events(Compile)

    @property
    def end(self) -> RunEnd:
        return self.get_events(RunEnd)[0]

    @property
    def realm_schedule(self) -> tuple[tuple[int, int], ...]:
        """The realm and call count of each sequence of consecutive calls from one realm."""
        groups = groupby(self._chunks, lambda chunk: chunk.realm)
        return tuple((realm, sum(chunk.length for chunk in chunks)) for realm, chunks in groups)

    def get_stack(self, call_index: int) -> str | None:
        """Return the call's JavaScript stack: None if it was not captured, or "" past the last call."""
        if call_index >= self.call_count:
            return ""
        chunk = self._chunks[self._find_chunk_index(call_index)]
        string_number = self._read_call_rows(chunk).item(call_index - chunk.start, 1)
        return chunk.strings[string_number - 1] if string_number else None

    def get_blob(self, blob_index: int) -> bytes:
        return self.data[self._blobs[blob_index]]

    def _read_call_rows(self, chunk: _Chunk) -> NDArray[np.uint32]:
        """Read the `calls` part of `chunk`. The last one is cached, since consecutive reads usually share a chunk."""
        if not self._cached_rows or self._cached_rows[0] != chunk.start:
            self._cached_rows = chunk.start, np.frombuffer(self.data[chunk.parts[2]], "<u4").reshape(-1, 3)
        return self._cached_rows[1]

    def _read_columns(self, chunk: _Chunk) -> CallColumns:
        values, arrays, _, tags = chunk.parts
        codes, _, packed = self._read_call_rows(chunk).T.astype(np.int64)
        return CallColumns(
            np.arange(chunk.start, chunk.start + chunk.length),
            codes,
            packed >> 8,
            np.concatenate(([0], np.cumsum((packed & 255) + 1))),
            np.frombuffer(self.data[values], "<f8"),
            np.frombuffer(self.data[tags], np.uint8),
            np.frombuffer(self.data[arrays], "<u4").reshape(-1, 4),
            chunk.strings,
        )

    def _find_chunk_index(self, call_index: int) -> int:
        return bisect_right(self._chunk_starts, call_index) - 1

    def compute_signature(self, start: int, end: int) -> int:
        """Return a hash of the sequence of method names from call `start` up to call `end`."""
        digest = 0
        for chunk in self._chunks[self._find_chunk_index(start) : self._find_chunk_index(end) + 1]:
            names = self._read_call_rows(chunk)[max(0, start - chunk.start) : end - chunk.start, 0]
            digest = zlib.crc32(names.tobytes(), digest)
        return digest

    def iter_columns(self, start: int = 0) -> Iterator[CallColumns]:
        """Yield the calls of each chunk, beginning with the chunk that contains call `start`."""
        return map(self._read_columns, self._chunks[self._find_chunk_index(start) :])

    def iter_calls(self, name_pattern: str = "", start: int = 0) -> Iterator[Call]:
        """Yield the calls from index `start` on whose method name starts with a match of `name_pattern`."""
        for calls in self.iter_columns(start):
            selected = calls.filter_calls(calls.match_name(name_pattern) & (calls.indices >= start))
            yield from selected.decode(0, len(selected))

    def get_screenshots(self) -> list[list[Screenshot | None]]:
        """Return the three captures of each painted canvas, largest canvas first."""
        canvases: defaultdict[int, list[Screenshot | None]] = defaultdict(lambda: [None] * 3)
        for event in self.get_events(CanvasCapture):
            screenshot = np.frombuffer(self.get_blob(event.blob), np.uint8).reshape(
                event.height, event.width, 4
            )[::-1]
            canvases[event.context][event.capture_index :] = [screenshot] * (3 - event.capture_index)
        return sorted(
            canvases.values(), key=lambda screenshots: 0 if screenshots[-1] is None else -screenshots[-1].size
        )


def create_aborted_recording(status: RunStatus, detail: str = "") -> Recording:
    """Return the recording of a run that the host aborted."""
    return Recording([RunEnd(0, status, detail)])


def read_recording(data: bytes | Spool) -> Recording:
    """Parse the chunk headers of `data`. A chunk's body is read on each access."""
    recording, offset = Recording(data=data), 0
    try:
        while offset < len(data):
            header_size, body_size = struct.unpack("<II", data[offset : offset + 8])
            offset += 8 + header_size
            header = msgspec.json.decode(data[offset - header_size : offset], type=_Header)
            if header.version != VERSION:
                raise GlassroomError(
                    f"The recording has format {header.version}, but Glassroom supports only format {VERSION}."
                )
            _add_chunk(recording, header, offset, offset + body_size)
            offset += body_size
    except (struct.error, ValueError, msgspec.DecodeError) as error:
        raise GlassroomError(f"The recording is damaged: {error}") from None
    if not recording.get_events(RunEnd):
        raise GlassroomError("The recording is damaged: it has no `end` event.")
    return recording


def _add_chunk(recording: Recording, header: _Header, start: int, end: int) -> None:
    sizes = 8 * header.values, 16 * header.arrays, 12 * header.calls, header.values, *header.blobs
    parts = [slice(*span) for span in pairwise(accumulate(sizes, initial=start))]
    if min(sizes) < 0 or parts[-1].stop != end or end > len(recording.data):
        raise ValueError(f"the size of the chunk body at byte {start} does not match its header")
    for event in header.events:
        event.call_index += recording.call_count - recording._call_counts[header.realm]
        if isinstance(event, IndexData | CanvasCapture):
            event.blob += len(recording._blobs)
    recording.events += header.events
    recording._blobs += parts[4:]
    strings = recording._strings.setdefault(header.realm, [])
    strings += header.strings
    if header.calls:
        recording._chunks.append(_Chunk(recording.call_count, header.calls, header.realm, strings, parts[:4]))
        recording._chunk_starts.append(recording.call_count)
        recording.call_count += header.calls
        recording._call_counts[header.realm] += header.calls
