const regl = globalThis.createREGL({
  canvas: document.querySelector("canvas"),
  extensions: ["ANGLE_instanced_arrays"],
});
const scene = regl.framebuffer({ width: 320, height: 200 });
const side = 32;
const checks = regl.texture({
  shape: [side, side, 4],
  data: Array.from({ length: side * side * 4 }, (_, i) =>
    i % 4 === 3 || ((i >> 4) ^ (i >> 9)) & 1 ? 255 : 120,
  ),
  min: "mipmap",
  mag: "linear",
});

const drawPetals = regl({
  vert: `precision highp float;
    attribute vec2 corner; attribute vec3 place; uniform float turn; varying vec2 uv; varying vec3 tint;
    void main() {
      float angle = turn + place.z;
      uv = corner * 0.5 + 0.5;
      tint = 0.6 + 0.4 * cos(place.z + vec3(0, 2, 4));
      gl_Position = vec4(place.xy + mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner * 0.08, place.z / 99.0, 1);
    }`,
  frag: `precision mediump float; uniform sampler2D checks; varying vec2 uv; varying vec3 tint;
    void main() { gl_FragColor = texture2D(checks, uv) * vec4(tint, 1); }`,
  attributes: {
    corner: [-1, -1, 1, -1, -1, 1, 1, 1],
    place: {
      buffer: regl.buffer(
        Array.from({ length: 60 }, (_, i) => [(i / 70) * Math.cos(i), (i / 70) * Math.sin(i), i]),
      ),
      divisor: 1,
    },
  },
  uniforms: { checks, turn: ({ time }) => time % (2 * Math.PI) },
  primitive: "triangle strip",
  count: 4,
  instances: 60,
  framebuffer: scene,
});
const vignette = regl({
  vert: `attribute vec2 corner; varying vec2 uv;
    void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`,
  frag: `precision mediump float; uniform sampler2D scene; varying vec2 uv;
    void main() { gl_FragColor = vec4(texture2D(scene, uv).rgb * (1.2 - distance(uv, vec2(0.5))), 1); }`,
  attributes: { corner: [-1, -1, 3, -1, -1, 3] },
  uniforms: { scene },
  depth: { enable: false },
  count: 3,
});

regl.frame(() => {
  regl.clear({ color: [0.1, 0.1, 0.2, 1], depth: 1, framebuffer: scene });
  drawPetals();
  vignette();
});
