// KHR_parallel_shader_compile on the virtual clock: a compile or link is complete from the next frame on, or after
// a blocking query. The native extension would make a run depend on real time.

/** @import { Recorder } from "../recorder/recorder.js" */
/** @import { Hook, Hooks } from "../recorder/types.js" */

const COMPLETION_STATUS_KHR = 0x91b1;
// A native compile completes in the background, so polling without yielding must not hang.
const MAX_POLLS = 1000;

export const parallelCompilePrototype = { COMPLETION_STATUS_KHR };

/** @param {Recorder} recorder @returns {Hooks} */
export function createParallelCompileHooks(recorder) {
  /** @type {WeakMap<object, {frameIndex: number, pollCount: number}>} by shader or program */
  const submissions = new WeakMap();
  /** @type {Hook} */
  const markSubmitted = (context, args, next) => {
    next(context, args);
    submissions.set(args[0], { frameIndex: recorder.frameIndex, pollCount: 0 });
  };
  /** @type {Hook} */
  const queryParameter = (context, args, next) => {
    const submission = submissions.get(args[0]);
    if (args[1] !== COMPLETION_STATUS_KHR || !context.extensions.has("KHR_parallel_shader_compile")) {
      submissions.delete(args[0]);
      return next(context, args);
    }
    return (
      !submission ||
      submission.frameIndex < recorder.frameIndex ||
      ++submission.pollCount > MAX_POLLS ||
      context.raw.isContextLost()
    );
  };
  return [
    [["compileShader", "linkProgram"], markSubmitted],
    [["getShaderParameter", "getProgramParameter"], queryParameter],
  ];
}
