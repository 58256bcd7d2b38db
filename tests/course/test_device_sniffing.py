"""An answer that infers a capability from an unrelated one fails on a hybrid device."""

import pytest

from glassroom.course.device_sniffing import select_hybrid_device
from tests.support.helpers import COURSE, read_solution

pytestmark = pytest.mark.browser

EXERCISE = COURSE.load_exercise("cobbles")
S3TC = 'gl.getExtension("WEBGL_compressed_texture_s3tc")'


@pytest.mark.parametrize(
    "condition",
    [
        "devicePixelRatio < 2",
        'globalThis["device" + "PixelRatio"] < 2',
        "gl.getParameter(gl.MAX_TEXTURE_SIZE) > 4096",
        'gl.getExtension("EXT_depth_clamp")',
        "gl.getShaderPrecisionFormat(gl.FRAGMENT_SHADER, gl.MEDIUM_FLOAT).precision > 10",
    ],
)
def test_sniffing_adds_an_unmet_criterion(grade_answer, condition):
    answer = read_solution("cobbles").replace(S3TC, f"{condition} ? {S3TC} ?? {{}} : null")
    result = grade_answer("cobbles", answer)
    assert result.score == 6.67
    assert [(c.kind, c.subject) for c in result.criteria if not c.met] == [("detection", "budget-phone")]


def test_feature_detection_needs_no_hybrid_run(grade_answer):
    desktop, phone = grade_answer("cobbles", read_solution("cobbles")).analysis.runs.values()
    assert select_hybrid_device(phone.run, desktop.run, EXERCISE.config.capabilities) is None


def test_unrelated_query_beside_feature_detection_earns_full_score(grade_answer):
    answer = read_solution("cobbles").replace(S3TC, f"devicePixelRatio < 2 ? {S3TC} : null")
    assert grade_answer("cobbles", answer).score == 10
