/** Which mosaic to lay. */
function makeScene() {
  return { seed: Math.floor(Math.random() * 30000) };
}
