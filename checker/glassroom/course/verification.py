"""Verify that a course's exercises grade their starters, solutions and wrong answers as expected."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import msgspec

from ..browser.headless import HeadlessHost
from ..browser.renderers import DEFAULT_RENDERER, RENDERERS
from ..common.errors import GlassroomError, report_internal_error
from ..common.files import write_atomically
from ..common.notebook_io import dump_notebook, find_answer_cells, format_answer_source, set_cell_source
from ..common.progress import ProgressCallback
from ..common.run_status import RunStatus
from ..execution.plan import Host, IncompleteRunError, run_plan_serially
from .course import (
    FULL_SCORE,
    NO_SCORE,
    PARTIAL_SCORE,
    PRACTICE_SEED,
    Course,
    Exercise,
    load_builtin_course,
    read_lesson,
)
from .grader import AnswerGrader, GradingResult

BLANK_CANVAS_CODE = """const gl = canvas.getContext("webgl");
gl.clearColor(0, 0, 0, 1);
gl.clear(gl.COLOR_BUFFER_BIT);"""
# A correct image must use under half of the tolerance, and a wrong one over three times it.
PASS_MARGIN, FAIL_MARGIN = 0.5, 3
MIN_HINTS = 3
logger = logging.getLogger(__name__)


class ExerciseVerification(msgspec.Struct):
    """`problems` is empty if the exercise is valid."""

    id: str
    problems: list[str]
    checked: bool = True  # False if an answer could not be checked. One of `problems` says why.


class VerifyReport(msgspec.Struct):
    renderers: list[str]
    seeds: int
    problems: list[str]
    exercises: list[ExerciseVerification]

    @property
    def exit_code(self) -> int:
        if not all(verification.checked for verification in self.exercises):
            return 2
        return int(bool(self.problems or any(verification.problems for verification in self.exercises)))


def verify(
    course: str | Path | None = None,
    *,
    only: Sequence[str] = (),
    renderers: Sequence[str] = (DEFAULT_RENDERER,),
    seeds: int = 2,
    sync: bool = False,
    exhaustive: bool = False,
    progress: ProgressCallback = lambda _: None,
) -> VerifyReport:
    """Run every exercise's starter, solutions and wrong answers. `sync` first copies starters into lessons.

    Sample answers run on the first renderer and one seed, or with `exhaustive` on all of them.
    """
    if seeds < 2:
        raise GlassroomError("At least 2 seeds are needed to show that the picture depends on the seed.")
    loaded_course = Course(Path(course)) if course else load_builtin_course()
    exercises = [
        loaded_course.load_exercise(exercise_id) for exercise_id in only or loaded_course.exercise_ids
    ]
    if not exercises:
        raise GlassroomError(f"{loaded_course.root} has no exercises.")
    report, runnable = (
        VerifyReport(list(renderers), seeds, list(find_lesson_problems(loaded_course, sync)), []),
        [],
    )
    for exercise in exercises:
        problems, is_complete = _check_files(exercise)
        report.exercises.append(verification := ExerciseVerification(exercise.id, problems))
        if is_complete:
            runnable.append((exercise, verification))
    for renderer in renderers:
        with HeadlessHost(renderer) as host:
            if not RENDERERS[renderer].matches_name(host_renderer := host.get_browser_info()["renderer"]):
                raise GlassroomError(
                    f"The browser cannot draw with {renderer}; it has {host_renderer or 'no WebGL'}."
                )
            for exercise, verification in runnable:
                logger.info("Verifying %s on %s", exercise.id, renderer)
                progress(f"{exercise.id} on {renderer}")
                sample_seed_count = seeds if exhaustive else int(renderer == renderers[0])
                try:
                    for problem in verify_answers(exercise, host, seeds, sample_seed_count):
                        verification.problems.append(f"{renderer}, {problem}")
                    # A course of 0.1.0 may hold a copy of a reference that earns points, and stays valid.
                    if not course or loaded_course.root.resolve() == load_builtin_course().root.resolve():
                        for problem in verify_reference(exercise, host):
                            verification.problems.append(f"{renderer}, {problem}")
                except IncompleteRunError as error:
                    verification.problems.append(f"{renderer}, {error}")
                    verification.checked = False
                except GlassroomError:
                    raise
                except Exception as error:
                    verification.problems.append(f"{renderer}: {report_internal_error(error)}")
                    verification.checked = False
    return report


def find_lesson_problems(course: Course, sync: bool = False) -> Iterator[str]:
    """Check that each exercise has exactly one cell, which holds its starter. `sync` rewrites stale cells."""
    for path in course.list_lesson_paths():
        notebook, stale_ids = read_lesson(path), []
        for cell in find_answer_cells(notebook):
            if cell.exercise_id not in (*course.exercise_ids, *load_builtin_course().exercise_ids):
                yield f"{path.name} sets '{cell.exercise_id}', which is not an exercise."
            elif cell.code.strip() != (starter := course.load_exercise(cell.exercise_id).starter).strip():
                stale_ids.append(cell.exercise_id)
                set_cell_source(
                    notebook["cells"][cell.index], format_answer_source(cell.exercise_id, starter)
                )
        if sync and stale_ids:
            write_atomically(path, dump_notebook(notebook))
        elif stale_ids:
            yield f"{path.name} has a stale copy of {', '.join(stale_ids)}. Run this again with --sync."
    for exercise_id in course.exercise_ids:
        if (use_count := sum(ids.count(exercise_id) for ids in course.exercise_ids_by_lesson.values())) != 1:
            yield f"'{exercise_id}' is set {use_count} times in the lessons, not once."


def _check_files(exercise: Exercise) -> tuple[list[str], bool]:
    """Return the problems in the exercise's files, and whether all of its answers exist."""
    problems = [f"It has fewer than {MIN_HINTS} hints."] if len(exercise.config.hints) < MIN_HINTS else []
    try:
        texts = [
            exercise.starter,
            *map(exercise.read_solution, ("solution.js", "alternative.js", "wrong.js")),
        ]
        exercise.read_solution("why.md")
    except GlassroomError as error:
        return [*problems, str(error)], False
    if len({tuple(text.split()) for text in texts}) < len(texts):
        problems.append("Its starter, solution, alternative and wrong answer are not all different.")
    return problems, True


