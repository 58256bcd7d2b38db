"""Statistics of a whole run, and the measures derived from them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from operator import itemgetter

from ..recording import Call, Handle, Recording, trace_events
from .enums import GL
from .frame_sampling import FrameSample
from .objects import Program, Shader
from .stalls import StallKind, classify_stall, is_shader_query
from .state import State
from .texture_measures import TEXTURE_MEASURES, measure_textures
from .uploads import count_uploaded_bytes

MEASURES = {
    "draws": "draw calls in a frame",
    "uploaded": "bytes uploaded",
    "frame_uploads": "bytes uploaded in a frame",
    "calls": "WebGL calls in a frame",
    "stalls": "stalls in a frame",
    "readbacks": "blocking readbacks in the whole run",
    "memory": "bytes of buffers and textures",
    "objects": "objects left undeleted",
    "pixels": "pixels in the drawing buffer",
    "late_uploads": "texture uploads after a frame's first draw call",
    **TEXTURE_MEASURES,
}
PER_FRAME_MEASURES = ("draws", "frame_uploads", "late_uploads", "calls", "stalls")
MIN_RECURRING_FRAMES = 3
OBSERVED_METHODS = ("blitFramebuffer", "useProgram", "getShaderParameter", "getProgramParameter", "getError")


@dataclass
class PointDraws:
    """A vertex shader's first POINTS draw call, and the first that could draw outside the viewport."""

    call_index: int
    viewport: tuple[int, ...]
    unclipped_call_index: int | None = None


