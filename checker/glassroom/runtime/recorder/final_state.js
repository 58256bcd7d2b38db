// Inspects the end of a run: each canvas's displayed size, unreachable objects, and what unload handlers do.

import { isComposited } from "./drawing_buffer.js";

/** @import { Recorder } from "./recorder.js" */
/** @import { Hooks } from "./types.js" */

const scope = /** @type {any} */ (globalThis);
/** Defined only if the host started V8 with --expose-gc. @type {(() => void) | undefined} */
const collectGarbage = scope.gc;
scope.gc = undefined;

/** Returns the size of the content box of `element` in device pixels. A browser rounds each edge separately.
 * @param {any} element @returns {number[]} */
export function getDevicePixelSize(element) {
  const box = element.getBoundingClientRect?.();
  if (!box) return [0, 0];
  const style = scope.getComputedStyle?.(element) ?? {};
  /** @param {string} side @param {number} inwardSign */
  const getEdge = (side, inwardSign) => {
    const [border, padding] = [style[`border${side}Width`], style[`padding${side}`]].map(Number.parseFloat);
    return Math.round(
      (box[side.toLowerCase()] + inwardSign * (border + padding || 0)) * scope.devicePixelRatio,
    );
  };
  return [
    Math.max(0, getEdge("Right", -1) - getEdge("Left", 1)),
    Math.max(0, getEdge("Bottom", -1) - getEdge("Top", 1)),
  ];
}

export class FinalStateInspector {
  /** @type {[id: number, reference: WeakRef<object>][]} */
  #createdObjects = [];
  /** @type {string[] | null} the stacks of `loseContext` calls in unload handlers; null until those run */
  #unloadStacks = null;
  #recorder;

  /** @param {Recorder} recorder */
  constructor(recorder) {
    this.#recorder = recorder;
  }

  /** @returns {Hooks} */
  createHooks() {
    const { job, writer } = this.#recorder;
    return [
      [
        job.detect_unreachable_objects
          ? /^create(Buffer|Texture|Renderbuffer|Framebuffer|Program|VertexArray)$/
          : [],
        (context, args, next) => {
          const object = next(context, args);
          if (object) this.#createdObjects.push([writer.getObjectId(object), new WeakRef(object)]);
          return object;
        },
      ],
      [
        ["loseContext"],
        (context, args, next) =>
          this.#unloadStacks
            ? void this.#unloadStacks.push(this.#recorder.stackTracer.captureStack())
            : next(context, args),
      ],
    ];
  }

  /** Call this last, in a task of its own.
   * @param {boolean} hasLossListener whether the program listens for `webglcontextlost`
   * @param {number[]} [placeholderSize] the displayed size of a transferred canvas, in device pixels */
  recordFinalState(hasLossListener, placeholderSize) {
    const { contexts, writer } = this.#recorder;
    for (const { id, canvas, raw } of contexts) {
      const [width, height] =
        (canvas instanceof OffscreenCanvas && isComposited(canvas) && placeholderSize) ||
        getDevicePixelSize(canvas);
      writer.writeEvent("screen", {
        context: id,
        width,
        height,
        lost: raw.isContextLost(),
        heeded: hasLossListener,
      });
    }
    if (this.#createdObjects.length && collectGarbage) {
      collectGarbage();
      const unreachableIds = this.#createdObjects
        .filter(([, reference]) => !reference.deref())
        .map(([id]) => id);
      writer.writeEvent("dropped", { objects: unreachableIds });
    }
    const stacks = /** @type {string[]} */ ([]);
    this.#unloadStacks = stacks;
    writer.isPaused = true;
    for (const type of ["beforeunload", "pagehide", "unload"]) dispatchEvent(new Event(type));
    writer.isPaused = false;
    for (const stack of stacks) writer.writeEvent("unload", { stack });
  }
}
