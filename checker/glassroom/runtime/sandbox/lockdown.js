// Freezes the built-ins that the runtime relies on, so that a graded answer cannot change how it is recorded.

const FROZEN_GLOBALS =
  `Array ArrayBuffer Boolean DataView Error ErrorEvent Event EventTarget Float32Array Float64Array
  Function ImageBitmap ImageData Int8Array Int16Array Int32Array JSON Map Math MessageChannel MessageEvent
  MessagePort Number Object OffscreenCanvas Promise PromiseRejectionEvent Proxy Reflect RegExp Set String Symbol
  TextEncoder Uint8Array Uint8ClampedArray Uint16Array Uint32Array VideoFrame WeakMap WeakSet
  WebGL2RenderingContext WebGLActiveInfo WebGLProgram WebGLRenderingContext WebGLShader atob btoa reportError`.split(
    /\s+/,
  );

// These would give a script an unrecorded context, or a channel to another run.
const REMOVED_GLOBALS = ["Worker", "SharedWorker", "BroadcastChannel", "close"];

// Freezing an inherited property also blocks `object.toString = ...`, so these become accessors.
const OVERRIDABLE_PROPERTIES = /** @type {const} */ ([
  [Object.prototype, ["toString", "valueOf", "constructor"]],
  [Function.prototype, ["toString"]],
  [Error.prototype, ["name", "message", "toString", "constructor"]],
]);

export function lockDownGlobals() {
  const scope = /** @type {any} */ (globalThis);
  for (let owner = scope; owner; owner = Object.getPrototypeOf(owner)) {
    for (const name of REMOVED_GLOBALS) delete owner[name];
  }
  delete scope.WorkerNavigator.prototype.gpu;

  for (const [prototype, names] of OVERRIDABLE_PROPERTIES) {
    for (const name of names) {
      const value = Reflect.get(prototype, name);
      Object.defineProperty(prototype, name, {
        get: () => value,
        set(newValue) {
          Object.defineProperty(this, name, {
            value: newValue,
            writable: true,
            enumerable: true,
            configurable: true,
          });
        },
      });
    }
  }

  /** @param {any} object */
  const freezePrototypeChain = (object) => {
    for (let current = object; current && !Object.isFrozen(current); current = Object.getPrototypeOf(current))
      Object.freeze(current);
  };
  for (const name of FROZEN_GLOBALS) {
    const value = scope[name];
    Object.defineProperty(scope, name, { value, writable: false, configurable: false });
    freezePrototypeChain(value);
    freezePrototypeChain(value?.prototype);
  }
  for (const iterable of [[], "", new Map(), new Set()])
    freezePrototypeChain(Object.getPrototypeOf(iterable[Symbol.iterator]()));
}
