// Skips rasterizing uncaptured frames, which is most of the cost of a heavy run. Their draw calls go to an empty
// viewport, where they raise the same GL errors. If a skipped frame is read after all, the recording gets an
// "undrawn" event, and Python reruns the job with skipping disabled.

import { toInt32Argument } from "../emulation/limits.js";
import { DRAW_METHODS, GL } from "./types.js";

/** @import { Recorder } from "./recorder.js" */
/** @import { Context, Hook, Hooks } from "./types.js" */
/**
 * @typedef {object} SkipState The state of one drawing buffer.
 * @property {number} lastClearedFrame The index of the last frame that replaced its contents.
 * @property {number} consecutiveClears The number of consecutive frames that had done so by then.
 * @property {boolean} hasSkippedDraws Whether its contents lack a draw call.
 * @property {Int32Array | null} savedViewport The program's viewport, while the empty one is set.
 */

const TIME_ELAPSED_EXT = 0x88bf;

export class FrameSkipper {
  /** Whether no screenshot follows the current frame. */
  isFrameUncaptured = false;
  /** @type {Map<Context, SkipState>} */
  #states = new Map();
  #recorder;
  #minConsecutiveClears;

  /** @param {Recorder} recorder */
  constructor(recorder) {
    this.#recorder = recorder;
    this.#minConsecutiveClears = recorder.job.skip_after ?? Number.POSITIVE_INFINITY;
  }

  /** @param {Context} context */
  #getState(context) {
    const existing = this.#states.get(context);
    const state = existing ?? {
      lastClearedFrame: 0,
      consecutiveClears: 0,
      hasSkippedDraws: false,
      savedViewport: null,
    };
    if (!existing) this.#states.set(context, state);
    return state;
  }

  /** @param {Context} context */
  #countConsecutiveClears(context) {
    const { lastClearedFrame, consecutiveClears } = this.#getState(context);
    return lastClearedFrame === this.#recorder.frameIndex ? consecutiveClears : 0;
  }

  /** @param {Context} context whose drawing buffer has just been cleared for a new frame */
  handleClear(context) {
    const [state, { frameIndex }] = [this.#getState(context), this.#recorder];
    const consecutiveClears = state.lastClearedFrame === frameIndex - 1 ? state.consecutiveClears + 1 : 1;
    Object.assign(state, { lastClearedFrame: frameIndex, consecutiveClears, hasSkippedDraws: false });
  }

  /** @param {Context} context whose drawing buffer is being read */
  handleRead(context) {
    const state = this.#getState(context);
    if (state.hasSkippedDraws) this.#recorder.writer.writeEvent("undrawn", {});
    state.hasSkippedDraws = false;
  }

  /** Call when the program can observe the output of `context`. No later frame of any context is skipped.
   * @param {Context} context */
  disableSkipping(context) {
    this.handleRead(context);
    this.restoreViewports();
    this.#minConsecutiveClears = Number.POSITIVE_INFINITY;
  }

  /** Call after the regular frames. Writes a "steady" event if a rerun can skip from its first frame. */
  recordSteadyState() {
    const paintedContexts = this.#recorder.contexts.filter((context) => context.wasPainted);
    if (
      Number.isFinite(this.#minConsecutiveClears) &&
      paintedContexts.length &&
      paintedContexts.every((context) => this.#countConsecutiveClears(context))
    )
      this.#recorder.writer.writeEvent("steady", {});
  }

  restoreViewports() {
    for (const [{ raw }, state] of this.#states) {
      if (state.savedViewport) Reflect.apply(raw.viewport, null, state.savedViewport);
      state.savedViewport = null;
    }
  }

  /** @param {Context} context */
  #zeroViewportIfSkipping(context) {
    if (
      !this.isFrameUncaptured ||
      context.framebuffer ||
      this.#countConsecutiveClears(context) < this.#minConsecutiveClears
    )
      return;
    const state = this.#getState(context);
    // A page can read an OffscreenCanvas from another thread, through its placeholder element.
    if (state.savedViewport || (!this.#recorder.job.script && context.canvas instanceof OffscreenCanvas))
      return;
    if (context.preserveDrawingBuffer) return;
    Object.assign(state, { savedViewport: context.raw.getParameter(GL.VIEWPORT), hasSkippedDraws: true });
    context.raw.viewport(0, 0, 0, 0);
  }

  /** @returns {Hooks} */
  createHooks() {
    /** @param {(context: Context, args: any[]) => unknown} callback @returns {Hook} */
    const runBefore = (callback) => (context, args, next) => {
      callback(context, args);
      return next(context, args);
    };
    return [
      [DRAW_METHODS, runBefore((context) => this.#zeroViewportIfSkipping(context))],
      [["viewport", "bindFramebuffer", "loseContext"], runBefore(() => this.restoreViewports())],
      [
        ["getParameter"],
        runBefore((_, args) => toInt32Argument(args, 0) === GL.VIEWPORT && this.restoreViewports()),
      ],
      [
        ["beginQuery"],
        runBefore((context, [target]) => target !== TIME_ELAPSED_EXT && this.disableSkipping(context)),
      ],
    ];
  }
}
