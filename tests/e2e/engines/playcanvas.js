const pc = globalThis.pc;
const app = new pc.Application(document.querySelector("canvas"), {
  graphicsDeviceOptions: { antialias: false },
});
app.scene.ambientLight = new pc.Color(0.2, 0.2, 0.25);

function add(component, options, position) {
  const entity = new pc.Entity();
  entity.addComponent(component, options);
  entity.setPosition(...position);
  app.root.addChild(entity);
  return entity;
}

function material(settings) {
  const made = Object.assign(new pc.StandardMaterial(), settings);
  made.update();
  return made;
}

add("camera", { clearColor: new pc.Color(0.1, 0.15, 0.2), nearClip: 1, farClip: 30 }, [0, 2.5, 5]).lookAt(
  0,
  0.4,
  0,
);
const shadowed = { castShadows: true, shadowResolution: 256, shadowBias: 0.2, normalOffsetBias: 0.05 };
add("light", { type: "directional", ...shadowed }, [0, 0, 0]).setEulerAngles(45, 30, 0);
add("light", { type: "omni", color: new pc.Color(1, 0.5, 0.2), range: 8 }, [-2, 2, 1]);
add("light", { type: "spot", color: new pc.Color(0.3, 0.5, 1), range: 8 }, [1.5, 3, 0]);
add("render", { type: "plane" }, [0, 0, 0]).setLocalScale(8, 1, 8);
const looks = {
  box: { diffuse: new pc.Color(0.9, 0.3, 0.2) },
  sphere: { useMetalness: true, metalness: 0.6, gloss: 0.6, clearCoat: 1 },
  torus: { useMetalness: true, metalness: 0.1, useSheen: true, useIridescence: true, iridescence: 1 },
};
const shapes = Object.entries(looks).map(([type, look], i) =>
  add("render", { type, material: material(look) }, [1.6 * i - 1.6, 0.7, 0]),
);
app.on("update", () => {
  for (const shape of shapes) shape.setEulerAngles(20, performance.now() / 20, 0);
});
app.start();
