// Has GDAL write rasters, and compares bakes of them with what it reads.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** Metres. A vertex keeps 1% of a cell from the lattice. */
export const TOLERANCE = 0.011;

/** Runs a script in a new folder, and returns the JSON that it prints. */
export function gdal(name, folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  // Debian installs GDAL's bindings for its own Python alone.
  const python = process.env.GDAL_PYTHON ?? "/usr/bin/python3";
  const script = fileURLToPath(new URL(name, import.meta.url));
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 };
  return JSON.parse(execFileSync(python, [script, ".", process.env.SEED ?? "0"], options));
}

/** Lists every raster for which `check` throws. */
export async function checkEach(list, check) {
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
export async function tops(folder, name, [width, height]) {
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
