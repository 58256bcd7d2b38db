/** Ribbons in a wind, each a triangle strip of its own. */
function makeScene() {
  const [ribbons, steps, wind, hue] = [110, 300, kit.noise(), Math.random() * 6];
  const vertices = new Float32Array(ribbons * steps * 2 * 3);
  for (let r = 0, at = 0; r < ribbons; r++) {
    let [x, y] = [Math.random() * 2.4 - 1.6, Math.random() * 2.2 - 1.1];
    const shade = hue + y * 1.2 + Math.random() * 0.6;
    for (let s = 0; s < steps; s++, at += 6) {
      const angle = (wind(x * 1.6 + 9, y * 1.2 + 9) - 0.5) * 2.6;
      const half = 0.03 * Math.sin((Math.PI * s) / steps);
      [x, y] = [x + 0.004 * Math.cos(angle), y + 0.004 * Math.sin(angle)];
      vertices.set([x, y + half, shade, x, y - half, shade + 0.5], at);
    }
  }
  const counts = new Int32Array(ribbons).fill(2 * steps);
  return { vertices, counts, firsts: counts.map((count, r) => r * count) };
}
