// Emulates WEBGL_provoking_vertex, by drawing each primitive from an index buffer with its first vertex last.

import { GL } from "../recorder/types.js";

/** @import { Context, Hook, Hooks } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */

const [FIRST_VERTEX, LAST_VERTEX, PROVOKING_VERTEX_WEBGL] = [0x8e4d, 0x8e4e, 0x8e4f];

export const provokingVertexPrototype = {
  FIRST_VERTEX_CONVENTION_WEBGL: FIRST_VERTEX,
  LAST_VERTEX_CONVENTION_WEBGL: LAST_VERTEX,
  PROVOKING_VERTEX_WEBGL,
  /** A hook below implements this. @param {number} _mode */
  provokingVertexWEBGL(_mode) {},
};

/** Returns the indices of separate lines or triangles, with the same winding and the first vertex last.
 * @param {number} mode @param {number[]} strip indices without a primitive restart */
function reorderVertices(mode, strip) {
  return strip.flatMap((_, i) => {
    if (mode === GL.TRIANGLES) return i % 3 === 2 ? [strip[i - 1], strip[i], strip[i - 2]] : [];
    if (mode === GL.TRIANGLE_FAN) return i < 2 ? [] : [strip[i], strip[0], strip[i - 1]];
    if (mode === GL.TRIANGLE_STRIP)
      return i < 2 ? [] : [strip[i - 1 + (i % 2)], strip[i - (i % 2)], strip[i - 2]];
    if (mode === GL.LINES) return i % 2 ? [strip[i], strip[i - 1]] : [];
    if (i === 0) return mode === GL.LINE_LOOP && strip.length > 1 ? [strip[0], strip[strip.length - 1]] : [];
    return [strip[i], strip[i - 1]];
  });
}

/** Returns a draw call's indices, split at each primitive restart, or null if the browser will reject the call.
 * @param {WebGL2RenderingContext} raw @param {number} count @param {number} type @param {number} offset */
function readIndexStrips(raw, count, type, offset) {
  const arrayClass = {
    [GL.UNSIGNED_BYTE]: Uint8Array,
    [GL.UNSIGNED_SHORT]: Uint16Array,
    [GL.UNSIGNED_INT]: Uint32Array,
  }[type];
  if (!arrayClass || !raw.getParameter(GL.ELEMENT_ARRAY_BUFFER_BINDING) || !(count > 0 && offset >= 0))
    return null;
  const bufferSize = raw.getBufferParameter(GL.ELEMENT_ARRAY_BUFFER, GL.BUFFER_SIZE);
  if (offset + count * arrayClass.BYTES_PER_ELEMENT > bufferSize || offset % arrayClass.BYTES_PER_ELEMENT)
    return null;
  const indices = new arrayClass(count);
  raw.getBufferSubData(GL.ELEMENT_ARRAY_BUFFER, offset, indices);
  /** @type {number[][]} */
  const strips = [[]];
  for (const index of indices) {
    if (index === 256 ** arrayClass.BYTES_PER_ELEMENT - 1) strips.push([]);
    else strips[strips.length - 1].push(index);
  }
  return strips;
}

/** @param {Recorder} recorder @returns {Hooks} */
export function createProvokingVertexHooks(recorder) {
  /** @type {WeakSet<object>} the extension objects that are set to the first-vertex convention */
  const firstVertexExtensions = new WeakSet();
  const getExtension = (/** @type {Context} */ context) => context.extensions.get("WEBGL_provoking_vertex");
  const usesFirstVertex = (/** @type {Context} */ context) =>
    firstVertexExtensions.has(getExtension(context) ?? firstVertexExtensions);

  /** @param {(raw: WebGL2RenderingContext, args: any[]) => number[][] | null} getStrips
   * @param {number} instanceCountIndex the index of the instance count argument, or 0 if there is none
   * @returns {Hook} */
  const emulateDraw = (getStrips, instanceCountIndex) => (context, args, next) => {
    const [{ raw }, [mode]] = [context, args];
    const isUnaffected = !usesFirstVertex(context) || !(mode > GL.POINTS && mode <= GL.TRIANGLE_FAN);
    const strips =
      isUnaffected || raw.getParameter(GL.TRANSFORM_FEEDBACK_ACTIVE) ? null : getStrips(raw, args);
    if (!strips) return next(context, args);
    const indices = Uint32Array.from(strips.flatMap((strip) => reorderVertices(mode, strip)));
    const [originalBuffer, temporaryBuffer] = [
      raw.getParameter(GL.ELEMENT_ARRAY_BUFFER_BINDING),
      raw.createBuffer(),
    ];
    const primitive = mode >= GL.TRIANGLES ? GL.TRIANGLES : GL.LINES;
    raw.bindBuffer(GL.ELEMENT_ARRAY_BUFFER, temporaryBuffer);
    raw.bufferData(GL.ELEMENT_ARRAY_BUFFER, indices, GL.STREAM_DRAW);
    raw.drawElementsInstanced(
      primitive,
      indices.length,
      GL.UNSIGNED_INT,
      0,
      instanceCountIndex ? args[instanceCountIndex] : 1,
    );
    raw.bindBuffer(GL.ELEMENT_ARRAY_BUFFER, originalBuffer);
    raw.deleteBuffer(temporaryBuffer);
  };
  /** @param {unknown} _raw @param {any[]} args */
  const getArrayStrips = (_raw, [, start, count]) =>
    start >= 0 && count > 0 ? [Array.from({ length: count }, (_, i) => start + i)] : null;
  /** @param {number} countIndex @returns {(raw: WebGL2RenderingContext, args: any[]) => number[][] | null} */
  const createStripReader = (countIndex) => (raw, args) =>
    readIndexStrips(raw, args[countIndex], args[countIndex + 1], args[countIndex + 2]);

  if (!recorder.job.device.extensions.includes("WEBGL_provoking_vertex")) return [];
  return [
    [
      ["provokingVertex"],
      (context, [mode]) => {
        if (mode !== FIRST_VERTEX && mode !== LAST_VERTEX) recorder.failCall(context, GL.INVALID_ENUM);
        else firstVertexExtensions[mode === FIRST_VERTEX ? "add" : "delete"](getExtension(context) ?? {});
      },
    ],
    [
      ["getParameter"],
      (context, args, next) => {
        if (args[0] !== PROVOKING_VERTEX_WEBGL || !getExtension(context)) return next(context, args);
        return usesFirstVertex(context) ? FIRST_VERTEX : LAST_VERTEX;
      },
    ],
    [["drawArrays"], emulateDraw(getArrayStrips, 0)],
    [["drawArraysInstanced"], emulateDraw(getArrayStrips, 3)],
    [["drawElements"], emulateDraw(createStripReader(1), 0)],
    [["drawElementsInstanced"], emulateDraw(createStripReader(1), 4)],
    [["drawRangeElements"], emulateDraw(createStripReader(3), 0)],
    [
      /^multiDraw/,
      (context, args, next) => {
        if (usesFirstVertex(context))
          recorder.writer.writeEvent("shortfall", { what: "first-vertex multi-draw", fatal: true });
        return next(context, args);
      },
    ],
  ];
}
