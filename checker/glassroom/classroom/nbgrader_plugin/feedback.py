"""Steps of nbgrader's `generate_feedback`."""

from typing import Any

from markupsafe import Markup, escape
from nbconvert.exporters import HTMLExporter
from nbformat import NotebookNode
from nbgrader.preprocessors import GetGrades

from ...common.errors import GlassroomError
from ...course.course import PRACTICE_SEED
from ...grading.answers import ANSWER_ID_PREFIX, SCORE_ID_PREFIX, get_grade_id
from ...grading.cache import GradingTask
from ..assignment import Assignment
from ..feedback_pages import add_version_tag
from ..final_grades import QuestionGrade, StudentGrade, load_final_grades
from ..markdown import escape_html
from ..state import get_class_cache
from .context import (
    AssignmentPreprocessor,
    PreprocessorResult,
    Resources,
    create_output,
    create_score_output,
    get_scheduler,
)


def create_practice_tasks(assignment: Assignment, grade: StudentGrade) -> dict[tuple[str, str], GradingTask]:
    """Return a task for each answer that counts, by notebook name and question id."""
    return {
        (question.notebook, question.id): GradingTask(
            assignment.course.load_exercise(question.name), question.automatic.code, PRACTICE_SEED, "pictures"
        )
        for question in grade.questions
        if question.automatic and question.automatic.code
    }


def _describe_score(question: QuestionGrade) -> str:
    assert question.automatic
    summary = question.automatic.summary if question.automatic.code else "No answer was found to run."
    if not question.is_overridden or question.score is None:
        return summary
    automatic = f" It replaces the automatic result. {summary}" if question.auto_score is not None else ""
    return f"Your instructor gave {question.score:g} of {question.points:g} points.{automatic}"


class PrepareFeedback(AssignmentPreprocessor, GetGrades):  # type: ignore[misc]
    """Show each answer on the practice inputs, since an image or an error message can leak the grading inputs."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> PreprocessorResult:
        assignment, names = self.get_assignment(resources), resources["nbgrader"]
        grade = load_final_grades(assignment, names["student"])[names["student"]]
        if grade.is_stale:
            raise GlassroomError(f"{names['student']} gets no feedback yet: {grade.status}.")
        nb, resources = super().preprocess(nb, resources)
        cells, cache = {get_grade_id(cell): cell for cell in nb.cells}, get_class_cache(assignment.root)
        tasks, scheduler = create_practice_tasks(assignment, grade), get_scheduler(self.parent.parent)
        futures = {key: scheduler.submit(task) for key, task in tasks.items()}
        titles = {}
        for question in grade.questions:
            if question.notebook == names["notebook"] and question.automatic:
                text, view = _describe_score(question), ""
                if future := futures.get(key := (question.notebook, question.id)):
                    text += " Below, the same answer runs on the practice inputs."
                    result_text = future.result().text
                    view = cache.get_view(tasks[key].key) or str(Markup("<pre>{}</pre>").format(result_text))
                data = {"text/html": f"<p>{escape(text)}</p>{view}", "text/plain": text}
                cells[ANSWER_ID_PREFIX + question.name].outputs = [create_output("display_data", data)]
                cells[question.id].outputs = (
                    [] if question.score is None else [create_score_output(question.score)]
                )
                titles[question.name] = assignment.course.load_exercise(question.name).config.title
        for cell in nb.cells:
            if comment := cell.metadata.get("nbgrader", {}).get("comment"):
                cell.metadata.nbgrader.comment = escape_html(comment)
        resources["glassroom"] = {"version": grade.version, "titles": titles}
        return nb, resources


class FeedbackExporter(HTMLExporter):
    """Names the exercises. nbgrader's template calls each a test cell, and has no block to override there."""

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **options: Any) -> Any:
        page, resources = super().from_notebook_node(nb, resources, **options)
        for exercise_id, title in resources["glassroom"]["titles"].items():
            grade_id, label = SCORE_ID_PREFIX + exercise_id, escape(f"{exercise_id}: {title}")
            page = page.replace(f'"#{grade_id}">Test cell<', f'"#{grade_id}">{label}<')
            page = page.replace(f"Grade cell: <code>{grade_id}</code>", label)
        return add_version_tag(page, resources["glassroom"]["version"]), resources
