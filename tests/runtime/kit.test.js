import assert from "node:assert/strict";
import { test } from "node:test";
import { Matrix4, PerspectiveCamera } from "three";
import { kit } from "#runtime/sandbox/kit.js";

test("the view-projection matrix equals that of three.js", () => {
  const camera = new PerspectiveCamera(60, 1.6, 0.5, 100);
  camera.position.set(3, 4, 5);
  camera.lookAt(1, 0, -2);
  camera.updateMatrixWorld();
  const expected = new Matrix4().multiplyMatrices(
    camera.projectionMatrix,
    camera.matrixWorldInverse,
  ).elements;
  const actual = kit.multiply(kit.perspective(Math.PI / 3, 1.6, 0.5, 100), kit.lookAt([3, 4, 5], [1, 0, -2]));
  for (const [index, value] of expected.entries())
    assert.ok(
      Math.abs(actual[index] - value) < 1e-5,
      `element ${index} is ${actual[index]}, expected ${value}`,
    );
});

test("noise is continuous and within [0, 1], also at negative coordinates", () => {
  const sampleNoise = kit.noise();
  for (let x = -3; x < 3; x += 0.01) {
    const value = sampleNoise(x, 0.3);
    assert.ok(value >= 0 && value <= 1 && Math.abs(sampleNoise(x + 0.01, 0.3) - value) < 0.02, `x = ${x}`);
  }
});
