import * as THREE from "three";

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector("canvas") });
renderer.shadowMap.enabled = true;
renderer.toneMapping = THREE.ACESFilmicToneMapping;
const scene = new THREE.Scene();
scene.fog = new THREE.Fog(0x223344, 6, 20);
scene.background = new THREE.Color(0x223344);
const camera = new THREE.PerspectiveCamera(45, 1.6, 1, 30);
camera.position.set(0, 3, 7);
camera.lookAt(0, 0.5, 0);

const sun = new THREE.DirectionalLight(0xffffff, 2);
const spot = new THREE.SpotLight(0xffaa66, 30);
const bulb = new THREE.PointLight(0x66aaff, 10);
sun.position.set(3, 5, 2);
spot.position.set(-3, 4, 2);
bulb.position.set(0, 2, 3);
sun.castShadow = spot.castShadow = true;
scene.add(sun, spot, bulb, new THREE.HemisphereLight(0xffffff, 0x332211, 0.5));

const map = new THREE.DataTexture(
  Uint8Array.from({ length: 64 }, (_, i) => 120 + ((i * 37) % 130)),
  4,
  4,
);
map.needsUpdate = true;
const materials = [
  new THREE.MeshStandardMaterial({ map, normalMap: map, roughness: 0.5 }),
  new THREE.MeshPhysicalMaterial({
    color: 0xcc4433,
    clearcoat: 1,
    sheen: 1,
    iridescence: 1,
    anisotropy: 0.5,
  }),
  new THREE.MeshPhongMaterial({ color: 0x33aa55, bumpMap: map }),
  new THREE.MeshToonMaterial({ color: 0xddcc44 }),
  new THREE.MeshNormalMaterial({ flatShading: true }),
];
const knots = materials.map((material, i) => {
  const mesh = new THREE.Mesh(new THREE.TorusKnotGeometry(0.45, 0.17, 40, 8), material);
  mesh.position.set(i * 1.6 - 3.2, 1, 0);
  mesh.castShadow = true;
  return mesh;
});
const floor = new THREE.Mesh(
  new THREE.PlaneGeometry(20, 20).rotateX(-Math.PI / 2),
  new THREE.MeshLambertMaterial(),
);
floor.receiveShadow = true;
const crates = new THREE.InstancedMesh(new THREE.BoxGeometry(0.4, 0.4, 0.4), materials[0], 8);
for (let i = 0; i < 8; i++) crates.setMatrixAt(i, new THREE.Matrix4().setPosition(i - 3.5, 0.2, 2));
const sprite = new THREE.Sprite(new THREE.SpriteMaterial({ map }));
sprite.position.y = 2.5;
const dust = new THREE.Points(new THREE.SphereGeometry(1, 8, 8), new THREE.PointsMaterial({ size: 0.05 }));
scene.add(...knots, floor, crates, sprite, dust, new THREE.AxesHelper(2));

renderer.setAnimationLoop((time) => {
  for (const knot of knots) knot.rotation.y = time / 1000;
  renderer.render(scene, camera);
});
