"""A model of CPU and GPU pipelining, with and without a readback."""

import math
from dataclasses import dataclass
from typing import Literal

import ipywidgets as widgets

from ._common import create_reactive_html, render_status

ReadbackMode = Literal["never", "blocking", "fence"]
READBACK_MODES: dict[ReadbackMode, str] = {
    "never": "No readback",
    "blocking": "readPixels into an array",
    "fence": "Pack buffer and fence",
}
ROUND_TRIP_MS = 1
MAX_QUEUED_FRAMES = 2  # The browser starts no frame while this many await the GPU.
_FRAME_COUNT, _WARM_UP_FRAMES = 260, 20
_DISPLAYED_MS, _LABEL_WIDTH, _PIXELS_PER_MS, _LANE_HEIGHT = 100, 36, 6.8, 20


@dataclass(frozen=True)
class Frame:
    """Times in ms. JavaScript runs from `start` to `submit_time`, and then stalls until `cpu_end`."""

    start: float
    submit_time: float
    cpu_end: float
    gpu_start: float
    gpu_end: float


@dataclass(frozen=True)
class Summary:
    """`latency_frames` is the mean number of frames until JavaScript has the result of a readback."""

    frame_rate: float
    stall_ms: float
    latency_frames: float | None


def simulate_frames(mode: ReadbackMode, cpu_ms: float, gpu_ms: float, refresh_rate: int) -> list[Frame]:
    """Each frame starts on a vsync, and is submitted to the GPU when its JavaScript ends."""
    frames: list[Frame] = []
    tick = -1
    for _ in range(_FRAME_COUNT):
        ready_times = [frame.cpu_end for frame in frames[-1:]] + [
            frame.gpu_end for frame in frames[-MAX_QUEUED_FRAMES:-1]
        ]
        tick = max(tick + 1, math.ceil(round(max(ready_times, default=0) * refresh_rate / 1000, 6)))
        start = tick * 1000 / refresh_rate
        submit_time = start + cpu_ms
        gpu_start = max(submit_time, frames[-1].gpu_end if frames else 0)
        cpu_end = gpu_start + gpu_ms + ROUND_TRIP_MS if mode == "blocking" else submit_time
        frames.append(Frame(start, submit_time, cpu_end, gpu_start, gpu_start + gpu_ms))
    return frames


def find_signaled_frame(frames: list[Frame], index: int) -> int:
    """Return the index of the first frame in which the fence of frame `index` is signaled."""
    return next(i for i in range(index + 1, len(frames)) if frames[i].start >= frames[index].gpu_end - 1e-6)


def summarize_frames(mode: ReadbackMode, frames: list[Frame]) -> Summary:
    steady_indices = range(_WARM_UP_FRAMES, len(frames) - _WARM_UP_FRAMES)
    latency = sum(find_signaled_frame(frames, index) - index for index in steady_indices) / len(
        steady_indices
    )
    return Summary(
        1000 * len(steady_indices) / (frames[steady_indices.stop].start - frames[steady_indices.start].start),
        frames[-1].cpu_end - frames[-1].submit_time,
        {"never": None, "blocking": 0, "fence": latency}[mode],
    )


def _convert_time_to_x(time: float) -> float:
    return round(_LABEL_WIDTH + time * _PIXELS_PER_MS, 1)


def _render_bar(start: float, end: float, y: int, tone: str, label: str) -> str:
    if end <= start:
        return ""
    width = (end - start) * _PIXELS_PER_MS - 1
    bar = (
        f'<rect class="gr-{tone}" x="{_convert_time_to_x(start)}" y="{y}" '
        f'width="{width:.1f}" height="{_LANE_HEIGHT}" rx="3"'
    )
    text = (
        f'<text x="{_convert_time_to_x((start + end) / 2)}" y="{y + 14}" '
        f'text-anchor="middle" fill="var(--gr-background)">'
    )
    return f'{bar} fill="var(--gr-tone)"/>' + (f"{text}{label}</text>" if width > 7 * len(label) else "")


