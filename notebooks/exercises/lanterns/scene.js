/** Lanterns over a pond. */
function makeScene() {
  const palette = [[1, 0.45, 0.12], [1, 0.2, 0.25], [1, 0.7, 0.2], [0.2, 0.6, 1], [0.7, 0.3, 1]];
  const lanterns = Array.from({ length: 30 }, (_, i) => ({
    position: [((i % 6) + Math.random()) / 3.75, (Math.floor(i / 6) + Math.random()) / 5, 0.012 + Math.random() * 0.015],
    colour: palette[Math.floor(Math.random() * palette.length)],
    reach: 0.1 + Math.random() * 0.12,
    rings: 90 + Math.random() * 90,
  }));
  return { lanterns };
}
