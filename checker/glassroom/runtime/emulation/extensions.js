// Exposes exactly the device's extensions. Hides the host's others, and emulates some that the host lacks.

/** @import { Context, Hooks } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */

/** The extensions that only WebGL 1 has, and those that only WebGL 2 has. */
const VERSION_SPECIFIC_EXTENSIONS = [
  `ANGLE_instanced_arrays EXT_blend_minmax EXT_disjoint_timer_query EXT_frag_depth EXT_sRGB
   EXT_shader_texture_lod OES_element_index_uint OES_fbo_render_mipmap OES_standard_derivatives
   OES_texture_float OES_texture_half_float OES_texture_half_float_linear OES_vertex_array_object
   WEBGL_color_buffer_float WEBGL_depth_texture WEBGL_draw_buffers`,
  `EXT_color_buffer_float EXT_conservative_depth EXT_disjoint_timer_query_webgl2 EXT_render_snorm
   EXT_texture_norm16 NV_shader_noperspective_interpolation OES_draw_buffers_indexed OES_sample_variables
   OES_shader_multisample_interpolation OVR_multiview2 WEBGL_clip_cull_distance WEBGL_provoking_vertex
   WEBGL_render_shared_exponent WEBGL_stencil_texturing`,
].map((names) => new Set(names.split(/\s+/)));

/**
 * @param {Recorder} recorder
 * @param {Record<string, object>} alwaysEmulated prototypes of extensions that are emulated on every host
 * @param {Record<string, object>} fallbacks prototypes of extensions that are emulated if the host lacks them
 * @returns {Hooks}
 */
export function createExtensionHooks(recorder, alwaysEmulated, fallbacks) {
  const { device, disabled_extensions: disabledExtensions } = recorder.job;
  /** @param {Context} context */
  const listDeviceExtensions = ({ version }) =>
    device.extensions.filter((name) => !VERSION_SPECIFIC_EXTENSIONS[2 - version].has(name));
  /** @param {Context} context @param {string} name */
  const isNative = ({ raw }, name) =>
    !Object.hasOwn(alwaysEmulated, name) &&
    !disabledExtensions.includes(name) &&
    Boolean(raw.getSupportedExtensions()?.includes(name));
  const emulatedPrototypes = new Map(Object.entries({ ...alwaysEmulated, ...fallbacks }));

  return [
    [
      ["getSupportedExtensions"],
      (context, args, next) =>
        next(context, args) &&
        listDeviceExtensions(context).filter(
          (name) => emulatedPrototypes.has(name) || isNative(context, name),
        ),
    ],
    [
      ["getExtension"],
      (context, args, next) => {
        const requestedName = String(args[0]).toLowerCase();
        const name = listDeviceExtensions(context).find(
          (candidate) => candidate.toLowerCase() === requestedName,
        );
        if (!name || context.raw.isContextLost()) return null;
        const prototype = emulatedPrototypes.get(name);
        let extension = context.extensions.get(name);
        if (!extension && isNative(context, name)) extension = next(context, [name]);
        else if (!extension && prototype) {
          extension = Object.create(prototype);
          context.emulatedExtensions.add(name);
        }
        if (!extension) {
          recorder.writer.writeEvent("shortfall", { what: name, fatal: false });
          return null;
        }
        context.extensions.set(name, extension);
        recorder.contextByObject.set(extension, context);
        recorder.wrapPrototype(Object.getPrototypeOf(extension));
        return extension;
      },
    ],
  ];
}
