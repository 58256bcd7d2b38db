/** How the pebbles lie, and where the light comes from. */
function makeScene() {
  const bearing = Math.random() * 6.28;
  return { hue: Math.random() * 6, lamp: [0.7 * Math.cos(bearing), 0.7 * Math.sin(bearing), 0.7] };
}
