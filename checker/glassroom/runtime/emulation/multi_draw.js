// Emulates WEBGL_multi_draw with a loop of draw calls, for a host that lacks it, such as Firefox.

import { GL } from "../recorder/types.js";

/** @import { Hook, Hooks } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */

const EXTENSION_NAME = "WEBGL_multi_draw";

/** Empty methods that only declare their arity. The hooks below implement them. */
export const multiDrawPrototype = Object.fromEntries(
  Object.entries({ Arrays: 6, ArraysInstanced: 8, Elements: 7, ElementsInstanced: 9 }).map(
    ([suffix, value]) => [`multiDraw${suffix}WEBGL`, Object.defineProperty(() => {}, "length", { value })],
  ),
);

/** @param {Recorder} recorder @returns {Hooks} */
export function createMultiDrawHooks(recorder) {
  const reportUnsupported = (/** @type {string} */ feature) =>
    recorder.writer.writeEvent("shortfall", { what: feature, fatal: true });

  /** @param {number[]} listIndices the index of each list argument, which its offset argument follows
   * @param {(raw: WebGL2RenderingContext, args: any[], values: number[]) => void} draw @returns {Hook} */
  const emulateMultiDraw = (listIndices, draw) => (context, args, next) => {
    if (!context.emulatedExtensions.has(EXTENSION_NAME)) return next(context, args);
    if (listIndices.length === 3 && context.version === 1)
      return reportUnsupported("instanced multi-draw in WebGL 1");
    const drawCount = args[listIndices[listIndices.length - 1] + 2];
    if (listIndices.some((index) => !(args[index + 1] + drawCount <= args[index]?.length)))
      return recorder.failCall(context, GL.INVALID_OPERATION);
    for (let i = 0; i < drawCount; i++)
      draw(
        context.raw,
        args,
        listIndices.map((index) => args[index][args[index + 1] + i]),
      );
  };

  return [
    [
      ["multiDrawArrays"],
      emulateMultiDraw([1, 3], (raw, [mode], [first, count]) => raw.drawArrays(mode, first, count)),
    ],
    [
      ["multiDrawArraysInstanced"],
      emulateMultiDraw([1, 3, 5], (raw, [mode], [first, count, instanceCount]) =>
        raw.drawArraysInstanced(mode, first, count, instanceCount),
      ),
    ],
    [
      ["multiDrawElements"],
      emulateMultiDraw([1, 4], (raw, args, [count, offset]) =>
        raw.drawElements(args[0], count, args[3], offset),
      ),
    ],
    [
      ["multiDrawElementsInstanced"],
      emulateMultiDraw([1, 4, 6], (raw, args, [count, offset, instanceCount]) =>
        raw.drawElementsInstanced(args[0], count, args[3], offset, instanceCount),
      ),
    ],
    [
      ["shaderSource"],
      (context, args, next) => {
        if (context.emulatedExtensions.has(EXTENSION_NAME) && String(args[1]).includes("GL_ANGLE_multi_draw"))
          reportUnsupported("gl_DrawID");
        return next(context, args);
      },
    ],
  ];
}
