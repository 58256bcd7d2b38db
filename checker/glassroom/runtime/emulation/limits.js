// Enforces a device's limits: a call that exceeds one fails as it would on the hardware.

import { GL } from "../recorder/types.js";

/** @import { Context, Hook, Hooks } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */
/** @typedef {[limit: string, requested: number, code?: number]} Requirement */

/** Limits that are computed from others. @type {Record<string, (limits: Record<string, number>) => number>} */
const DERIVED_LIMITS = {
  MAX_VERTEX_UNIFORM_COMPONENTS: (limits) => 4 * limits.MAX_VERTEX_UNIFORM_VECTORS,
  MAX_FRAGMENT_UNIFORM_COMPONENTS: (limits) => 4 * limits.MAX_FRAGMENT_UNIFORM_VECTORS,
  MAX_VARYING_COMPONENTS: (limits) => 4 * limits.MAX_VARYING_VECTORS,
  MAX_FRAGMENT_INPUT_COMPONENTS: (limits) => 4 * limits.MAX_VARYING_VECTORS,
  MAX_VERTEX_OUTPUT_COMPONENTS: (limits) => 4 * limits.MAX_VARYING_VECTORS + 4,
  MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS: (limits) =>
    (limits.MAX_VERTEX_UNIFORM_BLOCKS * limits.MAX_UNIFORM_BLOCK_SIZE) / 4 +
    4 * limits.MAX_VERTEX_UNIFORM_VECTORS,
  MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS: (limits) =>
    (limits.MAX_FRAGMENT_UNIFORM_BLOCKS * limits.MAX_UNIFORM_BLOCK_SIZE) / 4 +
    4 * limits.MAX_FRAGMENT_UNIFORM_VECTORS,
};

/** Returns `args[index]` converted as WebGL converts it. An object is replaced in `args` by its numeric value,
 * so that its `valueOf` cannot give the browser a different one.
 * @param {any[]} args @param {number} index */
export function toInt32Argument(args, index) {
  if (typeof args[index] === "object" && args[index] !== null) args[index] = Number(args[index]);
  return typeof args[index] === "bigint" ? 0 : args[index] | 0; // The browser throws a TypeError for a BigInt.
}

/** @param {any} source an image, video, canvas, bitmap or frame @returns {[number, number]} */
export function getSourceSize(source) {
  const width = source?.naturalWidth ?? source?.videoWidth ?? source?.displayWidth ?? source?.width;
  const height = source?.naturalHeight ?? source?.videoHeight ?? source?.displayHeight ?? source?.height;
  return [width | 0, height | 0];
}

/** @param {any[]} args @param {number} widthIndex the index of the width argument, or -1 for an image source
 * @param {number} level @returns {Requirement[]} */
function getImage2DRequirements(args, widthIndex, level) {
  const limit = toInt32Argument(args, 0) === GL.TEXTURE_2D ? "MAX_TEXTURE_SIZE" : "MAX_CUBE_MAP_TEXTURE_SIZE";
  const dimensions =
    widthIndex < 0
      ? getSourceSize(args[5])
      : [toInt32Argument(args, widthIndex), toInt32Argument(args, widthIndex + 1)];
  return [[limit, Math.max(...dimensions) * 2 ** Math.min(level, 31)]];
}

/** @param {any[]} args @param {number} level @returns {Requirement[]} */
function getImage3DRequirements(args, level) {
  const [size, depth] = [
    Math.max(toInt32Argument(args, 3), toInt32Argument(args, 4)),
    toInt32Argument(args, 5),
  ];
  const scale = 2 ** Math.min(level, 31);
  if (toInt32Argument(args, 0) === GL.TEXTURE_3D)
    return [["MAX_3D_TEXTURE_SIZE", Math.max(size, depth) * scale]];
  return [
    ["MAX_TEXTURE_SIZE", size * scale],
    ["MAX_ARRAY_TEXTURE_LAYERS", depth],
  ];
}

/** @param {any[]} args @param {number} widthIndex @returns {Requirement} */
function getRenderbufferRequirement(args, widthIndex) {
  return [
    "MAX_RENDERBUFFER_SIZE",
    Math.max(toInt32Argument(args, widthIndex), toInt32Argument(args, widthIndex + 1)),
  ];
}

/** Returns the 1-based position of `value` among the 256 enums from `firstEnum`, or 0.
 * @param {number} firstEnum @param {number} value */
function getOrdinal(firstEnum, value) {
  return value >= firstEnum && value < firstEnum + 256 ? value - firstEnum + 1 : 0;
}

/** Returns, by method, a function from the arguments to the limits that they must satisfy.
 * @returns {[string[] | RegExp, (args: any[]) => Requirement[]][]} */