def verify_answers(
    exercise: Exercise, host: Host, seed_count: int, sample_seed_count: int = 0
) -> Iterator[str]:
    """Yields problems. Sample answers run on the last `sample_seed_count` seeds, which are grading seeds."""
    grader, reference_runs = AnswerGrader(), []
    seeds = [PRACTICE_SEED, *(exercise.compute_grading_seed(f"verify {n}") for n in range(1, seed_count))]
    for seed in seeds:
        answers = {
            "the solution": (exercise.read_solution(), _expect_pass),
            "the alternative": (exercise.read_solution("alternative.js"), _expect_pass),
            "the starter": (
                exercise.starter + "\n// Edited, so that it is graded.",
                _expect_starter_criteria,
            ),
            "the wrong answer": (exercise.read_solution("wrong.js"), _expect_failure),
            "a blank canvas": (BLANK_CANVAS_CODE, _expect_failure),
            "an empty cell": ("", _expect_failure),
        }
        for name, (code, expectation) in answers.items():
            result = run_plan_serially(
                grader.grade_answer(exercise, code, seed, explain=expectation is not _expect_failure), host
            )
            _require_score(result, f"seed {seed}: {name}")
            yield from (f"seed {seed}: {name} {problem}" for problem in expectation(result))
            if name == "the solution" and result.reference_run:
                reference_runs.append(result.reference_run)
    for seed in seeds[seed_count - sample_seed_count :]:
        for path, code in exercise.read_samples().items():
            yield from verify_sample(exercise, path, code, seed, grader, host)
    if any(other.compare_images(reference_runs[0]).matches for other in reference_runs[1:]):
        yield "two seeds give the same picture, so a hard-coded one would pass."


