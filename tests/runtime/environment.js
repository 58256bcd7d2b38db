// The browser globals that the runtime's modules read while they load. Import this module before any of them.

/** The requests that FakeRequest has sent, and the function that returns each response's text. */
export const fakeServer = { requests: [], respond: () => "" };

class FakeRequest {
  open(method, url) {
    Object.assign(this, { method, url });
  }

  send(body) {
    fakeServer.requests.push({ method: this.method, url: this.url, body });
    Object.assign(this, { responseText: fakeServer.respond(this.url), status: 200 });
  }
}

/** The arguments of every call to `reportError`. */
export const reportedErrors = [];

// The values are those of the WebGL specification.
export const GL = {
  NO_ERROR: 0,
  INVALID_ENUM: 0x0500,
  INVALID_VALUE: 0x0501,
  INVALID_OPERATION: 0x0502,
  VIEWPORT: 0x0ba2,
  MAX_TEXTURE_SIZE: 0x0d33,
  MAX_VIEWPORT_DIMS: 0x0d3a,
  TEXTURE_2D: 0x0de1,
  TEXTURE_3D: 0x806f,
  TEXTURE0: 0x84c0,
  TEXTURE_CUBE_MAP_POSITIVE_X: 0x8515,
  UNIFORM_BUFFER: 0x8a11,
  MAX_VERTEX_UNIFORM_COMPONENTS: 0x8b4a,
  TEXTURE_2D_ARRAY: 0x8c1a,
  ANY_SAMPLES_PASSED: 0x8c2f,
  COLOR_ATTACHMENT0: 0x8ce0,
  DEPTH_ATTACHMENT: 0x8d00,
};

Object.assign(globalThis, {
  XMLHttpRequest: FakeRequest,
  WebGL2RenderingContext: GL,
  OffscreenCanvas: class {},
  reportError: (error) => reportedErrors.push(error),
  requestAnimationFrame: (callback) => setImmediate(callback),
  fetch: async (url, { method, body }) => fakeServer.requests.push({ method, url, body }),
});

/** Calls the method `name` through `hooks`, which end in `native`. */
export function callThroughHooks(hooks, name, context, args, native) {
  const handler = hooks
    .filter(([names]) => (Array.isArray(names) ? names.includes(name) : names.test(name)))
    .reduceRight(
      (next, [, hook]) =>
        (context, args) =>
          hook(context, args, next),
      (_, args) => native(...args),
    );
  return handler(context, args);
}

/** Decodes a chunk according to the layout in recording/format.py. */
export function decodeChunk(buffer) {
  const [headerSize, bodySize] = new Uint32Array(buffer, 0, 2);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, headerSize)));
  let offset = 8 + headerSize;
  const readArray = (arrayClass, length) => {
    const start = offset;
    offset += length * arrayClass.BYTES_PER_ELEMENT;
    return [...new arrayClass(buffer.slice(start, offset))];
  };
  const chunk = {
    header,
    values: readArray(Float64Array, header.values),
    arrays: readArray(Uint32Array, 4 * header.arrays),
    calls: readArray(Uint32Array, 3 * header.calls),
    tags: readArray(Uint8Array, header.values),
    blobs: header.blobs.map((length) => readArray(Uint8Array, length)),
  };
  if (offset !== buffer.byteLength || offset !== 8 + headerSize + bodySize)
    throw new Error(`The chunk has ${buffer.byteLength} bytes, but its parts end at ${offset}.`);
  return chunk;
}
