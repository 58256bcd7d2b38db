"""A model of three ways to wait for shader programs, drawn on one time axis."""

import math
from itertools import cycle, islice
from typing import NamedTuple

import ipywidgets as widgets

from ._common import create_reactive_html, render_status

FRAME_MS = 1000 / 60
_RELATIVE_DURATIONS = (1, 0.6, 1.5, 0.8, 1.2, 0.9)  # Their mean is 1.
_LABEL_WIDTH, _WIDTH, _LANE_HEIGHT = 90, 600, 18


class Build(NamedTuple):
    thread: int
    start: float
    end: float


class Strategy(NamedTuple):
    """`ready_ms` is when every program is usable. `blocked_ms` is how long the main thread is blocked."""

    name: str
    builds: list[Build]
    ready_ms: float
    blocked_ms: float


def _schedule_builds(durations: list[float], thread_count: int) -> list[Build]:
    """Assign each of `durations` to the thread that becomes idle first."""
    available_at, builds = [0.0] * thread_count, []
    for duration in durations:
        thread = available_at.index(min(available_at))
        builds.append(Build(thread, available_at[thread], available_at[thread] + duration))
        available_at[thread] += duration
    return builds


def simulate_strategies(
    program_count: int, mean_ms: float, thread_count: int, can_poll: bool
) -> list[Strategy]:
    durations = [mean_ms * factor for factor in islice(cycle(_RELATIVE_DURATIONS), program_count)]
    parallel_builds = _schedule_builds(durations, thread_count)
    end_ms = max(build.end for build in parallel_builds)
    polling_times = (math.ceil(round(end_ms / FRAME_MS, 6)) * FRAME_MS, 0) if can_poll else (end_ms, end_ms)
    return [
        Strategy("Ask after each link", _schedule_builds(durations, 1), sum(durations), sum(durations)),
        Strategy("Start them all, then ask", parallel_builds, end_ms, end_ms),
        Strategy("Start them all, poll in each frame, then ask", parallel_builds, *polling_times),
    ]


def _render_timeline(strategy: Strategy, span_ms: float) -> str:
    scale, lane_count = _WIDTH / span_ms, 2 + max(build.thread for build in strategy.builds)

    def render_bar(lane: int, start: float, end: float, tone: str, label: str) -> str:
        x, y, width = _LABEL_WIDTH + start * scale, lane * _LANE_HEIGHT, (end - start) * scale
        text = f'<text x="{x + 3:.1f}" y="{y + 13}">{label}</text>' if width > 7 * len(label) + 4 else ""
        return (
            f'<rect class="gr-{tone}" x="{x:.1f}" y="{y + 1}" width="{width:.1f}" height="{_LANE_HEIGHT - 2}" rx="3" '
            f'stroke="var(--gr-tone)" fill="color-mix(in srgb, var(--gr-hue) 25%, var(--gr-background))"/>{text}'
        )

    names = ["The page", *(f"Compiler {lane}" for lane in range(1, lane_count))]
    parts = [
        f'<text y="{lane * _LANE_HEIGHT + 13}" opacity=".75">{name}</text>' for lane, name in enumerate(names)
    ]
    parts += [
        render_bar(build.thread + 1, build.start, build.end, "note", str(number))
        for number, build in enumerate(strategy.builds, 1)
    ]
    parts += [render_bar(0, 0, strategy.blocked_ms, "bad", "frozen")] if strategy.blocked_ms else []
    parts += [
        f'<rect class="gr-good" x="{_LABEL_WIDTH + frame * FRAME_MS * scale:.1f}" '
        f'y="3" width="2" height="{_LANE_HEIGHT - 6}" '
        'fill="var(--gr-tone)"/>'
        for frame in range(math.ceil(strategy.blocked_ms / FRAME_MS), math.ceil(span_ms / FRAME_MS))
    ]
    ready_x = _LABEL_WIDTH + strategy.ready_ms * scale
    parts.append(
        f'<path d="M{ready_x:.1f} 0v{lane_count * _LANE_HEIGHT}" stroke="currentColor" stroke-dasharray="3 2"/>'
    )
    return (
        f'<svg viewBox="0 0 {_LABEL_WIDTH + _WIDTH + 2} {lane_count * _LANE_HEIGHT}" '
        f'width="{_LABEL_WIDTH + _WIDTH + 2}" font-size="12" '
        f'style="max-width:100%" fill="currentColor" aria-hidden="true">{"".join(parts)}</svg>'
    )


def render_html(program_count: int, mean_ms: float, thread_count: int, can_poll: bool) -> str:
    strategies = simulate_strategies(program_count, mean_ms, thread_count, can_poll)
    span_ms, rows = max(strategy.ready_ms for strategy in strategies) * 1.1 + FRAME_MS, []
    for strategy in strategies:
        blocked_text = f"frozen for {strategy.blocked_ms:,.0f} ms" if strategy.blocked_ms else "never frozen"
        summary = f"<strong>{strategy.name}:</strong> ready after {strategy.ready_ms:,.0f} ms, {blocked_text}"
        rows.append(f"<div>{summary}<br>{_render_timeline(strategy, span_ms)}</div>")
    legend = "A model, not a measurement. Each tick is a frame that the page could draw. The dashed line is “ready”."
    body = f'{"".join(rows)}<div class="gr-muted">{legend}</div>'
    return render_status(body)


class CompileTimeline(widgets.VBox):  # type: ignore[misc]
    """Set the number and cost of the programs, the compiler threads, and whether polling is available."""

    def __init__(self) -> None:
        self.programs = widgets.IntSlider(8, min=1, max=20, description="Programs")
        self.mean = widgets.IntSlider(60, min=5, max=120, step=5, description="Each, in ms")
        self.threads = widgets.IntSlider(4, min=1, max=8, description="Threads")
        self.can_poll = widgets.Checkbox(True, description="KHR_parallel_shader_compile")
        controls = self.programs, self.mean, self.threads, self.can_poll
        self.output = create_reactive_html(render_html, *controls)
        panel = widgets.HBox(controls, layout={"flex_flow": "row wrap", "max_width": "700px"})
        super().__init__([panel, self.output])
