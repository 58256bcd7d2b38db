/** A city at dusk, as one long strip of RGBA texels with the bottom row first. */
function makeScene() {
  const [width, height] = [6400, 160];
  const texels = new Uint32Array(width * height);
  /** @param {number} r @param {number} g @param {number} b */
  const rgb = (r, g, b) => (255 << 24) | (b << 16) | (g << 8) | r;
  const below = (/** @type {number} */ n) => Math.floor(Math.random() * n);
  /** @param {number} x @param {number} y @param {number} w @param {number} h @param {number} colour */
  const box = (x, y, w, h, colour) => {
    for (let row = y; row < y + h; row++) texels.fill(colour, row * width + x, row * width + Math.min(x + w, width));
  };

  for (let y = 0; y < height; y++) {
    const glow = (1 - y / height) ** 1.6;
    box(0, y, width, 1, rgb(28 + 227 * glow, 30 + 115 * glow, 88 + 12 * glow));
  }
  for (let star = 0; star < 1400; star++) box(below(width), 95 + below(65), 1, 1, rgb(235, 235, 255));
  for (const [shade, tallest, lit] of [[70, 95, 0.15], [22, 62, 0.5]]) {
    for (let x = 0; x < width; ) {
      const [w, h] = [14 + 4 * below(7), 18 + below(tallest)];
      box(x, 0, w, h, rgb(shade + below(12), shade * 0.7, shade + 22));
      for (let y = 4; y < h - 4; y += 6) {
        for (let pane = x + 2; pane < x + w - 2; pane += 4) {
          if (Math.random() < lit) box(pane, y, 2, 3, rgb(255, 190 + below(60), 90 + below(90)));
        }
      }
      x += w + below(6);
    }
  }
  return { width, height, data: new Uint8Array(texels.buffer), start: below(width) };
}
