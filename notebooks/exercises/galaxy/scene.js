/** A spiral galaxy far from the origin: x, y, size and warmth for each star. */
function makeScene() {
  const [count, centre, turn] = [900, [40000 + Math.random() * 9000, 35000 + Math.random() * 9000], Math.random() * 6];
  const stars = Array.from({ length: count }, (_, i) => {
    const radius = 150 * Math.random() ** 1.2;
    const angle = turn + radius / 32 + (i % 2) * Math.PI + (Math.random() - 0.5) * 0.8;
    return [centre[0] + radius * Math.cos(angle), centre[1] + 0.62 * radius * Math.sin(angle), 2 + Math.random() * 4, 1 - radius / 150];
  });
  return { count, centre, stars: new Float32Array(stars.flat()) };
}
