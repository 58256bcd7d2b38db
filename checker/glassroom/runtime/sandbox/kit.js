// `kit`: helpers for the WebGL boilerplate that an exercise does not teach. docs/cells.md lists them.

/** @typedef {WebGLRenderingContext | WebGL2RenderingContext} AnyGL */
/** @typedef {ArrayLike<number>} Numbers */

/** @type {WeakMap<WebGLProgram, string>} */
const vertexSources = new WeakMap();

/** Compiles, links and uses a program. Throws an Error with the info logs on failure.
 * @param {AnyGL} gl @param {string} vertexSource @param {string} fragmentSource */
function createProgram(gl, vertexSource, fragmentSource) {
  const program = gl.createProgram();
  const shaders = [vertexSource, fragmentSource].map((source, index) => {
    const shader = /** @type {WebGLShader} */ (
      gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)
    );
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(
      [gl.getProgramInfoLog(program), ...shaders.map((shader) => gl.getShaderInfoLog(shader))]
        .join("\n")
        .trim(),
    );
  }
  for (const shader of shaders) gl.deleteShader(shader);
  gl.useProgram(program);
  vertexSources.set(program, vertexSource);
  return program;
}

/** Uploads `data` as floats and binds it to the attribute `name`, with `size` components per vertex.
 * @param {AnyGL} gl @param {WebGLProgram} program @param {string} name @param {number} size @param {Numbers} data */
function createAttribute(gl, program, name, size, data) {
  const location = gl.getAttribLocation(program, name);
  // Drivers differ in which attributes they optimize away, so only a name absent from the source is an error.
  if (location < 0 && vertexSources.get(program)?.split(/\W+/).includes(name)) return location;
  if (location < 0) throw new Error(`The vertex shader has no attribute called "${name}".`);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(data), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
  return location;
}

/** Creates a clamped texture without mipmaps on the active unit, and uploads the RGBA `image`, if any.
 * @param {AnyGL} gl @param {number} filter @param {{width: number, height: number, data: Uint8Array}} [image] */
function createTexture(gl, filter, image) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, name, filter);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
  if (image) {
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGBA,
      image.width,
      image.height,
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      image.data,
    );
  }
  return texture;
}

/** @param {number} fieldOfView vertical, in radians @param {number} aspect @param {number} near @param {number} far */
function createPerspectiveMatrix(fieldOfView, aspect, near, far) {
  const matrix = new Float32Array(16);
  matrix[5] = 1 / Math.tan(fieldOfView / 2);
  matrix[0] = matrix[5] / aspect;
  matrix[10] = (near + far) / (near - far);
  matrix[11] = -1;
  matrix[14] = (2 * near * far) / (near - far);
  return matrix;
}

/** The camera's up vector is +Y. @param {number[]} eye @param {number[]} target */
function createViewMatrix(eye, target) {
  const normalize = (/** @type {number[]} */ vector) =>
    vector.map((component) => component / Math.hypot(...vector));
  const back = normalize(eye.map((component, i) => component - target[i]));
  const right = normalize([back[2], 0, -back[0]]);
  const up = [back[1] * right[2], back[2] * right[0] - back[0] * right[2], -back[1] * right[0]];
  const matrix = new Float32Array(16);
  for (const [row, axis] of [right, up, back].entries()) {
    for (let i = 0; i < 3; i++) {
      matrix[4 * i + row] = axis[i];
      matrix[12 + row] -= axis[i] * eye[i];
    }
  }
  matrix[15] = 1;
  return matrix;
}

/** Returns `a` × `b`, for column-major 4×4 matrices. @param {Numbers} a @param {Numbers} b */
function multiplyMatrices(a, b) {
  return Float32Array.from({ length: 16 }, (_, i) =>
    [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i & 3)] * b[(i & 12) + k], 0),
  );
}

/** Returns a new 2D value noise function, with values from 0 to 1 and a lattice spacing of 1. */
function createNoise() {
  const grid = Float32Array.from({ length: 64 * 64 }, Math.random);
  const getGridValue = (/** @type {number} */ x, /** @type {number} */ y) => grid[(y & 63) * 64 + (x & 63)];
  const interpolate = (/** @type {number} */ a, /** @type {number} */ b, /** @type {number} */ t) =>
    a + (b - a) * t * t * (3 - 2 * t);
  return (/** @type {number} */ x, /** @type {number} */ y) => {
    const [i, j] = [Math.floor(x), Math.floor(y)];
    return interpolate(
      interpolate(getGridValue(i, j), getGridValue(i + 1, j), x - i),
      interpolate(getGridValue(i, j + 1), getGridValue(i + 1, j + 1), x - i),
      y - j,
    );
  };
}

export const kit = {
  noise: createNoise,
  program: createProgram,
  attribute: createAttribute,
  texture: createTexture,
  perspective: createPerspectiveMatrix,
  lookAt: createViewMatrix,
  multiply: multiplyMatrices,
  quad: [-1, -1, 1, -1, -1, 1, 1, 1],
};
