/** A square of hills: a grid of vertices, and for each a texel with its height and its light. */
function makeScene() {
  const size = 64;
  const [broad, fine] = [kit.noise(), kit.noise()];
  /** @param {number} x @param {number} y */
  const heightAt = (x, y) => {
    const rim = Math.max(0, 1 - Math.hypot(x - 31.5, y - 31.5) / 36) ** 0.6;
    return Math.max(0.12, rim * (broad(x / 11, y / 11) * 0.85 + fine(x / 4, y / 4) * 0.25));
  };
  const data = new Uint8Array(size * size * 4);
  const [grid, indices] = /** @type {number[][]} */ ([[], []]);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const at = y * size + x;
      const light = 0.75 + 3.2 * (heightAt(x - 1, y) - heightAt(x + 1, y));
      data.set([255 * Math.min(heightAt(x, y), 1), 255 * Math.min(Math.max(light, 0.3), 1), 0, 255], 4 * at);
      grid.push((x + 0.5) / size, (y + 0.5) / size);
      if (x && y) indices.push(at, at - 1, at - size, at - size, at - 1, at - size - 1);
    }
  }
  const lens = kit.perspective(0.62, 1.6, 1.5, 5);
  /** @param {number} time */
  const camera = (time) =>
    kit.multiply(lens, kit.lookAt([2.6 * Math.cos(time / 6000), 1.6, 2.6 * Math.sin(time / 6000)], [0, 0, 0]));
  return { width: size, height: size, data, grid, indices: new Uint16Array(indices), camera };
}
