const { m4, primitives, ...twgl } = globalThis.twgl;
const gl = document.querySelector("canvas").getContext("webgl2");
const program = twgl.createProgramInfo(gl, [
  `#version 300 es
  in vec4 position; in vec3 normal; in vec2 texcoord; uniform mat4 camera, model; out vec3 facing; out vec2 uv;
  void main() { facing = mat3(model) * normal; uv = texcoord; gl_Position = camera * model * position; }`,
  `#version 300 es
  precision mediump float; in vec3 facing; in vec2 uv; uniform sampler2D paint; uniform vec3 tint; out vec4 colour;
  void main() {
    float light = 0.3 + 0.7 * max(dot(normalize(facing), vec3(0.48, 0.8, 0.36)), 0.0);
    colour = vec4(texture(paint, uv).rgb * tint * light, 1);
  }`,
]);
const paint = twgl.createTexture(gl, {
  src: Array.from({ length: 8 * 8 * 4 }, (_, i) => (((i >> 2) ^ (i >> 5)) & 1 ? 255 : 150)),
  mag: gl.NEAREST,
});
const shapes = [
  primitives.createCubeBufferInfo(gl, 1.2),
  primitives.createSphereBufferInfo(gl, 0.8, 24, 12),
  primitives.createTorusBufferInfo(gl, 0.6, 0.25, 24, 12),
].map((buffers) => twgl.createVertexArrayInfo(gl, program, buffers));

requestAnimationFrame(function frame(time) {
  twgl.resizeCanvasToDisplaySize(gl.canvas, devicePixelRatio);
  gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
  gl.enable(gl.DEPTH_TEST);
  gl.clearColor(0.1, 0.15, 0.2, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  const view = m4.inverse(m4.lookAt([0, 2, 5], [0, 0, 0], [0, 1, 0]));
  const camera = m4.multiply(m4.perspective(0.8, 1.6, 1, 20), view);
  const objects = shapes.map((vertexArrayInfo, i) => ({
    programInfo: program,
    vertexArrayInfo,
    uniforms: {
      camera,
      paint,
      tint: [1, 0.4 + 0.3 * i, 0.3],
      model: m4.rotateY(m4.translation([2 * i - 2, 0, 0]), time / 1000),
    },
  }));
  twgl.drawObjectList(gl, objects);
  requestAnimationFrame(frame);
});
