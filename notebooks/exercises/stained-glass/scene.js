/** The outline of a rose window as a fan of triangles, and the colour of its glass. */
function makeScene() {
  const petals = 6 + Math.floor(Math.random() * 5);
  const rim = Array.from({ length: 181 }, (_, i) => {
    const angle = (i * Math.PI) / 90;
    const radius = 0.62 + 0.3 * Math.abs(Math.cos((angle * petals) / 2));
    return [0.625 * radius * Math.cos(angle), radius * Math.sin(angle)];
  });
  return { outline: [0, 0, ...rim.flat()], hue: Math.random() * 6 };
}
