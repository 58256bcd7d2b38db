"""The workspace's start page: the lessons, the learner's progress and the next step."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from ..common.files import write_atomically
from ..common.notebook_io import find_answer_cells, get_cell_source
from ..common.text import format_count
from ..course.course import Course, Exercise, read_lesson
from .journal import ExerciseHistory, Journal

OVERVIEW_FILENAME = "00-overview.md"  # Must match OVERVIEW_FILENAME in the lab extension.
# Existing overview files are recognized by this exact text.
_GENERATED_MARKER = "<!-- Glassroom writes this page, and replaces it whenever an answer is marked. -->"
_INTRODUCTION = (
    "WebGL that works on your desktop can break on somebody else's phone. In this course you watch it break, "
    "learn why, and repair it. Take the lessons in order, or go straight to the one that you need."
)
_MAX_WRITE_ATTEMPTS = 3
_MAX_LISTED_UNREADABLE_FILES = 3


@dataclass(frozen=True)
class _Lesson:
    """`exercises` pairs each exercise with a link to the cell that describes it."""

    title: str
    link: str
    exercises: list[tuple[Exercise, str]]


def _escape_markdown(plain_text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", lambda match: f"&#{ord(match[0])};", plain_text)


@lru_cache(maxsize=1)
def _load_lessons(course: Course) -> list[_Lesson]:
    lessons = []
    for path in course.list_lesson_paths():
        notebook, link = read_lesson(path), quote(path.name)
        cells = notebook["cells"]
        heading = re.match(r"# (.+)", get_cell_source(cells[0]))
        exercises = [
            (course.load_exercise(cell.exercise_id), f"{link}#cell-id={cells[cell.index - 1]['id']}")
            for cell in find_answer_cells(notebook)
        ]
        lessons.append(_Lesson(_escape_markdown(heading[1] if heading else path.stem), link, exercises))
    return lessons


def _format_status(history: ExerciseHistory) -> str:
    if history.has_passed:
        return "✓ passed"
    if history.best_answer:
        return f"{history.best_answer.score_ratio:.0%} so far"
    return "started" if history.answers else ""


def _format_next_step(lessons: list[_Lesson], histories: dict[str, ExerciseHistory]) -> str:
    """Link to the first unpassed exercise, searching from the most recently used lesson and wrapping around."""
    last_answer_times = [
        max(
            (
                histories[exercise.id].answers[0].time
                for exercise, _ in lesson.exercises
                if histories[exercise.id].answers
            ),
            default=-1,
        )
        for lesson in lessons
    ]
    latest_index = last_answer_times.index(max(last_answer_times))
    for index in (*range(latest_index, len(lessons)), *range(latest_index)):
        lesson = lessons[index]
        if remaining := [
            (exercise, link) for exercise, link in lesson.exercises if not histories[exercise.id].has_passed
        ]:
            if last_answer_times[index] < 0:
                return f"**Next step:** start the lesson [{lesson.title}]({lesson.link})."
            exercise, link = remaining[0]
            return f"**Next step:** [{_escape_markdown(exercise.config.title)}]({link}), in *{lesson.title}*."
    return "**You have passed every exercise.** Now try a page of your own: `glassroom check page.html`."


def _render_progress_bar(passed_count: int, total_count: int) -> str:
    return f'<progress value="{passed_count}" max="{total_count}"></progress> {passed_count} of {total_count}'


def render_overview(course: Course, journal: Journal) -> str:
    lessons = _load_lessons(course)
    histories = {
        exercise.id: journal.read_history(exercise) for lesson in lessons for exercise, _ in lesson.exercises
    }
    passed_count = sum(history.has_passed for history in histories.values())
    table, sections = ["| | Lesson | Passed |", "|--:|:--|:--|"], []
    for index, lesson in enumerate(lessons):
        lesson_passed_count = sum(histories[exercise.id].has_passed for exercise, _ in lesson.exercises)
        check_mark = " ✓" * (lesson_passed_count == len(lesson.exercises))
        progress_bar = _render_progress_bar(lesson_passed_count, len(lesson.exercises))
        table.append(f"| {index} | [{lesson.title}]({lesson.link}) | {progress_bar}{check_mark} |")
        rows = (
            f"1. [{_escape_markdown(exercise.config.title)}]({link})"
            + (f" **{status}**" if (status := _format_status(histories[exercise.id])) else "")
            for exercise, link in lesson.exercises
        )
        sections += [f"### {lesson.title}", "\n".join(rows)]
    parts = [
        _GENERATED_MARKER,
        "# Glassroom",
        _INTRODUCTION,
        f"{_render_progress_bar(passed_count, len(histories))} exercises passed",
    ]
    parts += [_format_next_step(lessons, histories), "\n".join(table)]
    if unreadable_paths := sorted(
        path for history in histories.values() for path in history.unreadable_paths
    ):
        names = ", ".join(
            _escape_markdown(f"{path.parent.name}/{path.name}")
            for path in unreadable_paths[:_MAX_LISTED_UNREADABLE_FILES]
        )
        ellipsis = ", …" if len(unreadable_paths) > _MAX_LISTED_UNREADABLE_FILES else ""
        parts.append(
            f"Not counted: {format_count(len(unreadable_paths), 'file')} in `{journal.root.name}`, "
            f"damaged or written by a newer Glassroom ({names}{ellipsis}). Nothing was deleted."
        )
    return "\n\n".join([*parts, "## Exercises", *sections]) + "\n"


def write_overview(course: Course, journal: Journal) -> Path | None:
    """Return the page's path, or None if `journal` has no workspace or a learner's file has that name."""
    if not journal.workspace:
        return None
    path = journal.workspace / OVERVIEW_FILENAME
    # Kernels may write concurrently. Each renders again after its write, so the last write is up to date.
    for _ in range(_MAX_WRITE_ATTEMPTS):
        current_text = path.read_text(errors="replace") if path.exists() else ""
        if current_text and _GENERATED_MARKER not in current_text:
            return None
        if (text := render_overview(course, journal)) == current_text:
            break
        write_atomically(path, text)
    return path
