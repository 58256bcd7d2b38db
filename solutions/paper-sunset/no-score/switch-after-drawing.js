// Chooses the first vertex only once it has drawn with the last.
// scene.indices lists the triangles, three at a time. Each is meant to have the colour of its last vertex.
const gl = canvas.getContext("webgl2");
const program = kit.program(gl, `#version 300 es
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

const indices = Uint16Array.from(scene.indices);

gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
gl.enable(gl.CULL_FACE);
gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_SHORT, 0);
const provoking = gl.getExtension("WEBGL_provoking_vertex");
provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