class RunStatistics:
    """`Replay` updates these as it applies calls."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.contexts = {
            event.context: State(event.version, event.buffers)
            for event in recording.get_events(trace_events.ContextCreated)
        }
        self.frames = FrameSample(recording)
        self.draws: Counter[int] = Counter()  # By frame.
        self.uploads: Counter[int] = Counter()
        self.late_uploads: Counter[int] = Counter()
        self.stalls: defaultdict[int, Counter[StallKind]] = defaultdict(Counter)
        self.peak_memory = 0
        self.last_draw_frames: dict[int, int] = {}  # By context.
        self.frame_index = 0
        # The first frame with a draw call or blit to a drawing buffer.
        self._first_canvas_frame: int | None = None
        self.last_draw_index = -1
        self.last_depth_draw_index = -1  # With the depth test on the drawing buffer.
        self.status_query_indices: dict[int, int] = {}  # By handle, the last query that returned false.
        self.used_programs: set[int] = set()  # Programs that were passed to useProgram.
        self.last_error_read_index = -1
        self.points: dict[trace_events.CompileRequest, PointDraws] = {}  # By vertex shader.
        self.non_point_shaders: set[str] = set()

    @property
    def setup_end(self) -> int:
        """The last frame that may contain setup: the first that draws to a canvas, however late.

        Repeated offscreen drawing also ends setup, and a program that never draws has no setup after frame 0.
        The value is valid once the replay has finished.
        """
        drawing_frames = sorted(frame for frame, count in self.draws.items() if frame and count)
        if self._first_canvas_frame is None:
            return drawing_frames[0] if drawing_frames else 0
        offscreen_frames = [frame for frame in drawing_frames if frame < self._first_canvas_frame]
        if len(offscreen_frames) >= MIN_RECURRING_FRAMES:
            return offscreen_frames[0]
        return max(self._first_canvas_frame, 1)

    def count_by_frame(self, measure: str) -> Counter[int]:
        """`measure` is one of PER_FRAME_MEASURES."""
        stalls = Counter({index: stall_counts.total() for index, stall_counts in self.stalls.items()})
        counts = {
            "draws": self.draws,
            "frame_uploads": self.uploads,
            "late_uploads": self.late_uploads,
            "calls": self.frames.call_counts,
            "stalls": stalls,
        }
        return Counter(counts[measure])

    def find_peak(self, measure: str) -> tuple[int, range]:
        """Return the peak of `measure`, one of PER_FRAME_MEASURES, and the frames that make it up.

        The first frame's excess over later frames is setup. Setup counts as one frame for `draws`, and is
        excluded from the other measures.
        """
        counts, setup_end = self.count_by_frame(measure), self.setup_end
        later_frames = (frame for frame in counts if frame > setup_end)
        frame = max(later_frames, key=counts.__getitem__, default=setup_end + 1)
        peaks = [(counts[frame], range(frame, frame + 1))]
        if measure == "draws":
            # If setup (frame 0) drew to the canvas, it counts as a separate frame.
            start = int(self._first_canvas_frame == 0)
            waiting_draws = sum(counts[index] for index in range(start, setup_end))
            extra_draws = max(0, counts[setup_end] - counts[frame])
            peaks += [(counts[0], range(1)), (waiting_draws + extra_draws, range(start, setup_end + 1))]
        return max(peaks, key=itemgetter(0))

    def compute_measures(self) -> dict[str, int]:
        return {
            "draws": self.find_peak("draws")[0],
            "uploaded": self.uploads.total(),
            "frame_uploads": self.find_peak("frame_uploads")[0],
            "calls": self.find_peak("calls")[0],
            "stalls": self.find_peak("stalls")[0],
            "readbacks": sum(stall_counts["readback"] for stall_counts in self.stalls.values()),
            "memory": self.peak_memory,
            "objects": sum(
                not resource.deleted for gl in self.contexts.values() for resource in gl.objects.values()
            ),
            "pixels": sum(gl.size[0] * gl.size[1] for gl in self.contexts.values()),
            "late_uploads": self.find_peak("late_uploads")[0],
            **{name: sum(sizes.values()) for name, sizes in measure_textures(self.contexts.values()).items()},
        }

    def get_enabled_extensions(self) -> set[str]:
        """Return the extensions that any context enabled, in lower case."""
        return {name for gl in self.contexts.values() for name in gl.extensions}

    def get_point_viewports(self) -> dict[str, tuple[int, ...]]:
        """Return the viewport size for each vertex shader source that only draws points."""
        point_only = (item for item in self.points.items() if item[0].source not in self.non_point_shaders)
        return {
            request.source: point_draws.viewport
            for request, point_draws in point_only
            if all(point_draws.viewport)
        }

    def observe_call(self, call: Call) -> None:
        """Record a call to one of OBSERVED_METHODS, even if it failed."""
        match call.name:
            case "blitFramebuffer":
                self._observe_target(self.contexts[call.context])
            case "useProgram":
                self.used_programs.add(call.args[0])
            case "getShaderParameter" | "getProgramParameter" if call.result is False:
                self.status_query_indices[call.args[0]] = call.index
            case "getError" if call.result:
                self.last_error_read_index = call.index

    def _observe_target(self, gl: State) -> None:
        if self._first_canvas_frame is None and gl.draw_framebuffer is None:
            self._first_canvas_frame = self.frame_index

    def count_memory(self) -> None:
        self.peak_memory = max(self.peak_memory, sum(gl.memory for gl in self.contexts.values()))

    def count_upload(self, gl: State, call: Call) -> None:
        self.uploads[self.frame_index] += count_uploaded_bytes(gl, call)
        if self.is_late_upload(call):
            self.late_uploads[self.frame_index] += 1

    def is_late_upload(self, upload: Call) -> bool:
        """Whether `upload` goes to a texture, and the current frame has already made a draw call."""
        return self.draws[self.frame_index] > 0 and not upload.name.startswith("buffer")

    def count_stall(self, gl: State, call: Call) -> None:
        if kind := classify_stall(call, gl):
            self.stalls[self.frame_index][kind] += 1
        if is_shader_query(call.name) and (kind or call.result):
            owner = gl.find_resource(call.args[0], Program) or gl.find_resource(call.args[0], Shader)
            shader_handles = owner.link.shaders if isinstance(owner, Program) and owner.link else ()
            for completed in filter(
                None, (owner, *(gl.find_resource(Handle(shader), Shader) for shader in shader_handles))
            ):
                completed.pending = False

    def count_draw(self, gl: State, call: Call, mode: int) -> None:
        self.draws[self.frame_index] += 1
        self._observe_target(gl)
        self.last_draw_frames[call.context] = self.frame_index
        self.last_draw_index = call.index
        if gl.tests_canvas_depth:
            self.last_depth_draw_index = call.index
        link = gl.program.link if gl.program else None
        if not link or not link.request or GL.RASTERIZER_DISCARD in gl.enabled:
            return
        if mode != GL.POINTS:
            self.non_point_shaders.add(link.request.vertex.source)
            return
        point_draws = self.points.setdefault(link.request.vertex, PointDraws(call.index, gl.viewport[2:]))
        if point_draws.unclipped_call_index is None and gl.can_draw_outside_viewport:
            point_draws.unclipped_call_index = call.index
