"""The description of one run that Python sends to a host."""

from collections.abc import Callable
from typing import TypedDict

import msgspec

from ..devices import Device
from ..devices.compiler import DriverResponse
from ..devices.texture_decoding import DECODABLE_FORMATS
from ..recording.trace_events import DriverRequest
from .actions import Action


class Script(msgspec.Struct, frozen=True):
    """Code for a Worker, the source code that creates its `scene`, and its canvas size in CSS pixels."""

    code: str
    scene: str = ""
    width: int = 320
    height: int = 200
    disable_antialiasing: bool = msgspec.field(name="plain", default=False)  # Also disables dithering.
    assets: dict[str, bytes] = msgspec.field(default_factory=dict)  # The files that `fetch` can load.
    hold_clock: bool = False  # Neither the clock nor the frame count advances until it draws to its canvas.


class Job(msgspec.Struct, frozen=True, kw_only=True):
    """One run on one device, of a `script` or of the page at `url`. runtime/recorder/types.js reads this."""

    device: Device
    script: Script | None
    url: str | None
    frame_count: int
    seed: int
    timeout_seconds: float
    max_calls: int
    max_vertices: int | None
    loop_pattern: str | None  # A matching shader blocks drawing until its compile request has a response.
    # For getShaderPrecisionFormat: WebGL 1's vertex and fragment stages, then WebGL 2's.
    precision_formats: list[dict[str, tuple[int, int, int]]]
    emulated_formats: dict[str, dict[str, tuple[int, int, int, int]]] = msgspec.field(
        default_factory=DECODABLE_FORMATS.copy
    )
    disabled_extensions: tuple[str, ...] = ()  # Extensions to treat as missing from the host.
    max_shader_length: int | None = None
    lose_context: bool = False
    # Skip rasterizing uncaptured frames after this many consecutive frames have replaced the drawing buffer.
    skip_after: int | None = 2
    actions: tuple[Action, ...] = ()
    # From the recording whose call indices the fields below refer to.
    realm_schedule: tuple[tuple[int, int], ...] = ()
    driver_responses: tuple[tuple[DriverRequest, DriverResponse], ...] = ()
    probe_frame_indices: tuple[int, ...] = ()  # Call getError after each call in these frames.
    probe_call_indices: tuple[int, ...] = ()  # Capture the stacks of these calls.
    texture_overrides: tuple[tuple[int, int, int], ...] = ()
    # Each entry is the index of a createTexture call, a width, a height, and the first dark mip level.
    mip_test_textures: tuple[tuple[int, int, int, int], ...] = ()
    detect_unreachable_objects: bool = False  # Forces garbage collection, which only the headless host can.
    exclusive: bool = False  # No other job of this command may run at the same time.
    # A host that can measure CPU time extends the timeout by up to this factor, until the browser has used
    # `timeout_seconds` of CPU time.
    max_timeout_factor: float = 1
    expects_wait_timeout: bool = False  # An earlier run has confirmed the program's `End.wait_timed_out`.
    # Handles a page's driver requests during the run. The host replaces it with `rpc_url`.
    request_handler: Callable[[DriverRequest], DriverResponse] | None = None
    rpc_url: str = ""

    @property
    def loss_count(self) -> int:
        """How many times runtime/time/schedule.js loses each context."""
        return (2 if self.script and self.script.hold_clock else 1) if self.lose_context else 0


class JobOverrides(TypedDict, total=False):
    """The fields of `Job` that a rerun may override. archive/run_keys.py says which of them identify a run."""

    frame_count: int
    timeout_seconds: float
    max_calls: int
    max_vertices: int | None
    lose_context: bool
    skip_after: int | None
    realm_schedule: tuple[tuple[int, int], ...]
    probe_frame_indices: tuple[int, ...]
    probe_call_indices: tuple[int, ...]
    texture_overrides: tuple[tuple[int, int, int], ...]
    mip_test_textures: tuple[tuple[int, int, int, int], ...]
    expects_wait_timeout: bool
