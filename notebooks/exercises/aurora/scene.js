/** The shape and the colours of an aurora. */
function makeScene() {
  const between = (/** @type {number} */ low, /** @type {number} */ high) => low + Math.random() * (high - low);
  return { folds: [between(0, 6), between(0, 6), between(0, 6)], tint: [between(0.1, 0.5), 1, between(0.4, 0.8)] };
}
