import "./environment.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Recorder } from "#runtime/recorder/recorder.js";
import { RecordingWriter } from "#runtime/recorder/recording_writer.js";
import { decodeChunk, fakeServer, GL } from "./environment.js";

function createFixture(jobOverrides = {}) {
  const job = {
    max_calls: 10_000,
    driver_responses: [],
    probe_call_indices: [],
    probe_frame_indices: [],
    ...jobOverrides,
  };
  const chunks = [];
  const writer = new RecordingWriter((chunk) => chunks.push(decodeChunk(chunk)));
  const recorder = new Recorder(job, writer, { captureStack: () => "stack" }, (status) => {
    throw new Error(status);
  });
  const nativeErrors = [];
  const context = { id: 0, pendingErrors: new Set(), raw: { getError: () => nativeErrors.shift() ?? 0 } };
  const prototype = { echoOES: (text) => text };
  recorder.wrapPrototype(prototype);
  const extension = Object.create(prototype);
  recorder.contextByObject.set(extension, context);
  const takeChunk = () => {
    writer.flush();
    return chunks.pop();
  };
  return { recorder, context, extension, nativeErrors, takeChunk };
}

test("hooks run outermost first, and the program's own arguments are recorded", () => {
  const { recorder, extension, takeChunk } = createFixture();
  const appendText = (suffix) => (context, args, next) => next(context, [args[0] + suffix]);
  recorder.hooks = [
    [["echo"], appendText("1")],
    [["other"], appendText("2")],
    [/^echo$/, appendText("3")],
  ];
  assert.equal(extension.echoOES("text"), "text13");
  assert.deepEqual(takeChunk().header.strings, ["echoOES", "text", "text13", "stack"]);
  assert.deepEqual([extension.echoOES.name, extension.echoOES.length], ["echoOES", 1]);
});

test("after 3000 calls, only a method's first 4 calls in a frame and the probed calls have stacks", () => {
  const { recorder, extension, takeChunk } = createFixture({ probe_call_indices: [3006] });
  for (let i = 0; i < 3000; i++) extension.echoOES(0);
  takeChunk();
  recorder.beginFrame(1, 0);
  for (let i = 0; i < 8; i++) extension.echoOES(0);
  const stackFlags = takeChunk()
    .calls.filter((_, index) => index % 3 === 1)
    .map(Math.sign);
  assert.deepEqual(stackFlags, [1, 1, 1, 1, 0, 0, 1, 0]);
});

test("a probed frame attributes a GL error to its call, and the program still reads it", () => {
  const { recorder, context, extension, nativeErrors, takeChunk } = createFixture({
    probe_frame_indices: [0],
  });
  extension.echoOES(0);
  nativeErrors.push(GL.INVALID_ENUM);
  extension.echoOES(0);
  const expectedEvent = { kind: "error", at: 1, code: GL.INVALID_ENUM, exact: true, segment: 0 };
  assert.deepEqual(takeChunk().header.notes.at(-1), expectedEvent);
  assert.deepEqual([recorder.popError(context), recorder.popError(context)], [GL.INVALID_ENUM, GL.NO_ERROR]);
});

test("the call after max_calls aborts the run", () => {
  const { extension } = createFixture({ max_calls: 1 });
  extension.echoOES(0);
  assert.throws(() => extension.echoOES(0), { message: "too-large" });
});

test("a page sends each driver request without a precomputed response once", () => {
  const { recorder } = createFixture({ driver_responses: [[["known"], 1]], rpc_url: "/rpc/" });
  fakeServer.respond = () => "2";
  assert.deepEqual(
    ["known", "new", "new"].map((name) => recorder.getDriverResponse([name])),
    [1, 2, 2],
  );
  assert.deepEqual(
    fakeServer.requests.map(({ body }) => body),
    ['["new"]'],
  );
});
