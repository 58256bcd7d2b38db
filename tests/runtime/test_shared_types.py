"""The type checker verifies the runtime against types.js, and this verifies types.js against Python."""

import re

import pytest

from glassroom.devices import Device
from glassroom.execution.job import Job, Script
from glassroom.runtime import RUNTIME_DIRECTORY


@pytest.mark.parametrize("struct", [Device, Job, Script])
def test_python_encodes_every_field_that_the_runtime_declares(struct):
    source = (RUNTIME_DIRECTORY / "recorder/types.js").read_text()
    typedef = re.search(rf"@typedef {{object}} {struct.__name__}\b(.*?)@typedef", source, re.DOTALL)[1]
    declared_names = re.findall(r"@property {.*} (\w+)", typedef)
    assert len(declared_names) == typedef.count("@property") > 0
    assert set(declared_names) - set(struct.__struct_encode_fields__) == set()
