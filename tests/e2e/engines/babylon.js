const B = globalThis.BABYLON;
const engine = new B.Engine(document.querySelector("canvas"), false);
const scene = new B.Scene(engine);
const camera = new B.ArcRotateCamera("camera", -1.3, 1.1, 8, B.Vector3.Zero(), scene);
const sun = new B.DirectionalLight("sun", new B.Vector3(-1, -2, 1), scene);
sun.position.set(4, 8, -4);
new B.HemisphericLight("sky", B.Vector3.Up(), scene).intensity = 0.4;
new B.PointLight("bulb", new B.Vector3(0, 3, -3), scene).intensity = 0.3;
const shadows = new B.ShadowGenerator(256, sun);
shadows.usePercentageCloserFiltering = true;

const bytes = Uint8Array.from({ length: 64 }, (_, i) => 120 + ((i * 37) % 130));
const texture = B.RawTexture.CreateRGBATexture(bytes, 4, 4, scene);
const standard = new B.StandardMaterial("standard", scene);
standard.diffuseTexture = standard.bumpTexture = texture;
const physical = new B.PBRMaterial("physical", scene);
Object.assign(physical, { metallic: 0.3, roughness: 0.5, albedoTexture: texture });
physical.clearCoat.isEnabled = physical.sheen.isEnabled = true;

const knots = [standard, physical].map((material, i) => {
  const knot = B.MeshBuilder.CreateTorusKnot("knot", {
    radius: 0.8,
    tube: 0.25,
    radialSegments: 48,
    tubularSegments: 8,
  });
  knot.material = material;
  knot.position.set(i * 3.4 - 1.7, 1.2, 0);
  shadows.addShadowCaster(knot);
  return knot;
});
B.MeshBuilder.CreateGround("ground", { width: 9, height: 9 }).receiveShadows = true;
const crate = B.MeshBuilder.CreateBox("crate", { size: 0.5 });
for (let i = 0; i < 5; i++) crate.createInstance("copy").position.set(i - 2, 0.25, -2.5);
new B.FxaaPostProcess("fxaa", 1, camera);
scene.fogMode = B.Scene.FOGMODE_EXP2;
scene.fogDensity = 0.04;

engine.runRenderLoop(() => {
  for (const knot of knots) knot.rotation.y = performance.now() / 1000;
  scene.render();
});
