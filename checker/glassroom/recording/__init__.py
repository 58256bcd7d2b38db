"""A recording holds the WebGL calls and trace events of one run, as plain data."""

from .calls import UNDEFINED, Array, Call, Handle
from .format import Recording, Screenshot, read_recording

__all__ = ["UNDEFINED", "Array", "Call", "Handle", "Recording", "Screenshot", "read_recording"]
