// Replaces native functions with wrappers that a program cannot distinguish from them.

/** @typedef {(native: Function, self: any, args: any[]) => any} Interceptor */

/** @type {WeakMap<Function, Function>} */
const nativeByWrapper = new WeakMap();

/** Gives `wrapper` the name, length and source text of `native`.
 * @template {Function} F @param {F} wrapper @param {Function} native @returns {F} */
export function copyFunctionMetadata(wrapper, native) {
  nativeByWrapper.set(wrapper, nativeByWrapper.get(native) ?? native);
  if (wrapper.name !== native.name) Object.defineProperty(wrapper, "name", { value: native.name });
  return Object.defineProperty(wrapper, "length", { value: native.length });
}

/** @param {Function} native @param {Interceptor} interceptor */
function createWrapper(native, interceptor) {
  const { wrapper } = {
    /** @param {any[]} args */
    wrapper(...args) {
      return interceptor(native, this, args);
    },
  };
  return copyFunctionMetadata(wrapper, native);
}

/** Wraps `owner[name]`. Does nothing if this realm lacks `owner` or the method.
 * @param {any} owner @param {string} name @param {Interceptor} interceptor */
export function interceptMethod(owner, name, interceptor) {
  if (owner?.[name]) owner[name] = createWrapper(owner[name], interceptor);
}

/** @param {any} owner @param {string} name @param {"get" | "set"} kind @param {Interceptor} interceptor */
export function interceptAccessor(owner, name, kind, interceptor) {
  const native = owner && Object.getOwnPropertyDescriptor(owner, name)?.[kind];
  if (native) Object.defineProperty(owner, name, { [kind]: createWrapper(native, interceptor) });
}

/** @param {string} className @param {(construct: (args: any[]) => any, args: any[]) => any} interceptor */
export function interceptConstructor(className, interceptor) {
  const scope = /** @type {any} */ (globalThis);
  const native = scope[className];
  if (!native) return;
  scope[className] = new Proxy(native, {
    construct: (target, args, newTarget) =>
      interceptor((nativeArgs) => Reflect.construct(target, nativeArgs, newTarget), args),
  });
  native.prototype.constructor = scope[className];
  nativeByWrapper.set(scope[className], native);
}

/** Returns the global at a dotted `path`, or undefined if this realm lacks it.
 * @param {string} path @returns {any} */
export function getGlobal(path) {
  return path.split(".").reduce((owner, key) => owner?.[key], /** @type {any} */ (globalThis));
}

/** Makes `toString` of a wrapper return the source text of its native function. */
export function patchFunctionToString() {
  interceptMethod(Function.prototype, "toString", (native, self) =>
    Reflect.apply(native, nativeByWrapper.get(self) ?? self, []),
  );
}
