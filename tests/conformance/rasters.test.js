// Every raster that GDAL writes bakes to the heights that GDAL reads, or is refused by name.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkEach, gdal, TOLERANCE, tops } from "./gdal.js";
import { binary, scratch } from "./project.js";

const folder = join(scratch, "rasters");
const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 };

const rasters = gdal("rasters.py", folder);
const readable = rasters.filter(({ refusal }) => !refusal);

const run = (...args) => spawnSync(binary, args, options);

test(`${readable.length} rasters have GDAL's size, pixel size and voids`, async () => {
  const { stdout, stderr } = run("inspect", "--stats=json", ...readable.map(({ file }) => file));
  const { heightmaps } = JSON.parse(stdout);
  assert.equal(stderr, "");
  await checkEach(readable, ({ file, size, heights, pixelSize, tolerance }) => {
    const found = heightmaps.find(({ path }) => path === file);
    assert.deepEqual([found.width, found.height], size);
    assert.equal(found.voids, heights.filter((height) => height === null).length);
    assert.ok(
      pixelSize.every((metres, axis) => Math.abs(found.pixel_size[axis] / metres - 1) < tolerance),
      `pixels of ${found.pixel_size}, not ${pixelSize}`,
    );
  });
});

test(`${readable.length} rasters bake to GDAL's height at every pixel`, async () => {
  const mesh = { max_error: 0, cell_size: 1, textures: false };
  for (const { name, file } of readable) {
    const heightmap = { path: file, pixel_size: 1, exaggerate: 1, voids: "fill" };
    const recipe = { heightmap, mesh, maps: false, sprites: false };
    writeFileSync(join(folder, `${name}.bake.json`), JSON.stringify(recipe));
  }
  const { status, stderr } = run("bake", "-q");
  assert.equal(status, 0, stderr.match(/^error.*/gm)?.join("\n"));
  await checkEach(readable, async ({ name, size, heights, slack }) => {
    const found = await tops(folder, name, size);
    const at = heights.findIndex(
      (height, index) => height !== null && !(Math.abs(found[index] - height) < TOLERANCE + slack),
    );
    assert.ok(at < 0, `pixel ${at} is at ${found[at]}, not ${heights[at]}`);
  });
});

test("the others are refused by name, with a command that makes them readable", async () => {
  const refused = rasters.filter(({ refusal }) => refusal);
  await checkEach(refused, ({ name, file, refusal }) => {
    const { status, stderr } = run("inspect", file);
    assert.ok(status === 1 && stderr.includes(refusal), stderr);
    const words = stderr.match(/`(gdal_translate.*?) IN\S* OUT.tif`/)[1].split(" ");
    execFileSync(words[0], [...words.slice(1), file, `${name}_converted.tif`], options);
    assert.equal(run("inspect", `${name}_converted.tif`).stderr, "");
  });
});
