// Runs the kernel's jobs in this browser, and sends back their recordings.

import { SandboxRunner } from "#runtime/sandbox/sandbox_runner.js";

/** @import { Model } from "./widget.js" */
/** @typedef {{client: string, runner: SandboxRunner, queue: Promise<void>, pendingBatchCount: number, pause: () => void}} Host */

// Jupyter's server drops a connection that sends a message over 10 MiB.
const MAX_MESSAGE_BYTES = 4 << 20;
const IDLE_WORKER_COUNT = 4; // One for each device of the next cell.

/** Every widget on the page shares one sandbox and one queue. @param {{frame: string, worker: string}} sources */
export function getPageHost(sources) {
  const page = /** @type {any} */ (globalThis);
  const key = Symbol.for("glassroom.hosts");
  page[key] ??= new Map();
  /** @type {Map<string, Host>} keyed by Worker source, which may differ after a kernel restart */
  const hosts = page[key];
  const host = hosts.get(sources.worker) ?? {
    client: String(Math.random()),
    runner: new SandboxRunner(sources),
    queue: Promise.resolve(),
    pendingBatchCount: 0,
    pause: () => {},
  };
  hosts.set(sources.worker, host);
  return host;
}

/** @param {Model} model @param {{frame: string, worker: string}} sources */
export function connectToKernel(model, sources) {
  const host = getPageHost(sources);
  let isConnected = true;

  /** @param {number} batch @param {number} jobIndex @param {Blob} recording */
  async function sendRecording(batch, jobIndex, recording) {
    for (let offset = 0; isConnected && offset < recording.size; offset += MAX_MESSAGE_BYTES) {
      const chunk = await recording.slice(offset, offset + MAX_MESSAGE_BYTES).arrayBuffer();
      const isLast = offset + MAX_MESSAGE_BYTES >= recording.size;
      model.send({ kind: "recording", batch, jobIndex, offset, isLast }, undefined, [chunk]);
    }
  }

  function enqueueBatch() {
    const { client, number, jobs } = model.get("batch");
    if (client !== host.client) return; // There is no batch, or it is for another tab.
    host.pause();
    host.pendingBatchCount++;
    host.queue = host.queue
      .then(() =>
        host.runner.runAll(
          JSON.parse(jobs),
          (jobIndex, recording) => sendRecording(number, jobIndex, recording),
          () => isConnected,
        ),
      )
      .catch(console.error) // The kernel may have exited. The queue must continue.
      .finally(() => host.pendingBatchCount--);
  }

  model.on("change:batch", enqueueBatch);
  model.on("change:html", () => setTimeout(() => host.runner.prestartWorkers(IDLE_WORKER_COUNT), 100));
  enqueueBatch();
  if (!model.get("html")) model.send({ kind: "hello", client: host.client });
  return () => {
    isConnected = false;
  };
}
