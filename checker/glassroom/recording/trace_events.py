"""The recorded events other than calls. `call_index` is the index of the current call, or of the next one.

Tags and field names are wire names, which the JavaScript runtime writes and saved recordings hold. To rename a
field, keep its wire name with `field(name=...)`. An `array_like` struct keeps its field order instead.
"""

from typing import Literal

from msgspec import Struct, field

from ..common.run_status import RunStatus


class CompileRequest(Struct, frozen=True, array_like=True, tag="compile"):
    """Requests the shader source that the device compiles in place of `source`."""

    version: int
    extensions: tuple[str, ...]
    stage: Literal["vertex", "fragment"]
    source: str


class LinkRequest(Struct, frozen=True, array_like=True, tag="link"):
    """Requests the device's link result, given the attribute locations that the program bound."""

    vertex: CompileRequest
    fragment: CompileRequest
    feedback_varyings: tuple[str, ...]
    attribute_bindings: tuple[tuple[str, int], ...]


class DecodeRequest(Struct, frozen=True, array_like=True, tag="decode"):
    """Requests the pixels of a compressed image. `data` is base64."""

    format: int
    width: int
    height: int
    data: str


DriverRequest = CompileRequest | LinkRequest | DecodeRequest


class ActiveInfo(Struct, frozen=True):
    """A uniform, attribute or block of a linked program. A block's `size` is in bytes."""

    name: str
    type: int
    size: int
    location: int = -1


class TraceEvent(Struct, tag_field="kind"):
    call_index: int = field(name="at")


class MethodArity(TraceEvent, tag="method"):
    """The number of arguments that a method requires."""

    name: str
    arity: int


class FrameStart(TraceEvent, tag="segment"):
    """The start of setup (`frame_index` 0) or of a frame."""

    frame_index: int = field(name="segment")
    time: float


class AnimationFrameStart(TraceEvent, tag="animate"):
    """A frame's timers have run, and its requestAnimationFrame callbacks start."""


class DrawingBufferAttributes(Struct, frozen=True):
    """The context attributes that determine the drawing buffer's format."""

    alpha: bool = True
    depth: bool = True
    stencil: bool = False
    antialias: bool = False


class ContextCreated(TraceEvent, tag="context"):
    """`limits` are the effective limits: the device's, or the host's where those are lower."""

    context: int
    version: int
    limits: dict[str, int]
    # The host's mediump has less precision than its highp.
    host_has_low_precision: bool = field(name="host_rounds")
    buffers: DrawingBufferAttributes = field(default_factory=DrawingBufferAttributes)


class ContextCreationFailed(TraceEvent, tag="no-context"):
    version: int
    stack: str


class LimitExceeded(TraceEvent, tag="refusal"):
    """A call exceeded a device limit. It failed with the GL error `code`, or was clamped if `code` is 0."""

    limit: str
    requested: float = field(name="asked")
    max_allowed: int = field(name="allowed")
    code: int


class GlError(TraceEvent, tag="error"):
    """The browser raised a GL error: in this call if `is_exact`, otherwise earlier in the frame."""

    code: int
    is_exact: bool = field(name="exact")
    frame_index: int = field(name="segment")


class Compile(TraceEvent, tag="compile"):
    """`blocks_drawing` is true if all further draw calls were skipped, pending the driver's response to `request`.

    `line` is the physical line of the first error, where `#line` makes `log` report another.
    """

    shader: int
    request: CompileRequest = field(name="question")
    ok: bool = field(name="ok")
    log: str
    blocks_drawing: bool = field(name="held")
    line: int = 0


class Link(TraceEvent, tag="link"):
    program: int
    shaders: list[int]
    request: LinkRequest | None = field(name="question")
    ok: bool = field(name="ok")
    log: str
    uniforms: list[ActiveInfo]
    attributes: list[ActiveInfo]
    blocks: list[ActiveInfo]


class Decode(TraceEvent, tag="decode"):
    request: DecodeRequest = field(name="question")


