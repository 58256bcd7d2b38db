"""A program to run, and the limits that it runs under."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..devices import Device
from ..glsl.limits import MAX_SOURCE_LENGTH
from ..glsl.loops import LOOP_PATTERN
from ..recording.images import Tolerance
from ..sources.locations import ScriptSource, Sources
from .actions import MAX_ACTION_FRAME, Action
from .job import Job, Script

DEFAULT_FRAME_COUNT, MAX_FRAME_COUNT = 10, MAX_ACTION_FRAME
SCRIPT_TIMEOUT_SECONDS, PAGE_TIMEOUT_SECONDS = 10, 60
MAX_SCRIPT_CALLS, MAX_PAGE_CALLS = 500_000, 5_000_000
MAX_SCRIPT_VERTICES = 20_000_000
MAX_SCRIPT_LENGTH = 1_000_000
_NO_HIGHP = {"highp_float": (0, 0, 0), "highp_int": (0, 0, 0)}


@dataclass(frozen=True)
class Program:
    """Either an untrusted `script`, which runs in a Worker, or the page at `url`, which runs in a window."""

    sources: Sources
    script: Script | None = None
    url: str | None = None
    frames: int = DEFAULT_FRAME_COUNT
    seed: int = 1
    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)  # By device name.
    lose_context: bool = False  # Permit a rerun that loses and restores the context.
    skipped_rule_ids: frozenset[str] = frozenset()  # Not applied, since their findings would be filtered out.
    actions: tuple[Action, ...] = ()
    thresholds: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # By rule ID, then name.

    @classmethod
    def from_script(
        cls, name: str, script: Script, frames: int = DEFAULT_FRAME_COUNT, seed: int = 1
    ) -> Program:
        return cls(ScriptSource(name, script.code), script, None, frames, seed)

    @property
    def may_follow_pixel_ratio(self) -> bool:
        """Whether the output may depend on the pixel ratio: through CSS in a page, or by name in a script."""
        return self.script is None or "devicePixel" in self.script.code

    def create_job(self, device: Device) -> Job:
        last_frame = max([self.frames, *(action.frame for action in self.actions)])
        base_timeout_seconds = SCRIPT_TIMEOUT_SECONDS if self.script else PAGE_TIMEOUT_SECONDS
        return Job(
            device=device,
            script=self.script,
            url=self.url,
            frame_count=self.frames,
            seed=self.seed,
            timeout_seconds=base_timeout_seconds + max(0, last_frame - DEFAULT_FRAME_COUNT) / 4,
            max_calls=MAX_SCRIPT_CALLS if self.script else MAX_PAGE_CALLS,
            max_vertices=MAX_SCRIPT_VERTICES if self.script else None,
            detect_unreachable_objects=self.script is None and device.name == "desktop",
            max_shader_length=None if self.script else MAX_SOURCE_LENGTH,
            actions=self.actions,
            loop_pattern=LOOP_PATTERN if self.script else None,
            precision_formats=[
                {**device.get_number_formats(stage, version)}
                | ({} if stage == "vertex" or device.has_fragment_highp(version) else _NO_HIGHP)
                for version in (1, 2)
                for stage in ("vertex", "fragment")
            ],
        )
