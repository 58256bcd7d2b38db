// A page, each of its Workers and each of its iframes is a realm, with its own session and recording writer.
// A session forwards every command to the realms that it created, which keeps them synchronized.

import { LOAD_TIMEOUT_MS, waitForNextTask, waitWithTimeout } from "../time/real_time.js";

/** @import { Session } from "../recorder/session.js" */
/**
 * @typedef {[name: keyof Session["commandHandlers"], ...args: any[]]} Command
 *
 * @typedef {object} RealmState Aggregated over a realm and its descendants.
 * @property {number} nextTaskTime 0 for an animation callback, and Infinity if no task is scheduled.
 * @property {number} nextLongTimerTime
 * @property {number} loadCount
 * @property {number} messageCount
 * @property {number} callCount
 * @property {number} contextCount
 * @property {number} drawnContextCount Contexts that made a draw call.
 * @property {number} paintedContextCount Contexts whose drawing buffer was written.
 * @property {number} lostRealmCount Realms whose output is on a lost context.
 *
 * @typedef {object} RealmReport A child realm's response to a command.
 * @property {RealmState} state
 * @property {ArrayBuffer[]} chunks
 * @property {[status: string, detail: string] | null} endStatus
 * @property {boolean} [isClosed] Whether a Worker has called `close`.
 *
 * @typedef {object} RealmOptions A realm's initial state.
 * @property {number} realmId
 * @property {number} now
 * @property {number} frameIndex
 * @property {number} captureIndex
 * @property {string} creationStack
 *
 * @typedef {object} RealmHandle The parent's interface to a Worker or an iframe.
 * @property {number} realmId
 * @property {string} url
 * @property {boolean} isTerminated Whether the program has terminated, closed or removed it.
 * @property {(command: Command) => Promise<RealmReport | undefined>} sendCommand
 * @property {(includeUnreported: boolean) => boolean} deliverMessage Returns false if no message was queued.
 * @property {() => void} dispose
 *
 * @typedef {object} ChildRealm
 * @property {RealmHandle} handle
 * @property {RealmState} [state]
 * @property {ArrayBuffer[]} chunks
 * @property {boolean} isUnavailable Whether it is disposed, or has not responded to its last command.
 * @property {boolean} [isClosed]
 */

// A realm's ID is a hash of its path in the realm tree, so it is the same in every run.
const REALM_ID_MULTIPLIER = 131;
const REALM_ID_MODULUS = 16381;
const NEVER = Number.POSITIVE_INFINITY;
const SUMMED_FIELDS = /** @type {const} */ ([
  "loadCount",
  "messageCount",
  "callCount",
  "contextCount",
  "drawnContextCount",
  "paintedContextCount",
]);

export class ChildRealms {
  /** @type {ChildRealm[]} sorted by realm ID */
  #children = [];
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {number} childIndex odd for a Worker and even for an iframe, from 1 @returns {RealmOptions} */
  createRealmOptions(childIndex) {
    const { writer, clock, recorder, captureIndex, stackTracer } = this.#session;
    const realmId = (writer.realmId * REALM_ID_MULTIPLIER + childIndex) % REALM_ID_MODULUS || 1;
    return {
      realmId,
      now: clock.now,
      frameIndex: recorder.frameIndex,
      captureIndex,
      creationStack: stackTracer.captureStack(),
    };
  }

  /** @param {RealmHandle} handle @returns {(report: RealmReport) => void} accepts an unsolicited final report */
  addRealm(handle) {
    const child = { handle, chunks: [], isUnavailable: false };
    this.#children = [...this.#children, child].sort((a, b) => a.handle.realmId - b.handle.realmId);
    this.#session.messageCount++;
    return (report) => {
      this.#applyReport(child, report);
      child.isUnavailable = true;
    };
  }

  /** Creates a promise in this realm for an iframe, whose own promises never settle after it is removed.
   * @param {(resolve: (value: unknown) => void) => void} executor */
  createPromise(executor) {
    return new Promise(executor);
  }

  /** @param {ChildRealm} child @param {RealmReport | undefined} report */
  #applyReport(child, report) {
    if (!report) return;
    Object.assign(child, { state: report.state, isClosed: report.isClosed });
    child.chunks.push(...report.chunks);
    if (report.endStatus) this.#session.end(report.endStatus[0], report.endStatus[1]);
  }

  /** A child without a context may time out, and is then skipped until it responds. Any other is awaited.
   * @param {ChildRealm} child @param {Command} command */
  async #sendCommand(child, command) {
    child.isUnavailable = true;
    const response = child.handle.sendCommand(command).then((report) => {
      child.isUnavailable = false;
      this.#applyReport(child, report);
      return true;
    });
    if (await (child.state?.contextCount ? response : waitWithTimeout(response))) return;
    const reason = `a Worker that was busy for ${LOAD_TIMEOUT_MS / 1000} seconds`;
    this.#session.writer.writeEvent("unloaded", { url: child.handle.url, reason });
  }

  /** @param {Command} command */
  async broadcastCommand(command) {
    for (const child of this.#children) {
      if (child.isUnavailable) continue;
      if (!child.handle.isTerminated) await this.#sendCommand(child, command);
      else {
        if (child.state?.contextCount) await this.#sendCommand(child, ["closeRealm"]);
        child.handle.dispose();
        child.isUnavailable = true;
      }
    }
  }

  /** Delivers queued messages in the order of realm IDs, regardless of their arrival order. */
  async deliverMessages() {
    for (const { handle, isClosed, isUnavailable } of this.#children) {
      while (handle.deliverMessage(isUnavailable)) {
        this.#session.messageCount++;
        await waitForNextTask();
      }
      handle.isTerminated ||= Boolean(isClosed);
    }
  }

  /** Returns the chunks that the children have reported since the last call. */
  takeChunks() {
    return this.#children.flatMap((child) => child.chunks.splice(0));
  }

  /** Merges the children's states into `total`, and returns it. @param {RealmState} total @returns {RealmState} */
  aggregateState(total) {
    for (const { state, isUnavailable, handle } of this.#children) {
      if (!state) continue;
      const isActive = !isUnavailable && !handle.isTerminated;
      total.nextTaskTime = Math.min(total.nextTaskTime, isActive ? state.nextTaskTime : NEVER);
      total.nextLongTimerTime = Math.min(total.nextLongTimerTime, isActive ? state.nextLongTimerTime : NEVER);
      for (const field of SUMMED_FIELDS) total[field] += state[field];
      total.lostRealmCount += isActive ? state.lostRealmCount : 0;
    }
    return total;
  }
}
