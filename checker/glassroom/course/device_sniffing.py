"""Tell feature detection from device sniffing: inferring a capability from an unrelated one.

A sniffing answer is right on the built-in devices only because their capabilities are correlated. It fails
on a hybrid device, which differs from the desktop in nothing but the exercise's `capabilities`.
"""

from collections.abc import Iterator, Sequence

from ..devices import Device
from ..devices.capabilities import (
    PIXEL_RATIO_CAPABILITY,
    PRECISION_CAPABILITY,
    create_hybrid_device,
    match_capabilities,
)
from ..execution.run import Run
from ..gl import enums


def iter_capability_queries(run: Run, desktop: Device) -> Iterator[tuple[str, int | None]]:
    """Yield each capability that `run` queried and that may differ from `desktop`'s, with any call's index."""
    if run.program.may_follow_pixel_ratio:
        yield PIXEL_RATIO_CAPABILITY, None
    extensions = {name.lower(): name for name in set(desktop.extensions) ^ set(run.device.extensions)}
    for call in run.recording.iter_calls(
        f"getParameter|getExtension|getSupportedExtensions|{PRECISION_CAPABILITY}"
    ):
        match call.name, call.args:
            case "getParameter", [parameter, *_]:
                name = enums.get_enum_name(enums.to_integer(parameter))
                if name.startswith("MAX_") or name in ("DEPTH_BITS", "ALIASED_POINT_SIZE_RANGE"):
                    yield name, call.index
            case "getExtension", [requested, *_]:
                if extension := extensions.get(str(requested).lower()):
                    yield extension, call.index
            case "getSupportedExtensions", _:
                yield from ((extension, call.index) for extension in extensions.values())
            case "getShaderPrecisionFormat", _:
                yield PRECISION_CAPABILITY, call.index


def select_hybrid_device(run: Run, desktop_run: Run, patterns: Sequence[str]) -> Device | None:
    """Return the device on which to repeat `run`, or `None` if there is no sign of sniffing.

    The signs: its calls differ from `desktop_run`'s, and it queried a capability that does not match
    `patterns`, or none that does.
    """
    desktop = desktop_run.device
    relevant = match_capabilities(patterns, (desktop, run.device))
    queried = {capability for capability, _ in iter_capability_queries(run, desktop)}
    if (queried and queried <= relevant) or run.has_same_calls(desktop_run):
        return None
    return create_hybrid_device(run.device, desktop, relevant)
