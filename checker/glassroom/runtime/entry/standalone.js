// The entry point of an exported cell: its globals on a real page, with no recorder and no virtual device.
// workspace/export.py builds that page.

import { installAssets } from "../sandbox/assets.js";
import { kit } from "../sandbox/kit.js";
import { createRandom } from "../time/random.js";

/** @import { Script } from "../recorder/types.js" */
/** @typedef {{fail: (message: string) => void, log: (message: string) => void}} PageOutput See export.html. */

// A GL error stays set until it is read, and frequent `getError` calls would change the program's performance.
const FIRST_ERROR_CHECK_MS = 1000;
const ERROR_NAMES = [
  "INVALID_ENUM",
  "INVALID_VALUE",
  "INVALID_OPERATION",
  "INVALID_FRAMEBUFFER_OPERATION",
  "OUT_OF_MEMORY",
];

/** Displays GL errors and link logs, since a phone has no visible console.
 * @param {any} gl @param {PageOutput} output */
function reportGlErrors(gl, output) {
  const { useProgram } = gl;
  /** @type {Set<WebGLProgram>} */
  const usedPrograms = new Set();
  gl.useProgram = (/** @type {WebGLProgram} */ program) => {
    if (program) usedPrograms.add(program);
    useProgram.call(gl, program);
  };
  const checkError = () => {
    const code = gl.getError();
    const errorName = ERROR_NAMES.find((name) => gl[name] === code);
    if (errorName) {
      output.fail(`A WebGL call raised ${errorName}, and was ignored.`);
      for (const program of usedPrograms) {
        if (!gl.isProgram(program) || gl.getProgramParameter(program, gl.LINK_STATUS)) continue;
        const shaderLogs = gl.getAttachedShaders(program).map(gl.getShaderInfoLog, gl);
        output.fail(
          ["A program did not link.", gl.getProgramInfoLog(program), ...shaderLogs].join("\n").trim(),
        );
      }
    }
    usedPrograms.clear();
  };
  setTimeout(checkError, FIRST_ERROR_CHECK_MS);
  document.documentElement.addEventListener("pointerup", checkError);
}

/** @param {Pick<Script, "plain" | "assets"> & {seed: number}} script @param {PageOutput} output */
export function setUpPage({ plain, assets, seed }, output) {
  const canvas = /** @type {any} */ (document.querySelector("canvas"));
  const { getContext } = canvas;
  let [failedApiName, hasContext] = ["", false];
  canvas.getContext = (/** @type {string} */ type, /** @type {object} */ options) => {
    const gl = getContext.call(canvas, type, plain ? { ...options, antialias: false } : options);
    if (!gl) failedApiName = type === "webgl2" ? "WebGL 2" : "WebGL";
    else if (!hasContext && gl.getError) {
      if (plain) gl.disable(gl.DITHER);
      reportGlErrors(gl, output);
    }
    hasContext ||= Boolean(gl);
    if (!hasContext)
      setTimeout(() => hasContext || output.fail(`This browser would not make a ${failedApiName} context.`));
    return gl;
  };
  canvas.addEventListener("webglcontextlost", () => output.fail("The WebGL context was lost."));
  canvas.addEventListener("webglcontextrestored", () => output.log("The WebGL context was restored."));

  for (const level of /** @type {const} */ (["log", "info", "warn", "error"])) {
    const native = console[level];
    console[level] = (...values) => {
      native(...values);
      output.log(
        values.map((value) => (value?.constructor === Object ? JSON.stringify(value) : value)).join(" "),
      );
    };
  }
  installAssets(assets);
  Math.random = createRandom(seed);
  Object.assign(document, { querySelector: () => canvas, getElementById: () => canvas });
  Object.assign(globalThis, { canvas, kit, scene: {} });
}
