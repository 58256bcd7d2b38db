// Allocates the render target with a zero-filled array instead of null, which uploads no image.
const gl = canvas.getContext("webgl");
const vertex = `
  attribute vec2 corner;
  varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`;

const pane = kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 320, 200, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(320 * 200 * 4));
const stencil = gl.createRenderbuffer();
gl.bindRenderbuffer(gl.RENDERBUFFER, stencil);
gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_STENCIL, 320, 200);
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, pane, 0);
gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.RENDERBUFFER, stencil);

// Mark the window in the stencil, and then paint glass only there.
const glass = kit.program(gl, vertex, `precision mediump float; uniform float hue; varying vec2 uv;
  void main() {
    vec2 p = (uv - 0.5) * vec2(1.6, 1);
    float lead = smoothstep(0.0, 0.5, abs(sin(length(p) * 26.0)));
    gl_FragColor = vec4(lead * (0.6 + 0.4 * cos(hue + length(p) * 9.0 + p.y * 3.0 + vec3(0, 2, 4))), 1);
  }`);
gl.uniform1f(gl.getUniformLocation(glass, "hue"), scene.hue);
gl.clearColor(0.16, 0.15, 0.18, 1);
gl.clear(gl.COLOR_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
gl.enable(gl.STENCIL_TEST);
gl.stencilFunc(gl.NEVER, 1, 1);
gl.stencilOp(gl.REPLACE, gl.KEEP, gl.KEEP);
kit.attribute(gl, glass, "corner", 2, scene.outline);
gl.drawArrays(gl.TRIANGLE_FAN, 0, scene.outline.length / 2);
gl.stencilFunc(gl.EQUAL, 1, 1);
kit.attribute(gl, glass, "corner", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);

gl.bindFramebuffer(gl.FRAMEBUFFER, null);
kit.program(gl, vertex, `precision mediump float; uniform sampler2D pane; varying vec2 uv;
  void main() { gl_FragColor = vec4(texture2D(pane, uv).rgb, 1); }`);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
