// Every kind of mesh file passes the Khronos validator with no error or warning.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import validator from "gltf-validator";
import { glb, plain as plainModel, tower } from "./models.js";
import { bake, coarse, corner, meshFiles, run } from "./project.js";

// Merged snow and plain materials, which textures from above draw.
const untiled = ["ground", "rock", "snow", "stone", "track"].flatMap((name) =>
  ["texture", "texture_size"].map((key) => [`materials.${name}.${key}`, null]),
);
const plain = { "snow.surface": "merged", ...Object.fromEntries(untiled) };

const rough = { ...coarse, ...plain };

const variants = {
  default: {},
  plain: { ...corner, ...plain },
  "second-uv": { ...rough, "mesh.snow_attribute": "TEXCOORD_1" },
  closed: { ...coarse, "mesh.closed": true },
  // It has too many vertices for indices of 16 bits.
  "one-chunk": { ...rough, "mesh.cell_size": 4, "mesh.chunk_cells": 1024, "mesh.max_error": 0 },
  levels: { ...coarse, "mesh.lods": 3, "mesh.collision": true },
  split: {
    ...coarse,
    "mesh.split": true,
    "mesh.lods": 2,
    "mesh.collision": true,
    "mesh.chunk_cells": 64,
  },
  region: { ...coarse, "mesh.chunk_cells": 32, "mesh.region": [256, 256, 700, 512] },
  budget: { ...coarse, "mesh.max_triangles": 20000 },
  untextured: { ...rough, "mesh.textures": false },
  tiled: { ...rough, "mesh.textures": { size: 4200 }, "mesh.chunk_cells": 32 },
  jpeg: {
    ...rough,
    "mesh.textures": { size: 300, format: "jpeg" },
    "heightmap.colormap": "source/snow.png",
  },
  roughness: { ...rough, "materials.snow.roughness": 0.5 },
  gltf: { ...coarse, "mesh.format": "gltf", "mesh.lods": 2, "mesh.collision": true },
  "gltf-split": { ...rough, "mesh.format": "gltf", "mesh.split": true, "mesh.chunk_cells": 64 },
  compressed: { ...corner, "mesh.compress": true, "mesh.collision": true },
  "gltf-compressed": { ...rough, "mesh.compress": true, "mesh.format": "gltf" },
};

// The validator misreads a small Buffer, which is a view into a shared pool.
const read = (file) => new Uint8Array(readFileSync(file));

async function assertValid(folder) {
  const files = meshFiles(folder);
  assert.notEqual(files.length, 0);
  for (const file of files) {
    const { issues } = await validator.validateBytes(read(file), {
      externalResourceFunction: async (uri) => read(join(dirname(file), decodeURIComponent(uri))),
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

test("a mirror of tiles, and of leaves whose picture is a file, is valid glTF", () => {
  const sprites = { size: 32, directions: 1, preview: false };
  const folder = dirname(bake("valid-mirror", { sprites }, "source/props/pine.glb"));
  const shape = tower();
  const parts = [shape.positions, shape.uvs, shape.indices];
  const leaves = {
    ...plainModel(shape),
    materials: [{ alphaMode: "MASK", pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: "leaf.png" }],
  };
  const put = (name, bytes) => writeFileSync(join(folder, "source/props", name), bytes);
  const binary = glb(() => leaves, parts);
  const end = 20 + binary.readUInt32LE(12);
  const loose = JSON.parse(binary.subarray(20, end));
  loose.buffers[0].uri = "loose.bin";
  put("leaf.png", readFileSync(join(folder, "pine/sprites/pine.png")));
  put("leaves.glb", binary);
  put("loose.gltf", JSON.stringify(loose));
  put("loose.bin", binary.subarray(end + 8));
  const keys = ["--set=model.snow.tile=true", "--set=sprites=false"];
  run("valid-mirror", "bake", "source/props", "--mirror=winter", ...keys);
  assert.match(readFileSync(join(folder, "winter/loose.gltf"), "utf8"), /snow_film/);
  return assertValid(join(folder, "winter"));
});
