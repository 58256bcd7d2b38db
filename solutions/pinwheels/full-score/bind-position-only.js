// Binds position to location 0 before the link, and looks all locations up after it.
const gl = canvas.getContext("webgl");
const program = gl.createProgram();
for (const [type, source] of [[gl.VERTEX_SHADER, `
  attribute float shadow;
  attribute vec2 position;
  attribute vec3 paper;
  varying vec3 colour;
  void main() {
    colour = mix(paper, vec3(0.76, 0.72, 0.66), shadow);
    gl_Position = vec4(position + shadow * vec2(0.03, -0.06), 0, 1);
  }`], [gl.FRAGMENT_SHADER, `
  precision mediump float;
  varying vec3 colour;
  void main() { gl_FragColor = vec4(colour, 1); }`]]) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
}

gl.bindAttribLocation(program, 0, "position");
gl.linkProgram(program);
const [SHADOW, POSITION, PAPER] = ["shadow", "position", "paper"].map((name) => gl.getAttribLocation(program, name));

gl.useProgram(program);
for (const [location, size, numbers] of [[POSITION, 2, scene.positions], [PAPER, 3, scene.colours]]) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(numbers), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
}
gl.clearColor(0.95, 0.91, 0.83, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
for (const shadow of [1, 0]) {
  gl.vertexAttrib1f(SHADOW, shadow);
  gl.drawArrays(gl.TRIANGLES, 0, scene.count);
}
