// Intercepts context creation and canvas resizing, and applies the device's WebGL versions and maximum size.

import { GL } from "./types.js";
import { getGlobal, interceptAccessor, interceptMethod } from "./wrappers.js";

/** @import { Recorder } from "./recorder.js" */
/** @import { RecordingWriter } from "./recording_writer.js" */
/** @import { Context, Hooks } from "./types.js" */

/** @type {Record<string, number>} */
const VERSION_BY_CONTEXT_TYPE = {
  __proto__: /** @type {any} */ (null),
  webgl: 1,
  "experimental-webgl": 1,
  webgl2: 2,
};
const CONTEXT_IDS_PER_REALM = 1024;
const DEBUG_RENDERER_PARAMETERS = [0x9245, 0x9246]; // UNMASKED_VENDOR_WEBGL and UNMASKED_RENDERER_WEBGL.
const DIMENSIONS = /** @type {const} */ (["width", "height"]);

/** @param {Recorder} recorder @param {(context: Context) => void} onContextCreated */
export function interceptContextCreation(recorder, onContextCreated) {
  const { job, writer } = recorder;
  const prototypes = [WebGLRenderingContext.prototype, WebGL2RenderingContext.prototype];
  const nativeMethods = prototypes.map((prototype) => recorder.wrapPrototype(prototype));
  const sizeGetters = prototypes.map((prototype) =>
    ["Width", "Height"].map(
      (dimension) => Object.getOwnPropertyDescriptor(prototype, `drawingBuffer${dimension}`)?.get,
    ),
  );
  /** @type {WeakMap<object, Context>} */
  const contextByCanvas = new WeakMap();
  /** @type {WeakMap<object, Partial<Record<string, number>>>} what a clamped canvas still reports as its size */
  const unclampedSizes = new WeakMap();

  /** @param {any} gl @param {any} canvas @param {number} version @param {any} options @returns {Context} */
  function registerContext(gl, canvas, version, options) {
    const raw = Object.create(null);
    for (const [name, native] of nativeMethods[version - 1]) raw[name] = native.bind(gl);
    const [getWidth, getHeight] = sizeGetters[version - 1];
    /** @type {Context} */
    const context = {
      id: writer.realmId * CONTEXT_IDS_PER_REALM + recorder.contexts.length,
      version,
      canvas,
      raw,
      getSize: () => [getWidth?.call(gl), getHeight?.call(gl)],
      limits: clampLimitsToHost(raw, version, version === 1 ? job.device.webgl1 : job.device.webgl2),
      pendingErrors: new Set(),
      extensions: new Map(),
      emulatedExtensions: new Set(),
      generation: {},
      preserveDrawingBuffer: Boolean(options.preserveDrawingBuffer),
      failIfMajorPerformanceCaveat: Boolean(options.failIfMajorPerformanceCaveat),
      creationStack: recorder.stackTracer.captureStack(),
      hasDrawn: false,
      canvasDrawCount: 0,
      changedSinceComposite: false,
      savedScreenshot: null,
      framebuffer: null,
      changedSinceCapture: false,
      wasPainted: false,
      needsClear: false,
    };
    recorder.contexts.push(context);
    recorder.contextByObject.set(gl, context);
    contextByCanvas.set(canvas, context);
    if (job.script?.plain) raw.disable(GL.DITHER);
    const capabilities = {
      limits: context.limits,
      host_rounds: hasNativeMediump(raw),
      buffers: raw.getContextAttributes() ?? {},
    };
    writer.writeEvent("context", { context: context.id, version, ...capabilities });
    onContextCreated(context);
    return context;
  }

  for (const canvasClass of [globalThis.HTMLCanvasElement, globalThis.OffscreenCanvas]) {
    if (!canvasClass) continue;
    const prototype = /** @type {any} */ (canvasClass.prototype);
    const descriptors = Object.getOwnPropertyDescriptors(prototype);

    /** @param {Context} context @param {string} dimension */
    const clampCanvas = (context, dimension) => {
      const { canvas, limits } = context;
      const [size, maxSize] = [descriptors[dimension].get?.call(canvas), limits.MAX_VIEWPORT_DIMS];
      unclampedSizes.set(canvas, {
        ...unclampedSizes.get(canvas),
        [dimension]: size > maxSize ? size : undefined,
      });
      if (size <= maxSize) return;
      writer.writeEvent("refusal", { limit: "MAX_VIEWPORT_DIMS", asked: size, allowed: maxSize, code: 0 });
      descriptors[dimension].set?.call(canvas, maxSize);
    };

    interceptMethod(prototype, "getContext", (native, canvas, args) => {
      const [type, options] = [String(args[0]), Object(args[1])];
      const version = VERSION_BY_CONTEXT_TYPE[type];
      if (!version || contextByCanvas.has(canvas))
        return Reflect.apply(native, canvas, args.length ? [type, args[1]] : []);
      // Screenshots need a preserved drawing buffer. drawing_buffer.js clears it when a browser would.
      const forcedOptions = { preserveDrawingBuffer: true, failIfMajorPerformanceCaveat: false };
      const overrides = { ...forcedOptions, ...(job.script?.plain && { antialias: false }) };
      const nativeOptions = Object.create(options, Object.getOwnPropertyDescriptors(overrides));
      const deviceHasVersion = job.device.versions.includes(version);
      const gl = deviceHasVersion ? native.call(canvas, version === 1 ? "webgl" : type, nativeOptions) : null;
      if (!gl) {
        const hostHasVersion =
          deviceHasVersion && native.call(createCanvasLike(canvas), version === 1 ? "webgl" : type);
        if (deviceHasVersion && !hostHasVersion)
          recorder.abortRun("no-webgl", `This browser failed to create a WebGL ${version} context.`);
        if (!deviceHasVersion)
          writer.writeEvent("no-context", { version, stack: recorder.stackTracer.captureStack() });
        return null;
      }
      const context = registerContext(gl, canvas, version, options);
      for (const dimension of DIMENSIONS) clampCanvas(context, dimension);
      recordSizeChange(writer, context);
      recorder.recordCall(writer.internString("getContext"), context, [type], gl);
      return gl;
    });

    /** @param {object} canvas @param {string} dimension @param {unknown} value */
    const handleResize = (canvas, dimension, value) => {
      const context = contextByCanvas.get(canvas);
      if (!context) return;
      clampCanvas(context, dimension);
      recordSizeChange(writer, context);
      context.changedSinceCapture = context.wasPainted;
      recorder.recordCall(writer.internString(`canvas.${dimension}`), context, [value], undefined);
    };
    for (const dimension of DIMENSIONS) {
      interceptAccessor(
        prototype,
        dimension,
        "get",
        (native, canvas) => unclampedSizes.get(canvas)?.[dimension] ?? native.call(canvas),
      );
      interceptAccessor(prototype, dimension, "set", (native, canvas, [value]) => {
        native.call(canvas, value);
        handleResize(canvas, dimension, value);
      });
    }
    for (const name of prototype === OffscreenCanvas.prototype
      ? []
      : ["setAttribute", "setAttributeNS", "removeAttribute"]) {
      interceptMethod(getGlobal("Element.prototype"), name, (native, element, args) => {
        Reflect.apply(native, element, args);
        const attribute =
          contextByCanvas.has(element) && String(args[Number(name.endsWith("NS"))]).toLowerCase();
        if (attribute === "width" || attribute === "height")
          handleResize(element, attribute, descriptors[attribute].get?.call(element));
      });
    }
  }
}

