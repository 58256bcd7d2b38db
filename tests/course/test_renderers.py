"""The built-in exercises are graded the same on a second GPU driver."""

import pytest

from glassroom.browser.headless import HeadlessHost
from glassroom.browser.renderers import RENDERERS
from glassroom.course.course import PRACTICE_SEED
from glassroom.course.grader import AnswerGrader
from glassroom.course.verification import verify_answers, verify_sample
from tests.support.helpers import COURSE


@pytest.mark.browser
@pytest.mark.mesa
def test_exercises_verify_on_llvmpipe(is_exhaustive):
    grader, problems = AnswerGrader(), {}
    with HeadlessHost("llvmpipe") as host:
        assert RENDERERS["llvmpipe"].matches_name(host.get_browser_info()["renderer"])
        for exercise in map(COURSE.load_exercise, COURSE.exercise_ids):
            if is_exhaustive:
                messages = verify_answers(exercise, host, seed_count=2, sample_seed_count=1)
            else:
                solution = exercise.read_solution()
                messages = verify_sample(
                    exercise, "full-score/solution.js", solution, PRACTICE_SEED, grader, host
                )
            problems[exercise.id] = list(messages)
    assert not any(problems.values()), problems


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ANGLE (NVIDIA, Vulkan 1.4.312 (NVIDIA H200), NVIDIA)", True),
        ("ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero)), SwiftShader driver)", False),
        ("ANGLE (Mesa, llvmpipe (LLVM 15.0.6 256 bits), OpenGL ES 3.2)", False),
        ("", False),
    ],
)
def test_gpu_renderer_rejects_software_fallbacks(name, expected):
    assert RENDERERS["gpu"].matches_name(name) == expected
