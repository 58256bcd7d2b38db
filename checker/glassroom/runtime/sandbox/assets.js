// `fetch` and `importScripts` for a script, which can load only its own assets.

/** @param {Record<string, string>} assets base64 contents by file name */
export function installAssets(assets) {
  /** @param {unknown} url */
  const readAsset = (url) => {
    const name = String(url).replace(/^\.\//, "");
    if (Object.hasOwn(assets, name))
      return Uint8Array.from(atob(assets[name]), (character) => character.charCodeAt(0));
    throw new TypeError(
      `A cell has no network, and no file "${name}". It has: ${Object.keys(assets).join(", ") || "none"}.`,
    );
  };
  // biome-ignore lint/security/noGlobalEval: importScripts evaluates code.
  const evaluate = globalThis.eval;
  Object.assign(globalThis, {
    fetch: async (/** @type {unknown} */ url) =>
      new Response(readAsset(url), {
        headers: String(url).endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {},
      }),
    importScripts(/** @type {unknown[]} */ ...urls) {
      for (const url of urls) evaluate(new TextDecoder().decode(readAsset(url)));
    },
  });
}
