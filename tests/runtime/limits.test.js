import "./environment.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { createLimitHooks } from "#runtime/emulation/limits.js";
import { callThroughHooks, GL } from "./environment.js";

const LIMITS = {
  MAX_TEXTURE_SIZE: 64,
  MAX_CUBE_MAP_TEXTURE_SIZE: 32,
  MAX_3D_TEXTURE_SIZE: 16,
  MAX_ARRAY_TEXTURE_LAYERS: 8,
  MAX_RENDERBUFFER_SIZE: 128,
  MAX_VIEWPORT_DIMS: 256,
  MAX_SAMPLES: 4,
  MAX_VERTEX_ATTRIBS: 8,
  MAX_COMBINED_TEXTURE_IMAGE_UNITS: 8,
  MAX_COLOR_ATTACHMENTS: 4,
  MAX_DRAW_BUFFERS: 4,
  MAX_UNIFORM_BUFFER_BINDINGS: 24,
  MAX_VERTEX_UNIFORM_VECTORS: 128,
  UNIFORM_BUFFER_OFFSET_ALIGNMENT: 256,
};
const SAMPLER_LOCATION = {};

function callMethod(name, args, nativeResult) {
  const events = [];
  const context = { limits: LIMITS, pendingErrors: new Set() };
  const recorder = {
    job: { device: { webgl1: {}, webgl2: LIMITS } },
    writer: { writeEvent: (_, fields) => events.push(fields) },
  };
  let nativeArgs = null;
  const hooks = createLimitHooks(recorder, (location) => location === SAMPLER_LOCATION);
  const result = callThroughHooks(hooks, name, context, args, (...args) => {
    nativeArgs = args;
    return nativeResult;
  });
  return { result, nativeArgs, events, errors: [...context.pendingErrors] };
}

for (const [name, limit, createArgs, code = GL.INVALID_VALUE] of [
  ["texImage2D", "MAX_TEXTURE_SIZE", (size) => [GL.TEXTURE_2D, 0, 0, 1, size, 0, 0, 0, null]],
  [
    "texImage2D",
    "MAX_CUBE_MAP_TEXTURE_SIZE",
    (width) => [GL.TEXTURE_CUBE_MAP_POSITIVE_X, 0, 0, 0, 0, { width }],
  ],
  ["texStorage3D", "MAX_3D_TEXTURE_SIZE", (depth) => [GL.TEXTURE_3D, 1, 0, 1, 1, depth]],
  ["texStorage3D", "MAX_ARRAY_TEXTURE_LAYERS", (depth) => [GL.TEXTURE_2D_ARRAY, 1, 0, 1, 1, depth]],
  ["renderbufferStorage", "MAX_RENDERBUFFER_SIZE", (size) => [0, 0, size, 1]],
  ["renderbufferStorageMultisample", "MAX_SAMPLES", (count) => [0, count, 0, 1, 1], GL.INVALID_OPERATION],
  [
    "activeTexture",
    "MAX_COMBINED_TEXTURE_IMAGE_UNITS",
    (count) => [GL.TEXTURE0 + count - 1],
    GL.INVALID_ENUM,
  ],
  ["uniform1iv", "MAX_COMBINED_TEXTURE_IMAGE_UNITS", (count) => [SAMPLER_LOCATION, [0, count - 1]]],
  ["enableVertexAttribArray", "MAX_VERTEX_ATTRIBS", (count) => [count - 1]],
  ["drawBuffers", "MAX_DRAW_BUFFERS", (count) => [Array(count).fill(0)]],
  [
    "framebufferTexture2D",
    "MAX_COLOR_ATTACHMENTS",
    (count) => [0, GL.COLOR_ATTACHMENT0 + count - 1],
    GL.INVALID_ENUM,
  ],
  ["bindBufferBase", "MAX_UNIFORM_BUFFER_BINDINGS", (count) => [GL.UNIFORM_BUFFER, count - 1, null]],
]) {
  test(`${name} succeeds at ${limit} and fails above it`, () => {
    const allowed = LIMITS[limit];
    const atLimit = callMethod(name, createArgs(allowed));
    assert.deepEqual([atLimit.nativeArgs, atLimit.errors], [createArgs(allowed), []]);
    const aboveLimit = callMethod(name, createArgs(allowed + 1));
    assert.deepEqual([aboveLimit.nativeArgs, aboveLimit.errors], [null, [code]]);
    assert.deepEqual(aboveLimit.events, [{ limit, asked: allowed + 1, allowed, code }]);
  });
}

test("a mip level's size is scaled to level 0", () => {
  assert.equal(callMethod("texImage2D", [GL.TEXTURE_2D, 2, 0, 17, 1, 0, 0, 0, null]).events[0].asked, 68);
});

test("a depth attachment and a non-sampler uniform are not limited", () => {
  assert.deepEqual(callMethod("framebufferTexture2D", [0, GL.DEPTH_ATTACHMENT]).errors, []);
  assert.deepEqual(callMethod("uniform1i", [{}, 100]).errors, []);
});

test("an object argument is converted once", () => {
  let value = 0;
  assert.deepEqual(callMethod("enableVertexAttribArray", [{ valueOf: () => 100 * value++ }]).nativeArgs, [0]);
});

test("a misaligned uniform buffer offset fails", () => {
  const bindRange = (offset) =>
    callMethod("bindBufferRange", [GL.UNIFORM_BUFFER, 0, null, offset, 16]).errors;
  assert.deepEqual([bindRange(512), bindRange(64)], [[], [GL.INVALID_VALUE]]);
});

test("an oversized viewport is clamped without a GL error", () => {
  const { nativeArgs, errors, events } = callMethod("viewport", [300, 0, 300, 100]);
  assert.deepEqual([nativeArgs, errors, events[0].code], [[300, 0, 256, 100], [], 0]);
});

test("getParameter returns the smaller of the device's and the host's limit", () => {
  const getParameter = (name, hostValue) => callMethod("getParameter", [GL[name]], hostValue).result;
  assert.equal(getParameter("MAX_TEXTURE_SIZE", 8192), 64);
  assert.equal(getParameter("MAX_TEXTURE_SIZE", 32), 32);
  assert.equal(getParameter("MAX_TEXTURE_SIZE", null), null);
  assert.equal(getParameter("MAX_VERTEX_UNIFORM_COMPONENTS", 4096), 512);
  assert.deepEqual(getParameter("MAX_VIEWPORT_DIMS", Int32Array.of(8192, 8192)), Int32Array.of(256, 256));
});
