// The props file, plain and instanced, is valid and looks the same in three.js.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import validator from "gltf-validator";
import { withPage } from "./browser.js";
import { bake, coarse } from "./project.js";

const quick = { sprites: false, maps: false, ...coarse, "params.forest": 0.003 };

async function assertValid(folder) {
  const { issues } = await validator.validateBytes(readFileSync(join(folder, "demo_props.glb")));
  assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2).slice(0, 3), []);
}

test("three.js draws the same props, instanced or not", () =>
  withPage("three.html", async (page, complaints) => {
    const draw = async (variant, instanced) => {
      const folder = bake(variant, { ...quick, "params.instanced": instanced });
      await assertValid(folder);
      const url = `/baked/${variant}/demo/demo_props.glb`;
      const { png, ...drawn } = await page.evaluate((file) => window.draw(file), url);
      writeFileSync(join(folder, "..", "three.png"), png, "base64");
      return drawn;
    };
    const plain = await draw("props-plain", false);
    const instanced = await draw("props-instanced", true);
    const both = JSON.stringify({ plain, instanced });
    assert.deepEqual(complaints, []);
    assert.equal(instanced.triangles, plain.triangles);
    assert.ok(plain.covered > 0.02 && plain.shades > 50, both);
    assert.ok(instanced.calls < plain.calls / 4 && instanced.change < 3, both);
  }));

for (const [kind, spawn] of Object.entries({ marker: "wolf", spline: {} })) {
  test(`a file of nothing but a ${kind} layer is valid glTF`, () => {
    const layer = [{ surface: { per_m2: 0.00005 } }, { spawn: { [kind]: spawn } }];
    const scatter = { pines: [], boulders: [], fence: [], layer };
    return assertValid(bake(`props-${kind}`, { ...quick, scatter }));
  });
}
