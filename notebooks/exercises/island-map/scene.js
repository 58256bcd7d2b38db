/** An island as ten layers, each a colour and a mask of one byte a texel, to be painted in order. */
function makeScene() {
  const [width, height] = [160, 100];
  const [coast, detail, woods, farms, sky] = Array.from({ length: 5 }, kit.noise);
  const colours = [
    [0.2, 0.6, 0.72], // shallows
    [0.93, 0.85, 0.62], // sand
    [0.47, 0.7, 0.35], // grass
    [0.88, 0.72, 0.28], // fields
    [0.13, 0.42, 0.27], // forest
    [0.5, 0.45, 0.43], // rock
    [0.97, 0.97, 1], // snow
    [0.3, 0.22, 0.15], // contour lines
    [0.02, 0.08, 0.2], // cloud shadows
    [1, 1, 1], // clouds
  ];
  const layers = colours.map((colour) => ({ colour, mask: new Uint8Array(width * height) }));
  /** @param {number} x @param {number} y */
  const cloud = (x, y) => (sky(x / 17, y / 9) * 0.8 + detail(x / 4, y / 4) * 0.2 - 0.7) * 7;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const land = 0.72 - Math.hypot(x / 80 - 1, y / 50 - 1) + coast(x / 19, y / 19) * 0.5 + detail(x / 6, y / 6) * 0.13 - 0.2;
      const covers = [
        (land + 0.2) * 5,
        land * 60,
        (land - 0.06) * 40,
        land > 0.1 && land < 0.3 ? (farms(x >> 2, y >> 2) - 0.6) * 8 : 0,
        Math.min(land - 0.16, woods(x / 8, y / 8) - 0.45) * 25,
        (land - 0.48) * 20,
        (land - 0.62) * 30,
        land > 0.08 && land % 0.1 < 0.016 ? 0.35 : 0,
        Math.min(cloud(x - 3, y + 4), 0.35),
        Math.min(cloud(x, y), 0.9),
      ];
      for (let i = 0; i < covers.length; i++) layers[i].mask[y * width + x] = 255 * Math.min(Math.max(covers[i], 0), 1);
    }
  }
  return { width, height, layers };
}
