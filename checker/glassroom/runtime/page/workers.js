// Records a page's Workers. Each starts from a blob that installs the runtime and then loads the original script.
// Commands and reports share the channel of the program's own messages, which preserves their relative order.

import { interceptConstructor, interceptMethod } from "../recorder/wrappers.js";

/** @import { Session } from "../recorder/session.js" */
/** @import { Command, RealmHandle, RealmReport } from "./child_realms.js" */

const MESSAGE_KEY = "glassroom runtime";
const LOAD_FAILED = "not loaded";
const SCRIPT_BLOB_OPTIONS = { type: "text/javascript" };
const { createObjectURL } = URL;

/** @param {Session} session @param {string} runtimeSource a function that returns the exports of entry/page.js */
export function interceptWorkers(session, runtimeSource) {
  /** @type {Map<string, Blob>} retained because a program may revoke a URL right after creating its Worker */
  const blobByUrl = new Map();
  interceptMethod(URL, "createObjectURL", (native, self, args) => {
    const url = Reflect.apply(native, self, args);
    blobByUrl.set(url, args[0]);
    return url;
  });
  interceptMethod(URL, "revokeObjectURL", (native, self, args) => {
    blobByUrl.delete(args[0]);
    return Reflect.apply(native, self, args);
  });

  /** @type {WeakMap<Worker, RealmHandle>} */
  const handleByWorker = new WeakMap();
  let workerCount = 0;
  interceptConstructor("Worker", (construct, args) => {
    const url = URL.parse(args[0], globalThis.document?.baseURI ?? location.href);
    if (!args.length || !url || (url.origin !== origin && url.protocol !== "data:")) return construct(args);
    const blob = blobByUrl.get(url.href);
    const scriptUrlJson = JSON.stringify(
      blob ? createObjectURL(new Blob([blob], SCRIPT_BLOB_OPTIONS)) : url.href,
    );
    const options = session.childRealms.createRealmOptions(2 * workerCount++ + 1);
    const argumentsJson = JSON.stringify([session.job, options, url.href]);
    const bootstrap = `((runtime) => runtime().recordWorker(String(runtime), ...${argumentsJson}))(${runtimeSource});`;
    const sourceUrlComment = "\n//# sourceURL=glassroom-runtime.js";
    const createScriptUrl = (/** @type {string} */ code) =>
      createObjectURL(new Blob([code, sourceUrlComment], SCRIPT_BLOB_OPTIONS));
    const code =
      args[1]?.type === "module"
        ? `import "${createScriptUrl(bootstrap)}"; import ${scriptUrlJson};`
        : `${bootstrap} importScripts(${scriptUrlJson});`;
    const worker = construct([createScriptUrl(code), ...args.slice(1)]);
    const handle = createWorkerHandle(worker, options.realmId, url.href, (errorLocation) =>
      session.workerErrorLocations.add(errorLocation),
    );
    handleByWorker.set(worker, handle);
    session.childRealms.addRealm(handle);
    return worker;
  });
  interceptMethod(globalThis.Worker?.prototype, "terminate", (native, worker) => {
    const handle = handleByWorker.get(worker);
    // Termination is deferred, because the Worker may have calls and a screenshot to report.
    if (handle) handle.isTerminated = true;
    else native.call(worker);
  });
}

const { postMessage: postToWorker, terminate } = globalThis.Worker?.prototype ?? {};

/** @param {Worker} worker @param {number} realmId @param {string} url
 * @param {(errorLocation: string) => void} onRecordedError called for an error that the Worker has recorded
 * @returns {RealmHandle} */
