// Records what the argument summaries omit: index data, image sources, sampler units, invalidated attachments,
// and a digest of each upload after setup. In an exercise, arrays uploaded during setup get a digest too.

import { getSourceSize } from "../emulation/limits.js";
import { updateDigest } from "./recording_writer.js";
import { GL } from "./types.js";

/** @import { Recorder } from "./recorder.js" */
/** @import { Hook, Hooks } from "./types.js" */

// Reading a canvas back is slow, so only a small canvas gets a digest, and only in the first frames.
const MAX_CANVAS_DIGEST_PIXELS = 1 << 20;
const MAX_CANVAS_DIGEST_FRAME = 16;
// An array that is passed with an offset may be a whole WebAssembly heap.
const MAX_OFFSET_ARRAY_BYTES = 1 << 22;

/** @param {ArrayBufferView | ArrayBuffer} data @param {number} [start] in elements
 * @param {number} [length] in elements; 0 means all that follow `start` */
function computeDigest(data, start = 0, length = 0) {
  const view = ArrayBuffer.isView(data) ? data : new Uint8Array(data);
  const elementSize = /** @type {any} */ (view).BYTES_PER_ELEMENT ?? 1;
  const allBytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  const bytes = allBytes.subarray(start * elementSize, length ? (start + length) * elementSize : undefined);
  const alignedBytes = bytes.byteOffset % 4 ? bytes.slice() : bytes;
  const words = new Int32Array(alignedBytes.buffer, alignedBytes.byteOffset, alignedBytes.length >> 2);
  let digest = bytes.length;
  for (let i = 0; i < words.length; i++) digest = updateDigest(digest, words[i]);
  for (let i = 4 * words.length; i < bytes.length; i++) digest = updateDigest(digest, bytes[i]);
  return digest;
}

/** @param {unknown} value @returns {value is ArrayBufferView | ArrayBuffer} */
function isNonEmptyBuffer(value) {
  return (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) && value.byteLength > 0;
}

/** @param {any} source @returns {string} its class name, or "" if it is not an image source */
function getSourceClassName(source) {
  return typeof source === "object" && source && !ArrayBuffer.isView(source)
    ? source[Symbol.toStringTag]
    : "";
}

/** @param {Recorder} recorder @param {(location: object) => boolean} isSampler @returns {Hooks} */
export function createUploadHooks(recorder, isSampler) {
  const { writer } = recorder;
  const shouldDigestArray = () => recorder.frameIndex > 0 || recorder.job.script?.hold_clock;
  /** @type {WeakMap<object, Record<string, string>>} */
  const optionsByBitmap = new WeakMap();
  globalThis.createImageBitmap = new Proxy(createImageBitmap, {
    async apply(native, self, args) {
      const bitmap = await Reflect.apply(native, self, args);
      const options = Object.entries(args[args.length < 5 ? 1 : 5] ?? {});
      optionsByBitmap.set(bitmap, Object.fromEntries(options.map(([name, value]) => [name, String(value)])));
      return bitmap;
    },
  });

  /** @param {any} source @returns {number | undefined} undefined if its contents are unknown */
  function computeImageDigest(source) {
    const [className, [width, height]] = [getSourceClassName(source), getSourceSize(source)];
    if (className === "ImageData") return computeDigest(source.data);
    if (className === "ImageBitmap") return writer.getObjectId(source);
    if (className === "HTMLImageElement") return writer.internString(source.currentSrc.slice(-2000));
    const isSmall = width * height > 0 && width * height <= MAX_CANVAS_DIGEST_PIXELS;
    if (!className.includes("Canvas") || !isSmall || recorder.frameIndex > MAX_CANVAS_DIGEST_FRAME)
      return undefined;
    const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    copy?.drawImage(source, 0, 0);
    return copy ? computeDigest(copy.getImageData(0, 0, width, height).data) : undefined;
  }

  /** @type {Hook} */
  const recordBufferUpload = (context, args, next) => {
    next(context, args);
    const data = args.find(isNonEmptyBuffer);
    if (shouldDigestArray() && data)
      writer.writeEvent("content", { digest: computeDigest(data, args[3] | 0, args[4] | 0) });
  };
  /** @type {Hook} */
  const recordTextureUpload = (context, args, next) => {
    next(context, args);
    const [source, dataIndex] = [args.at(-1), args.findIndex(isNonEmptyBuffer)];
    if (getSourceClassName(source)) {
      const [width, height] = getSourceSize(source);
      const metadata = {
        source: getSourceClassName(source),
        options: optionsByBitmap.get(source) ?? null,
        sized: args.length >= 9,
      };
      writer.writeEvent("image", { width, height, ...metadata });
    }
    if (dataIndex >= 0 ? !shouldDigestArray() : !recorder.frameIndex) return;
    const hasOffset = dataIndex >= 0 && dataIndex < args.length - 1;
    if (hasOffset && args[dataIndex].byteLength > MAX_OFFSET_ARRAY_BYTES) return;
    const digest = dataIndex >= 0 ? computeDigest(args[dataIndex]) : computeImageDigest(source);
    if (digest !== undefined) writer.writeEvent("content", { digest });
  };
  /** @param {number} dataIndex the index of the data argument @returns {Hook} */
  const recordIndexData = (dataIndex) => (context, args, next) => {
    next(context, args);
    const data = args[dataIndex];
    if (args[0] !== GL.ELEMENT_ARRAY_BUFFER) return;
    if (data instanceof ArrayBuffer) writer.writeEvent("indices", {}, new Uint8Array(data));
    else if (ArrayBuffer.isView(data)) {
      writer.writeEvent("indices", {}, new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    }
  };
  return [
    [["bufferData"], recordIndexData(1)],
    [["bufferSubData"], recordIndexData(2)],
    [
      ["uniform1iv"],
      (context, args, next) => {
        next(context, args);
        if (!isSampler(args[0])) return;
        const [start, length] = [args[2] | 0, args[3] | 0];
        const units = Array.from(args[1], (unit) => unit | 0).slice(
          start,
          length ? start + length : undefined,
        );
        writer.writeEvent("listed", { values: units });
      },
    ],
    [
      /^invalidate/,
      (context, args, next) => {
        next(context, args);
        writer.writeEvent("listed", { values: Array.from(args[1], (attachment) => attachment | 0) });
      },
    ],
    [["bufferData", "bufferSubData"], recordBufferUpload],
    [/^(tex|compressedTex)(Sub)?Image/, recordTextureUpload],
  ];
}
