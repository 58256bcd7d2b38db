// Tracks work that takes real time: loading, decoding and compiling. The virtual clock waits for all of it, and
// the program receives the completions in the order in which the loads started, whatever the network's order.

import { getGlobal, interceptAccessor, interceptConstructor, interceptMethod } from "../recorder/wrappers.js";
import { waitForEvent, waitForNextTask, waitWithTimeout } from "./real_time.js";

/** @import { Interceptor } from "../recorder/wrappers.js" */
/** @typedef {{isReady: boolean, notify: () => void}} QueuedLoad */

/** @type {[ownerPath: string, methods: string[]][]} */
const PROMISE_METHODS = [
  ["globalThis", ["fetch", "createImageBitmap"]],
  ["Response.prototype", ["arrayBuffer", "blob", "bytes", "formData", "json", "text"]],
  ["Blob.prototype", ["arrayBuffer", "bytes", "text"]],
  ["OffscreenCanvas.prototype", ["convertToBlob"]],
  ["HTMLImageElement.prototype", ["decode"]],
  ["WebAssembly", ["compile", "instantiate"]],
  ["BaseAudioContext.prototype", ["decodeAudioData"]],
  ["ImageDecoder.prototype", ["decode"]],
  ["FontFace.prototype", ["load"]],
  ["FontFaceSet.prototype", ["load"]],
  ["SubtleCrypto.prototype", ["decrypt", "digest", "importKey"]],
  ["CacheStorage.prototype", ["match", "open"]],
  ["Cache.prototype", ["match"]],
  ["GPU.prototype", ["requestAdapter"]],
  ["XRSystem.prototype", ["isSessionSupported"]],
];
/** Each completes with an event on its return value, or on its receiver if it returns nothing.
 * @type {[ownerPath: string, methods: string[], eventTypes: string[]][]} */
const EVENT_METHODS = [
  ["FileReader.prototype", ["readAsArrayBuffer", "readAsDataURL", "readAsText"], ["loadend"]],
  ["IDBFactory.prototype", ["open"], ["success", "error", "blocked"]],
  ["IDBDatabase.prototype", ["transaction"], ["complete", "abort"]],
];

const { arrayBuffer } = Response.prototype;

export class LoadTracker {
  /** The number of loads started so far. */
  loadCount = 0;
  /** @type {Set<Promise<unknown>>} */
  #pending = new Set();
  /** @type {QueuedLoad[]} */
  #queue = [];
  #isDraining = false;

  constructor() {
    /** @type {Interceptor} */
    const callAndTrack = (native, self, args) => this.#trackPromise(Reflect.apply(native, self, args));
    for (const [path, methods] of PROMISE_METHODS)
      for (const name of methods) interceptMethod(getGlobal(path), name, callAndTrack);
    for (const name of ["compileStreaming", "instantiateStreaming"]) {
      // Awaiting `source` first queues this load behind the loads that it depends on.
      interceptMethod(WebAssembly, name, async (native, self, [source, ...rest]) =>
        callAndTrack(native, self, [await source, ...rest]),
      );
    }
    for (const [path, methods, eventTypes] of EVENT_METHODS) {
      for (const name of methods) {
        interceptMethod(getGlobal(path), name, (native, self, args) => {
          const result = Reflect.apply(native, self, args);
          this.addPending(waitForEvent(result ?? self, eventTypes));
          return result;
        });
      }
    }
    interceptMethod(
      getGlobal("HTMLCanvasElement.prototype"),
      "toBlob",
      (native, self, [callback, ...rest]) => {
        const { promise, resolve } = Promise.withResolvers();
        Reflect.apply(native, self, [typeof callback === "function" ? resolve : callback, ...rest]);
        this.#trackPromise(promise).then(callback);
      },
    );
    const streamedResponses = new WeakSet();
    interceptAccessor(Response.prototype, "body", "get", (native, response) => {
      // The program may consume the stream at any rate, so a clone is read to detect the end of the download.
      if (response.url && !response.bodyUsed && !streamedResponses.has(response))
        this.addPending(arrayBuffer.call(response.clone()));
      streamedResponses.add(response);
      return native.call(response);
    });
    this.#trackRequests();
    this.#trackImages();
  }

