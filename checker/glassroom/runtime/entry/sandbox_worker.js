// The entry point of the Worker that runs one script. The script cannot access its port to the sandbox runner.

import { Session } from "../recorder/session.js";
import { installDomShims } from "../sandbox/dom_shims.js";
import { kit } from "../sandbox/kit.js";
import { lockDownGlobals } from "../sandbox/lockdown.js";
import { runSchedule } from "../time/schedule.js";

/** @import { Job, Script } from "../recorder/types.js" */

const SCRIPT_URL = "glassroom-script.js";

/** @param {MessagePort} port @param {Job & {script: Script}} job @param {boolean} isPlayback */
function runScript(port, job, isPlayback) {
  const sink = (/** @type {ArrayBuffer} */ chunk) => isPlayback || port.postMessage({ chunk }, [chunk]);
  const session = new Session(job, sink, () => port.postMessage({ ended: true }));
  if (session.hasEnded) return;
  const canvas = installDomShims(job.script, job.device.pixel_ratio);
  session.isVisible = (context) => context.canvas === canvas;
  const scene = job.script.scene ? new Function("kit", `${job.script.scene}\nreturn makeScene();`)(kit) : {};
  Object.assign(globalThis, { kit, scene });
  // biome-ignore lint/security/noGlobalEval: this Worker exists to run the script.
  const evaluate = globalThis.eval;
  lockDownGlobals();

  if (isPlayback) {
    port.onmessage = async ({ data: time }) => {
      await session.playFrame(time);
      port.postMessage({ screenshot: session.captureScreenshots()[0] ?? null });
    };
  } else {
    queueMicrotask(() => runSchedule(session));
  }
  // A syntax error is left uncaught, because only the `error` event has its line number. The wrapper's prefix has
  // no newline, which preserves the script's line numbers.
  session.parsingScriptUrl = SCRIPT_URL;
  evaluate(`(async () => {${job.script.code}\n})();\n//# sourceURL=${SCRIPT_URL}`);
  session.parsingScriptUrl = null;
}

addEventListener(
  "message",
  ({ ports: [port] }) => {
    port.onmessage = ({ data }) => runScript(port, data.job, data.isPlayback);
    port.postMessage({ ready: true });
  },
  { once: true },
);
