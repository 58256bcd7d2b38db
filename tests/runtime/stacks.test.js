import "./environment.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { StackTracer } from "#runtime/recorder/stacks.js";
import { fakeServer, reportedErrors } from "./environment.js";

const splitStacks = (text) => text.split("\nstarted by\n");

test("a page's stack is followed by the stack that scheduled its task, and then by the realm's", () => {
  const tracer = new StackTracer(true, "realm stack");
  let stacks;
  const scheduleTask = () => tracer.wrapTask(() => (stacks = splitStacks(tracer.captureStack())));
  scheduleTask()();
  assert.deepEqual(
    stacks.map((stack) => stack.includes("scheduleTask")),
    [false, true, false],
  );
  assert.equal(stacks[2], "realm stack");
  assert.deepEqual(splitStacks(tracer.captureStack("fallback")).slice(1), ["fallback"]);
});

test("a chain of tasks keeps the latest async stack and the first two", () => {
  const tracer = new StackTracer(true, "");
  let stacks;
  let task = () => (stacks = splitStacks(tracer.captureStack()));
  let pendingTask;
  for (const name of ["step5", "step4", "step3", "step2", "step1"]) {
    const nextTask = task;
    task = { [name]: () => (pendingTask = tracer.wrapTask(nextTask)) }[name];
  }
  task();
  while (!stacks) pendingTask();
  assert.deepEqual(
    stacks.slice(1).map((stack) => /step\d/.exec(stack)[0]),
    ["step5", "step2", "step1"],
  );
});

test("a script's stack has no async stacks", () => {
  assert.equal(new StackTracer(false, "realm stack").appendAsyncStacks("stack"), "stack");
});

test("the page's stack trace settings are bypassed and then restored", () => {
  const nativeSettings = {
    stackTraceLimit: Error.stackTraceLimit,
    prepareStackTrace: Error.prepareStackTrace,
  };
  Object.assign(Error, { stackTraceLimit: 0, prepareStackTrace: () => "custom" });
  const results = [new StackTracer(true, "").captureStack(), Error.stackTraceLimit, new Error().stack];
  Object.assign(Error, nativeSettings);
  assert.match(results[0], /stacks\.test\.js:\d+/);
  assert.deepEqual(results.slice(1), [0, "custom"]);
});

test("a blob frame is replaced by the text around the call, and the blob is requested once", () => {
  fakeServer.respond = () => "previous\r\ngl.clear(0);\nnext";
  const frame = "at blob:http://localhost/id:2:4";
  const stack = new StackTracer(true, "").appendAsyncStacks(`${frame}\n${frame}`);
  const expectedFrame = "at glassroom-quote:previous gl.|clear(0); next:1:1";
  assert.deepEqual(decodeURIComponent(stack).split("\n"), [expectedFrame, expectedFrame]);
  assert.equal(fakeServer.requests.length, 1);
});

test("a task's exception is reported instead of thrown", () => {
  const error = new Error("failure");
  new StackTracer(true, "").wrapTask(() => {
    throw error;
  })();
  assert.deepEqual(reportedErrors, [error]);
});
