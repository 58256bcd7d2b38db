"""Put Glassroom into nbgrader's own commands and into formgrader. See docs/grading.md."""

from nbgrader import preprocessors as stock
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from traitlets.config import Config

from ..workspace.journal import JOURNAL_DIRECTORY_NAME
from ..workspace.overview import OVERVIEW_FILENAME
from .nbgrader_plugin.autograde import ClearUncheckedScores, GradeAnswers, SubmissionReader
from .nbgrader_plugin.export import FinalGradeExporter
from .nbgrader_plugin.feedback import FeedbackExporter, PrepareFeedback
from .nbgrader_plugin.release import PrepareRelease, ReleaseExporter, UpdateGradebookCells

__all__ = ["GradeAnswers", "configure"]


def _replace_steps(converter_steps: list[type], replacements: dict[type, list[type]]) -> list[type]:
    return [new for old in converter_steps for new in replacements.get(old, [old])]


def configure(config: Config) -> None:
    """Call this from nbgrader_config.py, with `get_config()`."""
    # `glassroom start` makes a workspace, whose journal would hold the instructor's own answers.
    config.CourseDirectory.ignore.extend([JOURNAL_DIRECTORY_NAME, OVERVIEW_FILENAME])
    config.GenerateAssignment.exporter_class = ReleaseExporter
    config.GenerateAssignment.preprocessors = _replace_steps(
        GenerateAssignment.preprocessors.default(),
        {
            stock.ClearSolutions: [stock.ClearSolutions, PrepareRelease],
            stock.SaveCells: [UpdateGradebookCells, stock.SaveCells],
        },
    )
    config.Autograde.exporter_class = SubmissionReader
    # SubmissionReader applies the late penalties, once the grade is complete.
    config.Autograde.autograde_preprocessors = _replace_steps(
        Autograde.autograde_preprocessors.default(),
        {stock.Execute: [GradeAnswers], stock.AssignLatePenalties: [ClearUncheckedScores]},
    )
    config.GenerateFeedback.preprocessors = _replace_steps(
        GenerateFeedback.preprocessors.default(), {stock.GetGrades: [PrepareFeedback]}
    )
    config.GenerateFeedback.setdefault("exporter_class", FeedbackExporter)
    config.ExportApp.setdefault("plugin_class", FinalGradeExporter)