function createWorkerHandle(worker, realmId, url, onRecordedError) {
  /** @type {((report: RealmReport | undefined) => void)[]} */
  const reportResolvers = [];
  /** @type {Event[]} */
  const queuedEvents = [];
  // The number of `queuedEvents` that preceded the last report. Later ones wait, since more may be in transit.
  let reportedCount = 0;
  let hasFailed = false;
  /** @type {RealmHandle} */
  const handle = {
    realmId,
    url,
    isTerminated: false,
    sendCommand(/** @type {Command} */ command) {
      if (hasFailed) return Promise.resolve(undefined);
      Reflect.apply(postToWorker, worker, [{ [MESSAGE_KEY]: command }]);
      return new Promise((resolve) => reportResolvers.push(resolve));
    },
    deliverMessage(includeUnreported) {
      const event = includeUnreported || hasFailed || reportedCount > 0 ? queuedEvents.shift() : undefined;
      reportedCount = Math.max(0, reportedCount - 1);
      if (event && !handle.isTerminated) worker.dispatchEvent(event);
      return Boolean(event);
    },
    dispose: () => Reflect.apply(terminate, worker, []),
  };
  const handleLoadFailure = () => {
    hasFailed = true;
    queuedEvents.push(new Event("error"));
    for (const resolve of reportResolvers.splice(0)) resolve(undefined);
  };
  worker.addEventListener("message", (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    const report = event.data?.[MESSAGE_KEY];
    if (report === LOAD_FAILED) return handleLoadFailure();
    if (report) {
      reportedCount = queuedEvents.length;
      return reportResolvers.shift()?.(report);
    }
    const copy = new MessageEvent("message", { data: event.data, ports: [...event.ports] });
    queuedEvents.push(
      event.data === undefined ? Object.defineProperty(copy, "data", { value: undefined }) : copy,
    );
  });
  worker.addEventListener("error", (event) => {
    if (event instanceof ErrorEvent && event.filename)
      return void onRecordedError(`${event.filename}:${event.lineno}`);
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    handleLoadFailure();
  });
  return handle;
}

/** Call in a Worker. Turns a failure to load `url` into a plain `error` event in the parent, as a browser does.
 * @param {string} url */
export function forwardLoadFailure(url) {
  addEventListener("error", (event) => {
    if (event.error?.name !== "NetworkError" || !event.message.includes(`'${url}'`)) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    postMessage({ [MESSAGE_KEY]: LOAD_FAILED });
  });
}

/** Call in a Worker. Executes the parent's commands, and makes `url` the Worker's location and base URL.
 * @param {Session} session @param {string} url */
export function connectToParent(session, url) {
  const scope = /** @type {any} */ (globalThis);
  const postToParent = scope.postMessage.bind(scope);
  let isClosed = false;
  interceptMethod(scope, "close", () => {
    isClosed = true;
    session.clock.cancelAll();
  });
  addEventListener("message", async (event) => {
    const command = event.data?.[MESSAGE_KEY];
    if (command || isClosed) event.stopImmediatePropagation();
    if (!command) return;
    await session.executeCommand(command);
    postToParent({ [MESSAGE_KEY]: { ...session.takeReport(), isClosed } });
  });

  const workerLocation = new URL(url);
  Object.defineProperty(scope, "location", {
    get: () => workerLocation,
    enumerable: true,
    configurable: true,
  });
  const resolveUrl = (/** @type {any} */ resource) =>
    resource instanceof Request ? resource : (URL.parse(resource, url)?.href ?? resource);
  const resolveFirstArgument = (/** @type {any[]} */ args) =>
    args.map((value, index) => (index ? value : resolveUrl(value)));
  interceptMethod(scope, "importScripts", (native, self, args) =>
    Reflect.apply(native, self, args.map(resolveUrl)),
  );
  interceptMethod(scope, "fetch", (native, self, args) =>
    Reflect.apply(native, self, resolveFirstArgument(args)),
  );
  interceptMethod(XMLHttpRequest.prototype, "open", (native, self, [method, ...rest]) =>
    Reflect.apply(native, self, [method, ...resolveFirstArgument(rest)]),
  );
  for (const name of ["Request", "EventSource", "WebSocket"])
    interceptConstructor(name, (construct, args) => construct(resolveFirstArgument(args)));
}
