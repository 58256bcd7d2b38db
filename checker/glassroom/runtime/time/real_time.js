// Waits in real time, with the native timers that are saved here before the virtual clock replaces them.

const [nativeSetTimeout, nativeClearTimeout] = [setTimeout.bind(globalThis), clearTimeout.bind(globalThis)];
const nativeRequestFrame = globalThis.requestAnimationFrame?.bind(globalThis);
const { postMessage } = MessagePort.prototype;
/** @type {(() => void)[]} */
const taskCallbacks = [];
/** @type {MessageChannel | undefined} */
let channel;

/** The timeout for one load or one Worker. It equals LOAD_TIMEOUT_SECONDS in execution/limits.py. */
export const LOAD_TIMEOUT_MS = 20_000;

const POLL_INTERVAL_MS = 5;
const TICK_MS = 250;
const MAX_TICK_MS = 1000; // The rest of a longer interval between two ticks counts as suspension.
const getRealTime = performance.now.bind(performance);
const { min } = Math;
let waitTimedOut = false;

/** Whether any `waitWithTimeout` or `waitUntil` in this realm has timed out. */
export const hasWaitTimedOut = () => waitTimedOut;

/** Like `setTimeout`, but excludes the time for which the tab, the process or the machine was suspended.
 * @param {() => void} callback @param {number} milliseconds @returns {() => void} cancels the timeout */
export function setActiveTimeout(callback, milliseconds) {
  let [remainingMs, lastTickTime] = [milliseconds, getRealTime()];
  const handleTick = () => {
    const now = getRealTime();
    remainingMs -= min(now - lastTickTime, MAX_TICK_MS);
    lastTickTime = now;
    if (remainingMs > 0) timerId = nativeSetTimeout(handleTick, min(remainingMs, TICK_MS));
    else callback();
  };
  let timerId = nativeSetTimeout(handleTick, min(remainingMs, TICK_MS));
  return () => nativeClearTimeout(timerId);
}

/** @param {number} milliseconds @returns {Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => nativeSetTimeout(resolve, milliseconds));

/** Resolves after the tasks that are already queued. @returns {Promise<void>} */
export function waitForNextTask() {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= () => taskCallbacks.shift()?.();
  Reflect.apply(postMessage, channel.port2, [null]);
  return new Promise((resolve) => taskCallbacks.push(resolve));
}

/** Resolves once the page has been laid out and its observers have been notified. */
export const waitForPaint = () =>
  new Promise((resolve) => nativeRequestFrame(() => nativeRequestFrame(resolve)));

/** Resolves with the value of `promise`, or with undefined if it rejects or is pending after `timeoutMs`.
 * @template T @param {Promise<T>} promise @returns {Promise<T | undefined>} */
export function waitWithTimeout(promise, timeoutMs = LOAD_TIMEOUT_MS) {
  return new Promise((resolve) => {
    const cancelTimeout = setActiveTimeout(() => {
      waitTimedOut = true;
      resolve(undefined);
    }, timeoutMs);
    promise.then(resolve, () => resolve(undefined)).then(cancelTimeout);
  });
}

/** Polls `condition` for up to LOAD_TIMEOUT_MS, and returns its last value. @param {() => boolean} condition */
export async function waitUntil(condition) {
  for (let elapsedMs = 0; !condition() && elapsedMs < LOAD_TIMEOUT_MS; elapsedMs += POLL_INTERVAL_MS)
    await sleep(POLL_INTERVAL_MS);
  waitTimedOut ||= !condition();
  return condition();
}

/** Resolves with the first event of any of `types`.
 * @param {EventTarget} target @param {string[]} types @returns {Promise<Event>} */
export function waitForEvent(target, types) {
  return new Promise((resolve) => {
    for (const type of types) target.addEventListener(type, resolve, { once: true });
  });
}
