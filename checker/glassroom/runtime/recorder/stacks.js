// Captures JavaScript stacks, which sources/locations.py resolves. In a page, a stack is followed by the stacks
// that scheduled its task, because an engine's render loop contains no frame of the user's code.

import { requestSync } from "../page/rpc_client.js";

const ASYNC_SEPARATOR = "\nstarted by\n";
const MAX_ASYNC_STACKS = 3;
const MAX_EXCERPT_LENGTH = 120;
const BLOB_FRAME = /(blob:http\S+?):(\d+):(\d+)/g;

export class StackTracer {
  /** @type {string[]} the stacks that scheduled the running task, latest first */
  #asyncStacks = [];
  /** @type {Map<string, string[]>} */
  #linesByBlobUrl = new Map();
  #isPage;
  #realmCreationStack;

  /** @param {boolean} isPage @param {string} realmCreationStack the stack that created this Worker or iframe */
  constructor(isPage, realmCreationStack) {
    this.#isPage = isPage;
    this.#realmCreationStack = realmCreationStack;
    if (!isPage) Object.assign(Error, { stackTraceLimit: 24 });
  }

  /** Bypasses any `stackTraceLimit` and `prepareStackTrace` that the page has set. */
  #captureNativeStack() {
    const settings = /** @type {any} */ (Error);
    const { stackTraceLimit, prepareStackTrace } = settings;
    Reflect.set(Error, "stackTraceLimit", 100);
    if (prepareStackTrace) Reflect.set(Error, "prepareStackTrace", undefined);
    const stack = new Error().stack ?? "";
    Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
    if (prepareStackTrace) Reflect.set(Error, "prepareStackTrace", prepareStackTrace);
    return stack;
  }

  /** @param {string} [fallbackStack] appended last, in place of the realm's creation stack */
  captureStack(fallbackStack = "") {
    return this.#isPage
      ? this.appendAsyncStacks(this.#captureNativeStack(), fallbackStack)
      : (new Error().stack ?? "");
  }

  /** @param {string} stack captured in the running task @param {string} [fallbackStack] */
  appendAsyncStacks(stack, fallbackStack = "") {
    const joined = [stack, ...this.#asyncStacks, fallbackStack || this.#realmCreationStack]
      .filter(Boolean)
      .join(ASYNC_SEPARATOR);
    return this.#isPage
      ? joined.replace(BLOB_FRAME, (_, url, line, column) => this.#formatBlobFrame(url, line, column))
      : stack;
  }

  /** A blob URL names no source file, so its frame holds the text around the call, which Python searches for.
   * @param {string} url @param {number} line @param {number} column */
  #formatBlobFrame(url, line, column) {
    const lines = this.#linesByBlobUrl.get(url) ?? requestSync(url).split(/\r\n?|\n/);
    this.#linesByBlobUrl.set(url, lines);
    const text = lines[line - 1] ?? "";
    const previousLine = lines[line - 2]?.slice(-MAX_EXCERPT_LENGTH) ?? "";
    const nextLine = lines[line]?.slice(0, MAX_EXCERPT_LENGTH) ?? "";
    const before = `${previousLine} ${text.slice(0, column - 1)}`.slice(-MAX_EXCERPT_LENGTH);
    const after = `${text.slice(column - 1)} ${nextLine}`.slice(0, MAX_EXCERPT_LENGTH);
    return `glassroom-quote:${[before, after].map((part) => encodeURIComponent(part.toWellFormed())).join("|")}:1:1`;
  }

  /** Returns a function that runs `task` with the current stack as its async stack, and reports its exceptions.
   * @template {unknown[]} A @param {(...args: A) => void} task @returns {(...args: A) => void} */
  wrapTask(task) {
    const [stack, parentStacks] = [this.#isPage ? this.#captureNativeStack() : "", this.#asyncStacks];
    const asyncStacks = parentStacks.includes(stack)
      ? parentStacks
      : [stack, ...parentStacks.slice(1 - MAX_ASYNC_STACKS)];
    return (...args) => {
      this.#asyncStacks = asyncStacks;
      try {
        task(...args);
      } catch (error) {
        reportError(error);
      }
      this.#asyncStacks = [];
    };
  }
}