function listRequirements() {
  return [
    [
      ["texImage2D"],
      (args) => getImage2DRequirements(args, args.length === 6 ? -1 : 3, toInt32Argument(args, 1)),
    ],
    [["compressedTexImage2D"], (args) => getImage2DRequirements(args, 3, toInt32Argument(args, 1))],
    [["copyTexImage2D"], (args) => getImage2DRequirements(args, 5, toInt32Argument(args, 1))],
    [["texStorage2D"], (args) => getImage2DRequirements(args, 3, 0)],
    [
      ["texImage3D", "compressedTexImage3D"],
      (args) => getImage3DRequirements(args, toInt32Argument(args, 1)),
    ],
    [["texStorage3D"], (args) => getImage3DRequirements(args, 0)],
    [["renderbufferStorage"], (args) => [getRenderbufferRequirement(args, 2)]],
    [
      ["renderbufferStorageMultisample"],
      (args) => [
        getRenderbufferRequirement(args, 3),
        ["MAX_SAMPLES", toInt32Argument(args, 1), GL.INVALID_OPERATION],
      ],
    ],
    [
      ["activeTexture"],
      (args) => [
        [
          "MAX_COMBINED_TEXTURE_IMAGE_UNITS",
          getOrdinal(GL.TEXTURE0, toInt32Argument(args, 0)),
          GL.INVALID_ENUM,
        ],
      ],
    ],
    [["bindSampler"], (args) => [["MAX_COMBINED_TEXTURE_IMAGE_UNITS", toInt32Argument(args, 0) + 1]]],
    [
      /^(vertexAttrib|(en|dis)ableVertexAttribArray)/,
      (args) => [["MAX_VERTEX_ATTRIBS", toInt32Argument(args, 0) + 1]],
    ],
    [["bindAttribLocation"], (args) => [["MAX_VERTEX_ATTRIBS", toInt32Argument(args, 1) + 1]]],
    [["drawBuffers"], (args) => [["MAX_DRAW_BUFFERS", args[0]?.length | 0]]],
    [
      /^framebuffer(Texture|Renderbuffer)/,
      (args) => {
        const requested = getOrdinal(GL.COLOR_ATTACHMENT0, toInt32Argument(args, 1));
        return [["MAX_COLOR_ATTACHMENTS", requested <= 16 ? requested : 0, GL.INVALID_ENUM]];
      },
    ],
    [
      ["bindBufferBase", "bindBufferRange"],
      (args) => {
        const isUniformBuffer = toInt32Argument(args, 0) === GL.UNIFORM_BUFFER;
        const limit = isUniformBuffer
          ? "MAX_UNIFORM_BUFFER_BINDINGS"
          : "MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS";
        return [[limit, toInt32Argument(args, 1) + 1]];
      },
    ],
    [["uniformBlockBinding"], (args) => [["MAX_UNIFORM_BUFFER_BINDINGS", toInt32Argument(args, 2) + 1]]],
    [
      ["transformFeedbackVaryings"],
      (args) =>
        toInt32Argument(args, 2) === GL.SEPARATE_ATTRIBS
          ? [["MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS", args[1]?.length | 0]]
          : [],
    ],
  ];
}

/** @param {Recorder} recorder @param {(location: object) => boolean} isSampler @returns {Hooks} */
export function createLimitHooks(recorder, isSampler) {
  /** @param {Context} context @param {string} limit @param {number} requested
   * @param {number} code the GL error to raise, or 0 if the value is silently clamped */
  function reportExceededLimit(context, limit, requested, code) {
    if (code) context.pendingErrors.add(code);
    recorder.writer.writeEvent("refusal", { limit, asked: requested, allowed: context.limits[limit], code });
  }

  /** @param {(args: any[]) => Requirement[]} getRequirements @returns {Hook} */
  const enforceLimits = (getRequirements) => (context, args, next) => {
    for (const [limit, requested, code = GL.INVALID_VALUE] of getRequirements(args)) {
      if (requested > context.limits[limit]) return reportExceededLimit(context, limit, requested, code);
    }
    return next(context, args);
  };
  /** @param {any[]} args @returns {Requirement[]} */
  const getSamplerRequirements = ([location, value]) =>
    isSampler(location)
      ? [
          [
            "MAX_COMBINED_TEXTURE_IMAGE_UNITS",
            Math.max(...(typeof value === "object" ? (value ?? []) : [value])) + 1,
          ],
        ]
      : [];
  const { webgl1, webgl2 } = recorder.job.device;
  const limitNameByEnum = new Map(
    Object.keys({ ...webgl1, ...webgl2, ...DERIVED_LIMITS }).map((name) => [GL[name], name]),
  );

  return [
    ...listRequirements().map(
      ([methods, getRequirements]) => /** @type {Hooks[0]} */ ([methods, enforceLimits(getRequirements)]),
    ),
    [["uniform1i", "uniform1iv"], enforceLimits(getSamplerRequirements)],
    [
      ["bindBufferRange"],
      (context, args, next) => {
        const limit = "UNIFORM_BUFFER_OFFSET_ALIGNMENT";
        const isMisaligned =
          toInt32Argument(args, 0) === GL.UNIFORM_BUFFER && toInt32Argument(args, 3) % context.limits[limit];
        return isMisaligned
          ? reportExceededLimit(context, limit, toInt32Argument(args, 3), GL.INVALID_VALUE)
          : next(context, args);
      },
    ],
    [
      ["viewport"],
      (context, args, next) => {
        const [dimensions, maxSize] = [
          [toInt32Argument(args, 2), toInt32Argument(args, 3)],
          context.limits.MAX_VIEWPORT_DIMS,
        ];
        if (Math.max(...dimensions) > maxSize)
          reportExceededLimit(context, "MAX_VIEWPORT_DIMS", Math.max(...dimensions), 0);
        return next(
          context,
          args.map((value, i) => (dimensions[i - 2] > maxSize ? maxSize : value)),
        );
      },
    ],
    [
      ["getParameter"],
      (context, args, next) => {
        const [name, nativeValue] = [limitNameByEnum.get(toInt32Argument(args, 0)), next(context, args)];
        if (!name || nativeValue === null) return nativeValue;
        const value = context.limits[name] ?? DERIVED_LIMITS[name]?.(context.limits) ?? nativeValue;
        if (typeof nativeValue !== "number") return Int32Array.of(value, value);
        return name.endsWith("ALIGNMENT") ? value : Math.min(value, nativeValue);
      },
    ],
    [
      ["getInternalformatParameter"],
      (context, args, next) =>
        next(context, args)?.filter(
          (/** @type {number} */ sampleCount) => sampleCount <= context.limits.MAX_SAMPLES,
        ) ?? null,
    ],
  ];
}
