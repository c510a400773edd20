// Every kind of mesh file passes the Khronos validator with no error or warning.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import validator from "gltf-validator";
import { bake, meshFiles } from "./project.js";

const variants = {
  default: {},
  closed: { "mesh.closed": true, "mesh.cell_size": 8 },
  "one-chunk": { "mesh.chunk_cells": 1024, "mesh.max_error": 0 },
};

for (const [variant, keys] of Object.entries(variants)) {
  test(`${variant} is valid glTF`, async () => {
    const files = meshFiles(bake(`valid-${variant}`, { sprites: false, maps: false, ...keys }));
    assert.notEqual(files.length, 0);
    for (const file of files) {
      const { issues } = await validator.validateBytes(readFileSync(file), {
        externalResourceFunction: async (uri) =>
          readFileSync(join(dirname(file), decodeURIComponent(uri))),
      });
      assert.deepEqual(
        issues.messages.filter(({ severity }) => severity < 2).slice(0, 3),
        [],
        file,
      );
    }
  });
}
