"""Writes recordings in the format of runtime/recorder/recording_writer.js, for tests without a browser."""

import json
import struct

from glassroom.devices import load_builtin_device
from glassroom.devices.compiler import Compiler
from glassroom.execution.job import Script
from glassroom.execution.program import Program
from glassroom.execution.run import Run
from glassroom.recording import UNDEFINED, Array, Handle, read_recording

TAGS = [int, float, bool, type(None), type(UNDEFINED), str, Handle, Array]


class RecordingBuilder:
    def __init__(self, chunk_calls=1000):
        self.chunk_calls, self.call_count, self.handle_count, self.context = chunk_calls, 0, 0, 0
        self.data, self.string_indices = bytearray(), {}
        self._reset_chunk()

    def _reset_chunk(self):
        self.strings, self.events, self.values, self.tags, self.arrays, self.calls = [], [], [], [], [], []

    def _intern(self, text):
        if text not in self.string_indices:
            self.string_indices[text] = len(self.string_indices)
            self.strings.append(text)
        return self.string_indices[text]

    def add_event(self, kind, **fields):
        self.events.append({"kind": kind, "at": self.call_count, **fields})

    def add_call(self, name, *args, result=UNDEFINED):
        for value in (*args, result):
            self.tags.append(TAGS.index(type(value)))
            if isinstance(value, Array):
                self.values.append(len(self.arrays) // 4)
                self.arrays += self._intern(value.kind), value.flags, value.length, value.digest
            else:
                self.values.append(self._intern(value) if isinstance(value, str) else value or 0)
        self.calls += self._intern(name), 0, self.context * 256 + len(args)
        self.call_count += 1
        if self.call_count % self.chunk_calls == 0:
            self._flush()
        return result

    def create_object(self, name, *args):
        """Add a call that returns a new object, and return its handle."""
        self.handle_count += 1
        return self.add_call(name, *args, result=Handle(self.handle_count))

    def open_context(self, context=0, device="desktop"):
        self.context = context
        self.add_event(
            "context",
            context=context,
            version=2,
            limits=load_builtin_device(device).get_limits(2),
            host_rounds=False,
        )
        self.add_event("size", width=64, height=64)
        self.create_object("getContext", "webgl2")

    def start_frame(self, frame_index, animating=True):
        self.add_event("segment", segment=frame_index, time=frame_index * 16.0)
        if frame_index and animating:
            self.add_event("animate")

    def _flush(self):
        counts = {"values": len(self.values), "arrays": len(self.arrays) // 4, "calls": len(self.calls) // 3}
        header = json.dumps(
            {"version": 1, "strings": self.strings, "notes": self.events, "blobs": [], **counts}
        )
        words = self.arrays + self.calls
        body = struct.pack(f"<{len(self.values)}d{len(words)}I", *self.values, *words) + bytes(self.tags)
        self.data += struct.pack("<II", len(header), len(body)) + header.encode() + body
        self._reset_chunk()

    def build_recording(self):
        self.add_event("end", status="finished")
        self._flush()
        return read_recording(bytes(self.data))

    def build_run(self, device="desktop"):
        program = Program.from_script("cell", Script(""))
        return Run(
            program,
            Compiler(load_builtin_device(device), False),
            program.create_job(load_builtin_device(device)),
            self.build_recording(),
        )
