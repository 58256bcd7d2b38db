/** Eight blobs of wax as x, y and radius, and the quality setting that this visitor chose. */
function makeScene() {
  const blob = (/** @type {number} */ i) => [(i - 3.5) * 0.36, Math.random() * 1.5 - 0.75, 0.11 + Math.random() * 0.15];
  // Never 1.5 or 2, the usual hard-coded caps. Each gives a whole number of pixels.
  const maxRatios = [1.375, 1.625, 1.75, 1.875];
  return { blobs: Array.from({ length: 8 }, (_, i) => blob(i)).flat(), maxRatio: maxRatios[Math.floor(Math.random() * 4)] };
}
