// Types and constants that the runtime's modules share. `Job` and `Script` mirror execution/job.py.

/**
 * @typedef {object} Device
 * @property {number} pixel_ratio
 * @property {number} depth_bits
 * @property {number} point_size
 * @property {boolean} guaranteed_only
 * @property {number[]} versions
 * @property {string[]} extensions
 * @property {Record<string, number>} webgl1
 * @property {Record<string, number>} webgl2
 *
 * @typedef {object} Script A notebook cell or a .js file, which runs in a sandboxed Worker.
 * @property {string} code
 * @property {string} scene Source that declares `makeScene()`, or "".
 * @property {number} width
 * @property {number} height
 * @property {Record<string, string>} assets The files that it can fetch: base64 contents by name.
 * @property {boolean} plain Whether antialiasing and dithering are disabled (`disable_antialiasing` in Python).
 * @property {boolean} hold_clock Whether the first frame repeats until the script draws to its canvas.
 *
 * @typedef {{type: "click", selector: string, frame: number}} Click
 * @typedef {Click | {type: "resize", width: number, height: number, frame: number}} Action
 *
 * @typedef {object} Job
 * @property {Device} device
 * @property {Script | null} script Null if the program is a page.
 * @property {number} frame_count
 * @property {number} seed
 * @property {number} timeout_seconds
 * @property {number} max_calls
 * @property {number | null} max_shader_length In characters.
 * @property {number | null} max_vertices For one draw call.
 * @property {Record<string, number[]>[]} precision_formats For WebGL 1's two stages, then WebGL 2's.
 * @property {Record<string, Record<string, number[]>>} emulated_formats Compressed formats that Python decodes.
 * @property {string[]} disabled_extensions Extensions to treat as missing from the host.
 * @property {boolean} lose_context
 * @property {boolean} exclusive Whether no other job may run concurrently.
 * @property {number | null} skip_after See frame_skipper.js. Null disables skipping.
 * @property {Action[]} actions
 * @property {[realmId: number, callCount: number][]} realm_schedule How an earlier run interleaved its realms.
 * @property {[request: unknown[], response: any][]} driver_responses Python's precomputed driver responses.
 * @property {string} rpc_url Base URL for a page's driver requests and uploads. "" for a script.
 * @property {string | null} loop_pattern A shader that matches, and has no driver response, suspends all draw calls.
 * @property {number[]} probe_frame_indices Frames in which to call `getError` after every call.
 * @property {number[]} probe_call_indices Calls whose stack must be captured.
 * @property {[callIndex: number, unit: number, target: number][]} texture_overrides See texture_overrides.js.
 * @property {[callIndex: number, width: number, height: number, firstDarkLevel: number][]} mip_test_textures
 *   See mip_test_textures.js.
 * @property {boolean} detect_unreachable_objects Whether to report the objects that garbage collection frees.
 *
 * @typedef {{width: number, height: number, pixels: Uint8Array}} Screenshot RGBA, bottom row first.
 *
 * @typedef {object} Context The runtime's state for one WebGL context.
 * @property {number} id
 * @property {number} version
 * @property {HTMLCanvasElement | OffscreenCanvas} canvas
 * @property {WebGL2RenderingContext} raw The native methods, which bypass recording and hooks.
 * @property {() => [number, number]} getSize Returns the size of the drawing buffer.
 * @property {Record<string, number>} limits The device's limits, or the host's where those are stricter.
 * @property {Set<number>} pendingErrors GL errors that the program has not read yet.
 * @property {Map<string, object>} extensions The extensions that the program enabled.
 * @property {Set<string>} emulatedExtensions The subset of `extensions` that the runtime implements.
 * @property {object} generation A WeakMap key that is replaced when the context is restored.
 * @property {boolean} preserveDrawingBuffer As the program requested it.
 * @property {boolean} failIfMajorPerformanceCaveat As the program requested it.
 * @property {string} creationStack
 * @property {WebGLFramebuffer | null} framebuffer The draw framebuffer binding.
 * @property {boolean} hasDrawn Whether the program made any draw call.
 * @property {number} canvasDrawCount The number of draw calls and blits to the drawing buffer.
 * @property {boolean} wasPainted Whether the drawing buffer was ever written.
 * @property {boolean} changedSinceCapture Whether it was written since its last screenshot.
 * @property {boolean} changedSinceComposite Whether it was written since a browser would have composited it.
 * @property {boolean} needsClear Whether a browser would have cleared it by now.
 * @property {Screenshot | null} savedScreenshot Captured before it was cleared.
 *
 * @typedef {(context: Context, args: any[]) => any} CallHandler
 * @typedef {(context: Context, args: any[], next: CallHandler) => any} Hook
 * @typedef {[methodNames: string[] | RegExp, hook: Hook][]} Hooks Names omit any extension suffix.
 */

export const DRAW_METHODS = /^(multiD|d)raw(Range)?(Arrays|Elements)/;
export const CLEAR_METHODS = /^clear(Buffer\w+)?$/;

/** WebGL's constants. A program can shadow the constants on a context, but not these. */
export const GL = /** @type {typeof WebGL2RenderingContext & Record<string, number>} */ (
  globalThis.WebGL2RenderingContext
);
