import * as maplibre from "./node_modules/maplibre-gl/dist/maplibre-gl.mjs";

const feature = (type, coordinates) => ({ type: "Feature", properties: {}, geometry: { type, coordinates } });
const ring = Array.from({ length: 9 }, (_, i) => [
  0.02 * Math.cos((i * Math.PI) / 4),
  0.02 * Math.sin((i * Math.PI) / 4),
]);
const source = (...features) => ({ type: "geojson", data: { type: "FeatureCollection", features } });
const layer = (id, type, from, paint) => ({ id, type, source: from, paint });

new maplibre.Map({
  container: "map",
  zoom: 11,
  pitch: 40,
  attributionControl: false,
  style: {
    version: 8,
    sources: {
      park: source(feature("Polygon", [ring])),
      tower: source(feature("Polygon", [ring.map(([x, y]) => [x / 5, y / 5])])),
      stops: source(...ring.map((point) => feature("Point", point))),
    },
    layers: [
      { id: "sea", type: "background", paint: { "background-color": "#9cd" } },
      layer("land", "fill", "park", { "fill-color": "#7b6" }),
      layer("road", "line", "park", { "line-width": 5, "line-color": "#eee" }),
      layer("rail", "line", "park", { "line-width": 2, "line-dasharray": [2, 2] }),
      layer("crowd", "heatmap", "stops", { "heatmap-radius": 14 }),
      layer("stop", "circle", "stops", { "circle-radius": 4, "circle-color": "#c33" }),
      layer("block", "fill-extrusion", "tower", {
        "fill-extrusion-height": 900,
        "fill-extrusion-color": "#dca",
      }),
    ],
  },
});
