// Tracks writes to the drawing buffer, clears it when a browser would, and captures screenshots without changing
// any state that the program can observe.

import { CLEAR_METHODS, DRAW_METHODS, GL } from "./types.js";
import { getGlobal, interceptConstructor, interceptMethod } from "./wrappers.js";

/** @import { Recorder } from "./recorder.js" */
/** @import { Context, Hook, Hooks } from "./types.js" */
/** @typedef {[parameter: number, setValue: (value: any) => void, temporaryValue: unknown]} StateOverride */

// Terminating a Worker does not cancel its queued GPU work, so a periodic readback keeps that queue short.
const DRAWS_PER_GPU_SYNC = 128;

/** The methods that read a canvas, and whether the canvas is their receiver or their first argument. */
const CANVAS_READERS = /** @type {const} */ ([
  ["HTMLCanvasElement.prototype", ["toDataURL", "toBlob", "captureStream"], true],
  ["OffscreenCanvas.prototype", ["convertToBlob"], true],
  ["CanvasRenderingContext2D.prototype", ["drawImage", "createPattern"], false],
  ["OffscreenCanvasRenderingContext2D.prototype", ["drawImage", "createPattern"], false],
  ["globalThis", ["createImageBitmap"], false],
]);
/** @type {WeakSet<object>} OffscreenCanvases that have no placeholder element */
const standaloneCanvases = new WeakSet();

/** Whether the browser composites a page's `canvas`, and so clears it afterwards. @param {any} canvas */
export function isComposited(canvas) {
  return canvas.checkVisibility?.() ?? !standaloneCanvases.has(canvas);
}

