// The entry point for pages. It runs before the page's own scripts, in the window, each iframe and each Worker.

import { watchLayout, watchPlaceholders } from "../page/layout.js";
import { ChunkUploader } from "../page/rpc_client.js";
import { performAction, restrictNavigation, stubDialogs } from "../page/user_actions.js";
import { connectToParent, forwardLoadFailure, interceptWorkers } from "../page/workers.js";
import { RecordingWriter } from "../recorder/recording_writer.js";
import { Session } from "../recorder/session.js";
import { interceptMethod } from "../recorder/wrappers.js";
import { sleep, waitForEvent, waitForPaint, waitWithTimeout } from "../time/real_time.js";
import { runSchedule } from "../time/schedule.js";
import { watchVideos } from "../time/video.js";

/** @import { Command, RealmOptions } from "../page/child_realms.js" */
/** @import { Job } from "../recorder/types.js" */

/** The window property through which an iframe registers with its parent. */
const PARENT_API_KEY = Symbol.for("glassroom");
const PORT_DELAY_MS = 5; // Allows a message on a MessagePort to reach another thread.

/** Installs what every realm of a page needs. @param {Session} session @param {string} runtimeSource */
function setUpRealm(session, runtimeSource) {
  interceptWorkers(session, runtimeSource);
  let hasPostedMessage = false;
  interceptMethod(MessagePort.prototype, "postMessage", (native, self, args) => {
    hasPostedMessage = true;
    return Reflect.apply(native, self, args);
  });
  session.idleWaiters.push(async () => {
    if (!hasPostedMessage) return false;
    hasPostedMessage = false;
    await sleep(PORT_DELAY_MS);
    return true;
  });
  return session;
}

/** @param {string} runtimeSource @param {Job} job @param {RealmOptions} options */
function createChildSession(runtimeSource, job, options) {
  const session = new Session(
    job,
    (chunk) => session.pendingChunks.push(chunk),
    () => {},
    options,
  );
  return setUpRealm(session, runtimeSource);
}

/** Installs what only a window needs. Returns a promise of its `load` event. @param {Session} session */
function setUpWindow(session) {
  const loadPromise = waitWithTimeout(waitForEvent(window, ["load"]));
  const isBlank = location.href === "about:blank"; // A document written into it may never be closed.
  session.idleWaiters.push(
    async () => !isBlank && loadPromise.then(() => false),
    watchLayout(),
    watchVideos(session.clock),
  );
  addEventListener("message", () => session.messageCount++);
  stubDialogs();

  /** @type {Map<Element, number>} numbered in document order, regardless of load order */
  const iframeIndices = new Map();
  let iframeCount = 0;
  /** @param {Element} element */
  const createIframeOptions = (element) => {
    for (const iframe of [...document.querySelectorAll("iframe, frame"), element])
      if (!iframeIndices.has(iframe)) iframeIndices.set(iframe, ++iframeCount);
    const index = iframeIndices.get(element) || ++iframeCount;
    iframeIndices.set(element, 0); // Its next document is a new realm, and gets a new index.
    return session.childRealms.createRealmOptions(2 * index);
  };
  Object.defineProperty(window, PARENT_API_KEY, {
    value: { createIframeOptions, childRealms: session.childRealms },
  });
  return loadPromise;
}

