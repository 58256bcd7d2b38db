/** Neon rings on a wall, as 128×128 RGBA floats. The tubes are up to 4 times as bright as white. */
function makeScene() {
  const size = 128;
  const texels = new Float32Array(size * size * 4);
  for (const colour of [[4, 0.4, 1.6], [0.4, 2.4, 4], [4, 2.4, 0.3], [0.6, 4, 1.2]]) {
    const [x, y, radius] = [28 + Math.random() * 72, 40 + Math.random() * 48, 9 + Math.random() * 13];
    for (let angle = 0; angle < 6.3; angle += 0.02) {
      texels.set(colour, 4 * (Math.round(y + radius * Math.sin(angle)) * size + Math.round(x + radius * Math.cos(angle))));
    }
  }
  return { size, texels };
}
