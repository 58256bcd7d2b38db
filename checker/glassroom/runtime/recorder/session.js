// One realm of a program on one device: its clock, its recorder, and the commands that time/schedule.js sends it.

import { ContextLoss } from "../emulation/context_loss.js";
import { ShaderEmulator } from "../emulation/shaders.js";
import { ChildRealms } from "../page/child_realms.js";
import { VirtualClock } from "../time/clock.js";
import { LoadTracker } from "../time/load_tracker.js";
import { hasWaitTimedOut } from "../time/real_time.js";
import { captureConsoleAndErrors } from "./console_capture.js";
import { interceptContextCreation } from "./contexts.js";
import { captureScreenshot, isComposited } from "./drawing_buffer.js";
import { FinalStateInspector } from "./final_state.js";
import { HOOK_FACTORIES } from "./hook_order.js";
import { Recorder } from "./recorder.js";
import { RecordingWriter } from "./recording_writer.js";
import { StackTracer } from "./stacks.js";
import { patchFunctionToString } from "./wrappers.js";

/** @import { Command, RealmOptions, RealmReport, RealmState } from "../page/child_realms.js" */
/** @import { Context, Hooks, Job } from "./types.js" */

const MAX_LIVE_CONTEXTS = 16; // A browser evicts the oldest context beyond this.
const LAST_CAPTURE_INDEX = 2;
const ROOT_REALM_OPTIONS = { realmId: 0, now: 0, frameIndex: 0, captureIndex: 0, creationStack: "" };
/** After any other command, the child realms' chunks are merged into the recording. */
const NON_FLUSHING_COMMANDS = [
  "beginFrame",
  "runCallbacks",
  "waitForIdle",
  "loseContexts",
  "restoreContexts",
];

export class Session {
  /** Null until the session has ended. @type {[status: string, detail: string] | null} */
  endStatus = null;
  /** The script being parsed. A syntax error's event lacks its URL. @type {string | null} */
  parsingScriptUrl = null;
  /** Whether a context's drawing buffer counts as the program's output. @type {(context: Context) => boolean} */
  isVisible = () => true;
  /** Each waits for work that `loadTracker` does not cover, and returns whether there was any.
   * @type {(() => Promise<boolean>)[]} */
  idleWaiters = [];
  /** `url:line` of errors that child Workers recorded, and that the browser raises again in this realm.
   * @type {Set<string>} */
  workerErrorLocations = new Set();
  /** Chunks that the parent realm has not taken yet. @type {ArrayBuffer[]} */
  pendingChunks = [];
  messageCount = 0;
  #sink;
  #onEnd;

