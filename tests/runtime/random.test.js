import assert from "node:assert/strict";
import { test } from "node:test";
import { createRandom } from "#runtime/time/random.js";

const generateValues = (seed, length) => Array.from({ length }, createRandom(seed));

test("a seed gives the sequence of release 0.1.0, on which stored grades depend", () => {
  assert.deepEqual(
    generateValues(1, 3).map((value) => value * 2 ** 32),
    [2527132011, 314344336, 2535364964],
  );
});

test("adjacent seeds share no values", () => {
  assert.equal(new Set([...generateValues(1, 100), ...generateValues(2, 100)]).size, 200);
});

test("values are uniform in [0, 1)", () => {
  const buckets = Map.groupBy(generateValues(7, 10_000), (value) => Math.floor(value * 10));
  assert.deepEqual([...buckets.keys()].sort(), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  for (const { length } of buckets.values())
    assert.ok(Math.abs(length - 1000) < 120, `bucket size ${length}`);
});
