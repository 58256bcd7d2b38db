/** Six weather systems: x, y and strength. */
function makeScene() {
  const between = (/** @type {number} */ low, /** @type {number} */ high) => low + Math.random() * (high - low);
  return { systems: [0, 1, 2, 3, 4, 5].flatMap((i) => [between(0, 1.6), between(0, 1), (i % 2 ? 1 : -1) * between(0.8, 1.3)]) };
}