  /** @param {Job} job @param {(chunk: ArrayBuffer) => void} sink @param {() => void} onEnd
   * @param {RealmOptions} options */
  constructor(job, sink, onEnd, options = ROOT_REALM_OPTIONS) {
    this.job = job;
    this.captureIndex = options.captureIndex;
    this.#onEnd = onEnd;
    this.#sink = (/** @type {ArrayBuffer} */ chunk) => this.hasEnded || sink(chunk);
    patchFunctionToString();
    this.writer = new RecordingWriter(this.#sink, options.realmId, job.realm_schedule);
    this.stackTracer = new StackTracer(!job.script, options.creationStack);
    this.clock = new VirtualClock(job.seed + options.realmId * 1_000_003, this.stackTracer, () =>
      this.writer.writeEvent("animate", {}),
    );
    this.clock.now = options.now;
    this.loadTracker = new LoadTracker();
    this.childRealms = new ChildRealms(this);
    this.recorder = new Recorder(job, this.writer, this.stackTracer, (status, detail) => {
      this.end(status, detail);
      throw new Error(detail);
    });
    this.contextLoss = new ContextLoss(this.recorder, (work) => this.loadTracker.addPending(work));
    this.finalState = new FinalStateInspector(this.recorder);
    this.shaders = new ShaderEmulator(this.recorder);
    captureConsoleAndErrors(this);
    if (!globalThis.WebGL2RenderingContext || !globalThis.OffscreenCanvas) {
      this.end("no-webgl", "This browser does not support WebGL 2, or does not support it in a Worker.");
      return;
    }
    this.recorder.hooks = Object.values(HOOK_FACTORIES).flatMap((createHooks) => createHooks(this));
    interceptContextCreation(this.recorder, (context) => this.contextLoss.watchContext(context));
    this.recorder.beginFrame(options.frameIndex, options.now);
  }

  get hasEnded() {
    return this.endStatus !== null;
  }

  /** @param {string} status @param {string} [detail] */
  end(status, detail = "") {
    if (this.hasEnded) return;
    if (!this.writer.realmId)
      this.writer.writeEvent("end", {
        status,
        detail,
        waiting: Number.isFinite(this.getState().nextTaskTime),
        wait_timed_out: hasWaitTimedOut(),
      });
    this.writer.flush();
    this.endStatus = [status, detail];
    this.#onEnd();
  }

  commandHandlers = {
    /** @param {number} frameIndex @param {number} time
     * @param {boolean} shouldComposite whether a browser would have composited the previous frame
     * @param {boolean} isUncaptured whether another frame follows before the next screenshot */
    beginFrame: (frameIndex, time, shouldComposite, isUncaptured) => {
      this.recorder.frameSkipper.isFrameUncaptured = isUncaptured;
      this.recorder.beginFrame(frameIndex, time);
      if (shouldComposite) this.#simulateCompositing();
    },
    runCallbacks: (/** @type {number} */ time) => this.clock.runFrame(time),
    waitForIdle: async () => {
      await this.loadTracker.waitForIdle();
      for (const waitForWork of this.idleWaiters) if (await waitForWork()) this.messageCount++;
    },
    endFrame: () => {
      this.recorder.frameSkipper.isFrameUncaptured = false;
      this.recorder.frameSkipper.restoreViewports();
      for (const context of this.recorder.contexts) this.recorder.drainErrors(context);
    },
    loseContexts: async () => {
      for (const context of [...this.recorder.contexts])
        await this.contextLoss.loseContext(context, () => this.loadTracker.waitForIdle());
    },
    restoreContexts: async () => {
      for (const context of [...this.recorder.contexts])
        await this.contextLoss.restoreContext(context, () => this.loadTracker.waitForIdle());
    },
    recordScreenshots: () => {
      if (this.captureIndex === 0) this.recorder.frameSkipper.recordSteadyState();
      this.#recordScreenshots();
      this.captureIndex = Math.min(this.captureIndex + 1, LAST_CAPTURE_INDEX);
    },
    recordFinalState: (/** @type {number[] | undefined} */ placeholderSize) =>
      this.finalState.recordFinalState(this.contextLoss.hasLossListener, placeholderSize),
    closeRealm: () => {
      this.#recordScreenshots();
      this.writer.flush();
    },
  };

  /** Executes `command` in this realm, and then in each child realm. @param {Command} command */
  async executeCommand(command) {
    const [name, ...args] = command;
    if (this.hasEnded) return;
    await Reflect.apply(this.commandHandlers[name], null, args);
    await this.childRealms.broadcastCommand(command);
    if (name === "waitForIdle") await this.childRealms.deliverMessages();
    if (NON_FLUSHING_COMMANDS.includes(name)) return;
    // Within a frame the recording lists each realm's calls together, regardless of real-time interleaving.
    const chunks = this.childRealms.takeChunks();
    if (chunks.length || this.writer.realmId) this.writer.flush();
    for (const chunk of chunks) this.#sink(chunk);
    if (this.getState().callCount > this.job.max_calls) this.end("too-large", this.recorder.callLimitMessage);
  }

  /** @returns {RealmState} */
  getState() {
    const { clock, recorder, messageCount } = this;
    const countContexts = (/** @type {"hasDrawn" | "wasPainted"} */ flag) =>
      recorder.contexts.filter((context) => context[flag]).length;
    return this.childRealms.aggregateState({
      ...clock.getDueTimes(),
      loadCount: this.loadTracker.loadCount,
      messageCount,
      callCount: this.writer.callCount,
      contextCount: recorder.contexts.length,
      drawnContextCount: countContexts("hasDrawn"),
      paintedContextCount: countContexts("wasPainted"),
      lostRealmCount: Number(this.#isOutputLost()),
    });
  }

  /** Returns the report for the parent realm, and empties `pendingChunks`. @returns {RealmReport} */
  takeReport() {
    return { state: this.getState(), chunks: this.pendingChunks.splice(0), endStatus: this.endStatus };
  }

  /** Runs one frame of live playback, which is not recorded. @param {number} time */
  async playFrame(time) {
    this.recorder.beginFrame(this.recorder.frameIndex + 1, time);
    await this.commandHandlers.runCallbacks(time);
    await this.commandHandlers.waitForIdle();
    this.commandHandlers.endFrame();
    this.#simulateCompositing();
  }

  #simulateCompositing() {
    for (const context of this.recorder.contexts) {
      const composited = this.job.script ? this.isVisible(context) : isComposited(context.canvas);
      context.needsClear ||= context.changedSinceComposite && composited && !context.preserveDrawingBuffer;
      context.changedSinceComposite &&= !composited;
    }
  }

  /** Returns screenshots of the `contexts` that changed since their last one. Waits for the GPU work of all. */
  captureScreenshots(contexts = this.recorder.contexts) {
    return contexts.flatMap((context) => {
      const screenshot = captureScreenshot(this.recorder, context, this.isVisible(context));
      return screenshot ? [{ context: context.id, ...screenshot }] : [];
    });
  }

  /** @param {Context[]} [contexts] */
  #recordScreenshots(contexts) {
    for (const { pixels, ...fields } of this.captureScreenshots(contexts))
      this.writer.writeEvent("picture", { moment: this.captureIndex, ...fields }, pixels);
  }

  /** A page may call `loseContext` to release a context whose output it has finished with. @returns {Hooks} */
  createCaptureBeforeLossHooks() {
    return [
      [
        this.job.script ? [] : ["loseContext"],
        (context, args, next) => {
          if (context.changedSinceCapture || context.savedScreenshot) this.#recordScreenshots([context]);
          return next(context, args);
        },
      ],
    ];
  }

  /** Ignores detached canvases, which a page may release, and evictions that leave a painted context alive. */
  #isOutputLost() {
    const { contexts } = this.recorder;
    const isDisplayed = (/** @type {Context} */ context) =>
      this.isVisible(context) && /** @type {any} */ (context.canvas).isConnected !== false;
    const lostContexts = contexts.filter((context) => isDisplayed(context) && context.raw.isContextLost());
    const hasNoOutput = !contexts.some((context) => context.wasPainted && !lostContexts.includes(context));
    return contexts.length > MAX_LIVE_CONTEXTS
      ? hasNoOutput
      : lostContexts.some((context) => context.wasPainted || hasNoOutput);
  }
}
