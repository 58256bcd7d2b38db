import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { VirtualClock } from "#runtime/time/clock.js";

Object.assign(globalThis, { cancelAnimationFrame() {}, requestIdleCallback() {} });
// The clock replaces properties of these objects, which the test runner needs back.
const nativeDescriptors = [
  globalThis,
  Date,
  Math,
  Performance.prototype,
  Event.prototype,
  Crypto.prototype,
].map((owner) => [owner, Object.getOwnPropertyDescriptors(owner)]);
const restoreGlobals = () => {
  for (const [owner, descriptors] of nativeDescriptors) Object.defineProperties(owner, descriptors);
};
const createClock = (seed) => new VirtualClock(seed, { wrapTask: (task) => task }, () => log.push("animate"));
let clock;
let log;

beforeEach(() => {
  log = [];
  clock = createClock(1);
});
afterEach(restoreGlobals);

test("due timers run by due time, and then the animation callbacks", async () => {
  requestAnimationFrame((time) => log.push(time));
  setTimeout(() => log.push("second"), 10);
  setTimeout((text) => log.push(text), 5, "first");
  setTimeout(() => log.push("not due"), 17);
  await clock.runFrame(16);
  assert.deepEqual(log, ["first", "second", "animate", 16]);
});

test("an interval runs once per frame, however far the clock moves", async () => {
  setInterval(() => log.push(performance.now()), 10);
  for (const time of [60_000, 60_005, 60_010]) await clock.runFrame(time);
  assert.deepEqual(log, [60_000, 60_010]);
});

test("a callback that is requested during a frame runs in the next frame", async () => {
  requestAnimationFrame(() => requestAnimationFrame((time) => log.push(time)));
  for (const time of [16, 32]) await clock.runFrame(time);
  assert.deepEqual(log, ["animate", "animate", 32]);
});

test("a task that is cancelled earlier in the same frame does not run", async () => {
  const timerId = setTimeout(() => log.push("timer"), 2);
  const frameId = requestAnimationFrame(() => log.push("frame"));
  setTimeout(() => [clearTimeout(timerId), cancelAnimationFrame(frameId)], 1);
  await clock.runFrame(16);
  assert.deepEqual(log, []);
});

test("getDueTimes counts only timeouts of at least 100 ms as long timers", () => {
  setInterval(() => {}, 200);
  setTimeout(() => {}, 99);
  setTimeout(() => {}, 500);
  assert.deepEqual(clock.getDueTimes(), { nextTaskTime: 99, nextLongTimerTime: 500 });
  requestAnimationFrame(() => {});
  assert.equal(clock.getDueTimes().nextTaskTime, 0);
  clock.cancelAll();
  assert.deepEqual(clock.getDueTimes(), { nextTaskTime: Infinity, nextLongTimerTime: Infinity });
});

test("advanceTimers makes a timer due without changing the time", async () => {
  setTimeout(() => log.push(performance.now()), 1000);
  clock.advanceTimers(1000);
  await clock.runFrame(0);
  assert.deepEqual(log, [0]);
});

test("Date follows the virtual time from a fixed epoch", async () => {
  await clock.runFrame(1500.9);
  assert.equal(new Date().toISOString(), "2030-01-01T12:00:01.500Z");
  assert.equal(new Date(5).getTime(), 5);
});

test("time is frozen for 10,000 reads, and then advances so that a busy wait ends", () => {
  assert.deepEqual(new Set(Array.from({ length: 10_000 }, () => performance.now())), new Set([0]));
  assert.ok(performance.now() > 0);
});

test("Math.random and crypto depend only on the seed", () => {
  const [first, repeated, other] = [1, 1, 2].map((seed) => {
    restoreGlobals();
    createClock(seed);
    return [Math.random(), crypto.randomUUID(), String(crypto.getRandomValues(new Uint32Array(2)))];
  });
  assert.deepEqual(repeated, first);
  for (const [index, value] of other.entries()) assert.notEqual(value, first[index]);
});
