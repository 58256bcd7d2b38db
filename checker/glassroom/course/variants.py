"""Create a private variant of a built-in exercise, on which the published answers score 0.

The task is unchanged. Some float literals that affect the image change, in the starter and the answers alike.
"""

import random
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..browser.headless import HeadlessHost
from ..common.errors import GlassroomError
from ..execution.plan import Host, run_plan_serially
from .course import PRACTICE_SEED, Course, Exercise, load_builtin_course
from .grader import AnswerGrader
from .scaffold import create_exercise, validate_new_id
from .verification import verify_answers, verify_sample

MAX_CHANGES, MAX_ATTEMPTS = 3, 4
FLOAT_LITERAL = re.compile(r"(?<![\w.])\d+\.\d+(?![\w.])")
_COLOR_ASSIGNMENTS = ("gl_FragColor = ", "colour = ")  # Tinted if no literal can be changed.
_CHANGEABLE_TEXT = re.compile(rf"{FLOAT_LITERAL.pattern}|(?<![\w.])(?:{'|'.join(_COLOR_ASSIGNMENTS)})")
_TINT = re.compile(rf"({'|'.join(_COLOR_ASSIGNMENTS)})vec4\((?:0\.\d\d, ){{3}}1\) \* ")
_PUBLISHED_FILES = ("solution.js", "alternative.js")
Changes = dict[str, str]


def remove_tint(code: str) -> str:
    """Undo the tint that a variant may have added."""
    return _TINT.sub(r"\1", code)


def _apply_changes(code: str, changes: Changes) -> str:
    return _CHANGEABLE_TEXT.sub(lambda match: changes.get(match[0], match[0]), code)


def _vary_scripts(exercise: Exercise, changes: Changes) -> dict[str, str]:
    scripts = {"starter.js": exercise.starter} | {
        f: exercise.read_solution(f) for f in (*_PUBLISHED_FILES, "wrong.js")
    }
    if exercise.reference != exercise.starter:
        scripts["reference.js"] = exercise.reference
    return {file: _apply_changes(text, changes) for file, text in scripts.items()}


def _list_candidates(exercise: Exercise, rng: random.Random) -> list[tuple[str, str]]:
    """Return (old, new) pairs: the literals that occur in every script and in no hint, then the tints."""
    shared_literals = set.intersection(
        *({*FLOAT_LITERAL.findall(text)} for text in _vary_scripts(exercise, {}).values())
    )
    hinted_literals = FLOAT_LITERAL.findall(
        " ".join([*exercise.config.hints, exercise.read_solution("why.md")])
    )
    numbers = sorted(number for number in shared_literals.difference(hinted_literals) if float(number))
    rng.shuffle(numbers)
    numbers.sort(key=lambda number: float(number) in (0.5, 1, 2))  # Last: these mostly affect geometry.
    scaled = [(number, repr(float(f"{float(number) * rng.uniform(0.7, 0.88):.3g}"))) for number in numbers]
    tint = ", ".join(f"{rng.uniform(0.7, 0.95):.2f}" for _ in "rgb")
    return scaled + [
        (output, f"{output}vec4({tint}, 1) * ") for output in _COLOR_ASSIGNMENTS if output in exercise.starter
    ]


def _compute_scores(
    exercise: Exercise, changes: Changes, answers: list[str], host: Host
) -> list[float | None]:
    scripts = _vary_scripts(exercise, changes)
    variant = replace(exercise, reference=scripts.get("reference.js", scripts["starter.js"]))
    grader = AnswerGrader()
    return [
        run_plan_serially(grader.grade_answer(variant, answer, PRACTICE_SEED), host).score
        for answer in answers
    ]


def _find_effective_changes(exercise: Exercise, host: Host, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Yield each change that alone makes the published answers score 0, while the changed answers still pass."""
    for old, new in _list_candidates(exercise, rng):
        original_answers, changed_answers = (
            [_vary_scripts(exercise, c)[file] for file in _PUBLISHED_FILES] for c in ({}, {old: new})
        )
        if _compute_scores(exercise, {old: new}, original_answers + changed_answers, host) == [
            0,
            0,
            *[exercise.config.points] * 2,
        ]:
            yield old, new


def _vary_samples(source: Exercise, variant: Exercise, changes: Changes, host: Host) -> dict[str, str]:
    """Return the sample answers that keep their score. One that spells a changed literal differently does not."""
    grader = AnswerGrader()
    samples = {path: _apply_changes(code, changes) for path, code in source.read_samples().items()}
    return {
        path: code
        for path, code in samples.items()
        if not any(verify_sample(variant, path, code, PRACTICE_SEED, grader, host))
    }


def create_variant(
    root: Path, like: str, exercise_id: str, lesson: str | None = None, seed: int | None = None
) -> Path:
    """Add the variant to the course in `root`, once it has passed the checks of `verify`."""
    validate_new_id(root, exercise_id)
    exercise, rng = load_builtin_course().load_exercise(like), random.Random(seed)
    published_answers = [*exercise.read_published_answers().values()]
    with HeadlessHost() as host:
        for _ in range(MAX_ATTEMPTS):
            if not (changes := dict(islice(_find_effective_changes(exercise, host, rng), MAX_CHANGES))):
                break
            scripts = _vary_scripts(exercise, changes)
            with tempfile.TemporaryDirectory() as temporary_directory:
                create_exercise(Path(temporary_directory), exercise_id, like, scripts=scripts)
                variant = Course(Path(temporary_directory)).load_exercise(exercise_id)
                if any(verify_answers(variant, host, 2)):
                    continue
            if set(_compute_scores(exercise, changes, published_answers, host)) == {0}:
                scripts |= _vary_samples(exercise, variant, changes, host)
                return create_exercise(root, exercise_id, like, lesson, scripts)
    raise GlassroomError(
        f"No change to the numbers in {like} both keeps it valid and fails its published answers. "
        f"Copy it with `glassroom class new-exercise {exercise_id} --like {like}`, and change it by hand."
    )
