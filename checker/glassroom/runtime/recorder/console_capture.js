// Records console output and uncaught errors. Nothing reaches the real console, where a flood would hang the host.

import { waitWithTimeout } from "../time/real_time.js";

/** @import { Session } from "./session.js" */

const MAX_LINES = 200;
const MAX_ERRORS = 20;
const MAX_MESSAGE_LENGTH = 2000;
const MAX_ARRAY_ITEMS = 32;
const RECORDED_LEVELS = ["log", "info", "warn", "error", "debug"];

/** @param {unknown} value @returns {string} */
function formatValue(value) {
  try {
    if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
    const array = /** @type {any} */ (value);
    if (!ArrayBuffer.isView(value) && !Array.isArray(value)) {
      return Object.keys(value).length ? JSON.stringify(value) : String(value);
    }
    const items = Array.from(array.slice(0, MAX_ARRAY_ITEMS), (item) =>
      Array.isArray(item) ? "[…]" : formatValue(item),
    );
    return `[${items.join(", ")}${array.length > MAX_ARRAY_ITEMS ? `, … ${array.length} in all` : ""}]`;
  } catch {
    return "[an object that cannot be shown]";
  }
}

/** @param {Session} session */
export function captureConsoleAndErrors(session) {
  const { writer, stackTracer } = session;
  let [lineCount, errorCount] = [0, 0];
  const sentinelRejections = new WeakSet();
  const consoleMethods = /** @type {any} */ (console);
  for (const name of Object.keys(consoleMethods).filter((key) => typeof consoleMethods[key] === "function")) {
    consoleMethods[name] = (/** @type {unknown[]} */ ...values) => {
      if (!RECORDED_LEVELS.includes(name) || ++lineCount > MAX_LINES + 1) return;
      const text =
        lineCount > MAX_LINES
          ? `… only the first ${MAX_LINES} lines are kept`
          : values.map(formatValue).join(" ");
      writer.writeEvent("console", { level: name, text: text.slice(0, MAX_MESSAGE_LENGTH) });
      writer.flush(); // The program may never yield again.
    };
  }

  /** @param {Event} event @param {any} error @param {string} fallbackFrame */
  const recordException = (event, error, fallbackFrame) => {
    if (session.job.script) event.preventDefault(); // Stops propagation to the Worker's parent.
    if (++errorCount > MAX_ERRORS) return;
    const stack = error instanceof Error ? String(error.stack) : "";
    writer.writeEvent("exception", {
      message: formatValue(error).slice(0, MAX_MESSAGE_LENGTH),
      stack: stackTracer.appendAsyncStacks(`${stack}\n${fallbackFrame}`),
    });
  };
  addEventListener("error", (event) => {
    if (!event.error && session.workerErrorLocations.has(`${event.filename}:${event.lineno}`)) return;
    recordException(
      event,
      event.error ?? event.message,
      `    at ${session.parsingScriptUrl ?? event.filename}:${event.lineno}:${event.colno}`,
    );
  });
  addEventListener("unhandledrejection", (event) => {
    if (!sentinelRejections.has(event.reason)) return recordException(event, event.reason, "");
    event.preventDefault();
    event.stopImmediatePropagation();
    event.reason();
  });
  // `unhandledrejection` events are delayed but ordered, so the script's have all fired once a sentinel's has.
  const waitForRejectionEvents = () =>
    new Promise((resolve) => {
      sentinelRejections.add(resolve);
      Promise.reject(resolve);
    });
  if (session.job.script)
    session.idleWaiters.push(() => waitWithTimeout(waitForRejectionEvents()).then(() => false));
}
