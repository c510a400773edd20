// An atlas's tileset, laid out on an isometric map by Tiled's own rasterizer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { glb, plain, tower } from "./models.js";
import { run, scratch } from "./project.js";

const folder = join(scratch, "tiled");
const WIDTH = 32;
const SIDE = 4;

function model(shape, baseColorFactor) {
  const materials = [{ pbrMetallicRoughness: { metallicFactor: 0, baseColorFactor } }];
  return glb(() => ({ ...plain(shape), materials }), [shape.positions, shape.uvs, shape.indices]);
}

const square = {
  positions: Float32Array.from([-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1]),
  uvs: new Float32Array(8),
  indices: Uint32Array.from([0, 1, 2, 0, 2, 3]),
};

test("each pixel of the map has the colour of the tile whose cell it is in", () => {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "pack"), { recursive: true });
  writeFileSync(join(folder, "pack/red.glb"), model(square, [1, 0, 0, 1]));
  writeFileSync(join(folder, "pack/green.glb"), model(square, [0, 1, 0, 1]));
  // It makes the tileset's cells larger than a diamond, so that the offset matters.
  const tall = tower();
  tall.positions = tall.positions.map((part, at) => (at % 3 === 1 ? part - 0.8 : 1.7 * part));
  writeFileSync(join(folder, "pack/tower.glb"), model(tall, [0, 0, 1, 1]));
  const sprites = { isometric: { width: WIDTH, size: 2 }, pixel: true, preview: false };
  run("tiled", "bake", "pack", `--set=sprites=${JSON.stringify(sprites)}`);
  run("tiled", "atlas", "baked", "-o", "set", "--formats", "tiled");

  const { tiles, tileoffset } = JSON.parse(readFileSync(join(folder, "set.tsj")));
  assert.ok(tileoffset.x < 0 && tileoffset.y > 0, JSON.stringify(tileoffset));
  const isRed = (column, row) => (column + 2 * row) % 3 === 0;
  const data = Array.from({ length: SIDE * SIDE }, (_, at) => {
    const name = isRed(at % SIDE, Math.floor(at / SIDE)) ? "red" : "green";
    const key = `Angle_${["045", "135", "225"][at % 3]}/${name}`;
    return tiles.find(({ properties }) => properties[0].value === key).id + 1;
  });
  const size = { width: SIDE, height: SIDE };
  const map = {
    ...size,
    type: "map",
    orientation: "isometric",
    tilewidth: WIDTH,
    tileheight: WIDTH / 2,
    tilesets: [{ firstgid: 1, source: "set.tsj" }],
    layers: [{ ...size, type: "tilelayer", visible: true, opacity: 1, data }],
  };
  writeFileSync(join(folder, "map.tmj"), JSON.stringify(map));
  const env = { ...process.env, QT_QPA_PLATFORM: "offscreen" };
  execFileSync("tmxrasterizer", ["map.tmj", "map.ppm"], { cwd: folder, env, stdio: "pipe" });

  const file = readFileSync(join(folder, "map.ppm"));
  const [width, height] = [SIDE * WIDTH, (SIDE * WIDTH) / 2];
  assert.deepEqual(file.toString("latin1").split(/\s/, 3), ["P6", `${width}`, `${height}`]);
  const pixels = file.subarray(-3 * width * height);
  for (let at = 0; at < width * height; at++) {
    const x = ((at % width) + 0.5 - width / 2) / WIDTH;
    const y = (2 * (Math.floor(at / width) + 0.5)) / WIDTH;
    const cell = [y + x, y - x].map(Math.floor);
    const isInside = cell.every((part) => part >= 0 && part < SIDE);
    const expected = [isInside && isRed(...cell), isInside && !isRed(...cell), false];
    const found = [...pixels.subarray(3 * at, 3 * at + 3)].map((part) => part > 100);
    assert.deepEqual(found, expected, `pixel ${at % width}, ${Math.floor(at / width)}`);
  }
});
