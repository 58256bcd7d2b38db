/** Three swells, each with its own speed in radians a second, and the colour of the evening. */
function makeScene() {
  const between = (/** @type {number} */ low, /** @type {number} */ high) => low + Math.random() * (high - low);
  return { speeds: [between(0.6, 0.9), between(-1.4, -1), between(1.5, 1.9)], glow: [1, between(0.4, 0.8), between(0.2, 0.6)] };
}
