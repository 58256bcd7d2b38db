// The entry point of the page on which the headless host runs scripts. Each request uploads a recording, and its
// response is the next job.

import { SandboxRunner } from "../sandbox/sandbox_runner.js";

/** @param {{frame: string, worker: string}} sources */
export async function serveJobs(sources) {
  const runner = new SandboxRunner(sources);
  // This request never completes. Python detects the page's exit when its connection closes.
  fetch("disconnect", { method: "PUT" });
  for (let body = new Blob(); ;) {
    const response = await fetch("next_job", { method: "POST", body });
    body = await runner.run(await response.json());
  }
}
