import "./environment.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { HOOK_FACTORIES } from "#runtime/recorder/hook_order.js";

test("the hooks satisfy every constraint that hook_order.js documents", () => {
  const source = readFileSync(new URL(import.meta.resolve("#runtime/recorder/hook_order.js")), "utf8");
  const constraints = [...source.matchAll(/^\/\/ ([\w, ]+) < ([\w, ]+):$/gm)];
  assert.equal(constraints.length, source.match(/ < /g).length);
  const order = Object.keys(HOOK_FACTORIES);
  for (const [, outerNames, innerNames] of constraints) {
    for (const outer of outerNames.split(", ")) {
      for (const inner of innerNames.split(", "))
        assert.deepEqual(
          order.filter((name) => name === outer || name === inner),
          [outer, inner],
        );
    }
  }
});
