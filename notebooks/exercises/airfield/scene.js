/** An airfield in metres: flat layers 15 cm apart and some hangars, as triangles in no useful order. */
function makeScene() {
  /** @type {{corners: number[][], colour: number[]}[]} */
  const faces = [];
  const between = (/** @type {number} */ low, /** @type {number} */ high) => low + Math.random() * (high - low);
  /** @param {number[][]} corners @param {number[]} colour */
  const face = (corners, colour) => faces.splice(Math.floor(between(0, faces.length + 1)), 0, { corners, colour });
  /** @param {number} x @param {number} z @param {number} w @param {number} d @param {number} y @param {number[]} colour */
  const slab = (x, z, w, d, y, colour) =>
    face([[x - w, y, z - d], [x - w, y, z + d], [x + w, y, z + d], [x + w, y, z - d]], colour);

  for (let x = -330; x <= 330; x += 30) {
    for (let z = -330; z <= 330; z += 30) slab(x, z, 15, 15, 0, [between(0.3, 0.42), between(0.52, 0.6), 0.28]);
  }
  const [tarmac, white, yellow] = [[0.2, 0.21, 0.25], [0.96, 0.96, 0.92], [1, 0.8, 0.2]];
  const apron = between(-25, 25);
  slab(0, 0, 95, 13, 0.15, tarmac);
  slab(apron, 36, 34, 14, 0.15, [0.5, 0.5, 0.52]);
  slab(apron, 17.5, 5, 4.5, 0.15, tarmac);
  slab(apron, 28, 0.7, 14, 0.3, yellow);
  for (let x = -60; x <= 60; x += 15) slab(x, 0, 4.5, 0.9, 0.3, white);
  for (const end of [-84, 84]) for (let z = -9; z <= 9; z += 3.6) slab(end, z, 7, 1, 0.3, white);
  for (const z of [-11.8, 11.8]) slab(0, z, 93, 0.5, 0.3, white);
  for (let i = 0; i < 4; i++) {
    const [x, z, h] = [-54 + i * 34 + between(-5, 5), between(-38, -30), between(6, 11)];
    const colour = [between(0.6, 0.95), between(0.3, 0.6), between(0.25, 0.6)];
    const feet = [[x - 9, z - 7], [x - 9, z + 7], [x + 9, z + 7], [x + 9, z - 7]];
    slab(x, z, 9, 7, h, colour);
    for (const [side, [x0, z0]] of feet.entries()) {
      const [x1, z1] = feet[(side + 1) % 4];
      face([[x0, 0, z0], [x1, 0, z1], [x1, h, z1], [x0, h, z0]], colour.map((c) => c * (0.55 + 0.2 * (side % 2))));
    }
  }
  const order = [0, 1, 2, 0, 2, 3];
  const bearing = between(0.5, 1.1);
  /** @param {number} time */
  const view = (time) => {
    const angle = bearing + 0.3 * Math.sin(time / 3000);
    return kit.lookAt([115 * Math.cos(angle), 70, 115 * Math.sin(angle)], [0, 0, 0]);
  };
  const positions = faces.flatMap(({ corners }) => order.flatMap((i) => corners[i]));
  return { positions, colours: faces.flatMap(({ colour }) => order.flatMap(() => colour)), view };
}
