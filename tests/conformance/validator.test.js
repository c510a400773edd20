// Every kind of mesh file passes the Khronos validator with no error or warning.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import validator from "gltf-validator";
import { bake, meshFiles } from "./project.js";

// Merged snow and plain materials, which textures from above draw.
const untiled = ["ground", "rock", "snow", "stone", "track"].flatMap((name) =>
  ["texture", "texture_size"].map((key) => [`materials.${name}.${key}`, null]),
);
const plain = { "snow.surface": "merged", ...Object.fromEntries(untiled) };

const variants = {
  default: {},
  plain,
  "second-uv": { ...plain, "mesh.snow_attribute": "TEXCOORD_1", "mesh.cell_size": 8 },
  closed: { "mesh.closed": true, "mesh.cell_size": 8 },
  "one-chunk": { ...plain, "mesh.chunk_cells": 1024, "mesh.max_error": 0 },
  levels: { "mesh.lods": 3, "mesh.collision": true, "mesh.cell_size": 4 },
  split: { "mesh.split": true, "mesh.lods": 2, "mesh.collision": true, "mesh.cell_size": 4 },
  region: { "mesh.region": [256, 256, 700, 512] },
  budget: { "mesh.max_triangles": 20000, "mesh.cell_size": 4 },
  untextured: { ...plain, "mesh.textures": false, "mesh.cell_size": 4 },
  tiled: { ...plain, "mesh.textures": { size: 4200 }, "mesh.cell_size": 8, "mesh.chunk_cells": 32 },
  jpeg: {
    ...plain,
    "mesh.textures": { size: 300, format: "jpeg" },
    "heightmap.colormap": "source/snow.png",
  },
  roughness: { ...plain, "materials.snow.roughness": 0.5, "mesh.cell_size": 4 },
  gltf: { "mesh.format": "gltf", "mesh.lods": 2, "mesh.collision": true, "mesh.cell_size": 4 },
  "gltf-split": { ...plain, "mesh.format": "gltf", "mesh.split": true, "mesh.cell_size": 4 },
  compressed: { "mesh.compress": true, "mesh.collision": true },
  "gltf-compressed": {
    ...plain,
    "mesh.compress": true,
    "mesh.format": "gltf",
    "mesh.cell_size": 4,
  },
};

async function assertValid(folder) {
  const files = meshFiles(folder);
  assert.notEqual(files.length, 0);
  for (const file of files) {
    const { issues } = await validator.validateBytes(readFileSync(file), {
      externalResourceFunction: async (uri) =>
        readFileSync(join(dirname(file), decodeURIComponent(uri))),
    });
    assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2).slice(0, 3), [], file);
  }
}

for (const [variant, keys] of Object.entries(variants)) {
  test(`${variant} is valid glTF`, () =>
    assertValid(bake(`valid-${variant}`, { sprites: false, maps: false, ...keys })));
}

test("snowy models are valid glTF", () => {
  const winter = { "model.snow": true, "model.scale": 2, sprites: false };
  return assertValid(dirname(bake("valid-winter", winter, "source/props")));
});
