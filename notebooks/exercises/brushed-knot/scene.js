/** A tube along a torus knot. */
function makeScene() {
  const [around, along] = [14, 150];
  const [p, q] = [[2, 3], [3, 2], [2, 5]][Math.floor(Math.random() * 3)];
  const [hue, turn] = [Math.random() * 6, Math.random() * 6];
  /** @param {number} t */
  const centre = (t) => {
    const radius = 0.72 + 0.3 * Math.cos(q * t);
    return [radius * Math.cos(p * t + turn), 0.36 * Math.sin(q * t), radius * Math.sin(p * t + turn)];
  };
  /** @param {number[]} v */
  const unit = (v) => v.map((part) => part / Math.hypot(...v));
  /** @param {number[]} a @param {number[]} b */
  const cross = (a, b) => [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
  const [positions, normals, tangents, tints, uvs, indices] = /** @type {number[][]} */ ([[], [], [], [], [], []]);
  for (let i = 0; i <= along; i++) {
    const t = (2 * Math.PI * i) / along;
    const here = centre(t);
    const tangent = unit(centre(t + 0.001).map((part, k) => part - here[k]));
    const side = unit(cross(tangent, [0, 1, 0]));
    const up = cross(side, tangent);
    for (let j = 0; j <= around; j++) {
      const [cos, sin] = [Math.cos, Math.sin].map((f) => f((2 * Math.PI * j) / around));
      const normal = side.map((part, k) => part * cos + up[k] * sin);
      const at = i * (around + 1) + j;
      positions.push(...here.map((part, k) => part + 0.16 * normal[k]));
      normals.push(...normal);
      tangents.push(...tangent);
      tints.push(...[0, 1.1, 2.2].map((shift) => 0.62 + 0.3 * Math.cos(t + hue + shift)));
      uvs.push(i / along, j / around);
      if (i && j) indices.push(at, at - 1, at - around - 1, at - around - 1, at - 1, at - around - 2);
    }
  }
  const lens = kit.perspective(0.62, 1.6, 1.5, 6);
  const eye = (/** @type {number} */ time) => [2.4 * Math.cos(time / 4000), 2.3, 2.4 * Math.sin(time / 4000)];
  const camera = (/** @type {number} */ time) => kit.multiply(lens, kit.lookAt(eye(time), [0, -0.1, 0]));
  const attributes = { position: positions, direction: normals, grain: tangents, tint: tints };
  return { attributes, uvs, indices: new Uint16Array(indices), eye, camera };
}
