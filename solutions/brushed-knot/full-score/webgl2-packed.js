// Passes eight rows in a WebGL 2 context, within the WebGL 1 limit.
const gl = canvas.getContext("webgl2");

const varyings = `
  varying vec3 normal, tangent, bitangent, colour, toEye, toKey, toFill, toRim;
  varying float height, stripe;  // All that is read of world and uv. Floats fit in the fourth column.`;

const program = kit.program(gl, `${varyings}
  attribute vec3 position, direction, grain, tint;
  attribute vec2 coords;
  uniform mat4 camera;
  uniform vec3 eye;
  void main() {
    vec3 world = position; normal = direction; tangent = grain; colour = tint; height = world.y; stripe = coords.y;
    bitangent = cross(direction, grain);
    toEye = eye - world;
    toKey = vec3(3, 4, 1) - world; toFill = vec3(-4, 1, 2) - world; toRim = vec3(0, 1, -4) - world;
    gl_Position = camera * vec4(world, 1);
  }`, `precision highp float; ${varyings}
  vec3 lamp(vec3 n, vec3 toLamp, vec3 toViewer) {
    float across = dot(normalize(normalize(toLamp) + normalize(toViewer)), normalize(tangent));
    return max(dot(n, normalize(toLamp)), 0.0) * colour * (0.55 + 0.8 * exp(-30.0 * across * across));
  }
  void main() {
    vec3 n = normalize(normal + 0.18 * sin(stripe * 37.7) * bitangent);
    vec3 light = colour * (0.16 + 0.15 * height) + vec3(1.0, 0.9, 0.75) * lamp(n, toKey, toEye);
    light += vec3(0.25, 0.4, 0.7) * lamp(n, toFill, toEye) + vec3(0.7, 0.3, 0.3) * lamp(n, toRim, toEye);
    gl_FragColor = vec4(light, 1);
  }`);

for (const [name, data] of Object.entries(scene.attributes)) kit.attribute(gl, program, name, 3, data);
kit.attribute(gl, program, "coords", 2, scene.uvs);
gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, scene.indices, gl.STATIC_DRAW);
gl.enable(gl.DEPTH_TEST);
gl.clearColor(0.07, 0.07, 0.1, 1);
const [camera, eye] = ["camera", "eye"].map((name) => gl.getUniformLocation(program, name));
requestAnimationFrame(function frame(time) {
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.uniformMatrix4fv(camera, false, scene.camera(time));
  gl.uniform3fv(eye, scene.eye(time));
  gl.drawElements(gl.TRIANGLES, scene.indices.length, gl.UNSIGNED_SHORT, 0);
  requestAnimationFrame(frame);
});
