// The report needs no other file, plays its clips, and shows names and messages as text.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withPage } from "./browser.js";
import { binary, coarse, start } from "./project.js";

const attack = "</p><script>document.title='broken'</script>";

test("the report shows a good level and a bad one", () => {
  const folder = start("report");
  writeFileSync(join(folder, "source", "it's & bad.bake.json"), JSON.stringify({ [attack]: 1 }));
  const sprites = {
    size: 64,
    preview: 256,
    directions: 4,
    clips: { thaw: { snow: [1, 0], frames: 4 } },
  };
  const small = ["arch", "tunnel", "tarn"].map((view) => [`views.${view}.size`, [160, 90]]);
  const keys = [...Object.entries({ ...coarse, sprites }), ...small].map(
    ([key, value]) => `--set=${key}=${JSON.stringify(value)}`,
  );
  const run = spawnSync(binary, ["bake", "source", "-o", ".", "--report", "report.html", ...keys], {
    cwd: folder,
  });
  assert.equal(run.status, 1);

  return withPage("baked/report/report.html", async (page, complaints) => {
    assert.equal(await page.title(), "snowbake report");
    assert.deepEqual(await page.locator("nav a").allTextContents(), ["demo", "it's & bad"]);
    assert.match(await page.locator(".error").textContent(), /<\/p><script>/);
    const sources = await page.$$eval("img", (all) =>
      all.map((img) => img.naturalWidth && img.src.slice(0, 5)),
    );
    assert.deepEqual(sources, Array(6).fill("data:"));
    assert.equal(await page.locator("canvas").count(), 4);
    const first = await page.$eval("canvas", (canvas) => canvas.toDataURL());
    await page.waitForFunction(
      (was) => document.querySelector("canvas").toDataURL() !== was,
      first,
    );
    await page.screenshot({ path: join(folder, "report.png"), fullPage: true });
    assert.deepEqual(complaints, []);
  });
});
