/** Flowers, as six vertices each. Every vertex carries all of its flower's numbers. */
function makeScene() {
  const corners = [[-1, -1], [1, -1], [-1, 1], [-1, 1], [1, -1], [1, 1]];
  const palette = [[1, 0.45, 0.55], [1, 0.97, 0.9], [0.68, 0.52, 1], [1, 0.6, 0.25], [0.45, 0.72, 1]];
  const vertices = Array.from({ length: 70 }, (_, i) => {
    const [red, green, blue] = palette[Math.floor(Math.random() * palette.length)];
    const flower = {
      x: ((i % 10) + Math.random()) / 5 - 1,
      y: (Math.floor(i / 10) + Math.random()) / 3.5 - 1,
      size: 0.1 + Math.random() * 0.12,
      angle: Math.random() * 6,
      petals: 5 + Math.floor(Math.random() * 4),
      heart: 0.16 + Math.random() * 0.2,
    };
    return corners.map(([u, v]) => ({ u, v, ...flower, red, green, blue }));
  });
  return { vertices: vertices.flat() };
}
