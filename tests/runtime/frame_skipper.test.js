import "./environment.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { FrameSkipper } from "#runtime/recorder/frame_skipper.js";
import { callThroughHooks, GL } from "./environment.js";

function createFixture(skipAfter) {
  let viewport = [0, 0, 8, 8];
  const events = [];
  const context = {
    wasPainted: true,
    raw: { getParameter: () => viewport, viewport: (...args) => (viewport = args) },
  };
  const recorder = {
    job: { skip_after: skipAfter, script: {} },
    frameIndex: 0,
    contexts: [context],
    writer: { writeEvent: (kind) => events.push(kind) },
  };
  const skipper = new FrameSkipper(recorder);
  /** Returns the viewport width that the browser has during the call. */
  const callMethod = (name, ...args) =>
    callThroughHooks(skipper.createHooks(), name, context, args, () => viewport[2]);
  const drawFrame = (isUncaptured = true) => {
    skipper.restoreViewports();
    recorder.frameIndex++;
    skipper.isFrameUncaptured = isUncaptured;
    skipper.handleClear(context);
    return callMethod("drawArrays");
  };
  return { skipper, context, events, callMethod, drawFrame };
}

test("uncaptured frames are skipped after skip_after consecutive clears", () => {
  const { skipper, context, events, drawFrame } = createFixture(2);
  assert.deepEqual([true, true, true, false].map(drawFrame), [8, 0, 0, 8]);
  skipper.handleRead(context);
  skipper.recordSteadyState();
  assert.deepEqual(events, ["steady"]);
});

test("a null skip_after disables skipping", () => {
  assert.deepEqual([true, true, true].map(createFixture(null).drawFrame), [8, 8, 8]);
});

test("the program reads its own viewport in a skipped frame", () => {
  const { callMethod, drawFrame } = createFixture(0);
  assert.deepEqual(
    [drawFrame(), callMethod("getParameter", GL.VIEWPORT), callMethod("drawArrays")],
    [0, 8, 0],
  );
});

test("an occlusion query in a skipped frame invalidates the run and disables skipping", () => {
  const { events, callMethod, drawFrame } = createFixture(0);
  drawFrame();
  callMethod("beginQuery", GL.ANY_SAMPLES_PASSED);
  assert.deepEqual([events, drawFrame()], [["undrawn"], 8]);
});
