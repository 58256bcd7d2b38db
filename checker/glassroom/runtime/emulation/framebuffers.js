// Rejects the formats that the device cannot render to, blend into, generate mipmaps for, or read back.
// Hiding extensions is not enough: OES_texture_float implicitly enables the host's float rendering and blending.

import { CLEAR_METHODS, DRAW_METHODS, GL } from "../recorder/types.js";

/** @import { Context, Hook, Hooks } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */
/** @typedef {{format: number, type: number}} Storage `type` is 0 for a sized format */

const [HALF_FLOAT_OES, SRGB_ALPHA_EXT] = [0x8d61, 0x8c42];

/** @param {Storage} storage @returns {number} 32 or 16 for floats, and otherwise 0 */
function getFloatBits({ format, type }) {
  if ([GL.R32F, GL.RG32F, GL.RGB32F, GL.RGBA32F].some((sizedFormat) => sizedFormat === format)) return 32;
  const halfFloatFormats = [GL.R16F, GL.RG16F, GL.RGB16F, GL.RGBA16F];
  if (halfFloatFormats.some((sizedFormat) => sizedFormat === format) || type === HALF_FLOAT_OES) return 16;
  return type === GL.FLOAT && (format === GL.RGBA || format === GL.RGB) ? 32 : 0;
}

/** @param {Storage} storage */
function isGuaranteed({ format, type }) {
  if (format === GL.RGBA) return type === GL.UNSIGNED_BYTE || getFloatBits({ format, type }) > 0;
  return (
    format === SRGB_ALPHA_EXT || format === GL.RGBA16F || format === GL.RGBA32F || format === GL.SRGB8_ALPHA8
  );
}

/** Returns the `readPixels` format and type that are guaranteed for a buffer of this component type.
 * @param {number} format @param {number} type */
function getGuaranteedReadFormat(format, type) {
  if (
    [GL.RED_INTEGER, GL.RG_INTEGER, GL.RGB_INTEGER, GL.RGBA_INTEGER].some(
      (integerFormat) => integerFormat === format,
    )
  ) {
    return [
      GL.RGBA_INTEGER,
      [GL.BYTE, GL.SHORT, GL.INT].some((signedType) => signedType === type) ? GL.INT : GL.UNSIGNED_INT,
    ];
  }
  const floatTypes = [GL.FLOAT, GL.HALF_FLOAT, HALF_FLOAT_OES, GL.UNSIGNED_INT_10F_11F_11F_REV];
  return [GL.RGBA, floatTypes.includes(type) ? GL.FLOAT : GL.UNSIGNED_BYTE];
}

