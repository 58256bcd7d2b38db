/** Soundings of a reef, from 0 (deep) to 1 (dry). */
function makeScene() {
  const [width, height, broad, fine] = [40, 25, kit.noise(), kit.noise()];
  const soundings = Float32Array.from({ length: width * height }, (_, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    return 0.75 * broad(x / 7, y / 7) + 0.25 * fine(x / 2.5, y / 2.5);
  });
  return { width, height, soundings };
}
