import json
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassroom import GlassroomError
from glassroom.recording import UNDEFINED, Array, Handle, read_recording
from tests.support.recording_builder import RecordingBuilder


def create_chunk(version=1):
    strings = ["drawArraysInstancedANGLE", "at here", "Float32Array"]
    end = {"kind": "end", "at": 1, "status": "finished"}
    fields = {"version": version, "strings": strings, "notes": [end], "values": 8, "arrays": 1, "calls": 1}
    header = json.dumps({**fields, "blobs": []}).encode()
    body = struct.pack("<8d4I3I8B", 4, 0.5, 1, 0, 0, 1, 9, 0, 2, 1, 16, 77, 0, 2, 3 * 256 + 7, *range(8))
    return struct.pack("<II", len(header), len(body)) + header + body


def test_every_value_type_is_decoded():
    recording = read_recording(create_chunk())
    (call,) = recording.iter_calls()
    assert (call.name, call.raw_name, call.context) == ("drawArraysInstanced", "drawArraysInstancedANGLE", 3)
    assert call.args == [4, 0.5, True, None, UNDEFINED, "at here", 9]
    assert [type(call.args[i]) for i in (0, 2, 6)] == [int, bool, Handle]
    assert call.result == Array("Float32Array", 1, 16, 77)
    assert recording.get_stack(0) == "at here"


def test_unsupported_format_is_rejected_with_its_version():
    with pytest.raises(GlassroomError, match="format 2"):
        read_recording(create_chunk(version=2))


@given(st.integers(0, len(create_chunk()) - 1))
def test_truncated_recording_is_rejected(length):
    with pytest.raises(GlassroomError, match="damaged"):
        read_recording(create_chunk()[:length])


VALUES = st.sampled_from(
    [
        0,
        -7,
        0.5,
        True,
        None,
        UNDEFINED,
        "text",
        Handle(3),
        *(Array("Array", flags, 2, 9) for flags in range(8)),
    ]
)
CALLS = st.tuples(st.sampled_from(["flush", "enable", "enableiOES"]), st.lists(VALUES, max_size=3), VALUES)


@given(st.lists(CALLS, max_size=12), st.integers(1, 5), st.integers(0, 12), st.sampled_from(["", "enable"]))
def test_filtered_calls_round_trip(calls, chunk_calls, start, name_pattern):
    builder = RecordingBuilder(chunk_calls)
    for name, args, result in calls:
        builder.add_call(name, *args, result=result)

    def is_invalid(value):
        return value is UNDEFINED or (isinstance(value, Array) and (value.has_nan or value.is_nested))

    assert [
        (call.index, call.raw_name, call.args, call.result, call.has_invalid_argument)
        for call in builder.build_recording().iter_calls(name_pattern, start)
    ] == [
        (index, name, args, result, any(map(is_invalid, args)))
        for index, (name, args, result) in enumerate(calls)
        if index >= start and name.startswith(name_pattern)
    ]