/** @param {Recorder} recorder @returns {Hooks} */
export function createFramebufferHooks(recorder) {
  const { extensions, guaranteed_only: isGuaranteedOnly } = recorder.job.device;
  const hasExtension = (/** @type {string} */ name) => extensions.includes(name);
  const [canBlendFloat32, canFilterFloat32] = [
    hasExtension("EXT_float_blend"),
    hasExtension("OES_texture_float_linear"),
  ];
  const [canRenderFloat32, canRenderFloat16] = [
    hasExtension("WEBGL_color_buffer_float"),
    hasExtension("EXT_color_buffer_half_float"),
  ];
  if (canBlendFloat32 && canFilterFloat32 && canRenderFloat32 && canRenderFloat16 && !isGuaranteedOnly)
    return [];
  /** Whether `generateMipmap` succeeds, by WebGL version and float bits. @type {Record<number, boolean>[]} */
  const mipmapSupport = [
    { 32: canFilterFloat32, 16: hasExtension("OES_texture_half_float_linear") },
    {
      32: canFilterFloat32 && hasExtension("EXT_color_buffer_float"),
      16: canRenderFloat16 || hasExtension("EXT_color_buffer_float"),
    },
  ];
  /** @type {WeakMap<object, Storage>} */
  const storages = new WeakMap();
  /** @type {WeakMap<object, Map<number, object>>} */
  const attachments = new WeakMap();
  /** @type {Record<number, number>} */
  const bindingByTarget = {
    [GL.TEXTURE_2D]: GL.TEXTURE_BINDING_2D,
    [GL.TEXTURE_3D]: GL.TEXTURE_BINDING_3D,
    [GL.TEXTURE_2D_ARRAY]: GL.TEXTURE_BINDING_2D_ARRAY,
    [GL.RENDERBUFFER]: GL.RENDERBUFFER_BINDING,
  };

  /** @param {Context} context @param {number} target */
  const getBoundObject = ({ raw }, target) =>
    raw.getParameter(bindingByTarget[target] ?? GL.TEXTURE_BINDING_CUBE_MAP);
  /** @param {(args: any[]) => Storage} getStorage @returns {Hook} */
  const trackStorage = (getStorage) => (context, args, next) => {
    next(context, args);
    const object = getBoundObject(context, args[0]);
    if (object) storages.set(object, getStorage(args));
  };
  /** @param {number} objectIndex the index of the texture or renderbuffer argument @returns {Hook} */
  const trackAttachment = (objectIndex) => (context, args, next) => {
    next(context, args);
    const isReadTarget = args[0] === GL.READ_FRAMEBUFFER && context.version === 2;
    const framebuffer = isReadTarget
      ? context.raw.getParameter(GL.READ_FRAMEBUFFER_BINDING)
      : context.framebuffer;
    if (!framebuffer) return;
    const objectByPoint = attachments.get(framebuffer) ?? new Map();
    attachments.set(framebuffer, objectByPoint);
    if (args[objectIndex]) objectByPoint.set(args[1], args[objectIndex]);
    else objectByPoint.delete(args[1]);
  };
  /** @param {Context} context @returns {[number, object][]} */
  const listAttachments = ({ framebuffer }) => [...((framebuffer && attachments.get(framebuffer)) ?? [])];
  /** @param {Context} context */
  const listColorStorages = (context) =>
    listAttachments(context)
      .filter(([point]) => point >= GL.COLOR_ATTACHMENT0 && point < GL.DEPTH_ATTACHMENT)
      .flatMap(([, object]) => storages.get(object) ?? []);

  /** Returns the device's status for the bound framebuffer, or 0 to defer to the host. WebGL 2 enables no
   * rendering implicitly, and guarantees every combination of attachments.
   * @param {Context} context */
  function getIncompleteStatus(context) {
    if (context.version === 2 || !context.framebuffer) return 0;
    const colorStorages = listColorStorages(context);
    if (
      colorStorages
        .map(getFloatBits)
        .some((bits) => (bits === 32 && !canRenderFloat32) || (bits === 16 && !canRenderFloat16))
    ) {
      return GL.FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
    }
    const hasStencilAttachment = listAttachments(context).some(([point]) => point === GL.STENCIL_ATTACHMENT);
    return isGuaranteedOnly &&
      (hasStencilAttachment || !colorStorages.length || !colorStorages.every(isGuaranteed))
      ? GL.FRAMEBUFFER_UNSUPPORTED
      : 0;
  }
  /** @type {Hook} */
  const requireComplete = (context, args, next) =>
    getIncompleteStatus(context)
      ? recorder.failCall(context, GL.INVALID_FRAMEBUFFER_OPERATION)
      : next(context, args);
  /** @param {WebGL2RenderingContext} raw */
  const getReadFormat = (raw) =>
    getGuaranteedReadFormat(
      raw.getParameter(GL.IMPLEMENTATION_COLOR_READ_FORMAT),
      raw.getParameter(GL.IMPLEMENTATION_COLOR_READ_TYPE),
    );

  return [
    [["texImage2D"], trackStorage((args) => ({ format: args[2], type: args[args.length === 6 ? 4 : 7] }))],
    [["copyTexImage2D"], trackStorage((args) => ({ format: args[2], type: GL.UNSIGNED_BYTE }))],
    [/^(texImage3D|texStorage|renderbufferStorageM)/, trackStorage((args) => ({ format: args[2], type: 0 }))],
    [["renderbufferStorage"], trackStorage((args) => ({ format: args[1], type: 0 }))],
    [["framebufferTexture2D", "framebufferRenderbuffer"], trackAttachment(3)],
    [["framebufferTextureLayer"], trackAttachment(2)],
    [
      ["generateMipmap"],
      (context, args, next) => {
        const storage = storages.get(getBoundObject(context, args[0]));
        const isRejected = storage && mipmapSupport[context.version - 1][getFloatBits(storage)] === false;
        return isRejected ? recorder.failCall(context, GL.INVALID_OPERATION) : next(context, args);
      },
    ],
    [DRAW_METHODS, requireComplete],
    [CLEAR_METHODS, requireComplete],
    [/^(readPixels|copyTex)/, requireComplete],
    [
      ["checkFramebufferStatus"],
      (context, args, next) => {
        const nativeValue = next(context, args);
        return (nativeValue === GL.FRAMEBUFFER_COMPLETE && getIncompleteStatus(context)) || nativeValue;
      },
    ],
    [
      DRAW_METHODS,
      (context, args, next) => {
        const hasUnblendableTarget =
          !canBlendFloat32 &&
          context.framebuffer &&
          listColorStorages(context).some((storage) => getFloatBits(storage) === 32);
        const isComplete = () =>
          context.raw.checkFramebufferStatus(GL.FRAMEBUFFER) === GL.FRAMEBUFFER_COMPLETE;
        const isRejected = hasUnblendableTarget && context.raw.isEnabled(GL.BLEND) && isComplete();
        return isRejected ? recorder.failCall(context, GL.INVALID_OPERATION) : next(context, args);
      },
    ],
    [
      ["readPixels"],
      (context, args, next) => {
        const [format, type] = getGuaranteedReadFormat(args[4], args[5]);
        const isPacked = args[4] === GL.RGBA && args[5] === GL.UNSIGNED_INT_2_10_10_10_REV;
        const isRejected = isGuaranteedOnly && !isPacked && (format !== args[4] || type !== args[5]);
        return isRejected ? recorder.failCall(context, GL.INVALID_OPERATION) : next(context, args);
      },
    ],
    [
      ["getParameter"],
      (context, args, next) => {
        const nativeValue = next(context, args);
        const parameterIndex = [
          GL.IMPLEMENTATION_COLOR_READ_FORMAT,
          GL.IMPLEMENTATION_COLOR_READ_TYPE,
        ].indexOf(args[0]);
        return isGuaranteedOnly && nativeValue && parameterIndex >= 0
          ? getReadFormat(context.raw)[parameterIndex]
          : nativeValue;
      },
    ],
  ];
}
