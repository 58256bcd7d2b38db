/** Where the lighthouse stands in a bay of 1600×1000 metres, and which way it points. */
function makeScene() {
  const between = (/** @type {number} */ low, /** @type {number} */ high) => low + Math.random() * (high - low);
  const bearing = between(-0.2, 0.7);
  return { lamp: [between(250, 550), between(250, 500)], aim: [Math.cos(bearing), Math.sin(bearing)] };
}
