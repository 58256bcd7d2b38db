// For an experiment: binds a solid-color texture during the specified draw calls, to test whether the image
// depends on the texture that the program had bound.

import { DRAW_METHODS, GL } from "../recorder/types.js";

/** @import { Context, Hooks } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */

/** Returns the `texImage2D` targets of a 2D or cube map `target`. @param {number} target */
export function getImageTargets(target) {
  if (target === GL.TEXTURE_2D) return [target];
  return [0, 1, 2, 3, 4, 5].map((face) => GL.TEXTURE_CUBE_MAP_POSITIVE_X + face);
}

/** Calls `upload` with the default unpack state, and then restores the program's.
 * @param {Context} context @param {() => void} upload */
export function withDefaultUnpackState({ raw, version }, upload) {
  const webgl2Parameters = [GL.UNPACK_ROW_LENGTH, GL.UNPACK_SKIP_PIXELS, GL.UNPACK_SKIP_ROWS];
  const parameters = [GL.UNPACK_ALIGNMENT, GL.UNPACK_FLIP_Y_WEBGL, GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL];
  const savedValues = [...parameters, ...(version === 2 ? webgl2Parameters : [])].map((parameter) => [
    parameter,
    raw.getParameter(parameter),
  ]);
  const buffer = version === 2 && raw.getParameter(GL.PIXEL_UNPACK_BUFFER_BINDING);
  for (const [parameter] of savedValues)
    raw.pixelStorei(parameter, parameter === GL.UNPACK_ALIGNMENT ? 4 : 0);
  if (buffer) raw.bindBuffer(GL.PIXEL_UNPACK_BUFFER, null);
  upload();
  if (buffer) raw.bindBuffer(GL.PIXEL_UNPACK_BUFFER, buffer);
  for (const [parameter, value] of savedValues) raw.pixelStorei(parameter, value);
}

/** @param {Recorder} recorder @returns {Hooks} */
export function createTextureOverrideHooks({ job, writer }) {
  if (!job.texture_overrides.length) return [];
  const overridesByCallIndex = Map.groupBy(job.texture_overrides, ([callIndex]) => callIndex);
  const color = Uint8Array.of(250, 140, 200, 90);
  /** @type {Map<number, number>} */
  const bindingByTarget = new Map([
    [GL.TEXTURE_2D, GL.TEXTURE_BINDING_2D],
    [GL.TEXTURE_CUBE_MAP, GL.TEXTURE_BINDING_CUBE_MAP],
    [GL.TEXTURE_3D, GL.TEXTURE_BINDING_3D],
    [GL.TEXTURE_2D_ARRAY, GL.TEXTURE_BINDING_2D_ARRAY],
  ]);
  /** @type {Map<string, WebGLTexture>} */
  const overrideTextures = new Map();

  /** @param {Context} context @param {number} target */
  function bindOverrideTexture({ id, raw }, target) {
    const cachedTexture = overrideTextures.get(`${id} ${target}`);
    const texture = cachedTexture ?? raw.createTexture();
    raw.bindTexture(target, texture);
    if (cachedTexture) return;
    overrideTextures.set(`${id} ${target}`, texture);
    if (target === GL.TEXTURE_3D || target === GL.TEXTURE_2D_ARRAY) {
      raw.texImage3D(target, 0, GL.RGBA, 1, 1, 1, 0, GL.RGBA, GL.UNSIGNED_BYTE, color);
      return;
    }
    for (const face of getImageTargets(target)) {
      raw.texImage2D(face, 0, GL.RGBA, 1, 1, 0, GL.RGBA, GL.UNSIGNED_BYTE, color);
    }
  }

  return [
    [
      DRAW_METHODS,
      (context, args, next) => {
        const { raw } = context;
        const activeUnit = raw.getParameter(GL.ACTIVE_TEXTURE);
        const savedBindings = (overridesByCallIndex.get(writer.callIndex) ?? []).map(([, unit, target]) => {
          raw.activeTexture(GL.TEXTURE0 + unit);
          const original = raw.getParameter(bindingByTarget.get(target) ?? 0);
          withDefaultUnpackState(context, () => bindOverrideTexture(context, target));
          return { unit, target, original };
        });
        next(context, args);
        for (const { unit, target, original } of savedBindings.reverse()) {
          raw.activeTexture(GL.TEXTURE0 + unit);
          raw.bindTexture(target, original);
        }
        raw.activeTexture(activeUnit);
      },
    ],
  ];
}
