"""The baseline for `check`: open a page in the same browser at each pixel ratio, and record nothing.

python -m bench.baseline_page URL FRAMES RATIO...
"""

import sys

from playwright.sync_api import sync_playwright

from glassroom.browser.launch import launch_browser
from glassroom.browser.page_session import WINDOW_SIZE
from glassroom.browser.renderers import DEFAULT_RENDERER

# Frames run back to back, as they do under Glassroom.
FRAME_LOOP_SCRIPT = """let queue = [];
globalThis.requestAnimationFrame = (callback) => queue.push(callback);
globalThis.runFrames = async (count) => {
  const { port1, port2 } = new MessageChannel();
  for (let i = 1; i <= count; i++) {
    await new Promise((resolve) => { port1.onmessage = resolve; port2.postMessage(null); });
    for (const callback of queue.splice(0)) callback(i * 16.7);
  }
};
"""
# Reading a pixel waits for the GPU, and shows that the page drew.
_RUN_FRAMES_SCRIPT = """async (count) => {
  await runFrames(count);
  const canvas = document.querySelector("canvas"), pixel = new Uint8Array(4);
  const gl = canvas.getContext("webgl2");
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return pixel.some(Boolean);
}"""

if __name__ == "__main__":
    url, frame_count, *pixel_ratios = sys.argv[1:]
    with sync_playwright() as playwright:
        browser, _ = launch_browser(playwright, DEFAULT_RENDERER)
        for pixel_ratio in pixel_ratios:
            page = browser.new_page(
                viewport={"width": WINDOW_SIZE[0], "height": WINDOW_SIZE[1]},
                device_scale_factor=float(pixel_ratio),
            )
            page.add_init_script(FRAME_LOOP_SCRIPT)
            page.goto(url)
            # Glassroom adds two frames, at a minute and at an hour.
            if not page.evaluate(_RUN_FRAMES_SCRIPT, int(frame_count) + 2):
                raise RuntimeError(f"{url} drew nothing.")
            page.close()
