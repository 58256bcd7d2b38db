import "./environment.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { ChunkUploader } from "#runtime/page/rpc_client.js";
import { fakeServer } from "./environment.js";

const MEBIBYTE = 1 << 20;

/** Uploads three chunks of 3 MiB. Returns each request's route and size in MiB. */
async function uploadChunks(respond, replacementChunks) {
  Object.assign(fakeServer, { requests: [], respond });
  const uploader = new ChunkUploader("");
  for (let i = 0; i < 3; i++) uploader.addChunk(new ArrayBuffer(3 * MEBIBYTE));
  await uploader.finishUpload(replacementChunks);
  return fakeServer.requests.map(({ url, body }) => `${url} ${body.size / MEBIBYTE}`);
}

test("chunks are uploaded whenever 4 MiB are buffered", async () => {
  assert.deepEqual(await uploadChunks(() => "ok"), ["start_recording 6", "append_recording 3"]);
});

test("if a synchronous request fails, everything is uploaded at the end", async () => {
  const rejectRequest = () => {
    throw new Error("forbidden");
  };
  assert.deepEqual(await uploadChunks(rejectRequest), ["start_recording 6", "start_recording 9"]);
});

test("replacement chunks restart the recording", async () => {
  assert.deepEqual(await uploadChunks(() => "ok", [new ArrayBuffer(MEBIBYTE)]), [
    "start_recording 6",
    "start_recording 1",
  ]);
});
