// The frame schedule: which frames a run has, at which virtual times, and when screenshots are captured.

/** @import { Session } from "../recorder/session.js" */
/** @import { Action } from "../recorder/types.js" */
/**
 * @typedef {object} PageDriver The operations that a page has and a script lacks.
 * @property {Action[]} actions
 * @property {(action: Action) => Promise<void>} performAction
 * @property {() => Promise<boolean>} waitForNetworkIdle Returns whether there was any network activity.
 * @property {() => number[] | undefined} getPlaceholderSize The displayed size of a transferred canvas.
 * @property {() => Promise<void>} recordLoads
 */

const FRAME_MS = 1000 / 60;
// After its regular frames, a program gets one frame at a minute and one at an hour.
const JUMP_TIMES_MS = [60_000, 3_600_000];
const MAX_IDLE_ITERATIONS = 32; // Realms may exchange messages indefinitely.
const MAX_STARTUP_FRAMES = 120;
const MAX_SETUP_FRAMES = 120;
const MAX_FRAMES_AFTER_LOAD = 4;
const FRAMES_AFTER_ACTION = 3;

/** Runs the whole schedule, and ends `session`. Call it after the program's top-level code has run.
 * @param {Session} session @param {PageDriver} [page] */
export async function runSchedule(session, page) {
  const { clock, job, recorder } = session;
  const hasPendingTasks = () => Number.isFinite(session.getState().nextTaskTime) && !session.hasEnded;
  let networkActivityCount = 0;
  const countLoads = () => session.getState().loadCount + networkActivityCount;

  async function waitForIdle() {
    const countActivity = () => countLoads() + session.getState().messageCount;
    for (
      let iteration = 0, previousCount = -1;
      iteration < MAX_IDLE_ITERATIONS && previousCount !== countActivity() && !session.hasEnded;
      iteration++
    ) {
      previousCount = countActivity();
      await session.executeCommand(["waitForIdle"]);
      if (!page) return;
      if (previousCount === countActivity() && (await page.waitForNetworkIdle())) networkActivityCount++;
    }
  }

  /** @param {number} time @param {boolean} isUncaptured whether no screenshot follows @param {Action[]} actions */
  async function runFrame(time, isUncaptured = false, actions = []) {
    // The first animation frame runs before the browser has composited anything.
    const shouldComposite =
      recorder.frameIndex > 0 || Boolean(page && (time > 2 * FRAME_MS || actions.length));
    await session.executeCommand([
      "beginFrame",
      recorder.frameIndex + 1,
      time,
      shouldComposite,
      isUncaptured,
    ]);
    for (const action of actions) {
      if (!session.hasEnded) await page?.performAction(action);
      await waitForIdle();
    }
    await session.executeCommand(["runCallbacks", time]);
    await waitForIdle();
    await session.executeCommand(["endFrame"]);
  }

  const countCanvasDraws = () =>
    recorder.contexts
      .filter(session.isVisible)
      .reduce((total, context) => total + context.canvasDrawCount, 0);

  /**
   * Repeats one frame at a fixed time until the script has drawn to its canvas. Timers still come due. Asynchronous
   * setup thus uses no frames and no virtual time, and the animation has the same frames as with synchronous setup.
   * @param {number} previousDrawCount the number of canvas draws before setup began @param {boolean} isUncaptured
   * @returns {Promise<number>} how many of the job's frames were used: 0 or 1
   */
  async function completeSetup(previousDrawCount, isUncaptured) {
    const time = clock.now + FRAME_MS;
    const isPending = () =>
      job.script?.hold_clock && countCanvasDraws() === previousDrawCount && hasPendingTasks();
    let repeatCount = 0;
    for (; repeatCount < MAX_SETUP_FRAMES && isPending(); repeatCount++) {
      clock.advanceTimers(Math.max(session.getState().nextTaskTime - time, repeatCount ? FRAME_MS : 0));
      await runFrame(time, isUncaptured);
    }
    return Math.min(repeatCount, 1);
  }

  /** @param {boolean} runsFrame whether the program gets a frame while its contexts are lost */
  async function loseAndRestoreContexts(runsFrame) {
    await session.executeCommand(["loseContexts"]);
    if (runsFrame && hasPendingTasks()) await runFrame(clock.now + FRAME_MS);
    await session.executeCommand(["restoreContexts"]);
    await waitForIdle();
    await session.executeCommand(["endFrame"]);
  }

  /** @param {number} completedFrameCount */
  async function runRegularFrames(completedFrameCount) {
    const actions = page?.actions ?? [];
    const minFrameCount = Math.max(0, ...actions.map((action) => action.frame + FRAMES_AFTER_ACTION - 1));
    for (
      let frameNumber = completedFrameCount + 1, lastFrame = job.frame_count;
      !session.hasEnded;
      frameNumber++
    ) {
      const { nextTaskTime, nextLongTimerTime, drawnContextCount, paintedContextCount } = session.getState();
      const hasLongTimer = Number.isFinite(nextLongTimerTime);
      // A page that has not drawn is extended by the job's whole frame count, so that devices end at the same time.
      const shouldExtend =
        page &&
        frameNumber === lastFrame + 1 &&
        lastFrame < MAX_STARTUP_FRAMES &&
        !drawnContextCount &&
        (hasLongTimer || !paintedContextCount);
      if (shouldExtend) lastFrame += job.frame_count;
      if (frameNumber > minFrameCount && !(frameNumber <= lastFrame && hasPendingTasks())) return;
      const minTime =
        frameNumber <= minFrameCount ? 0 : shouldExtend && hasLongTimer ? nextLongTimerTime : nextTaskTime;
      const frameActions = actions.filter((action) => action.frame === frameNumber);
      await runFrame(
        Math.max(minTime, clock.now + FRAME_MS),
        frameNumber < Math.max(minFrameCount, lastFrame),
        frameActions,
      );
    }
  }

  await waitForIdle();
  await session.executeCommand(["endFrame"]);
  // An exercise loses its context before each time jump, so that its setup has completed however long it took.
  const losesBeforeJumps = job.lose_context && job.script?.hold_clock;
  if (job.lose_context && !losesBeforeJumps) await loseAndRestoreContexts(false);
  await runRegularFrames(await completeSetup(0, job.frame_count > 1));
  await session.executeCommand(["recordScreenshots"]);
  for (const jumpTime of JUMP_TIMES_MS) {
    if (losesBeforeJumps) {
      await loseAndRestoreContexts(true);
      await completeSetup(countCanvasDraws(), false);
    }
    for (
      let i = 0, previousLoadCount = -1;
      i <= (page ? MAX_FRAMES_AFTER_LOAD : 0) && previousLoadCount !== countLoads() && hasPendingTasks();
      i++
    ) {
      previousLoadCount = countLoads();
      await runFrame(Math.max(jumpTime, clock.now + FRAME_MS));
    }
    await session.executeCommand(["recordScreenshots"]);
  }
  await page?.recordLoads();
  await session.executeCommand(["recordFinalState", page?.getPlaceholderSize()]);
  session.end(session.getState().lostRealmCount ? "context-lost" : "finished");
}