class MissingHostFeature(TraceEvent, tag="shortfall"):
    """The host lacks a feature of the device. Unless `fatal`, the program may not have needed it."""

    feature: str = field(name="what")
    fatal: bool


class SkippedFrameRead(TraceEvent, tag="undrawn"):
    """The program read a frame whose draw calls were skipped, so this run is invalid."""


class SteadyFrame(TraceEvent, tag="steady"):
    """The last regular frame replaced the whole drawing buffer, and no earlier frame was read."""


class ContextRestored(TraceEvent, tag="restored"):
    context: int


class DrawingBufferSize(TraceEvent, tag="size"):
    """The size of a drawing buffer."""

    width: int
    height: int


class IndexData(TraceEvent, tag="indices"):
    blob: int = field(name="blob")


class ImageSource(TraceEvent, tag="image"):
    """The DOM source of an upload. `source` is its class name; `has_explicit_size` means the call passed a size.

    `options` are the `createImageBitmap` options, if that call was recorded.
    """

    width: int
    height: int
    source: str = ""
    options: dict[str, str] | None = None
    has_explicit_size: bool = field(name="sized", default=False)

    @property
    def is_video(self) -> bool:
        return "Video" in self.source


class UploadDigest(TraceEvent, tag="content"):
    """A hash of the uploaded data: in a frame, or from an array during the setup of an exercise."""

    digest: int


class CanvasLayout(TraceEvent, tag="screen"):
    """The size of a canvas in device pixels at the end of the run: 0 if it was not displayed."""

    context: int
    width: int
    height: int
    lost: bool
    has_loss_listener: bool = field(name="heeded", default=True)  # True if unknown.


class UnreachableObjects(TraceEvent, tag="dropped"):
    """The handles of the objects that were unreachable from JavaScript at the end of the run."""

    objects: list[int]


class UnloadContextLoss(TraceEvent, tag="unload"):
    """An event handler calls `loseContext` when the page is unloaded."""

    stack: str


class ListArgument(TraceEvent, tag="listed"):
    """The texture units assigned to a sampler array, or the attachments that a call invalidates."""

    values: list[int]


class CanvasCapture(TraceEvent, tag="picture"):
    """Capture 0 is the last regular frame, 1 is after a minute of virtual time, and 2 after an hour."""

    context: int
    capture_index: int = field(name="moment")
    width: int
    height: int
    blob: int = field(name="blob")


class LoadedUrls(TraceEvent, tag="loaded"):
    """The page's final URL, followed by the URLs of the scripts and other text that it loaded."""

    urls: list[str]


class LoadFailure(TraceEvent, tag="unloaded"):
    """A request of the page that failed."""

    url: str
    reason: str


class ConsoleMessage(TraceEvent, tag="console"):
    level: str
    text: str


class UncaughtException(TraceEvent, tag="exception"):
    message: str
    stack: str


class RunEnd(TraceEvent, tag="end"):
    """`has_pending_frame` is true if the program had requested another animation frame."""

    status: RunStatus
    detail: str = ""
    has_pending_frame: bool = field(name="waiting", default=False)
    # The run continued after timing out on a load, a Worker or an event.
    wait_timed_out: bool = field(name="wait_timed_out", default=False)


AnyTraceEvent = (
    MethodArity
    | FrameStart
    | ContextCreated
    | ContextCreationFailed
    | LimitExceeded
    | GlError
    | Compile
    | Link
    | Decode
    | MissingHostFeature
    | SkippedFrameRead
    | SteadyFrame
    | ContextRestored
    | DrawingBufferSize
    | IndexData
    | ImageSource
    | AnimationFrameStart
    | UploadDigest
    | CanvasLayout
    | UnreachableObjects
    | UnloadContextLoss
    | ListArgument
    | CanvasCapture
    | LoadedUrls
    | LoadFailure
    | ConsoleMessage
    | UncaughtException
    | RunEnd
)
