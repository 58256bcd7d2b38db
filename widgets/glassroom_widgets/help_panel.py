"""The state of the help panel under an answer, and its journal writes. Used by the live host only."""

from dataclasses import dataclass
from typing import Any

from glassroom.common.notebook_io import format_answer_source
from glassroom.course.course import Exercise, load_builtin_course
from glassroom.course.grader import GradingResult
from glassroom.reports import html
from glassroom.workspace.journal import Entry, Journal, RunEntry, differs_from_starter
from glassroom.workspace.overview import write_overview

MAX_LISTED_ANSWERS = 20


@dataclass
class HelpPanel:
    """If `offer_solution` is true, the solution is available before the exercise is passed."""

    exercise: Exercise
    journal: Journal
    offer_solution: bool
    has_passed: bool = False
    save_error: str = ""  # The error message, if saving the last entry failed.

    def save_entry(self, entry: Entry) -> None:
        try:
            self.journal.add_entry(self.exercise, entry)
            if isinstance(entry, RunEntry) and entry.outcome:
                write_overview(load_builtin_course(), self.journal)
            self.save_error = ""
        except OSError as error:
            self.save_error = f"Your progress could not be saved in {self.journal.root}: {error.strerror}."

    def record_run(self, code: str, result: GradingResult | None = None) -> None:
        """Save `code` in the journal. Also called before grading, with no `result`, in case grading never ends."""
        source = format_answer_source(self.exercise.id, code.lstrip("\n"))
        self.has_passed = bool(result and result.outcome == "passed")
        if not differs_from_starter(self.exercise, source):
            return
        if result:
            self.save_entry(
                RunEntry(source, result.outcome, min((result.score or 0) / self.exercise.config.points, 1))
            )
        else:
            self.save_entry(RunEntry(source))

    def get_state(self) -> dict[str, Any]:
        """Return the `HelpState` that static/help_panel.js declares."""
        exercise, history = self.exercise, self.journal.read_history(self.exercise)
        is_solution_available, best = self.has_passed or self.offer_solution, history.best_answer
        return {
            "hasPassed": self.has_passed,
            "hints": [str(html.render_inline_code(hint)) for hint in exercise.config.hints],
            "hintCount": history.hint_count,
            "starter": format_answer_source(exercise.id, exercise.starter),
            "solution": exercise.read_solution() if is_solution_available else "",
            "explanation": str(html.render_inline_code(exercise.read_solution("why.md")))
            if is_solution_available
            else "",
            "undoSource": history.undo_source,
            "answers": [
                {
                    "source": answer.source,
                    "time": answer.time,
                    "outcome": answer.outcome,
                    "isBest": answer is best,
                }
                for index, answer in enumerate(history.answers)
                if index < MAX_LISTED_ANSWERS or answer is best
            ],
            "saveError": self.save_error,
        }
