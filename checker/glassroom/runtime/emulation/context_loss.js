// Context loss and restoration, requested by the program or by the job. Their events arrive in real time, and
// the virtual clock waits for them.

import { GL } from "../recorder/types.js";
import { interceptMethod } from "../recorder/wrappers.js";
import { waitWithTimeout } from "../time/real_time.js";

/** @import { Context, Hooks } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */

const { addEventListener } = EventTarget.prototype;
const EVENT_TIMEOUT_MS = 3000;

export class ContextLoss {
  /** Whether the program has added a `webglcontextlost` listener to any target. */
  hasLossListener = false;
  /** @type {WeakMap<Context, Event>} each lost context's `webglcontextlost` event */
  #lossEvents = new WeakMap();
  /** @type {WeakMap<Context, WEBGL_lose_context>} cached because a lost context returns no extensions */
  #loseContextExtensions = new WeakMap();
  #recorder;
  #addPending;

  /** @param {Recorder} recorder @param {(work: Promise<unknown>) => unknown} addPending */
  constructor(recorder, addPending) {
    this.#recorder = recorder;
    this.#addPending = addPending;
    interceptMethod(EventTarget.prototype, "addEventListener", (native, self, args) => {
      this.hasLossListener ||= args[0] === "webglcontextlost";
      return Reflect.apply(native, self, args);
    });
  }

  /** Call before the program can add listeners of its own. @param {Context} context */
  watchContext(context) {
    const canvas = /** @type {EventTarget} */ (context.canvas);
    addEventListener.call(canvas, "webglcontextlost", (event) => this.#lossEvents.set(context, event));
    canvas.addEventListener("webglcontextrestored", () => {
      this.#lossEvents.delete(context);
      for (const collection of [context.pendingErrors, context.extensions, context.emulatedExtensions])
        collection.clear();
      Object.assign(context, {
        framebuffer: null,
        needsClear: false,
        changedSinceCapture: context.wasPainted,
        generation: {},
      });
      if (this.#recorder.job.script?.plain) context.raw.disable(GL.DITHER);
      this.#recorder.writer.writeEvent("restored", { context: context.id });
    });
  }

  /** @param {Context} context @param {boolean} isLosing */
  #expectEvent(context, isLosing) {
    // A context can be restored only if the program called preventDefault on its loss event.
    if (isLosing ? context.raw.isContextLost() : !this.#lossEvents.get(context)?.defaultPrevented) return;
    const eventType = isLosing ? "webglcontextlost" : "webglcontextrestored";
    const event = new Promise((resolve) =>
      addEventListener.call(context.canvas, eventType, resolve, { once: true }),
    );
    this.#addPending(waitWithTimeout(event, EVENT_TIMEOUT_MS));
  }

  /** @returns {Hooks} */
  createHooks() {
    return ["loseContext", "restoreContext"].map((name) => [
      [name],
      (context, args, next) => {
        this.#expectEvent(context, name === "loseContext");
        return next(context, args);
      },
    ]);
  }

  /** @param {Context} context @param {() => Promise<void>} waitForIdle */
  async loseContext(context, waitForIdle) {
    const extension = context.raw.getExtension("WEBGL_lose_context");
    if (!extension) return;
    this.#loseContextExtensions.set(context, extension);
    this.#expectEvent(context, true);
    extension.loseContext();
    await waitForIdle();
  }

  /** Restores a context that `loseContext` lost, if the program called preventDefault on the event.
   * @param {Context} context @param {() => Promise<void>} waitForIdle */
  async restoreContext(context, waitForIdle) {
    const extension = this.#loseContextExtensions.get(context);
    this.#loseContextExtensions.delete(context);
    if (!extension || !this.#lossEvents.get(context)?.defaultPrevented) return;
    this.#expectEvent(context, false);
    extension.restoreContext();
    await waitForIdle();
  }
}