/** Returns a canvas of the same class as `canvas`, which has no context yet. @param {object} canvas */
function createCanvasLike(canvas) {
  return canvas instanceof OffscreenCanvas ? new OffscreenCanvas(1, 1) : document.createElement("canvas");
}

/**
 * A device cannot exceed the host's limits. Python compares the result with `deviceLimits`.
 * @param {WebGL2RenderingContext} raw @param {number} version @param {Record<string, number>} deviceLimits
 */
function clampLimitsToHost(raw, version, deviceLimits) {
  const limits = { ...deviceLimits };
  for (const name of Object.keys(limits)) {
    // In WebGL 1 these queries need an extension, and the program could detect that it was enabled.
    if (version === 1 && (name === "MAX_DRAW_BUFFERS" || name === "MAX_COLOR_ATTACHMENTS")) continue;
    const value = raw.getParameter(GL[name]);
    const hostLimit = typeof value === "number" ? value : Math.min(...(value ?? []));
    limits[name] = (name.endsWith("ALIGNMENT") ? Math.max : Math.min)(limits[name], hostLimit);
  }
  return limits;
}

/** Whether the host computes mediump with less precision than highp. SwiftShader only reports that it does.
 * @param {WebGL2RenderingContext} raw */
function hasNativeMediump(raw) {
  if ((raw.getShaderPrecisionFormat(GL.FRAGMENT_SHADER, GL.MEDIUM_FLOAT)?.precision ?? 23) >= 23)
    return false;
  const debugInfo = raw.getExtension("WEBGL_debug_renderer_info");
  return !(debugInfo && /SwiftShader/.test(raw.getParameter(debugInfo.UNMASKED_RENDERER_WEBGL)));
}

/** @type {WeakMap<Context, string>} */
const recordedSizes = new WeakMap();

/** @param {RecordingWriter} writer @param {Context} context */
function recordSizeChange(writer, context) {
  const [width, height] = context.getSize();
  if (recordedSizes.get(context) !== `${width} ${height}`) writer.writeEvent("size", { width, height });
  recordedSizes.set(context, `${width} ${height}`);
}

/** @param {RecordingWriter} writer @returns {Hooks} */
export function createContextHooks(writer) {
  return [
    [
      ["viewport"],
      (context, args, next) => {
        recordSizeChange(writer, context); // A page can also resize a canvas in ways that are not intercepted.
        return next(context, args);
      },
    ],
    [
      ["getContextAttributes"],
      (context, args, next) => {
        const attributes = next(context, args);
        const { preserveDrawingBuffer, failIfMajorPerformanceCaveat } = context;
        return attributes && { ...attributes, preserveDrawingBuffer, failIfMajorPerformanceCaveat };
      },
    ],
    [
      ["getParameter"],
      (context, args, next) => {
        // `hasNativeMediump` may have enabled this extension, which the program must still enable for itself.
        const isDisabled =
          DEBUG_RENDERER_PARAMETERS.includes(args[0]) && !context.extensions.has("WEBGL_debug_renderer_info");
        return next(context, isDisabled ? [GL.NONE] : args);
      },
    ],
  ];
}
