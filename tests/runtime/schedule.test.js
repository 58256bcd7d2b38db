import assert from "node:assert/strict";
import { test } from "node:test";
import { runSchedule } from "#runtime/time/schedule.js";

/** Runs the schedule on a fake session, whose program first draws in frame `firstDrawFrame`. */
async function traceSchedule({ job = {}, state = {}, page, firstDrawFrame = 0 }) {
  const trace = [];
  const uncapturedFlags = [];
  const context = { canvasDrawCount: firstDrawFrame ? 0 : 1 };
  const session = {
    job: { frame_count: 3, ...job },
    clock: { now: 0, advanceTimers() {} },
    recorder: { frameIndex: 0, contexts: [context] },
    hasEnded: false,
    isVisible: () => true,
    getState: () => ({
      nextTaskTime: 0,
      nextLongTimerTime: Infinity,
      loadCount: 0,
      messageCount: 0,
      drawnContextCount: context.canvasDrawCount,
      paintedContextCount: context.canvasDrawCount,
      ...state,
    }),
    async executeCommand([name, ...args]) {
      if (name === "beginFrame") {
        session.recorder.frameIndex = args[0];
        uncapturedFlags.push(args[3]);
      } else if (name === "runCallbacks") {
        session.clock.now = args[0];
        if (session.recorder.frameIndex >= firstDrawFrame) context.canvasDrawCount++;
        trace.push(Math.round(args[0]));
      } else if (!["waitForIdle", "endFrame", "recordFinalState"].includes(name)) trace.push(name);
    },
    end: (status) => trace.push(status),
  };
  const driver = page && {
    actions: [],
    performAction: async (action) => trace.push(action.type),
    waitForNetworkIdle: async () => false,
    getPlaceholderSize() {},
    recordLoads() {},
    ...page,
  };
  await runSchedule(session, driver);
  const regularTrace = trace.slice(0, trace.indexOf("recordScreenshots"));
  return { trace, regularTrace, uncapturedFlags };
}

const CAPTURE = "recordScreenshots";

test("an animation gets its frames at 60 Hz, and then one at a minute and one at an hour", async () => {
  const { trace, uncapturedFlags } = await traceSchedule({});
  assert.deepEqual(trace, [17, 33, 50, CAPTURE, 60_000, CAPTURE, 3_600_000, CAPTURE, "finished"]);
  assert.deepEqual(uncapturedFlags, [true, true, false, false, false]);
});

test("a program without pending tasks gets no frames", async () => {
  const { trace } = await traceSchedule({ state: { nextTaskTime: Infinity } });
  assert.deepEqual(trace, [CAPTURE, CAPTURE, CAPTURE, "finished"]);
});

test("the clock jumps to the next timer", async () => {
  assert.equal((await traceSchedule({ state: { nextTaskTime: 500 } })).trace[0], 500);
});

test("hold_clock repeats the first frame until the script draws", async () => {
  const { regularTrace } = await traceSchedule({ job: { script: { hold_clock: true } }, firstDrawFrame: 3 });
  assert.deepEqual(regularTrace, [17, 17, 17, 33, 50]);
});

test("hold_clock repeats the first frame at most 120 times", async () => {
  const job = { script: { hold_clock: true } };
  const { regularTrace } = await traceSchedule({ job, firstDrawFrame: Infinity });
  assert.deepEqual(regularTrace, [...Array(120).fill(17), 33, 50]);
});

test("a page that has not drawn is extended by whole multiples of the frame count, up to 120", async () => {
  assert.equal((await traceSchedule({ page: {}, firstDrawFrame: 4 })).regularTrace.length, 6);
  assert.equal((await traceSchedule({ page: {}, firstDrawFrame: Infinity })).regularTrace.length, 120);
});

test("an action precedes its frame and gets three frames, even without pending tasks", async () => {
  const page = { actions: [{ type: "click", frame: 2 }] };
  const { regularTrace } = await traceSchedule({ page, state: { nextTaskTime: Infinity } });
  assert.deepEqual(regularTrace, [17, "click", 33, 50, 67]);
});

test("lose_context loses and restores the contexts before the first frame", async () => {
  const { regularTrace } = await traceSchedule({ job: { lose_context: true } });
  assert.deepEqual(regularTrace, ["loseContexts", "restoreContexts", 17, 33, 50]);
});

test("lose_context with hold_clock loses the contexts for one frame before each jump", async () => {
  const { trace } = await traceSchedule({ job: { lose_context: true, script: { hold_clock: true } } });
  assert.deepEqual(trace.slice(3, 7), [CAPTURE, "loseContexts", 67, "restoreContexts"]);
  assert.equal(trace.filter((entry) => entry === "loseContexts").length, 2);
});

test("endless network activity does not prevent the run from ending", async () => {
  const { trace } = await traceSchedule({ page: { waitForNetworkIdle: async () => true } });
  assert.equal(trace.at(-1), "finished");
});

test("a lost realm gives the status context-lost", async () => {
  assert.equal((await traceSchedule({ state: { lostRealmCount: 1 } })).trace.at(-1), "context-lost");
});
