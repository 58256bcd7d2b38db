// Emulates the compressed formats that the host's GPU lacks. Python decodes each image, which is then uploaded as RGBA.

import { GL } from "../recorder/types.js";
import { withDefaultUnpackState } from "./texture_overrides.js";

/** @import { Context, Hook, Hooks, Job } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */

/** @param {Job} job @returns {Record<string, object>} each extension's prototype */
export function createCompressedExtensions(job) {
  return Object.fromEntries(
    Object.entries(job.emulated_formats).map(([extension, formats]) => {
      const constants = Object.fromEntries(
        Object.entries(formats).map(([name, [formatEnum]]) => [name, formatEnum]),
      );
      return [
        extension,
        { ...constants, ...(extension.endsWith("astc") && { getSupportedProfiles: () => ["ldr"] }) },
      ];
    }),
  );
}

/** @param {Uint8Array} bytes */
function encodeBase64(bytes) {
  let text = "";
  for (let offset = 0; offset < bytes.length; offset += 8192)
    text += String.fromCharCode(...bytes.subarray(offset, offset + 8192));
  return btoa(text);
}

/** @param {Recorder} recorder @returns {Hooks} */
export function createCompressedTextureHooks(recorder) {
  const { job, writer } = recorder;
  const formats = new Map(
    Object.entries(job.emulated_formats).flatMap(([extension, constants]) =>
      Object.entries(constants).map(([name, [formatEnum, blockWidth, blockHeight, blockBytes]]) => [
        formatEnum,
        { extension, name, blockWidth, blockHeight, blockBytes },
      ]),
    ),
  );
  /** @param {Context} context @param {number} formatEnum */
  const getEmulatedFormat = (context, formatEnum) => {
    const format = formats.get(formatEnum);
    return format && context.emulatedExtensions.has(format.extension) ? format : null;
  };
  const getSizedFormat = (/** @type {string} */ name) => (name.includes("SRGB") ? GL.SRGB8_ALPHA8 : GL.RGBA8);
  const reportUnsupported = (/** @type {string} */ feature) =>
    writer.writeEvent("shortfall", { what: feature, fatal: true });

  /** @type {WeakSet<WebGLTexture>} RGBA textures that must behave as compressed ones */
  const decodedTextures = new WeakSet();
  let hasDecodedTexture = false;
  /** @param {Context} context @param {number} target @returns {WebGLTexture} a placeholder object if none is bound */
  const getBoundTexture = ({ raw }, target) =>
    raw.getParameter(target === GL.TEXTURE_2D ? GL.TEXTURE_BINDING_2D : GL.TEXTURE_BINDING_CUBE_MAP) ?? {};

  /** @param {boolean} isFullImage false for a sub-image upload @returns {Hook} */
  const emulateUpload = (isFullImage) => (context, args, next) => {
    const [formatEnum, width, height, data, start = 0, length] = isFullImage
      ? [args[2], args[3], args[4], ...args.slice(6)]
      : [args[6], args[4], args[5], ...args.slice(7)];
    const [format, { raw, version }, [target, level]] = [
      getEmulatedFormat(context, formatEnum),
      context,
      args,
    ];
    if (!format) return next(context, args);
    if (
      !ArrayBuffer.isView(data) ||
      format.name.includes("SIGNED") ||
      (version === 1 && /SRGB/.test(format.name))
    ) {
      return reportUnsupported(`${format.name} for this upload`);
    }
    const elementSize = /** @type {any} */ (data).BYTES_PER_ELEMENT ?? 1;
    const byteLength = length ? length * elementSize : data.byteLength - start * elementSize;
    const expectedByteLength =
      Math.ceil(width / format.blockWidth) * Math.ceil(height / format.blockHeight) * format.blockBytes;
    if (byteLength !== expectedByteLength || start * elementSize + byteLength > data.byteLength)
      return recorder.failCall(context, GL.INVALID_VALUE);
    const isMisaligned = isFullImage
      ? [width << level, height << level].some((size) => size % 4)
      : args[2] % 4 || args[3] % 4;
    const isForbidden =
      (isMisaligned && format.name.includes("S3TC")) || (!isFullImage && format.name.includes("ETC1"));
    if (isForbidden) return recorder.failCall(context, GL.INVALID_OPERATION);

    const bytes = new Uint8Array(data.buffer, data.byteOffset + start * elementSize, byteLength);
    const request = ["decode", formatEnum, width | 0, height | 0, encodeBase64(bytes)];
    const response = byteLength ? recorder.getDriverResponse(request) : "";
    if (byteLength) writer.writeEvent("decode", { question: request });
    const pixels = response
      ? Uint8Array.from(atob(response), (character) => character.charCodeAt(0))
      : new Uint8Array(4 * width * height);
    decodedTextures.add(getBoundTexture(context, target));
    hasDecodedTexture = true;
    withDefaultUnpackState(context, () => {
      const internalFormat = version === 1 ? GL.RGBA : getSizedFormat(format.name);
      if (isFullImage)
        raw.texImage2D(target, level, internalFormat, width, height, 0, GL.RGBA, GL.UNSIGNED_BYTE, pixels);
      else
        raw.texSubImage2D(target, level, args[2], args[3], width, height, GL.RGBA, GL.UNSIGNED_BYTE, pixels);
    });
  };

  return [
    [["compressedTexImage2D"], emulateUpload(true)],
    [["compressedTexSubImage2D"], emulateUpload(false)],
    [
      ["texImage2D"],
      (context, args, next) => {
        if (hasDecodedTexture && !args[1]) decodedTextures.delete(getBoundTexture(context, args[0]));
        return next(context, args);
      },
    ],
    [
      ["generateMipmap"],
      (context, args, next) =>
        hasDecodedTexture &&
        [GL.TEXTURE_2D, GL.TEXTURE_CUBE_MAP].includes(args[0]) &&
        decodedTextures.has(getBoundTexture(context, args[0]))
          ? recorder.failCall(context, GL.INVALID_OPERATION)
          : next(context, args),
    ],
    [
      ["texStorage2D"],
      (context, args, next) => {
        const format = getEmulatedFormat(context, args[2]);
        return next(context, format ? args.with(2, getSizedFormat(format.name)) : args);
      },
    ],
    [
      ["compressedTexImage3D", "texStorage3D"],
      (context, args, next) => {
        const format = getEmulatedFormat(context, args[2]);
        return format ? reportUnsupported(`${format.name} in array textures`) : next(context, args);
      },
    ],
    [
      ["getParameter"],
      (context, args, next) => {
        const nativeValue = next(context, args);
        if (args[0] !== GL.COMPRESSED_TEXTURE_FORMATS || !nativeValue) return nativeValue;
        return Uint32Array.of(
          ...nativeValue,
          ...[...formats.keys()].filter((formatEnum) => getEmulatedFormat(context, formatEnum)),
        );
      },
    ],
  ];
}
