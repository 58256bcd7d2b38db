// Wraps every method of WebGL and its extensions. A call passes through the hooks (see hook_order.js) to the
// browser, and is recorded when it returns.

import { requestSync } from "../page/rpc_client.js";
import { FrameSkipper } from "./frame_skipper.js";
import { GL } from "./types.js";
import { copyFunctionMetadata } from "./wrappers.js";

/** @import { RecordingWriter } from "./recording_writer.js" */
/** @import { StackTracer } from "./stacks.js" */
/** @import { CallHandler, Context, Hooks, Job } from "./types.js" */

// Capturing a stack costs twenty times as much as recording a call. So only the first calls of a run, and of
// each method in a frame, get one. Python reruns the job for any other stack that it needs.
const INITIAL_STACK_COUNT = 3000;
const STACKS_PER_METHOD_PER_FRAME = 4;
const EXTENSION_SUFFIX = /(ANGLE|OES|WEBGL|EXT|KHR)$/;

export class Recorder {
  /** @type {Context[]} */
  contexts = [];
  /** 0 during setup. */
  frameIndex = 0;
  /** @type {WeakMap<object, Context>} keyed by WebGL context or extension object */
  contextByObject = new WeakMap();
  /** @type {Hooks} outermost first */
  hooks = [];
  /** @type {WeakSet<object>} */
  #wrappedPrototypes = new WeakSet();
  /** @type {number[]} the number of calls in this frame, by the method name's string index */
  #frameCallCounts = [];
  #isProbingFrame;
  #probeCallIndices;
  #driverResponses;

  /** @param {Job} job @param {RecordingWriter} writer @param {StackTracer} stackTracer
   * @param {(status: string, detail: string) => never} abortRun */
  constructor(job, writer, stackTracer, abortRun) {
    this.stackTracer = stackTracer;
    this.callLimitMessage = `The program made more than ${job.max_calls.toLocaleString("en")} WebGL calls.`;
    this.job = job;
    this.writer = writer;
    this.abortRun = abortRun;
    this.frameSkipper = new FrameSkipper(this);
    this.#driverResponses = new Map(
      job.driver_responses.map(([request, response]) => [JSON.stringify(request), response]),
    );
    this.#probeCallIndices = new Set(job.probe_call_indices);
    this.#isProbingFrame = job.probe_frame_indices.includes(0);
  }

  /** @param {number} frameIndex @param {number} time */
  beginFrame(frameIndex, time) {
    this.frameIndex = frameIndex;
    this.#frameCallCounts = [];
    this.#isProbingFrame = this.job.probe_frame_indices.includes(frameIndex);
    if (!this.writer.realmId) this.writer.writeEvent("segment", { segment: frameIndex, time });
  }

  /**
   * Records the browser's GL errors and moves them to `context.pendingErrors`, where `getError` finds them.
   * @param {Context} context
   * @param {boolean} exact whether only the current call can have raised them
   */
  drainErrors(context, exact = false) {
    for (let code = context.raw.getError(); code; code = context.raw.getError()) {
      context.pendingErrors.add(code);
      if (code !== GL.CONTEXT_LOST_WEBGL)
        this.writer.writeEvent("error", { code, exact, segment: this.frameIndex });
    }
  }

  /** Raises the GL error `code` for the current call. @param {Context} context @param {number} code */
  failCall(context, code) {
    context.pendingErrors.add(code);
    this.writer.writeEvent("error", { code, exact: true, segment: this.frameIndex });
  }

  /** Implements the program's `getError`. @param {Context} context */
  popError(context) {
    this.drainErrors(context);
    const [code = GL.NO_ERROR] = context.pendingErrors;
    context.pendingErrors.delete(code);
    return code;
  }

  /** Returns Python's response to `request`, or undefined if there is none yet. Only a page can block for one.
   * @param {unknown[] | null} request */
  getDriverResponse(request) {
    const requestJson = JSON.stringify(request);
    if (request && this.job.rpc_url && !this.#driverResponses.has(requestJson)) {
      const responseJson = requestSync(`${this.job.rpc_url}driver_request`, requestJson);
      if (responseJson) this.#driverResponses.set(requestJson, JSON.parse(responseJson));
    }
    return this.#driverResponses.get(requestJson);
  }

  /** @param {any} prototype of a context or an extension
   * @returns {Map<string, Function>} its native methods; empty if it was already wrapped */
  wrapPrototype(prototype) {
    const nativeMethods = new Map();
    if (this.#wrappedPrototypes.has(prototype) || prototype === Object.prototype) return nativeMethods;
    this.#wrappedPrototypes.add(prototype);
    // Most properties are upper-case constants. Testing the name is faster than reading the descriptor.
    for (const name of Object.getOwnPropertyNames(prototype).filter((name) => name >= "a")) {
      const native = Object.getOwnPropertyDescriptor(prototype, name)?.value;
      if (typeof native === "function" && name !== "constructor") nativeMethods.set(name, native);
    }
    for (const [name, native] of nativeMethods) prototype[name] = this.#wrapMethod(name, native);
    return nativeMethods;
  }

  /** @param {string} name @param {Function} native */
  #wrapMethod(name, native) {
    const recorder = this;
    /** @type {((context: Context, receiver: object, args: any[]) => any) | undefined} */
    let callAndRecord;
    const { [name]: method } = {
      /** @this {object} @param {any[]} args */
      [name](...args) {
        const context = recorder.contextByObject.get(this);
        if (!context || args.length < native.length) return Reflect.apply(native, this, args);
        callAndRecord ??= recorder.#composeHooks(name, native);
        return callAndRecord(context, this, args);
      },
    };
    return copyFunctionMetadata(method, native);
  }

  /** @param {string} name @param {Function} native */
  #composeHooks(name, native) {
    const baseName = name.replace(EXTENSION_SUFFIX, "");
    /** @type {object} */
    let currentReceiver;
    /** @type {CallHandler} */
    let handler = (_context, args) => Reflect.apply(native, currentReceiver, args);
    for (const [methodNames, hook] of this.hooks.toReversed()) {
      const next = handler;
      if (Array.isArray(methodNames) ? methodNames.includes(baseName) : methodNames.test(baseName))
        handler = (context, args) => hook(context, args, next);
    }
    this.writer.writeEvent("method", { name, arity: native.length });
    const nameIndex = this.writer.internString(name);
    return (/** @type {Context} */ context, /** @type {object} */ receiver, /** @type {any[]} */ args) => {
      currentReceiver = receiver;
      const result = handler(context, args);
      this.recordCall(nameIndex, context, args, result);
      return result;
    };
  }

  /** @param {number} nameIndex @param {Context} context @param {unknown[]} args @param {unknown} result */
  recordCall(nameIndex, context, args, result) {
    const { writer, job } = this;
    if (writer.callCount >= job.max_calls) this.abortRun("too-large", this.callLimitMessage);
    if (this.#isProbingFrame) this.drainErrors(context, true);
    this.#frameCallCounts[nameIndex] = (this.#frameCallCounts[nameIndex] ?? 0) + 1;
    const needsStack =
      this.#frameCallCounts[nameIndex] <= STACKS_PER_METHOD_PER_FRAME ||
      this.#isProbingFrame ||
      writer.callCount < INITIAL_STACK_COUNT ||
      this.#probeCallIndices.has(writer.callIndex);
    const stack = needsStack ? this.stackTracer.captureStack(context.creationStack) : "";
    writer.writeCall(nameIndex, context.id, stack, args, result);
  }
}
