// The sample's walk scene, played in Godot.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { create, draw, headless, importAll } from "./godot.js";
import { run, scratch, start } from "./project.js";

const folder = join(scratch, "play");
const project = join(folder, "game");
const scene = "res://levels/demo/demo_walk.tscn";
const recipe = {
  extends: "demo.bake.json",
  name: "demo",
  engines: ["godot"],
  mesh: { collision: { by_material: true } },
  play_area: { min: [60, 520], max: [900, 1000] },
  maps: false,
  sprites: false,
  views: null,
};
const CHAPEL = [376, 832];
const distance = ([x, z], [otherX, otherZ]) => Math.hypot(x - otherX, z - otherZ);
const flat = ([x, , z]) => [x, z];

let found;
let tree;

before(() => {
  start("play");
  mkdirSync(project, { recursive: true });
  create(project);
  writeFileSync(join(folder, "source", "play.json"), JSON.stringify(recipe));
  run("play", "bake", "source/play.json", "-o", "game/levels");
  importAll(project);

  const { pines } = JSON.parse(readFileSync(join(project, "levels/demo/demo_points.json"))).layers;
  const meadow = [520, 880];
  const places = pines.map(({ position }) => flat(position));
  tree = places.reduce((a, b) => (distance(a, meadow) < distance(b, meadow) ? a : b));
  const lake = [
    [490, 712],
    [472, 742],
    [450, 760],
    [400, 790],
    [350, 806],
  ];
  // It steps round the heap of snow at the far mouth.
  const tunnel = [
    [337, 791],
    [260, 699],
    [222, 632],
    [190, 600],
    [110, 570],
  ];
  found = headless(project, "walk", {
    scene,
    walks: {
      across: { places: [...lake, ...tunnel] },
      boundary: { from: [500, 990], places: [[500, 1020]] },
      // It heads for the middle of the trunk, and so cannot slide round it.
      tree: { from: [tree[0], tree[1] + 4], places: [tree], within: 0.1 },
    },
    rays: [
      [490, 712],
      [500, 900],
      [420, 929],
    ],
    navigation: {
      area: [346, 802, 60, 60],
      ends: [
        [368, 832],
        [385, 832],
      ],
    },
  });
});

test("the walker crosses the level from its start, over ice and through the tunnel", () => {
  const { end, supported, underfoot } = found.walks.across;
  assert.deepEqual(found.start, [518, 662]);
  assert.ok(supported && distance(flat(end), [110, 570]) < 1.5, JSON.stringify(found.walks));
  assert.ok(
    ["ice", "snow", "rock"].every((name) => underfoot.includes(name)),
    `${underfoot}`,
  );
});

test("a tree and the boundary stop it", () => {
  const gap = distance(flat(found.walks.tree.end), tree);
  assert.ok(gap > 0.35 && gap < 1.5, `${gap}`);
  const { end, supported } = found.walks.boundary;
  assert.ok(supported && Math.abs(end[2] - 999.65) < 0.1, `${end}`);
});

test("a ray tells what is underfoot", () => {
  assert.deepEqual(found.underfoot, ["ice", "snow", "track"]);
});

test("a navigation path goes round the chapel", () => {
  const { path } = found;
  assert.ok(distance(path.at(-1), [385, 832]) < 0.5, JSON.stringify(path));
  assert.ok(
    path.every((point) => distance(point, CHAPEL) > 4),
    JSON.stringify(path),
  );
});

test("both renderers draw bright snow that is not burnt out, and dark blue ice", () => {
  const views = {
    lake: {
      eye: [485, 36.9, 725],
      target: [495, 35, 712],
      pixels: [
        [560, 100],
        [480, 300],
      ],
    },
  };
  for (const renderer of ["forward_plus", "gl_compatibility"]) {
    const prefix = join(folder, `${renderer}-`);
    const [snow, ice] = draw(project, renderer, { scene, views, prefix }, "play").lake;
    assert.ok(snow[0] > 190 && snow[0] < 253, `${renderer}: ${snow}`);
    assert.ok(ice[2] < 190 && ice[2] > ice[0] + 25, `${renderer}: ${ice}`);
  }
});
