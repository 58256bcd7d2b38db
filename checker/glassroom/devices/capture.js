// Reads the profile of a real device. Also the script of the capture page, which listing.py generates.

/** @param {number} version @param {string[]} names the limits to query */
function queryLimits(version, names) {
  const gl = /** @type {any} */ (
    document.createElement("canvas").getContext(version === 1 ? "webgl" : "webgl2")
  );
  if (!gl) return null;
  const drawBuffers = version === 2 || gl.getExtension("WEBGL_draw_buffers");
  const limits = names.map((name) => {
    const key =
      /** @type {any} */ (globalThis.WebGL2RenderingContext)?.[name] ??
      gl[name] ??
      drawBuffers?.[`${name}_WEBGL`];
    const value = !drawBuffers && /DRAW_BUFFERS|COLOR_ATTACH/.test(name) ? 4 : gl.getParameter(key);
    return `${name} = ${Math.min(...(typeof value === "number" ? [value] : value), 2 ** 31 - 1)}`;
  });
  return { gl, version, limits };
}

/** @param {any} gl @param {string} stage */
function formatPrecisions(gl, stage) {
  const lines = [`\n[${stage}]`];
  for (const [qualifier, level] of Object.entries({ lowp: "LOW", mediump: "MEDIUM", highp: "HIGH" })) {
    for (const type of ["float", "int"]) {
      const precisionType = gl[`${level}_${type.toUpperCase()}`];
      const format = gl.getShaderPrecisionFormat(gl[`${stage.toUpperCase()}_SHADER`], precisionType);
      lines.push(`${qualifier}_${type} = [${format.rangeMin}, ${format.rangeMax}, ${format.precision}]`);
    }
  }
  return lines;
}

/** @param {string[][]} limitNames for WebGL 1 and 2
 * @returns {string} this browser's device file, without `format` and `name`; empty without WebGL */
export function readProfile(limitNames) {
  const contexts = limitNames.flatMap((names, index) => queryLimits(index + 1, names) ?? []);
  if (!contexts.length) return "";
  const { gl } = contexts[0];
  const renderer = gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  const extensions = new Set(contexts.flatMap((context) => context.gl.getSupportedExtensions()));
  const lines = [
    `description = ${JSON.stringify(String(renderer))}`,
    `pixel_ratio = ${Math.min(Math.max(devicePixelRatio, 0.5), 5)}`,
    `depth_bits = ${Math.min(Math.max(gl.getParameter(gl.DEPTH_BITS), 16), 24)}`,
    `point_size = ${gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)[1]}`,
    `versions = ${JSON.stringify(contexts.map(({ version }) => version))}`,
    `extensions = ${JSON.stringify([...extensions].sort(), null, 2)}`,
    ...contexts.flatMap(({ version, limits }) => [`\n[webgl${version}]`, ...limits]),
    ...formatPrecisions(gl, "vertex"),
    ...formatPrecisions(gl, "fragment"),
  ];
  for (const context of contexts) context.gl.getExtension("WEBGL_lose_context")?.loseContext();
  return `${lines.join("\n")}\n`;
}

/** @param {string[][]} limitNames */
export function initCapturePage(limitNames) {
  const [nameInput, fileText, saveButton] = /** @type {HTMLInputElement[]} */ (
    ["name", "file", "save"].map((id) => document.getElementById(id))
  );
  const profile = readProfile(limitNames);
  if (!profile) {
    fileText.value = "This browser has no WebGL, so there is nothing to save.";
    saveButton.disabled = true;
    return;
  }
  const getSanitizedName = () =>
    nameInput.value.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "my-phone";
  const updateFileText = () => {
    fileText.value = `format = 1\nname = ${JSON.stringify(getSanitizedName())}\n${profile}`;
  };
  nameInput.oninput = updateFileText;
  saveButton.onclick = () => {
    const href = URL.createObjectURL(new Blob([fileText.value], { type: "application/toml" }));
    Object.assign(document.createElement("a"), { href, download: `${getSanitizedName()}.toml` }).click();
  };
  updateFileText();
}
