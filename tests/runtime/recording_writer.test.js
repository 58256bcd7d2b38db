import assert from "node:assert/strict";
import { test } from "node:test";
import { RecordingWriter } from "#runtime/recorder/recording_writer.js";
import { decodeChunk } from "./environment.js";

function createWriter(...options) {
  const chunks = [];
  return { chunks, writer: new RecordingWriter((chunk) => chunks.push(decodeChunk(chunk)), ...options) };
}

function recordCall(args, result) {
  const { chunks, writer } = createWriter();
  writer.writeCall(writer.internString("method"), 2, "stack", args, result);
  writer.flush();
  return chunks[0];
}

function summarizeArray(array) {
  const { header, arrays } = recordCall([array]);
  return { type: header.strings[arrays[0]], flags: arrays[1], length: arrays[2], digest: arrays[3] };
}

test("a call stores its name, stack, context, tagged arguments and result", () => {
  const object = {};
  const { header, calls, tags, values } = recordCall(
    [3, 0.5, true, null, undefined, "text", object, []],
    object,
  );
  assert.deepEqual(header.strings, ["method", "text", "Array", "stack"]);
  assert.deepEqual(calls, [0, 4, 2 * 256 + 8]);
  assert.deepEqual(tags, [0, 1, 2, 3, 4, 5, 6, 7, 6]);
  assert.deepEqual(values, [3, 0.5, 1, 0, 0, 1, 1, 0, 1]);
});

test("a call stores at most 16 arguments", () => {
  assert.deepEqual(recordCall(Array(20).fill(1), 2).values, [...Array(16).fill(1), 2]);
});

for (const [description, array, type, flags, length] of [
  ["finite floats", Float32Array.of(1, 2), "Float32Array", 0, 2],
  ["NaN", Float32Array.of(1, Number.NaN), "Float32Array", 1, 2],
  ["undefined", [undefined], "Array", 1, 1],
  ["zeros", new Uint8Array(4096), "Uint8Array", 2, 4096],
  ["more zeros than are scanned", new Uint8Array(4097), "Uint8Array", 0, 4097],
  ["nested arrays", [[1]], "Array", 4, 1],
  ["an ArrayBuffer", new ArrayBuffer(8), "ArrayBuffer", 0, 8],
]) {
  test(`the array summary of ${description} has flags ${flags}`, () => {
    const summary = summarizeArray(array);
    assert.deepEqual([summary.type, summary.flags, summary.length], [type, flags, length]);
  });
}

test("an array's digest depends on its values and their order", () => {
  const { digest } = summarizeArray([1, 0.5]);
  assert.equal(summarizeArray(Float32Array.of(1, 0.5)).digest, digest);
  assert.notEqual(summarizeArray([0.5, 1]).digest, digest);
  assert.notEqual(summarizeArray([1, 0.25]).digest, digest);
});

test("an event with a blob is flushed immediately, with the current call count", () => {
  const { chunks, writer } = createWriter();
  writer.writeCall(0, 0, "", [], 0);
  writer.writeEvent("indices", {}, Uint8Array.of(7, 8));
  assert.deepEqual(chunks[0].header.notes, [{ kind: "indices", at: 1, blob: 0 }]);
  assert.deepEqual(chunks[0].blobs, [[7, 8]]);
});

test("a long run is split into chunks that keep every value and repeat no string", () => {
  const { chunks, writer } = createWriter();
  const expectedValues = Array.from({ length: 140_000 }, (_, index) => index);
  for (const value of expectedValues) writer.writeCall(writer.internString("method"), 0, "", [], value);
  writer.flush();
  assert.deepEqual(
    chunks.map(({ header }) => header.strings),
    [["method"], []],
  );
  assert.deepEqual(
    chunks.flatMap(({ values }) => values),
    expectedValues,
  );
});

test("a paused writer discards calls and events", () => {
  const { chunks, writer } = createWriter();
  writer.isPaused = true;
  writer.writeCall(0, 0, "", [], 0);
  writer.writeEvent("animate", {});
  writer.flush();
  assert.deepEqual([chunks, writer.callCount], [[], 0]);
});

test("callIndex skips the calls that the realm schedule assigns to other realms", () => {
  const { writer } = createWriter(1, [
    [0, 3],
    [1, 2],
    [0, 4],
    [1, 2],
  ]);
  const callIndices = Array.from({ length: 4 }, () => {
    const { callIndex } = writer;
    writer.writeCall(0, 0, "", [], 0);
    return callIndex;
  });
  assert.deepEqual(callIndices, [3, 4, 9, 10]);
});

test("realms have disjoint object IDs", () => {
  assert.deepEqual(
    [0, 2].map((realmId) => createWriter(realmId).writer.getObjectId({})),
    [1, 200_000_001],
  );
});

test("abort chunks hold an end event, with lone surrogates replaced", () => {
  const [{ header }] = RecordingWriter.createAbortChunks("timed-out", "\ud800").map(decodeChunk);
  assert.deepEqual(header.notes, [
    { kind: "end", at: 0, status: "timed-out", detail: "\ufffd", waiting: false },
  ]);
});
