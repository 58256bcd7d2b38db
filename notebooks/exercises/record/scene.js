/** A record: how much of the picture it fills, and the colour of its label. */
function makeScene() {
  const between = (/** @type {number} */ low, /** @type {number} */ high) => low + Math.random() * (high - low);
  return { size: between(0.75, 0.95), label: [between(0.7, 1), between(0.2, 0.7), between(0.1, 0.5)] };
}
