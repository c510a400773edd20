// Every raster that GDAL writes bakes to the heights that GDAL reads, or is refused by name.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { binary, scratch } from "./project.js";

/** Metres. A vertex keeps 1% of a cell from the lattice. */
const TOLERANCE = 0.011;

const folder = join(scratch, "rasters");
const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 };
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });

// Debian installs GDAL's bindings for its own Python alone.
const python = process.env.GDAL_PYTHON ?? "/usr/bin/python3";
const script = fileURLToPath(new URL("rasters.py", import.meta.url));
const rasters = JSON.parse(execFileSync(python, [script, ".", process.env.SEED ?? "0"], options));
const readable = rasters.filter(({ refusal }) => !refusal);

const run = (...args) => spawnSync(binary, args, options);

/** Lists every raster for which `check` throws. */
async function checkEach(list, check) {
  assert.notEqual(list.length, 0);
  const faults = [];
  for (const raster of list) {
    try {
      await check(raster);
    } catch (error) {
      faults.push(`${raster.file}, ${raster.case}: ${error.message}`);
    }
  }
  assert.equal(faults.length, 0, faults.join("\n"));
}

/** The height of the mesh over each pixel. */
async function tops(name, [width, height]) {
  const bytes = readFileSync(join(folder, "baked", name, `${name}.glb`));
  const { scene } = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, "");
  const found = new Array(width * height).fill(Number.NaN);
  const vertex = new Vector3();
  scene.updateMatrixWorld();
  scene.traverse(({ geometry, matrixWorld }) => {
    for (let index = 0; index < (geometry?.attributes.position.count ?? 0); index++) {
      const { x, y, z } = vertex
        .fromBufferAttribute(geometry.attributes.position, index)
        .applyMatrix4(matrixWorld);
      if (Number.isInteger(x) && Number.isInteger(z)) found[z * width + x] = y;
    }
  });
  return found;
}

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
    const heightmap = { path: file, pixel_size: 1, voids: "fill" };
    const recipe = { heightmap, mesh, maps: false, sprites: false };
    writeFileSync(join(folder, `${name}.bake.json`), JSON.stringify(recipe));
  }
  const { status, stderr } = run("bake", "-q");
  assert.equal(status, 0, stderr.match(/^error.*/gm)?.join("\n"));
  await checkEach(readable, async ({ name, size, heights }) => {
    const found = await tops(name, size);
    const at = heights.findIndex(
      (height, index) => height !== null && !(Math.abs(found[index] - height) < TOLERANCE),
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
