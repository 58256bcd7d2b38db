// Runs scripts in a sandboxed iframe that has an opaque origin and no network access, with a new Worker for each
// run. Terminating a Worker frees its contexts, of which a browser keeps only 16.

import { RecordingWriter } from "../recorder/recording_writer.js";
import { setActiveTimeout } from "../time/real_time.js";

/** @import { Job, Screenshot } from "../recorder/types.js" */
/** @typedef {{port: MessagePort, ready: Promise<void>, stop: () => void}} WorkerHandle */
/** @typedef {{renderFrame: (time: number) => Promise<Screenshot | null>, stop: () => void}} Player */

const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src blob:";
const STARTUP_TIMEOUT_SECONDS = 30;
const MAX_CONCURRENT_JOBS = 8;
const MAX_FAST_RUN_MS = 500; // Runs this fast are far enough from their timeout to run concurrently.

/** Rejects if `promise` is pending after `timeoutSeconds`.
 * @template T @param {Promise<T>} promise @param {number} timeoutSeconds @returns {Promise<T>} */
function withTimeout(promise, timeoutSeconds) {
  return new Promise((resolve, reject) => {
    const cancelTimeout = setActiveTimeout(
      () => reject(new Error(`The sandbox Worker did not respond within ${timeoutSeconds} seconds.`)),
      timeoutSeconds * 1000,
    );
    promise.then(resolve).finally(cancelTimeout);
  });
}

export class SandboxRunner {
  /** @type {{element: HTMLIFrameElement, controlPort: MessagePort} | null} */
  #iframe = null;
  /** @type {WorkerHandle[]} */
  #idleWorkers = [];
  #wasLastRunFast = false;
  #workerCount = 0;
  #sources;

  /** @param {{frame: string, worker: string}} sources the bundles of entry/sandbox_frame.js and sandbox_worker.js */
  constructor(sources) {
    this.#sources = sources;
  }

  #createIframe() {
    const element = document.createElement("iframe");
    const { port1, port2 } = new MessageChannel();
    element.sandbox.add("allow-scripts");
    element.hidden = true;
    element.title = "Glassroom sandbox";
    element.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">
      <script>${this.#sources.frame}</script>`;
    element.onload = () => element.contentWindow?.postMessage(this.#sources.worker, "*", [port2]);
    document.body.append(element);
    return { element, controlPort: port1 };
  }

  /** Discards the iframe and its Workers, because a script may have crashed their process. */
  #removeIframe() {
    this.#iframe?.element.remove();
    this.#iframe = null;
    this.#idleWorkers = [];
  }

  /** @returns {WorkerHandle} */
  #spawnWorker() {
    this.#iframe ??= this.#createIframe();
    const [{ controlPort }, id, { port1, port2 }] = [this.#iframe, ++this.#workerCount, new MessageChannel()];
    controlPort.postMessage(id, [port2]);
    const stop = () => {
      port1.close();
      controlPort.postMessage(id);
    };
    return { port: port1, stop, ready: new Promise((resolve) => (port1.onmessage = () => resolve())) };
  }

  /** Starts Workers until `count` are idle. @param {number} count */
  prestartWorkers(count) {
    while (this.#idleWorkers.length < count) this.#idleWorkers.push(this.#spawnWorker());
  }

  /** @param {Job} job @returns {Promise<{recording: Blob, hasEnded: boolean}>} */
  async #runInWorker(job) {
    /** @type {ArrayBuffer[]} */
    const chunks = [];
    const { port, ready, stop } = this.#idleWorkers.shift() ?? this.#spawnWorker();
    let failure = {
      status: "host-fault",
      detail: `The browser did not start the sandbox within ${STARTUP_TIMEOUT_SECONDS} seconds.`,
    };
    this.#wasLastRunFast = false;
    try {
      await withTimeout(ready, STARTUP_TIMEOUT_SECONDS);
      failure = { status: "timed-out", detail: "" };
      const endPromise = new Promise((resolve) => {
        port.onmessage = ({ data }) => (data.chunk ? chunks.push(data.chunk) : resolve(null));
      });
      const startTime = performance.now();
      port.postMessage({ job, isPlayback: false });
      await withTimeout(endPromise, job.timeout_seconds);
      this.#wasLastRunFast = performance.now() - startTime < MAX_FAST_RUN_MS;
      return { recording: new Blob(chunks), hasEnded: true };
    } catch {
      return {
        recording: new Blob([
          ...chunks,
          ...RecordingWriter.createAbortChunks(failure.status, failure.detail),
        ]),
        hasEnded: false,
      };
    } finally {
      stop();
    }
  }

  /** Runs `job` and returns its recording. No other job may be running. @param {Job} job */
  async run(job) {
    const { recording, hasEnded } = await this.#runInWorker(job);
    if (!hasEnded) this.#removeIframe();
    this.prestartWorkers(1);
    return recording;
  }

  /** Runs the non-exclusive `jobs` concurrently if the last run was fast, and all others serially.
   * @param {Job[]} jobs @param {(index: number, recording: Blob) => Promise<void>} sendRecording
   * @param {() => boolean} isAwaited returns false once the results are no longer needed */
  async runAll(jobs, sendRecording, isAwaited) {
    const pendingJobs = new Map(jobs.entries());
    const concurrentJobs = [...pendingJobs].filter(([, job]) => !job.exclusive);
    if (
      this.#wasLastRunFast &&
      concurrentJobs.length > 1 &&
      concurrentJobs.length <= MAX_CONCURRENT_JOBS &&
      isAwaited()
    ) {
      const runs = concurrentJobs.map(async ([index, job]) => {
        const { recording, hasEnded } = await this.#runInWorker(job);
        pendingJobs.delete(index);
        await sendRecording(index, recording);
        return hasEnded;
      });
      if ((await Promise.all(runs)).includes(false)) this.#removeIframe();
    }
    for (const [index, job] of pendingJobs) if (isAwaited()) await sendRecording(index, await this.run(job));
  }

  /** Runs `job` one frame at a time, without recording. A frame that exceeds the job's timeout rejects.
   * @param {Job} job @returns {Player} */
  play(job) {
    const { port, ready, stop } = this.#spawnWorker();
    const startPromise = ready.then(() => port.postMessage({ job, isPlayback: true }));
    /** @param {number} time @returns {Promise<Screenshot | null>} */
    const renderFrame = (time) =>
      new Promise((resolve) => {
        startPromise.then(() => {
          port.onmessage = ({ data }) => resolve(data.screenshot ?? null);
          port.postMessage(time);
        });
      });
    return { renderFrame: (time) => withTimeout(renderFrame(time), job.timeout_seconds), stop };
  }
}
