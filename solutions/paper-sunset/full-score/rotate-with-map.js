// Rotates each triangle's indices with map, after a link that does not block.
// scene.indices lists the triangles, three at a time. Each is meant to have the colour of its last vertex.
const gl = canvas.getContext("webgl2");
const parallel = gl.getExtension("KHR_parallel_shader_compile");
async function linkProgram(vertexSource, fragmentSource) {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertexSource], [gl.FRAGMENT_SHADER, fragmentSource]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  while (parallel && !gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR)) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  return program;
}
const program = await linkProgram(`#version 300 es
  in vec2 position;
  in vec3 paper;
  flat out vec3 facet;
  void main() { facet = paper; gl_Position = vec4(position, 0, 1); }`, `#version 300 es
  precision mediump float;
  flat in vec3 facet;
  out vec4 colour;
  void main() { colour = vec4(facet, 1); }`);
kit.attribute(gl, program, "position", 2, scene.positions);
kit.attribute(gl, program, "paper", 3, scene.colours);

const provoking = gl.getExtension("WEBGL_provoking_vertex");
provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
const shift = provoking ? 2 : 0;
const indices = Uint16Array.from(scene.indices, (_, i) => scene.indices[i - (i % 3) + ((i + shift) % 3)]);

gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
gl.enable(gl.CULL_FACE);
gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_SHORT, 0);
