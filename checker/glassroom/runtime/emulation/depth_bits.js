// Emulates a drawing buffer with fewer depth bits than the host's 24, by compressing the depth range into the
// top of [0, 1]. There a 24-bit integer and a 32-bit float have the same spacing, so every host has the same
// number of distinct depth values. glsl/depth.py compensates for the mapping in shaders.

import { CLEAR_METHODS, DRAW_METHODS, GL } from "../recorder/types.js";

/** @import { Context, Hook, Hooks } from "../recorder/types.js" */

/** @param {number} depthBits @returns {Hooks} */
export function createDepthHooks(depthBits) {
  const rangeScale = 2 ** (depthBits - 24);
  const clampDepth = (/** @type {number} */ depth) => Math.min(Math.max(Number(depth) || 0, 0), 1);
  const mapDepth = (/** @type {Context} */ context, /** @type {number} */ depth) =>
    context.framebuffer ? depth : 1 - rangeScale + rangeScale * clampDepth(depth);
  /** @type {WeakMap<object, {range: number[], clearValue: number, isAppliedToCanvas: boolean | null}>}
   * `isAppliedToCanvas` is null until the current values have been applied. */
  const states = new WeakMap();
  const getState = (/** @type {Context} */ context) => {
    const state = states.get(context.generation) ?? { range: [0, 1], clearValue: 1, isAppliedToCanvas: null };
    states.set(context.generation, state);
    return state;
  };

  /** @type {Hook} */
  const applyMapping = (context, args, next) => {
    const state = getState(context);
    if (state.isAppliedToCanvas !== !context.framebuffer) {
      state.isAppliedToCanvas = !context.framebuffer;
      context.raw.depthRange(mapDepth(context, state.range[0]), mapDepth(context, state.range[1]));
      context.raw.clearDepth(mapDepth(context, state.clearValue));
    }
    return next(context, args);
  };

  /** @type {Hook} */
  const overrideParameter = (context, args, next) => {
    const nativeValue = next(context, args);
    if (nativeValue === null) return nativeValue;
    if (args[0] === GL.DEPTH_BITS && !context.framebuffer) return Math.min(nativeValue, depthBits);
    if (args[0] === GL.DEPTH_RANGE) return new Float32Array(getState(context).range);
    return args[0] === GL.DEPTH_CLEAR_VALUE ? Math.fround(getState(context).clearValue) : nativeValue;
  };

  if (rangeScale === 1)
    return [
      [
        ["getParameter"],
        (context, args, next) =>
          args[0] === GL.DEPTH_BITS ? overrideParameter(context, args, next) : next(context, args),
      ],
    ];
  return [
    [DRAW_METHODS, applyMapping],
    [CLEAR_METHODS, applyMapping],
    [["getParameter"], overrideParameter],
    [
      ["depthRange"],
      (context, args, next) => {
        next(context, args);
        if (!(args[0] > args[1]))
          Object.assign(getState(context), { range: args.map(clampDepth), isAppliedToCanvas: null });
      },
    ],
    [
      ["clearDepth"],
      (context, args) =>
        void Object.assign(getState(context), { clearValue: clampDepth(args[0]), isAppliedToCanvas: null }),
    ],
    [["clearBufferfi"], (context, args, next) => next(context, args.with(2, mapDepth(context, args[2])))],
    [
      ["clearBufferfv"],
      (context, args, next) => {
        const depth = args[0] === GL.DEPTH ? args[2]?.[args[3] ?? 0] : undefined;
        return next(context, depth === undefined ? args : [args[0], args[1], [mapDepth(context, depth)]]);
      },
    ],
  ];
}
