"""Detect an answer that evades a WebGL 1 limit by requesting WebGL 2, whose limits are higher.

WebGL 2 is allowed if the answer fits the WebGL 1 limit anyway, or has a WebGL 1 fallback that does.
"""

import copy
from collections.abc import Sequence

from ..devices import Device
from ..execution.run import Run
from ..recording import trace_events


def list_restricted_devices(run: Run, limit_names: Sequence[str]) -> list[Device]:
    """Return variants of `run.device` that hold `run` to the WebGL 1 values of `limit_names`.

    The image must be right on one of them. The list is empty if `run` created no WebGL 2 context.
    """
    if not any(context.version == 2 for context in run.recording.get_events(trace_events.ContextCreated)):
        return []
    device = run.device
    lowered_limits = device.webgl2_limits | {name: device.webgl1_limits[name] for name in limit_names}
    return [copy.replace(device, webgl2_limits=lowered_limits), copy.replace(device, versions=(1,))]
