import pytest

from glassroom.rules.helpers.samples import DRAW, build_frame_loop, build_sample
from tests.rules.costs.tables import create_table_tests

pytestmark = pytest.mark.browser

SCALE = "canvas.width = Math.round(canvas.clientWidth * {0}); // !\ncanvas.height = Math.round(canvas.clientHeight * {0});\n"
DEVICE_PIXEL_SIZE = SCALE.format("devicePixelRatio").replace(" // !", "")
FILL = "gl.viewport(0, 0, canvas.width, canvas.height);"
HALVES = "for (const i of [0, 1]) {{ gl.viewport(i * {0} / 2, 0, {0} / 2, {1}); // !\n" + DRAW + " }}"
TARGET = """const target = kit.texture(gl, gl.NEAREST, { width: 320, height: 200, data: null });
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer()); gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);"""
RETURN_TO_CANVAS = f"{DRAW} gl.bindFramebuffer(gl.FRAMEBUFFER, null); {FILL}"


def build_opaque_sample(setup):
    return build_sample(setup).replace('"webgl");', '"webgl", { alpha: false }); // !')


VIOLATIONS = {
    "destination alpha without blending": (
        "alpha-false",
        "hint",
        "no alpha",
        build_opaque_sample("gl.blendFunc(gl.DST_ALPHA, gl.ONE);"),
    ),
    "destination alpha for the alpha channel only": (
        "alpha-false",
        "hint",
        "no alpha",
        build_opaque_sample(
            "gl.enable(gl.BLEND); gl.blendFuncSeparate(gl.ONE, gl.ONE, gl.DST_ALPHA, gl.ONE);"
        ),
    ),
    "never set": (
        "stale-viewport",
        "error",
        "is still 320×200",
        build_sample(SCALE.format("devicePixelRatio")),
    ),
    "from the CSS size": (
        "stale-viewport",
        "error",
        "960×600",
        build_sample(DEVICE_PIXEL_SIZE + "gl.viewport(0, 0, canvas.clientWidth, canvas.clientHeight); // !"),
    ),
    "split view": (
        "stale-viewport",
        "error",
        "960×600",
        build_sample(DEVICE_PIXEL_SIZE, draw=HALVES.format(320, 200)),
    ),
    "a framebuffer": (
        "stale-viewport",
        "error",
        "framebuffer 1 is 320×200",
        build_sample(f"{DEVICE_PIXEL_SIZE}{TARGET}\n{FILL} // !\n{RETURN_TO_CANVAS}"),
    ),
    "fits nowhere": ("stale-viewport", "hint", "is still", build_sample("canvas.width = 400; // !")),
    "twice the ratio": (
        "oversized-back-buffer",
        "warning",
        "4.0 times",
        build_sample(SCALE.format(2) + FILL),
    ),
    "same value": (
        "resize-every-frame",
        "warning",
        "canvas.height",
        build_sample(draw=build_frame_loop(DRAW, "canvas.height = 200; // !")),
    ),
}
NEAR_MISSES = {
    "fixed size": ("stale-viewport", build_sample()),
    "split from the buffer": (
        "stale-viewport",
        build_sample(DEVICE_PIXEL_SIZE, draw=HALVES.format("canvas.width", "canvas.height")),
    ),
    "an inset of fixed size": (
        "stale-viewport",
        build_sample(f"{DEVICE_PIXEL_SIZE}{FILL} {DRAW} gl.viewport(5, 5, 50, 50);"),
    ),
    "a letterbox": (
        "stale-viewport",
        build_sample(
            f"{DEVICE_PIXEL_SIZE}gl.viewport(canvas.width / 4, 0, canvas.width / 2, canvas.height);"
        ),
    ),
    "smaller": ("oversized-back-buffer", build_sample(SCALE.format(0.5) + FILL)),
    "lower on purpose": (
        "fractional-pixel-ratio",
        build_sample(SCALE.format("devicePixelRatio * 0.75") + FILL),
    ),
    "resized once": (
        "resize-every-frame",
        build_sample("let n = 0;", draw=build_frame_loop(DRAW, "if (++n === 2) canvas.height = 100;")),
    ),
    "destination alpha": (
        "alpha-false",
        build_opaque_sample("gl.enable(gl.BLEND); gl.blendFunc(gl.DST_ALPHA, gl.ONE);"),
    ),
}
test_fires, test_silent = create_table_tests(VIOLATIONS, NEAR_MISSES)

FRACTIONAL_CANVAS = "<style>canvas { width: 100.6px; height: 50.6px; margin-left: 0.3px; border: 2px solid }</style><script>const paint = painter(c);\n"
DRAWN = "paint.gl.viewport(0, 0, c.width, c.height); paint();"
OBSERVED = f"""new ResizeObserver(([{{ devicePixelContentBoxSize: [size] }}]) => {{
  c.width = size.inlineSize; c.height = size.blockSize; {DRAWN}
}}).observe(c, {{ box: "device-pixel-content-box" }});"""
PAGES = {
    "from clientWidth": (
        "fractional-pixel-ratio",
        f"c.width = c.clientWidth * devicePixelRatio; c.height = c.clientHeight * devicePixelRatio; {DRAWN}",
        [3],
    ),
    "observed": ("fractional-pixel-ratio", OBSERVED, []),
    "observed, and so not too large": ("oversized-back-buffer", OBSERVED, []),
    "fixed and shrunk by CSS": ("oversized-back-buffer", f"c.width = c.height = 1024; {DRAWN}", [3]),
    "hidden": ("oversized-back-buffer", f"c.hidden = true; c.width = c.height = 1024; {DRAWN}", []),
}


@pytest.mark.parametrize(("rule", "script", "lines"), PAGES.values(), ids=PAGES)
def test_page_has_findings_on_expected_lines(find_finding_lines, rule, script, lines):
    assert find_finding_lines(rule, f"{FRACTIONAL_CANVAS}{script}</script>", "budget-phone") == lines