  /** Makes `waitForIdle` wait until `work` settles or times out. @param {Promise<unknown>} work */
  addPending(work) {
    /** @type {Promise<unknown>} */
    const completion = waitWithTimeout(work).then(() => this.#pending.delete(completion));
    this.#pending.add(completion);
  }

  /** Resolves when no load is pending and queued tasks have run. */
  async waitForIdle() {
    do {
      await Promise.all(this.#pending);
      await waitForNextTask();
      await waitForNextTask(); // `unhandledrejection` fires in a task of its own.
    } while (this.#pending.size || this.#queue.length);
  }

  /** Queues a load, and returns the function to call when it completes. That function runs its `notify` argument
   * once all earlier loads have been delivered, and returns whether it ran it synchronously. */
  #enqueueLoad() {
    /** @type {QueuedLoad} */
    const load = { isReady: false, notify: () => {} };
    const { promise, resolve } = Promise.withResolvers();
    const markReady = () => {
      load.isReady = true;
      this.#drainQueue();
    };
    this.#queue.push(load);
    this.loadCount++;
    this.addPending(waitWithTimeout(promise).then(markReady));
    /** @param {() => void} notify */
    return (notify) => {
      const isImmediate = load.isReady || (this.#queue[0] === load && !this.#isDraining);
      if (isImmediate) notify();
      else load.notify = notify;
      resolve(null);
      markReady();
      return isImmediate;
    };
  }

  async #drainQueue() {
    if (this.#isDraining) return;
    this.#isDraining = true;
    while (this.#queue[0]?.isReady) {
      this.#queue.shift()?.notify();
      await waitForNextTask();
    }
    this.#isDraining = false;
  }

  /** Returns a new promise, so that a rejection that the program ignores still counts as unhandled.
   * @template T @param {Promise<T>} promise @returns {Promise<T>} */
  #trackPromise(promise) {
    const completeLoad = this.#enqueueLoad();
    return new Promise((resolve, reject) =>
      promise.then(
        (value) => completeLoad(() => resolve(value)),
        (error) => completeLoad(() => reject(error)),
      ),
    );
  }

  /**
   * Defers the completion events of `target` until all earlier loads have been delivered. Returns a function that
   * cancels the target's current load, and queues a new one if `isLoading`.
   * @param {EventTarget} target @param {string[]} eventTypes @param {(event: Event) => boolean} isCompletion
   */
  #deferEvents(target, eventTypes, isCompletion) {
    /** @type {{complete: ((notify: () => void) => boolean) | null, deferredEvents: Event[]} | null} */
    let currentLoad = null;
    /** @param {any} event */
    const deferEvent = (event) => {
      const load = currentLoad;
      if (!load || !event.isTrusted || !isCompletion(event)) return;
      const completeLoad = load.complete;
      load.complete = null;
      const isImmediate = completeLoad?.(() => {
        if (currentLoad !== load) return;
        currentLoad = null;
        for (const deferredEvent of load.deferredEvents) target.dispatchEvent(deferredEvent);
      });
      if (isImmediate) return;
      event.stopImmediatePropagation();
      load.deferredEvents.push(new event.constructor(event.type, event));
    };
    for (const type of eventTypes) target.addEventListener(type, deferEvent, true);
    return (/** @type {boolean} */ isLoading) => {
      currentLoad?.complete?.(() => {});
      currentLoad = isLoading ? { complete: this.#enqueueLoad(), deferredEvents: [] } : null;
    };
  }

  #trackRequests() {
    /** @type {WeakMap<object, (isLoading: boolean) => void>} */
    const resetLoadByRequest = new WeakMap();
    interceptConstructor("XMLHttpRequest", (construct, args) => {
      const request = construct(args);
      const eventTypes = ["readystatechange", "load", "error", "timeout", "loadend"];
      resetLoadByRequest.set(
        request,
        this.#deferEvents(request, eventTypes, () => request.readyState === 4),
      );
      return request;
    });
    for (const name of ["open", "abort"]) {
      interceptMethod(XMLHttpRequest.prototype, name, (native, request, args) => {
        resetLoadByRequest.get(request)?.(false);
        return Reflect.apply(native, request, args);
      });
    }
    interceptMethod(XMLHttpRequest.prototype, "send", (native, request, args) => {
      Reflect.apply(native, request, args);
      if (request.readyState === XMLHttpRequest.OPENED) resetLoadByRequest.get(request)?.(true);
    });
  }

  #trackImages() {
    /** @type {WeakMap<object, (isLoading: boolean) => void>} */
    const resetLoadByImage = new WeakMap();
    for (const name of ["src", "srcset"]) {
      interceptAccessor(getGlobal("HTMLImageElement.prototype"), name, "set", (native, image, args) => {
        Reflect.apply(native, image, args);
        const resetLoad =
          resetLoadByImage.get(image) ?? this.#deferEvents(image, ["load", "error"], () => true);
        resetLoadByImage.set(image, resetLoad);
        resetLoad(true);
        queueMicrotask(() => {
          const hasSource = image.srcset || image.hasAttribute("src");
          if (!hasSource || image.loading === "lazy" || !image.ownerDocument.defaultView) resetLoad(false);
        });
      });
    }
    // A page may rely on its images' `load` events preceding the window's.
    addEventListener("load", () => {
      for (const load of this.#queue.filter(({ isReady }) => isReady)) {
        load.notify();
        load.notify = () => {};
      }
    });
  }
}
