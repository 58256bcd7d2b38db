"""One execution of one cell, independent of the host."""

import copy
from dataclasses import dataclass, field

from glassroom.analysis.pipeline import ProgramAnalysis, analyze_program
from glassroom.course.course import PRACTICE_SEED, Course, Exercise, load_builtin_course
from glassroom.course.grader import AnswerGrader, GradingResult
from glassroom.course.playground import create_playground_program
from glassroom.devices import DEFAULT_DEVICE_NAMES, Device, resolve_devices
from glassroom.execution.plan import Plan
from glassroom.execution.program import Program
from glassroom.reports import html, text
from glassroom.workspace.export import render_standalone_page

Result = GradingResult | ProgramAnalysis


@dataclass(frozen=True)
class CellTask:
    """If `exercise` is None, the cell is a playground."""

    code: str
    exercise: Exercise | None
    devices: tuple[str | Device, ...] = DEFAULT_DEVICE_NAMES
    lose_context: bool = False
    course: Course = field(default_factory=load_builtin_course)  # Provides a playground's assets.
    skipped_rules: frozenset[str] = frozenset()  # Rule IDs. Applies to playgrounds only.

    def create_program(self) -> Program:
        if self.exercise:
            return self.exercise.create_program(self.code, PRACTICE_SEED)
        program = create_playground_program("cell", self.code, self.course)
        return copy.replace(program, lose_context=self.lose_context, skipped_rule_ids=self.skipped_rules)

    def create_plan(self, grader: AnswerGrader) -> Plan[Result]:
        if self.exercise:
            return grader.grade_answer(self.exercise, self.code, PRACTICE_SEED)
        return analyze_program(self.create_program(), resolve_devices(self.devices))

    def export_page(self) -> tuple[str, str]:
        """Return a file name and the cell as a standalone HTML page."""
        name, title = (
            (self.exercise.id, self.exercise.config.title) if self.exercise else ("playground", "Playground")
        )
        return f"{name}.html", render_standalone_page(self.create_program(), title)


def build_mime_bundle(result: Result, markup: str) -> dict[str, str]:
    """Return the output data that a notebook saves. `markup` is the rendered `result`."""
    plain_text = (
        text.format_grading_result(result)
        if isinstance(result, GradingResult)
        else text.format_analysis(result)
    )
    return {"text/html": html.add_stylesheet(markup), "text/plain": plain_text}
