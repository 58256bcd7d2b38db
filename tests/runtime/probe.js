// Posts the WebGL behavior that a program can observe, except for what device emulation changes on purpose.

const results = {};
const formatValue = (value) =>
  ArrayBuffer.isView(value) || Array.isArray(value)
    ? `${value.constructor.name}(${[...value].map(formatValue)})`
    : value && typeof value === "object"
      ? `${value}${JSON.stringify(value)}${Reflect.ownKeys(value)}`
      : String(value);
function recordResult(key, getValue) {
  try {
    results[key] = formatValue(getValue());
  } catch (error) {
    results[key] = String(error);
  }
}
const createContext = (type, options, isAttached = true) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 4, height: 4 });
  if (isAttached) document.body.append(canvas);
  return canvas.getContext(type, options);
};
const readErrors = (gl) => [gl.getError(), gl.getError(), gl.getError()];
const releaseContext = (gl) => gl.getExtension("WEBGL_lose_context").loseContext();

for (const type of [WebGLRenderingContext, WebGL2RenderingContext, HTMLCanvasElement, OffscreenCanvas]) {
  for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(type.prototype))) {
    const functions = [descriptor.value, descriptor.get, descriptor.set].filter(
      (method) => typeof method === "function",
    );
    recordResult(`${type.name}.${name}`, () => [
      [descriptor.enumerable, descriptor.writable, descriptor.configurable],
      functions.map((method) => [method.name, method.length, String(method), "prototype" in method]),
    ]);
  }
}
recordResult("stack limit", () => Error.stackTraceLimit);

for (const type of ["webgl", "webgl2"]) {
  const gl = createContext(type);
  const names = Object.keys(Object.getPrototypeOf(gl));
  const limitPattern = /^MAX_|^ALIASED|ALIGNMENT$|^COMPRESSED_TEXTURE_FORMATS|^DRAW_BUFFER\d/;
  for (const name of names.filter((key) => typeof gl[key] === "number" && !limitPattern.test(key)))
    recordResult(`${type} ${name}`, () => [gl.getParameter(gl[name]), gl.getError()]);
  recordResult(`${type} unmasked`, () => [gl.getParameter(0x9246), readErrors(gl)]);
  recordResult(`${type} own`, () => [
    gl,
    gl.canvas,
    gl.canvas.getContext(type) === gl,
    gl.canvas.getContext("2d"),
  ]);
  recordResult(`${type} precision`, () => gl.getShaderPrecisionFormat(gl.VERTEX_SHADER, gl.HIGH_FLOAT));
  recordResult(
    `${type} extension`,
    () => gl.getExtension("webgl_LOSE_context") === gl.getExtension("WEBGL_lose_context"),
  );
  recordResult(`${type} no name`, () => gl.canvas.getContext());
  recordResult(`${type} no receiver`, () => gl.clear.call({}, 0));
  recordResult(`${type} errors`, () => [
    gl.enable(1),
    gl.lineWidth(-1),
    gl.drawArrays(0, 0, 1),
    gl.enable(1),
    readErrors(gl),
  ]);

  // Every method, with each type of invalid argument.
  const invalidArguments = {
    undefined,
    null: null,
    one: 1,
    minus: -1,
    huge: 1e9,
    text: "a",
    object: {},
    list: [1],
    big: 1n,
  };
  for (const name of names.filter((key) => typeof gl[key] === "function").sort()) {
    for (const [label, value] of Object.entries(invalidArguments)) {
      // A device rejects a size over its limit before it validates the other arguments.
      if (
        label === "huge" &&
        /^(tex|copyTex|compressedTex|renderbuffer|viewport|bind|uniformBlock|vertexAttrib.*v$)/.test(name)
      )
        continue;
      if (name === "getSupportedExtensions") continue;
      recordResult(`${type} ${name}(${label})`, () => [
        gl[name](...Array(gl[name].length).fill(value)),
        gl.getError(),
      ]);
      readErrors(gl);
    }
  }
  releaseContext(gl);
  recordResult(`${type} lost`, () => [
    readErrors(gl),
    gl.getContextAttributes(),
    gl.getExtension("WEBGL_lose_context"),
  ]);
}

const inherited = Object.create({ alpha: false, stencil: true });
const contextOptions = [
  undefined,
  null,
  7,
  inherited,
  { preserveDrawingBuffer: 1, depth: false, powerPreference: "low-power" },
];
for (const [index, options] of [...contextOptions, { powerPreference: "none" }].entries()) {
  recordResult(`attributes ${index}`, () => {
    const gl = createContext("experimental-webgl", options);
    return [gl.getContextAttributes(), releaseContext(gl)];
  });
}

// The result of each readback method, before and after the browser has composited the frame.
const context2d = new OffscreenCanvas(4, 4).getContext("2d", { willReadFrequently: true });
const copyPixel = (image) => [
  context2d.reset(),
  context2d.drawImage(image, 0, 0),
  context2d.getImageData(0, 0, 1, 1).data,
];
const readPixel = (gl, data = new Uint8Array(4)) => [
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, data),
  data,
];
const readTexel = (gl, upload) => {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  upload();
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return [readPixel(gl), gl.bindFramebuffer(gl.FRAMEBUFFER, null)];
};
const otherContext = createContext("webgl");
const readers = {
  readPixels: readPixel,
  toDataURL: (gl) => gl.canvas.toDataURL(),
  drawImage: (gl) => copyPixel(gl.canvas),
  copyTexImage2D: (gl) => readTexel(gl, () => gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, 1, 1, 0)),
  texImage2D: (gl) =>
    readTexel(otherContext, () =>
      otherContext.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, gl.canvas),
    ),
  fromAnotherTarget: (gl) => [
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, gl.createFramebuffer()),
    readPixel(gl),
    gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING),
    gl.getParameter(gl.COLOR_CLEAR_VALUE),
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null),
  ],
};
const cases = Object.entries(readers).map(([name, read]) => [name, createContext("webgl2"), read]);
cases.push(
  ["preserved", createContext("webgl", { preserveDrawingBuffer: true }), readPixel],
  ["detached", createContext("webgl", {}, false), readPixel],
  ["offscreen", new OffscreenCanvas(4, 4).getContext("webgl"), readPixel],
  [
    "transferred",
    new OffscreenCanvas(4, 4).getContext("webgl"),
    (gl) => [copyPixel(gl.canvas.transferToImageBitmap()), readPixel(gl)],
  ],
);
const waitForCompositing = () =>
  new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => requestAnimationFrame(resolve), 100)),
  );
await waitForCompositing();
for (const [name, gl, read] of cases) {
  gl.clearColor(1, 0.6, 0.2, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  recordResult(`${name} before compositing`, () => read(gl));
}
await waitForCompositing();
for (const [name, gl, read] of cases)
  recordResult(`${name} after compositing`, () => [read(gl), readErrors(gl)]);

await fetch("results", { method: "POST", body: JSON.stringify(results) });
