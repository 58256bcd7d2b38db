// Resize and intersection observers are notified in the browser's real frames. The virtual clock waits for a real
// frame whenever an observed element's size has changed.

import { getDevicePixelSize } from "../recorder/final_state.js";
import { interceptAccessor, interceptMethod } from "../recorder/wrappers.js";
import { waitForPaint } from "../time/real_time.js";

/** @returns {() => Promise<boolean>} waits for a paint if a size has changed, and returns whether one had */
export function watchLayout() {
  /** @type {Map<Element, string>} */
  const observedSizes = new Map();
  for (const observerClass of [ResizeObserver, IntersectionObserver]) {
    interceptMethod(observerClass.prototype, "observe", (native, self, args) => {
      Reflect.apply(native, self, args);
      observedSizes.set(args[0], "");
    });
  }
  // Chromium does not apply an emulated device pixel ratio to this size.
  interceptAccessor(ResizeObserverEntry.prototype, "devicePixelContentBoxSize", "get", (_, { target }) => {
    const [inlineSize, blockSize] = getDevicePixelSize(target);
    return [{ inlineSize, blockSize }];
  });
  return async () => {
    let hasChanged = false;
    for (const [element, previousSize] of observedSizes) {
      const size = `${element.clientWidth} ${element.clientHeight}`;
      hasChanged ||= size !== previousSize;
      observedSizes.set(element, size);
    }
    if (hasChanged) await waitForPaint();
    return hasChanged;
  };
}

/** A Worker cannot identify the placeholder element of its canvas, so a size is known only if all are equal.
 * @returns {() => number[] | undefined} returns the placeholder elements' size in device pixels */
export function watchPlaceholders() {
  /** @type {Element[]} */
  const placeholders = [];
  interceptMethod(HTMLCanvasElement.prototype, "transferControlToOffscreen", (native, element) => {
    const canvas = native.call(element);
    placeholders.push(element);
    return canvas;
  });
  return () => {
    const sizes = placeholders.map(getDevicePixelSize);
    return new Set(sizes.map(String)).size === 1 ? sizes[0] : undefined;
  };
}
