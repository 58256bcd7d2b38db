// The subset of the DOM that a script needs, implemented in its Worker under the standard names.

import { installAssets } from "./assets.js";

/** @import { Script } from "../recorder/types.js" */

/** @param {Script} script @param {number} pixelRatio @returns {OffscreenCanvas} */
export function installDomShims({ width, height, assets }, pixelRatio) {
  const box = { x: 0, y: 0, left: 0, top: 0, right: width, bottom: height, width, height };
  const canvas = Object.assign(new OffscreenCanvas(width, height), {
    clientWidth: width,
    clientHeight: height,
    style: {},
    getBoundingClientRect: () => ({ ...box }),
  });
  const getBoxSize = (/** @type {number} */ scale) => [
    { inlineSize: Math.round(width * scale), blockSize: Math.round(height * scale) },
  ];

  class ResizeObserver {
    #callback;
    #isObserving = false;

    /** @param {(entries: object[], observer: ResizeObserver) => void} callback */
    constructor(callback) {
      this.#callback = callback;
    }

    /** @param {object} target */
    observe(target) {
      const sizes = {
        contentBoxSize: getBoxSize(1),
        borderBoxSize: getBoxSize(1),
        devicePixelContentBoxSize: getBoxSize(pixelRatio),
      };
      this.#isObserving = true;
      setTimeout(
        () => this.#isObserving && this.#callback([{ target, contentRect: { ...box }, ...sizes }], this),
      );
    }

    unobserve() {
      this.#isObserving = false;
    }

    disconnect() {
      this.#isObserving = false;
    }
  }

  const document = {
    querySelector: () => canvas,
    getElementById: () => canvas,
    /** @param {string} tagName */
    createElement(tagName) {
      if (tagName !== "canvas") throw new Error(`A cell runs in a Worker, which cannot make a <${tagName}>.`);
      return new OffscreenCanvas(300, 150);
    },
  };
  installAssets(assets);
  const windowGlobals = { window: globalThis, document, innerWidth: width, innerHeight: height };
  Object.assign(globalThis, windowGlobals, { canvas, devicePixelRatio: pixelRatio, ResizeObserver });
  return canvas;
}
