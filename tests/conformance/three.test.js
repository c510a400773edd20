// three.js loads and draws the default and the compressed file, and they look the same.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withPage } from "./browser.js";
import { bake, corner } from "./project.js";

const variants = { "three-default": {}, "three-compressed": { "mesh.compress": true } };

const manual = readFileSync(new URL("../../docs/engines.md", import.meta.url), "utf8");
const example = manual.match(/```js\n([^`]*)```/)[1];

test("three.js draws every triangle, compressed or not", () =>
  withPage("three.html", async (page, complaints) => {
    for (const [variant, keys] of Object.entries(variants)) {
      const folder = bake(variant, { sprites: false, maps: false, ...corner, ...keys });
      const { stats } = JSON.parse(readFileSync(join(folder, "manifest.json")));
      const url = `/baked/${variant}/demo/demo.glb`;
      const { png, ...drawn } = await page.evaluate((file) => window.draw(file), url);
      writeFileSync(join(folder, "..", "three.png"), png, "base64");
      assert.ok((await page.evaluate((given) => window.example(...given), [example, url])) > 0);
      assert.deepEqual(complaints, []);
      assert.equal(drawn.triangles, stats.triangles);
      assert.ok(drawn.covered > 0.3 && drawn.shades > 100, JSON.stringify(drawn));
      assert.ok(drawn.change < 0.3, JSON.stringify(drawn));
    }
  }));
