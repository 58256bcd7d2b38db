/** The tilt of the rings, and the colour of the planet. */
function makeScene() {
  const between = (/** @type {number} */ low, /** @type {number} */ high) => low + Math.random() * (high - low);
  return { tilt: between(-0.45, 0.45), tint: [between(0.8, 1), between(0.55, 0.8), between(0.3, 0.6)] };
}