def _render_timeline(mode: ReadbackMode, frames: list[Frame], refresh_rate: int) -> str:
    cpu_y, gpu_y, height = 4, 38, 62
    ticks = "".join(
        f"M{_convert_time_to_x(tick * 1000 / refresh_rate)} 0v{height}"
        for tick in range(_DISPLAYED_MS * refresh_rate // 1000 + 1)
    )
    parts = [f'<path d="{ticks}" stroke="var(--gr-muted)" stroke-dasharray="2 3" opacity=".6"/>']
    parts += [f'<text y="{y + 14}">{name}</text>' for name, y in (("CPU", cpu_y), ("GPU", gpu_y))]
    for index, frame in enumerate(frames):
        if frame.start >= _DISPLAYED_MS:
            break
        parts += [
            _render_bar(frame.start, frame.submit_time, cpu_y, "note", str(index + 1)),
            _render_bar(frame.submit_time, frame.cpu_end, cpu_y, "bad", "waits"),
            _render_bar(frame.gpu_start, frame.gpu_end, gpu_y, "good", str(index + 1)),
        ]
        if mode == "fence":
            x, y = _convert_time_to_x(frames[find_signaled_frame(frames, index)].start), cpu_y + _LANE_HEIGHT
            parts.append(
                f'<path d="M{_convert_time_to_x(frame.gpu_end)} {gpu_y}L{x} {y}" stroke="currentColor"/>'
            )
            parts.append(f'<circle cx="{x}" cy="{y}" r="3"/>')
    width = _convert_time_to_x(_DISPLAYED_MS) + 1
    return (
        f'<svg viewBox="0 0 {width} {height}" style="width: {width}px; max-width: 100%" fill="currentColor" '
        f'font-size="12" aria-hidden="true">{"".join(parts)}</svg>'
    )


def _format_summary(summary: Summary) -> str:
    parts = [f"{summary.frame_rate:.0f} frames a second"]
    parts.append(f"waits {summary.stall_ms:.0f} ms in each" if summary.stall_ms else "never waits")
    if summary.latency_frames is not None:
        latency = round(summary.latency_frames, 1)
        parts.append(f"answer {latency:g} frame{'s' * (latency != 1)} late" if latency else "answer at once")
    return ", ".join(parts)


def render_html(cpu_ms: float, gpu_ms: float, refresh_rate: int) -> str:
    rows = []
    for mode, name in READBACK_MODES.items():
        frames = simulate_frames(mode, cpu_ms, gpu_ms, refresh_rate)
        summary_text = _format_summary(summarize_frames(mode, frames))
        rows.append(
            f"<div><strong>{name}:</strong> {summary_text}<br>{_render_timeline(mode, frames, refresh_rate)}</div>"
        )
    legend = (
        f"A model, not a measurement: {_DISPLAYED_MS} ms of numbered frames. "
        f"Dotted lines are the screen's ticks, and a "
        f"dot is an answer being collected. It takes a round trip to be {ROUND_TRIP_MS} ms, the GPU to start a frame "
        f"when JavaScript has finished it, and the queue to hold {MAX_QUEUED_FRAMES} frames."
    )
    rows.append(
        f'<div class="gr-muted" style="max-width: {_convert_time_to_x(_DISPLAYED_MS)}px">{legend}</div>'
    )
    return render_status("".join(rows))


class Pipeline(widgets.VBox):  # type: ignore[misc]
    """Set the CPU and GPU time per frame, and compare three readback modes."""

    def __init__(self) -> None:
        self.cpu = widgets.IntSlider(9, min=1, max=30, description="CPU (ms)")
        self.gpu = widgets.IntSlider(11, min=1, max=30, description="GPU (ms)")
        self.refresh_rate = widgets.RadioButtons(options=[60, 120], description="Screen (Hz)")
        self.output = create_reactive_html(render_html, self.cpu, self.gpu, self.refresh_rate)
        super().__init__([widgets.HBox([widgets.VBox([self.cpu, self.gpu]), self.refresh_rate]), self.output])
