// Virtual time and seeded randomness, so that a run gives the same result on any host, at any speed.

import { getGlobal, interceptAccessor, interceptMethod } from "../recorder/wrappers.js";
import { createRandom } from "./random.js";

/** @import { StackTracer } from "../recorder/stacks.js" */

const MIN_LONG_TIMER_MS = 100;
const EPOCH_MS = Date.UTC(2030, 0, 1, 12);
// A program may busy-wait on the clock. After this many reads in one frame, each read advances it.
const MAX_FROZEN_READS = 10000;

/** Its constructor replaces this realm's timers, clocks and random number generators. */
export class VirtualClock {
  /** In milliseconds. */
  now = 0;
  #readCount = 0;
  #lastId = 0;
  /** @type {Map<number, (time: number) => void>} */
  #frameCallbacks = new Map();
  /** @type {Map<number, {dueTime: number, delay: number, isInterval: boolean, run: () => void}>} */
  #timers = new Map();

  #stackTracer;
  #onAnimationFrame;

  /** @param {number} seed @param {StackTracer} stackTracer
   * @param {() => void} onAnimationFrame called between a frame's timers and its animation callbacks, if any */
  constructor(seed, stackTracer, onAnimationFrame) {
    this.#stackTracer = stackTracer;
    this.#onAnimationFrame = onAnimationFrame;
    const scope = /** @type {any} */ (globalThis);
    const readTime = () => {
      if (++this.#readCount > MAX_FROZEN_READS) this.now += 0.01;
      return this.now;
    };
    /** @param {boolean} isInterval @param {any[]} args */
    const addTimer = (isInterval, [task, timeout, ...taskArgs]) => {
      const delay = Math.max(timeout | 0, 0);
      const run = typeof task === "function" ? () => task(...taskArgs) : () => new Function(task)();
      this.#timers.set(++this.#lastId, {
        dueTime: this.now + delay,
        delay,
        isInterval,
        run: stackTracer.wrapTask(run),
      });
      return this.#lastId;
    };
    const idleDeadline = {
      didTimeout: false,
      timeRemaining: () => Math.max(0, 10 - ++this.#readCount / 100),
    };
    /** @type {Record<string, (args: any[]) => unknown>} */
    const replacements = {
      setTimeout: (args) => addTimer(false, args),
      setInterval: (args) => addTimer(true, args),
      requestIdleCallback: ([task]) => addTimer(false, [task, 0, idleDeadline]),
      requestAnimationFrame: ([callback]) => this.requestFrame(callback),
      cancelAnimationFrame: ([id]) => this.cancelFrame(id),
    };
    for (const name of ["clearTimeout", "clearInterval", "cancelIdleCallback"])
      replacements[name] = ([id]) => void this.#timers.delete(Number(id));
    scope.requestAnimationFrame ??= scope.cancelAnimationFrame ??= () => {}; // A nested Worker may lack both.
    for (const [name, replacement] of Object.entries(replacements))
      interceptMethod(scope, name, (_, __, args) => replacement(args));

    interceptMethod(Performance.prototype, "now", readTime);
    interceptMethod(Date, "now", () => EPOCH_MS + Math.floor(readTime()));
    interceptAccessor(Performance.prototype, "timeOrigin", "get", () => EPOCH_MS);
    interceptAccessor(Event.prototype, "timeStamp", "get", () => this.now);
    interceptAccessor(getGlobal("AnimationTimeline.prototype"), "currentTime", "get", () => this.now);
    scope.Date = new Proxy(Date, {
      construct: (target, args, newTarget) =>
        Reflect.construct(target, args.length ? args : [Date.now()], newTarget),
    });
    Math.random = createRandom(seed);
    seedCrypto(createRandom(~seed));
  }

  /** @param {(time: number) => void} callback */
  requestFrame(callback) {
    this.#frameCallbacks.set(++this.#lastId, this.#stackTracer.wrapTask(callback));
    return this.#lastId;
  }

  /** @param {number} id */
  cancelFrame(id) {
    this.#frameCallbacks.delete(id);
  }

  /** Cancels every timer and animation callback. */
  cancelAll() {
    this.#frameCallbacks.clear();
    this.#timers.clear();
  }

  /** Makes every timer due `milliseconds` earlier, without changing `now`. @param {number} milliseconds */
  advanceTimers(milliseconds) {
    for (const timer of this.#timers.values()) timer.dueTime -= milliseconds;
  }

  /** Returns when the next task (0 for an animation callback) and the next long timeout are due, or Infinity. */
  getDueTimes() {
    let nextLongTimerTime = Number.POSITIVE_INFINITY;
    let nextTaskTime = this.#frameCallbacks.size ? 0 : nextLongTimerTime;
    for (const timer of this.#timers.values()) {
      nextTaskTime = Math.min(nextTaskTime, timer.dueTime);
      if (timer.delay >= MIN_LONG_TIMER_MS && !timer.isInterval)
        nextLongTimerTime = Math.min(nextLongTimerTime, timer.dueTime);
    }
    return { nextTaskTime, nextLongTimerTime };
  }

  /**
   * Advances to `time`. Runs each due timer once, however far the clock moved, and then each animation callback.
   * @param {number} time
   */
  async runFrame(time) {
    this.now = Math.max(time, this.now);
    this.#readCount = 0;
    const dueTimers = [...this.#timers].filter(([, timer]) => timer.dueTime <= this.now);
    for (const [id, timer] of dueTimers.sort((a, b) => a[1].dueTime - b[1].dueTime)) {
      if (!this.#timers.has(id)) continue;
      if (timer.isInterval) timer.dueTime = this.now + timer.delay;
      else this.#timers.delete(id);
      await timer.run();
    }
    if (this.#frameCallbacks.size) this.#onAnimationFrame();
    for (const [id, callback] of [...this.#frameCallbacks]) {
      if (this.#frameCallbacks.delete(id)) await callback(time);
    }
  }
}

/** @param {() => number} random */
function seedCrypto(random) {
  interceptMethod(Crypto.prototype, "getRandomValues", (native, self, args) => {
    const array = Reflect.apply(native, self, args);
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.set(bytes.map(() => random() * 256));
    return array;
  });
  interceptMethod(Crypto.prototype, "randomUUID", () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => Math.floor(random() * 16).toString(16)),
  );
}