/** @param {Recorder} recorder @returns {Hooks} */
export function createDrawingBufferHooks(recorder) {
  const maxVertices = recorder.job.max_vertices;
  let drawCount = 0;

  /** @type {Hook} */
  const trackWrite = (context, args, next) => {
    if (!context.framebuffer) {
      if (context.needsClear) {
        clearDrawingBuffer(context);
        recorder.frameSkipper.handleClear(context);
      }
      context.changedSinceCapture = context.wasPainted = context.changedSinceComposite = true;
    }
    return next(context, args);
  };
  /** @type {Hook} */
  const trackDraw = (context, args, next) => {
    context.hasDrawn = true;
    return trackWrite(context, args, next);
  };
  /** @type {Hook} */
  const countCanvasDraw = (context, args, next) => {
    if (!context.framebuffer) context.canvasDrawCount++;
    return next(context, args);
  };
  /** Applies a pending clear before the program reads `canvas`. The displayed image is saved first.
   * @param {unknown} canvas */
  const prepareCanvasRead = (canvas, alwaysSave = false) => {
    const context = recorder.contexts.find((candidate) => candidate.canvas === canvas);
    if (context) recorder.frameSkipper.disableSkipping(context);
    if (!context || !(alwaysSave || context.needsClear)) return;
    context.savedScreenshot = captureScreenshot(recorder, context, true);
    if (context.needsClear) clearDrawingBuffer(context);
  };
  /** @type {Hook} */
  const prepareReadback = (context, args, next) => {
    const binding = context.version === 2 ? GL.READ_FRAMEBUFFER_BINDING : GL.FRAMEBUFFER_BINDING;
    if (!context.raw.getParameter(binding)) prepareCanvasRead(context.canvas);
    return next(context, args);
  };
  /** @type {Hook} */
  const prepareUploadSource = (context, args, next) => {
    prepareCanvasRead(args.at(-1));
    return next(context, args);
  };
  for (const [path, names, isReceiver] of CANVAS_READERS) {
    for (const name of names) {
      interceptMethod(getGlobal(path), name, (native, self, args) => {
        prepareCanvasRead(isReceiver ? self : args[0]);
        return Reflect.apply(native, self, args);
      });
    }
  }
  interceptMethod(OffscreenCanvas.prototype, "transferToImageBitmap", (native, canvas) => {
    prepareCanvasRead(canvas, true);
    const bitmap = native.call(canvas);
    const context = recorder.contexts.find((candidate) => candidate.canvas === canvas);
    if (context && !context.preserveDrawingBuffer) context.needsClear = true;
    return bitmap;
  });
  interceptConstructor("VideoFrame", (construct, args) => {
    prepareCanvasRead(args[0]);
    return construct(args);
  });
  interceptConstructor("OffscreenCanvas", (construct, args) => {
    const canvas = construct(args);
    standaloneCanvases.add(canvas);
    return canvas;
  });
  /** @type {Hook} */
  const trackFramebufferBinding = (context, args, next) => {
    next(context, args);
    context.framebuffer = context.raw.getParameter(GL.FRAMEBUFFER_BINDING);
  };
  /** @param {(args: any[]) => number} countVertices @returns {Hook} */
  const limitGpuWork = (countVertices) => (context, args, next) => {
    if (maxVertices === null) return next(context, args);
    if (countVertices(args) > maxVertices)
      recorder.abortRun("too-large", `A draw call has more than ${maxVertices} vertices.`);
    if (++drawCount % DRAWS_PER_GPU_SYNC === 0) readDrawingBuffer(recorder, context, 1, 1);
    return next(context, args);
  };
  /** @param {ArrayLike<number>} counts @param {ArrayLike<number>} [instanceCounts] */
  const sumVertices = (counts, instanceCounts) =>
    Array.from(counts ?? []).reduce((total, count, i) => total + count * (instanceCounts?.[i] ?? 1), 0);

  return [
    [["drawArrays"], limitGpuWork((args) => args[2])],
    [["drawArraysInstanced"], limitGpuWork((args) => args[2] * args[3])],
    [["drawElements"], limitGpuWork((args) => args[1])],
    [["drawElementsInstanced"], limitGpuWork((args) => args[1] * args[4])],
    [["drawRangeElements"], limitGpuWork((args) => args[3])],
    [["multiDrawArrays"], limitGpuWork((args) => sumVertices(args[3]))],
    [["multiDrawArraysInstanced"], limitGpuWork((args) => sumVertices(args[3], args[5]))],
    [["multiDrawElements"], limitGpuWork((args) => sumVertices(args[1]))],
    [["multiDrawElementsInstanced"], limitGpuWork((args) => sumVertices(args[1], args[6]))],
    [CLEAR_METHODS, limitGpuWork(() => 0)],
    [
      ["readPixels", "copyTexImage2D", "copyTexSubImage2D", "copyTexSubImage3D", "blitFramebuffer"],
      prepareReadback,
    ],
    [/^tex(Sub)?Image/, prepareUploadSource],
    [DRAW_METHODS, countCanvasDraw],
    [["blitFramebuffer"], countCanvasDraw],
    [DRAW_METHODS, trackDraw],
    [CLEAR_METHODS, trackWrite],
    [["blitFramebuffer"], trackWrite],
    [["bindFramebuffer", "deleteFramebuffer"], trackFramebufferBinding],
  ];
}

