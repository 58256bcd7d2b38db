import "./environment.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { watchLayout, watchPlaceholders } from "#runtime/page/layout.js";
import { getDevicePixelSize } from "#runtime/recorder/final_state.js";

class FakeCanvas {
  constructor(left, right, style = {}) {
    Object.assign(this, { left, right, style });
  }

  getBoundingClientRect() {
    return { left: this.left, right: this.right, top: 0, bottom: 10 };
  }

  transferControlToOffscreen() {}
}

const createObserverClass = () =>
  class {
    observe() {}
  };

Object.assign(globalThis, {
  devicePixelRatio: 1.5,
  getComputedStyle: (element) => element.style,
  HTMLCanvasElement: FakeCanvas,
  ResizeObserver: createObserverClass(),
  IntersectionObserver: createObserverClass(),
  ResizeObserverEntry: class {},
});

test("getDevicePixelSize rounds each edge separately", () => {
  assert.deepEqual(getDevicePixelSize(new FakeCanvas(0, 11)), [17, 15]);
  assert.deepEqual(getDevicePixelSize(new FakeCanvas(1, 12)), [16, 15]);
});

test("getDevicePixelSize excludes border and padding, and is never negative", () => {
  const style = { borderLeftWidth: "2px", paddingLeft: "4px" };
  assert.deepEqual(getDevicePixelSize(new FakeCanvas(0, 20, style)), [21, 15]);
  assert.deepEqual(getDevicePixelSize(new FakeCanvas(0, 0, style)), [0, 15]);
  assert.deepEqual(getDevicePixelSize(new OffscreenCanvas()), [0, 0]);
});

test("watchLayout waits once after an element is observed, and once after it is resized", async () => {
  const waitForLayout = watchLayout();
  const element = { clientWidth: 1, clientHeight: 1 };
  assert.equal(await waitForLayout(), false);
  new ResizeObserver().observe(element);
  assert.deepEqual([await waitForLayout(), await waitForLayout()], [true, false]);
  element.clientHeight = 2;
  assert.deepEqual([await waitForLayout(), await waitForLayout()], [true, false]);
});

test("the placeholder size is known only if all placeholders have the same size", () => {
  const getPlaceholderSize = watchPlaceholders();
  const sizes = [10, 10, 20].map((width) => {
    new FakeCanvas(0, width).transferControlToOffscreen();
    return getPlaceholderSize();
  });
  assert.deepEqual(sizes, [[15, 15], [15, 15], undefined]);
});