/** @param {string} runtimeSource @param {Job} job @param {Element} element that contains this window */
function recordIframe(runtimeSource, job, element) {
  const parentApi = /** @type {any} */ (parent)[PARENT_API_KEY];
  if (!parentApi) return;
  const options = parentApi.createIframeOptions(element);
  const session = createChildSession(runtimeSource, job, options);
  setUpWindow(session);
  /** @type {(value: undefined) => void} */
  let resolvePendingCommand = () => {};
  const handle = {
    realmId: options.realmId,
    url: location.href,
    isTerminated: false,
    sendCommand: (/** @type {Command} */ command) =>
      parentApi.childRealms.createPromise((/** @type {(value: any) => void} */ resolve) => {
        resolvePendingCommand = resolve;
        session.executeCommand(command).then(() => resolve(session.takeReport()));
      }),
    deliverMessage: () => false,
    dispose: () => {},
  };
  const sendFinalReport = parentApi.childRealms.addRealm(handle);
  addEventListener("pagehide", (event) => {
    if (!event.isTrusted) return;
    session.commandHandlers.closeRealm();
    handle.isTerminated = true;
    sendFinalReport(session.takeReport());
    resolvePendingCommand(undefined);
  });
}

/** @param {string} runtimeSource @param {Job} job @param {RealmOptions} options @param {string} url */
export function recordWorker(runtimeSource, job, options, url) {
  forwardLoadFailure(url);
  connectToParent(createChildSession(runtimeSource, job, options), url);
}

/** In the top window, this defines the global `glassroom`, which browser/page_session.py calls.
 * @param {string} runtimeSource @param {Job} job */
export function recordPage(runtimeSource, job) {
  if (PARENT_API_KEY in window) return; // An iframe's first document can reuse the window of its initial blank one.
  if (window !== top) return void (frameElement && recordIframe(runtimeSource, job, frameElement));

  /** @type {(request: unknown[] | null) => void} null signals the end of the run */
  let sendRequest = () => {};
  /** @type {(response: any, completedActionCount: number) => void} the first call starts the run */
  let handleResponse = (_, completedActionCount) => void runPage(completedActionCount);
  /** @type {(...request: unknown[]) => Promise<any>} */
  const callHost = (...request) => {
    sendRequest(request);
    return new Promise((resolve) => (handleResponse = resolve));
  };
  const uploader = new ChunkUploader(job.rpc_url);
  const session = setUpRealm(
    new Session(
      job,
      (chunk) => uploader.addChunk(chunk),
      () => sendRequest(null),
    ),
    runtimeSource,
  );
  const loadPromise = setUpWindow(session);
  const getPlaceholderSize = watchPlaceholders();
  restrictNavigation(session);

  /** @param {number} completedActionCount actions performed on the documents that navigated to this one */
  async function runPage(completedActionCount) {
    await loadPromise;
    await waitForPaint();
    await runSchedule(session, {
      actions: job.actions.toSorted((a, b) => a.frame - b.frame).slice(completedActionCount),
      getPlaceholderSize,
      waitForNetworkIdle: () => callHost("wait_for_idle"),
      async performAction(action) {
        await callHost("count_action");
        const errorMessage = await performAction(action, callHost);
        if (errorMessage) await this.recordLoads().then(() => session.end("action-failed", errorMessage));
      },
      async recordLoads() {
        session.writer.writeEvent("loaded", {
          urls: [location.href, ...(await callHost("list_loaded_urls"))],
        });
        for (const [url, reason] of await callHost("list_load_failures"))
          session.writer.writeEvent("unloaded", { url, reason });
      },
    }).catch((error) => session.end("host-fault", String(error)));
  }

  const glassroom = {
    /** Resumes the run with the host's response. Returns the next request as JSON, or "null" at the end.
     * @param {string} responseJson */
    async resume(responseJson) {
      if (session.hasEnded) return "null";
      const nextRequest = new Promise((resolve) => (sendRequest = resolve));
      const [response, completedActionCount] = JSON.parse(responseJson);
      handleResponse(response, completedActionCount);
      return JSON.stringify(await nextRequest);
    },
    uploadRecording() {
      const [status, detail = ""] = session.endStatus ?? [];
      // The calls of an oversized run are discarded, since analyzing them would only delay its error.
      return uploader.finishUpload(
        status === "too-large" ? RecordingWriter.createAbortChunks(status, detail) : undefined,
      );
    },
  };
  Object.defineProperty(window, "glassroom", { value: glassroom });
}
