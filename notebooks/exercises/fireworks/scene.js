/** Sparks of three rockets: x, y, size and hue. */
function makeScene() {
  const sparks = [-0.55, 0.05, 0.6].flatMap((across) => {
    const [x, y, hue] = [across + Math.random() * 0.1, Math.random() * 0.7 - 0.25, Math.random() * 6];
    return Array.from({ length: 18 * 9 }, (_, i) => {
      const [angle, reach] = [(i % 18) * 0.349 + hue, (Math.floor(i / 18) + Math.random()) / 9];
      return [x + 0.36 * reach * Math.cos(angle), y + 0.58 * reach * Math.sin(angle) - 0.14 * reach * reach, 0.12 - 0.07 * reach, hue + reach];
    });
  });
  return { count: sparks.length, sparks: sparks.flat() };
}
