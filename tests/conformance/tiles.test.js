// Random sets of georeferenced tiles join as gdalbuildvrt joins them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkEach, gdal, TOLERANCE, tops } from "./gdal.js";
import { binary, scratch } from "./project.js";

const folder = join(scratch, "tiles");
const sets = gdal("tiles.py", folder);

test(`${sets.length} sets have GDAL's size, voids and height at every pixel`, async () => {
  const mesh = { max_error: 0, cell_size: 1, textures: false };
  for (const { name, path } of sets) {
    const recipe = { heightmap: { path, pixel_size: 1 }, mesh, maps: false, sprites: false };
    writeFileSync(join(folder, `${name}.bake.json`), JSON.stringify(recipe));
  }
  const { status, stdout, stderr } = spawnSync(binary, ["bake", "-q", "--stats=json"], {
    cwd: folder,
    encoding: "utf8",
  });
  assert.equal(status, 0, stderr.match(/^error.*/gm)?.join("\n"));
  const { levels } = JSON.parse(stdout);
  await checkEach(sets, async ({ name, size, heights, slack }) => {
    const { bounds, warnings } = levels.find((level) => level.name === name);
    assert.deepEqual([bounds.max[0] + 1, bounds.max[2] + 1], size);
    // If every pixel that GDAL has is right, as many voids are the same voids.
    const voids = Number(warnings.join().match(/has (\d+) void/)?.[1] ?? 0);
    assert.equal(voids, heights.filter((height) => height === null).length);
    const found = await tops(folder, name, size);
    const at = heights.findIndex(
      (height, index) => height !== null && !(Math.abs(found[index] - height) < TOLERANCE + slack),
    );
    assert.ok(at < 0, `pixel ${at} is at ${found[at]}, not ${heights[at]}`);
  });
});
