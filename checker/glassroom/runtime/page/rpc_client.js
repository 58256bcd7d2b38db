// A page's HTTP requests to Python, which browser/rpc_server.py serves.

const MAX_BUFFERED_BYTES = 4 << 20;

const NativeRequest = XMLHttpRequest;
const { open, send } = NativeRequest.prototype;
const nativeFetch = fetch.bind(globalThis);

/** Returns the response text without yielding to the program, or "" on failure. A `body` makes it a POST.
 * @param {string} url @param {string | Blob} [body] */
export function requestSync(url, body) {
  const request = new NativeRequest();
  try {
    Reflect.apply(open, request, [body ? "POST" : "GET", url, false]);
    Reflect.apply(send, request, [body]);
  } catch {
    return "";
  }
  return request.status === 200 ? request.responseText : "";
}

/** Uploads a recording incrementally. */
export class ChunkUploader {
  /** @type {ArrayBuffer[]} */
  #bufferedChunks = [];
  #remainingBytes = MAX_BUFFERED_BYTES;
  #route = "start_recording";
  #rpcUrl;

  /** @param {string} rpcUrl */
  constructor(rpcUrl) {
    this.#rpcUrl = rpcUrl;
  }

  /** @param {ArrayBuffer} chunk */
  addChunk(chunk) {
    this.#bufferedChunks.push(chunk);
    this.#remainingBytes -= chunk.byteLength;
    if (this.#remainingBytes > 0) return;
    // A page's permissions policy can forbid synchronous requests. Then everything is buffered until the end.
    this.#remainingBytes = Number.POSITIVE_INFINITY;
    if (requestSync(this.#rpcUrl + this.#route, new Blob(this.#bufferedChunks)))
      [this.#bufferedChunks, this.#remainingBytes, this.#route] = [
        [],
        MAX_BUFFERED_BYTES,
        "append_recording",
      ];
  }

  /** @param {ArrayBuffer[]} [replacementChunks] replace the whole recording */
  async finishUpload(replacementChunks) {
    const route = replacementChunks ? "start_recording" : this.#route;
    await nativeFetch(this.#rpcUrl + route, {
      method: "POST",
      body: new Blob(replacementChunks ?? this.#bufferedChunks),
    });
  }
}