/** Clears the drawing buffer, as a browser does after compositing. @param {Context} context */
function clearDrawingBuffer(context) {
  const { raw } = context;
  context.needsClear = false;
  if (raw.isContextLost()) return;
  const capabilities = [GL.SCISSOR_TEST, ...(context.version === 2 ? [GL.RASTERIZER_DISCARD] : [])];
  const enabledCapabilities = capabilities.filter((capability) => raw.isEnabled(capability));
  /** @type {StateOverride[]} */
  const overrides = [
    [GL.COLOR_CLEAR_VALUE, ([r, g, b, a]) => raw.clearColor(r, g, b, a), [0, 0, 0, 0]],
    [GL.COLOR_WRITEMASK, ([r, g, b, a]) => raw.colorMask(r, g, b, a), [true, true, true, true]],
    [GL.DEPTH_CLEAR_VALUE, raw.clearDepth, 1],
    [GL.DEPTH_WRITEMASK, raw.depthMask, true],
    [GL.STENCIL_CLEAR_VALUE, raw.clearStencil, 0],
    [GL.STENCIL_WRITEMASK, (mask) => raw.stencilMaskSeparate(GL.FRONT, mask), 0xff],
  ];
  const savedValues = overrides.map(([parameter]) => raw.getParameter(parameter));
  const target = context.version === 2 ? GL.DRAW_FRAMEBUFFER : GL.FRAMEBUFFER;
  if (context.framebuffer) raw.bindFramebuffer(target, null);
  for (const capability of enabledCapabilities) raw.disable(capability);
  for (const [, setValue, value] of overrides) setValue(value);
  raw.clear(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT);
  for (const [index, [, setValue]] of overrides.entries()) setValue(savedValues[index]);
  for (const capability of enabledCapabilities) raw.enable(capability);
  if (context.framebuffer) raw.bindFramebuffer(target, context.framebuffer);
}

/** Returns the displayed image if `isVisible` and it changed since the last capture, and otherwise null.
 * Always waits for queued GPU work.
 * @param {Recorder} recorder @param {Context} context @param {boolean} isVisible */
export function captureScreenshot(recorder, context, isVisible) {
  const { savedScreenshot } = context;
  const hasNewImage = isVisible && context.changedSinceCapture && !context.raw.isContextLost();
  if (hasNewImage) recorder.frameSkipper.handleRead(context);
  const [width, height] = hasNewImage ? context.getSize() : [1, 1];
  const pixels = readDrawingBuffer(recorder, context, width, height);
  Object.assign(context, { changedSinceCapture: false, savedScreenshot: null });
  return hasNewImage ? { width, height, pixels } : isVisible ? savedScreenshot : null;
}

/**
 * Returns the lower left `width` × `height` pixels as RGBA, bottom row first. Waits for queued GPU work.
 * @param {Recorder} recorder @param {Context} context @param {number} width @param {number} height
 */
function readDrawingBuffer(recorder, context, width, height) {
  const { raw } = context;
  const pixels = new Uint8Array(width * height * 4);
  if (raw.isContextLost()) return pixels;
  recorder.drainErrors(context);
  const isWebGL2 = context.version === 2;
  const target = isWebGL2 ? GL.READ_FRAMEBUFFER : GL.FRAMEBUFFER;
  /** @param {number} parameter @param {number} temporaryValue @returns {StateOverride} */
  const overridePacking = (parameter, temporaryValue) => [
    parameter,
    (value) => raw.pixelStorei(parameter, value),
    temporaryValue,
  ];
  /** @type {StateOverride[]} */
  const overrides = [
    [
      isWebGL2 ? GL.READ_FRAMEBUFFER_BINDING : GL.FRAMEBUFFER_BINDING,
      (framebuffer) => raw.bindFramebuffer(target, framebuffer),
      null,
    ],
    overridePacking(GL.PACK_ALIGNMENT, 4),
  ];
  if (isWebGL2) {
    overrides.push(
      [GL.READ_BUFFER, raw.readBuffer, GL.BACK],
      [GL.PIXEL_PACK_BUFFER_BINDING, (buffer) => raw.bindBuffer(GL.PIXEL_PACK_BUFFER, buffer), null],
      ...[GL.PACK_ROW_LENGTH, GL.PACK_SKIP_PIXELS, GL.PACK_SKIP_ROWS].map((parameter) =>
        overridePacking(parameter, 0),
      ),
    );
  }
  const restoreCallbacks = [];
  for (const [parameter, setValue, value] of overrides) {
    const savedValue = raw.getParameter(parameter);
    if (savedValue === value) continue;
    setValue(value);
    restoreCallbacks.unshift(() => setValue(savedValue));
  }
  raw.readPixels(0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, pixels);
  for (const restore of restoreCallbacks) restore();
  return pixels;
}
