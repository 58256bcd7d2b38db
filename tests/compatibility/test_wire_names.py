"""A renamed field that has a default would be dropped silently on reading, so the names are compared too."""

import dataclasses

from glassroom.archive.format import Manifest
from glassroom.archive.run_keys import COMPILER_WIRE_NAMES, JOB_WIRE_NAMES
from glassroom.config.baseline import _Baseline
from glassroom.devices.compiler import Compiler
from glassroom.execution.job import Job
from glassroom.recording.format import _Header
from glassroom.workspace.journal import Entry
from tests.compatibility.fixtures import read_lines
from tests.compatibility.wire_names import list_wire_names

STORED_TYPES = {"manifest": Manifest, "chunk": _Header, "journal": Entry, "baseline": _Baseline}


def test_every_stored_name_is_still_read():
    current = {name for root, type_ in STORED_TYPES.items() for name in list_wire_names(type_, root)}
    missing = [name for name in read_lines("wire-names.txt") if name not in current]
    assert missing == [], "Keep the stored name with msgspec.field(name=...) or tag=..."


def test_run_key_tables_name_existing_fields():
    assert JOB_WIRE_NAMES.keys() <= set(Job.__struct_fields__)
    assert COMPILER_WIRE_NAMES.keys() <= {field.name for field in dataclasses.fields(Compiler)}
