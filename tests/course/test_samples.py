"""Where an exercise's sample answers are kept, and where they are not copied."""

from glassroom.course.copying import copy_exercise
from glassroom.course.course import FULL_SCORE, NO_SCORE, PARTIAL_SCORE, Course
from glassroom.course.scaffold import create_exercise
from tests.support.helpers import COURSE


def test_every_builtin_exercise_has_a_sound_sample_and_one_that_loses_points():
    incomplete_ids = [
        exercise.id
        for exercise in map(COURSE.load_exercise, COURSE.exercise_ids)
        if not (exercise.read_samples(FULL_SCORE) and exercise.read_samples(PARTIAL_SCORE, NO_SCORE))
    ]
    assert incomplete_ids == []


def test_published_answers_include_the_full_score_samples():
    assert list(COURSE.load_exercise("loupe").read_published_answers()) == [
        "solution",
        "alternative",
        "full-score/copy-tex-image",
    ]


def test_new_exercise_has_only_the_samples_that_it_is_given(tmp_path):
    create_exercise(tmp_path, "own", "loupe", scripts={"no-score/blank.js": "// Blank."})
    assert Course(tmp_path).load_exercise("own").read_samples() == {"no-score/blank.js": "// Blank."}


def test_released_exercise_has_no_samples(tmp_path):
    copy_exercise(COURSE, "loupe", tmp_path)
    assert sorted(path.name for path in tmp_path.rglob("*.js")) == ["scene.js", "starter.js"]