def verify_reference(exercise: Exercise, host: Host) -> Iterator[str]:
    """Yield a problem if reference.js, which students receive, earns points as an answer."""
    if exercise.reference != exercise.starter:
        seed = exercise.compute_grading_seed("verify 1")
        result = run_plan_serially(
            AnswerGrader().grade_answer(exercise, exercise.reference, seed, explain=False), host
        )
        _require_score(result, f"seed {seed}: reference.js")
        if result.score:
            yield f"seed {seed}: reference.js earns {result.score:g} points."


def verify_sample(
    exercise: Exercise, path: str, code: str, seed: int, grader: AnswerGrader, host: Host
) -> Iterator[str]:
    """Yields problems. The directory in `path` names the expected score."""
    expectations = {FULL_SCORE: _expect_pass, PARTIAL_SCORE: _expect_lost_points, NO_SCORE: _expect_no_score}
    result = run_plan_serially(grader.grade_answer(exercise, code, seed), host)
    _require_score(result, f"seed {seed}: {path}")
    problems = chain(expectations[path.split("/")[0]](result), _expect_locations(result))
    yield from (f"seed {seed}: {path} {problem}" for problem in problems)


def _require_score(result: GradingResult, answer_name: str) -> None:
    if result.score is None:
        raise IncompleteRunError(
            RunStatus.NOT_CHECKED, f"{answer_name} could not be checked. {result.detail}"
        )


def _expect_locations(result: GradingResult) -> Iterator[str]:
    for criterion in result.criteria:
        if not criterion.met and not criterion.location:
            yield f"fails '{criterion.label}' without a line to point at."


def _compute_tolerance_ratio(result: GradingResult, device: str) -> float:
    assert result.analysis
    max_mismatch_ratio = result.analysis.program.tolerances[device].max_mismatch_ratio
    return result.differences[device].mismatch_ratio / max(max_mismatch_ratio, 1e-9)


def _expect_pass(result: GradingResult) -> Iterator[str]:
    if result.outcome != "passed":
        unmet_labels = "; ".join(criterion.label for criterion in result.criteria if not criterion.met)
        yield f"is {result.outcome}. {result.detail} Not met: {unmet_labels}."
    elif marginal_devices := [
        name for name in result.differences if _compute_tolerance_ratio(result, name) > PASS_MARGIN
    ]:
        yield f"passes too narrowly on {marginal_devices[0]}: {result.differences[marginal_devices[0]].describe()}."


def _expect_lost_points(result: GradingResult) -> Iterator[str]:
    if result.outcome == "passed":
        yield "earns full marks."
    elif result.outcome in ("crashed", "timed out"):
        yield f"has {result.outcome}, so it shows nothing about the marking. {result.detail}"


def _expect_no_score(result: GradingResult) -> Iterator[str]:
    if result.score:
        yield f"earns {result.score:g} points."
    else:
        yield from _expect_lost_points(result)


def _expect_failure(result: GradingResult) -> Iterator[str]:
    failing_devices = [name for name, difference in result.differences.items() if not difference.matches]
    if problems := list(_expect_no_score(result)):
        yield from problems
    elif (
        failing_devices
        and max(_compute_tolerance_ratio(result, name) for name in failing_devices) < FAIL_MARGIN
    ):
        yield f"fails too narrowly on {failing_devices[0]}: {result.differences[failing_devices[0]].describe()}."


def _expect_starter_criteria(result: GradingResult) -> Iterator[str]:
    yield from _expect_failure(result)
    yield from _expect_locations(result)
    for criterion in result.criteria:
        if criterion.met == criterion.earns:
            yield f"{'meets' if criterion.met else 'fails'} '{criterion.label}', against what exercise.toml says."
