// Plays an animated program on every tile of the device grid. Only one grid on the page plays at a time,
// and only while it is visible; otherwise the tiles are static images and hold no WebGL context.

import { createButton, createElement } from "./dom.js";

/** @import { Host } from "./bridge.js" */
/** @import { Screenshot } from "#runtime/recorder/types.js" */

/** @param {HTMLCanvasElement} canvas @param {Screenshot} screenshot bottom row first; CSS flips it */
function drawScreenshot(canvas, { width, height, pixels }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
}

/** @param {HTMLElement} view @param {Record<string, any>} jobs by device name @param {Host} host @returns {() => void} */
export function addPlayer(view, jobs, host) {
  const grid = view.querySelector(".gr-device-grid");
  if (!grid || !Object.keys(jobs).length) return () => {};
  /** @type {(() => void) | null} */
  let stopPlayback = null;
  let shouldPlay = !matchMedia("(prefers-reduced-motion: reduce)").matches;

  const toggleButton = createButton("Play", () => {
    shouldPlay = !stopPlayback;
    if (shouldPlay) play();
    else pause();
  });
  view.querySelector(".gr-controls")?.prepend(toggleButton);

  function pause() {
    stopPlayback?.();
    stopPlayback = null;
    toggleButton.textContent = "Play";
  }

  async function play() {
    host.pause();
    host.pause = pause;
    const tiles = [...view.querySelectorAll(".gr-tile")].flatMap((tile) => {
      const [job, screen] = [jobs[tile.getAttribute("data-device") ?? ""], tile.querySelector(".gr-screen")];
      return job && screen
        ? [{ screen, player: host.runner.play(job), canvas: createElement("canvas", "gr-moving") }]
        : [];
    });
    const stop = () => {
      for (const { player, canvas } of tiles) {
        player.stop();
        canvas.remove();
      }
    };
    stopPlayback = stop;
    toggleButton.textContent = "Pause";
    // `data-start` skips ahead to a fault that appears only after a long running time.
    const startTime = performance.now() - Number(grid?.getAttribute("data-start"));
    try {
      while (stopPlayback === stop) {
        const time = performance.now() - startTime;
        const screenshots = await Promise.all(tiles.map(({ player }) => player.renderFrame(time)));
        for (const [index, { screen, canvas }] of tiles.entries()) {
          const screenshot = screenshots[index];
          if (!screenshot || stopPlayback !== stop) continue;
          drawScreenshot(canvas, screenshot);
          if (!canvas.isConnected) screen.append(canvas);
        }
        await new Promise(requestAnimationFrame);
      }
    } catch {
      if (stopPlayback !== stop) return;
      shouldPlay = false; // A frame timed out.
      pause();
    }
  }

  const visibilityObserver = new IntersectionObserver((entries) => {
    if (!entries.at(-1)?.isIntersecting) pause();
    else if (shouldPlay && !stopPlayback && !host.pendingBatchCount) play();
  });
  visibilityObserver.observe(grid);
  return () => {
    visibilityObserver.disconnect();
    pause();
  };
}
