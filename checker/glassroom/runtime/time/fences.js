// Fences and queries on the virtual clock: each is complete from the next frame on, whatever the host's speed.

import { GL } from "../recorder/types.js";
import { sleep, waitForNextTask } from "./real_time.js";

/** @import { Recorder } from "../recorder/recorder.js" */
/** @import { Context, Hook, Hooks } from "../recorder/types.js" */

// In a browser, polling without yielding hangs. Here it ends after this many polls, so that it can be analyzed.
const MAX_POLLS = 1000;
const MAX_QUERY_WAITS = 2000;

/** @param {Recorder} recorder @param {(work: Promise<unknown>) => unknown} addPending @returns {Hooks} */
export function createFenceHooks(recorder, addPending) {
  /** @type {WeakMap<object, {frameIndex: number, pollCount: number}>} by fence or query */
  const submissions = new WeakMap();
  /** @type {WeakMap<Context, Map<number, WebGLQuery>>} by query target */
  const activeQueries = new WeakMap();

  const markSubmitted = (/** @type {object} */ fenceOrQuery) =>
    submissions.set(fenceOrQuery, { frameIndex: recorder.frameIndex, pollCount: 0 });
  /** @param {object} fenceOrQuery */
  function pollCompletion(fenceOrQuery) {
    const submission = submissions.get(fenceOrQuery);
    if (!submission || submission.frameIndex < recorder.frameIndex) return true;
    // A program may also yield through a MessageChannel, and so poll again within the same frame.
    if (++submission.pollCount === 2 && fenceOrQuery instanceof WebGLSync)
      addPending(waitForNextTask().then(() => submissions.delete(fenceOrQuery)));
    return submission.pollCount > MAX_POLLS;
  }
  /** Unlike a fence, a query has a result, so the virtual clock waits for the native query.
   * @param {Context} context @param {WebGLQuery} query */
  async function waitForQueryResult({ raw }, query) {
    for (let waitCount = 0; waitCount < MAX_QUERY_WAITS; waitCount++) {
      await sleep(0);
      const wasRestarted = !submissions.has(query);
      if (wasRestarted || !raw.isQuery(query) || raw.getQueryParameter(query, GL.QUERY_RESULT_AVAILABLE))
        return;
      raw.flush();
    }
  }
  /** @param {number} parameter @param {unknown} completeValue @param {unknown} pendingValue @returns {Hook} */
  const overrideStatus = (parameter, completeValue, pendingValue) => (context, args, next) => {
    const nativeValue = next(context, args);
    if (args[1] !== parameter || nativeValue === null) return nativeValue;
    return pollCompletion(args[0]) ? completeValue : pendingValue;
  };

  return [
    [
      ["fenceSync"],
      (context, args, next) => {
        const fence = next(context, args);
        if (fence) markSubmitted(fence);
        return fence;
      },
    ],
    [["getSyncParameter"], overrideStatus(GL.SYNC_STATUS, GL.SIGNALED, GL.UNSIGNALED)],
    [
      ["clientWaitSync"],
      (context, args, next) => {
        const hasTimeout = args[2] >= 1;
        const nativeStatus = next(context, hasTimeout ? args.with(2, 0) : args);
        if (hasTimeout) recorder.failCall(context, GL.INVALID_OPERATION);
        if (hasTimeout || nativeStatus === GL.WAIT_FAILED) return GL.WAIT_FAILED;
        return pollCompletion(args[0]) ? GL.ALREADY_SIGNALED : GL.TIMEOUT_EXPIRED;
      },
    ],
    [
      ["getParameter"],
      (context, args, next) => {
        const nativeValue = next(context, args);
        return args[0] === GL.MAX_CLIENT_WAIT_TIMEOUT_WEBGL && nativeValue ? 0 : nativeValue;
      },
    ],
    [
      ["beginQuery"],
      (context, args, next) => {
        next(context, args);
        submissions.delete(args[1]);
        activeQueries.set(context, (activeQueries.get(context) ?? new Map()).set(args[0], args[1]));
      },
    ],
    [
      ["endQuery"],
      (context, args, next) => {
        next(context, args);
        const query = activeQueries.get(context)?.get(args[0]);
        if (!query) return;
        markSubmitted(query);
        addPending(waitForQueryResult(context, query));
      },
    ],
    [["getQueryParameter"], overrideStatus(GL.QUERY_RESULT_AVAILABLE, true, false)],
  ];
}
