// For an experiment: replaces the specified textures with light ones whose smaller mip levels are dark. Where the
// image darkens, the texture was minified to those levels.

import { DRAW_METHODS, GL } from "../recorder/types.js";
import { getImageTargets, withDefaultUnpackState } from "./texture_overrides.js";

/** @import { Context, Hooks } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */

/** @param {Context} context @param {number} target
 * @param {number[]} layout width, height and first dark level */
function createTestTexture(context, target, [width, height, firstDarkLevel]) {
  const { raw } = context;
  const texture = raw.createTexture();
  raw.bindTexture(target, texture);
  raw.texParameteri(target, GL.TEXTURE_MIN_FILTER, GL.NEAREST_MIPMAP_NEAREST);
  withDefaultUnpackState(context, () => {
    for (let level = 0; Math.max(width, height) >> level; level++) {
      const [levelWidth, levelHeight] = [width, height].map((size) => Math.max(1, size >> level));
      const texels = new Uint8Array(
        new Uint32Array(levelWidth * levelHeight).fill(level < firstDarkLevel ? 0xffe6e6e6 : 0xff1e1e1e)
          .buffer,
      );
      for (const face of getImageTargets(target))
        raw.texImage2D(face, level, GL.RGBA, levelWidth, levelHeight, 0, GL.RGBA, GL.UNSIGNED_BYTE, texels);
    }
  });
  return texture;
}

/** @param {Recorder} recorder @returns {Hooks} */
export function createMipTestHooks({ job, writer }) {
  if (!job.mip_test_textures.length) return [];
  const layoutByCallIndex = new Map(
    job.mip_test_textures.map(([callIndex, ...layout]) => [callIndex, layout]),
  );
  /** @type {Map<object, {layout: number[], testTexture?: WebGLTexture}>} */
  const replacements = new Map();
  /** @type {Map<string, {context: Context, unit: number, target: number, original: WebGLTexture}>} */
  const bindings = new Map();

  return [
    [
      ["createTexture"],
      (context, args, next) => {
        const [texture, layout] = [next(context, args), layoutByCallIndex.get(writer.callIndex)];
        if (layout) replacements.set(texture, { layout });
        return texture;
      },
    ],
    [
      ["bindTexture"],
      (context, [target, original], next) => {
        next(context, [target, original]);
        const unit = context.raw.getParameter(GL.ACTIVE_TEXTURE);
        if (replacements.has(original))
          bindings.set(`${context.id} ${unit} ${target}`, { context, unit, target, original });
        else bindings.delete(`${context.id} ${unit} ${target}`);
      },
    ],
    [
      DRAW_METHODS,
      (context, args, next) => {
        const { raw, version } = context;
        const activeUnit = raw.getParameter(GL.ACTIVE_TEXTURE);
        const contextBindings = [...bindings.values()].filter((binding) => binding.context === context);
        const samplers = contextBindings.map(({ unit, target, original }) => {
          const replacement = /** @type {{layout: number[], testTexture?: WebGLTexture}} */ (
            replacements.get(original)
          );
          raw.activeTexture(unit);
          replacement.testTexture ??= createTestTexture(context, target, replacement.layout);
          raw.bindTexture(target, replacement.testTexture);
          const sampler = version === 2 && raw.getParameter(GL.SAMPLER_BINDING);
          if (sampler) raw.bindSampler(unit - GL.TEXTURE0, null);
          return sampler;
        });
        next(context, args);
        for (const [index, { unit, target, original }] of contextBindings.entries()) {
          raw.activeTexture(unit);
          raw.bindTexture(target, original);
          if (samplers[index]) raw.bindSampler(unit - GL.TEXTURE0, samplers[index]);
        }
        raw.activeTexture(activeUnit);
      },
    ],
  ];
}
