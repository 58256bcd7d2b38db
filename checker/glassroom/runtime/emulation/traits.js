// Reports the device's shader precisions, point size and line width. Python's shader rewrites enforce the first two.

import { GL } from "../recorder/types.js";
import { interceptAccessor } from "../recorder/wrappers.js";

/** @import { Context, Hooks, Job } from "../recorder/types.js" */

const PRECISION_TYPES = [
  "lowp_float",
  "mediump_float",
  "highp_float",
  "lowp_int",
  "mediump_int",
  "highp_int",
];

/** @param {Job} job @returns {Hooks} */
export function createTraitHooks(job) {
  /** @type {WeakMap<Context, number>} */
  const lineWidths = new WeakMap();
  /** @type {WeakMap<object, number[]>} */
  const formatOverrides = new WeakMap();
  for (const [index, name] of ["rangeMin", "rangeMax", "precision"].entries()) {
    interceptAccessor(
      WebGLShaderPrecisionFormat.prototype,
      name,
      "get",
      (native, format) => formatOverrides.get(format)?.[index] ?? native.call(format),
    );
  }
  return [
    [
      ["getShaderPrecisionFormat"],
      (context, args, next) => {
        const [nativeValue, precisionType] = [next(context, args), PRECISION_TYPES[args[1] - GL.LOW_FLOAT]];
        if (!nativeValue) return nativeValue;
        const formats = job.precision_formats[2 * context.version - (args[0] === GL.VERTEX_SHADER ? 2 : 1)];
        formatOverrides.set(
          nativeValue,
          formats[precisionType] ?? (precisionType.endsWith("int") ? [31, 30, 0] : [127, 127, 23]),
        );
        return nativeValue;
      },
    ],
    [
      ["lineWidth"],
      (context, [width], next) => {
        if (typeof width !== "bigint" && width > 0) lineWidths.set(context, Math.fround(width));
        return next(context, [typeof width === "bigint" ? width : Math.min(width, 1)]);
      },
    ],
    [
      ["getParameter"],
      (context, args, next) => {
        const nativeValue = next(context, args);
        if (nativeValue === null) return nativeValue;
        if (args[0] === GL.ALIASED_POINT_SIZE_RANGE)
          return Float32Array.of(1, Math.min(nativeValue[1], job.device.point_size));
        if (args[0] === GL.ALIASED_LINE_WIDTH_RANGE) return Float32Array.of(1, 1);
        return args[0] === GL.LINE_WIDTH ? (lineWidths.get(context) ?? nativeValue) : nativeValue;
      },
    ],
  ];
}
