import numpy as np
import pytest

from glassroom.course.criteria import Criterion
from glassroom.course.scoring import compute_score_fraction
from glassroom.recording.images import Tolerance, compare_images, find_first_difference


def create_solid_image(value):
    return np.full((200, 320, 4), value, np.uint8)


def test_a_blank_canvas_does_not_match_a_wireframe():
    wireframe = create_solid_image(0)
    wireframe[100, :60] = 255
    assert compare_images(wireframe, create_solid_image(0), Tolerance()).mismatch_ratio == 1


@pytest.mark.parametrize(("level", "matches"), [(104, True), (96, True), (105, False), (85, False)])
def test_small_color_errors_are_detected(level, matches):
    assert compare_images(create_solid_image(100), create_solid_image(level), Tolerance()).matches is matches


def test_images_are_never_resampled():
    assert (
        compare_images(create_solid_image(1), create_solid_image(1)[:100], Tolerance()).describe()
        == "the canvas is 320×100, not 320×200"
    )


def test_late_capture_and_missing_canvas_are_differences():
    captures = [create_solid_image(1)] * 3
    assert (
        find_first_difference(
            [captures], [[create_solid_image(1), create_solid_image(1), create_solid_image(90)]], Tolerance()
        ).capture_index
        == 2
    )
    assert not find_first_difference([captures, captures], [captures], Tolerance()).matches
    assert not find_first_difference([captures], [], Tolerance()).matches


@pytest.mark.parametrize(
    ("desktop", "phone", "tablet", "rule", "budget", "fraction"),
    [
        (1, 1, 1, 1, 1, 1),
        (1, 0, 0, 0, 1, 0),  # The starter.
        (1, 1, 0, 0, 1, 1 / 3),
        (1, 0, 0, 1, 1, 0),  # Silencing the rule by drawing nothing.
        (0, 1, 1, 1, 1, 0),  # Breaking what worked.
        (1, 1, 1, 0, 1, 2 / 3),
        (1, 1, 1, 1, 0, 3 / 4),
    ],
)
def test_score_fraction_follows_the_met_criteria(desktop, phone, tablet, rule, budget, fraction):
    criteria = [
        Criterion("picture", "desktop", "", desktop, earns=False),
        Criterion("picture", "phone", "", phone, earns=True),
        Criterion("picture", "tablet", "", tablet, earns=True),
        Criterion("rule", "size-limit", "", rule, earns=True),
        Criterion("budget", "draws", "", budget, earns=False),
    ]
    assert compute_score_fraction(criteria) == pytest.approx(fraction)


@pytest.mark.parametrize(("budget_met", "expected_fraction"), [(True, 1), (False, 0)])
def test_exceeded_required_budget_scores_zero(budget_met, expected_fraction):
    criteria = [
        Criterion("picture", "phone", "", True, earns=True),
        Criterion("budget", "uploaded", "", budget_met, earns=False, required=True),
    ]
    assert compute_score_fraction(criteria) == expected_fraction
