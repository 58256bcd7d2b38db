"""The read-only views of a run that rules receive."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..execution.plan import Plan
from ..execution.run import Run
from ..gl.replay import Replay
from ..gl.run_statistics import PointDraws
from ..glsl import Shader
from ..recording import trace_events
from ..recording.images import Difference
from .violations import Violation
from .visitors import CallVisitors


def get_first_line(log: str) -> str:
    return log.strip("\0\n ").partition("\n")[0]


@dataclass(frozen=True)
class RunView:
    """A run, its replay after the last call, and the queries on them that several rules share."""

    run: Run
    replay: Replay

    def has_compiled_shaders(self, link: trace_events.Link) -> bool:
        """Whether the last compile before `link` succeeded for each of its shaders."""
        compile_results = {
            event.shader: event.ok
            for event in self.run.recording.compiles
            if event.call_index < link.call_index
        }
        return all(compile_results.get(shader, True) for shader in link.shaders)

    def was_handled(self, failure: trace_events.Compile | trace_events.Link) -> bool:
        """Whether `failure` was a probe: queried, neither used nor logged, and followed by a program that drew."""
        recording, replay = self.run.recording, self.replay
        links = recording.get_events(trace_events.Link)
        if isinstance(failure, trace_events.Link):
            handles = {failure.program}
        else:
            handles = {
                failure.shader,
                *(link.program for link in links if failure.shader in link.shaders and not link.ok),
            }
        query_indices = [
            replay.status_query_indices[handle] for handle in handles if handle in replay.status_query_indices
        ]
        messages = (
            event
            for event in recording.get_events(trace_events.ConsoleMessage)
            if event.level in ("warn", "error")
        )
        was_logged = any(
            get_first_line(failure.log) in message.text
            or any(0 < message.call_index - query_index < 9 for query_index in query_indices)
            for message in messages
        )
        was_replaced = any(
            link.ok and failure.call_index < link.call_index < replay.last_draw_index for link in links
        )
        return bool(query_indices) and was_replaced and not was_logged and not handles & replay.used_programs

    def is_in_library(self, call_index: int, glsl_position: tuple[str, int] | None = None) -> bool:
        """Whether the call, or `glsl_position` in the shader that it compiled, is in library code."""
        sources, stack = self.run.program.sources, self.run.recording.get_stack(call_index) or ""
        return bool(
            (
                sources.locate_glsl(*glsl_position, stack) if glsl_position else sources.locate_stack(stack)
            ).library
        )

    def get_lost_context_ids(self) -> set[int]:
        """Return the contexts that were lost at the end of the run, and so hold no resources."""
        return {
            event.context for event in self.run.recording.get_events(trace_events.CanvasLayout) if event.lost
        }

    def list_point_shaders(self) -> list[tuple[Shader, PointDraws]]:
        results = (
            (self.run.compiler.parse_shader(request), point_draws)
            for request, point_draws in self.replay.points.items()
        )
        return [(shader, point_draws) for shader, point_draws in results if isinstance(shader, Shader)]


@dataclass(frozen=True)
class RunEndEvent(RunView):
    """The event after a run's last call."""


class ExperimentCache:
    """The results of one run's shared experiments."""

    def __init__(self) -> None:
        self._results: dict[object, Any] = {}

    def run_once[T](self, experiment: Callable[[RuleContext], Plan[T]], context: RuleContext) -> Plan[T]:
        """Return the result of `experiment`, which only the first rule to request it runs."""
        if experiment not in self._results:
            self._results[experiment] = yield from experiment(context)
        result: T = self._results[experiment]
        return result


@dataclass(frozen=True)
class RuleContext(RunView):
    """The input of an experiment: a snapshot of a run's analysis. Only the engine changes violations."""

    violations: Mapping[str, tuple[Violation, ...]]  # By rule ID.
    visitors: CallVisitors
    desktop_context: RuleContext | None  # The desktop's final analysis. None on the desktop.
    reference_run: Run | None  # The desktop's run at this device's pixel ratio.
    difference: Difference | None  # Between the images of `run` and `reference_run`.
    has_cause: bool  # Whether an error or a `cause` violation existed before any experiment ran.
    experiment_cache: ExperimentCache

    @property
    def has_image_difference(self) -> bool:
        return bool(self.difference and not self.difference.matches)

    def get_device_specific_violations(self, rule_id: str) -> list[Violation]:
        """Return the violations of `rule_id` whose subjects do not occur on the desktop."""
        desktop_subjects = (
            {violation.subject for violation in self.desktop_context.violations.get(rule_id, ())}
            if self.desktop_context
            else set()
        )
        return [
            violation
            for violation in self.violations.get(rule_id, ())
            if violation.subject not in desktop_subjects
        ]
