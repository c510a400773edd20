// Godot imports, collides with and draws what is baked into a project, with no step by hand.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { withPage } from "./browser.js";
import { create, draw, headless, importAll } from "./godot.js";
import { run, scratch, start } from "./project.js";

const project = join(scratch, "godot", "game");
const ODD = 'say "hi" [1]\n%/.\\ é';
const NAME = "knoll [v1.2] #é";

const recipes = {
  demo: {
    extends: "demo.bake.json",
    name: "demo",
    // The error bound holds before beds are cut into the ground.
    heightmap: { cliffs: false },
    mesh: { lods: 3, collision: true },
    sprites: false,
    views: null,
  },
  // Split, without a collision mesh, and with awkward names.
  odd: {
    name: NAME,
    heightmap: { path: "height.png", pixel_size: 0.25, range: [0, 30], origin: [0, 0] },
    snow: { depth: 0.6, surface: "separate" },
    materials: { rock: { texture: "rock" } },
    structures: {
      "hut-col": { volume: [{ add: { box: { size: [0.6, 2, 0.6] } } }], at: [0, 40, 0] },
    },
    mesh: { cell_size: 2, chunk_cells: 32, split: true, lods: 2 },
    scatter: {
      [ODD]: [{ points: [[9, 9]] }, { set: { hp: 3, boss: true } }, { spawn: { marker: ODD } }],
      pines: [
        {
          points: [
            [20, 20],
            [40, 30],
          ],
        },
        { project: {} },
        { spawn: { models: ["props/pine.glb"], snow: true } },
      ],
    },
    sprites: {
      size: 32,
      directions: 1,
      preview: false,
      trim: "tight",
      formats: ["godot"],
      clips: { spin: { yaw: 360, frames: 3 } },
    },
  },
};

function bake(...options) {
  run("godot", "bake", "source/demo.json", "source/odd.json", "-o", "game/levels", ...options);
}

function physics(name, routes) {
  const { heights, stats } = JSON.parse(
    readFileSync(join(project, "levels", name, "manifest.json")),
  );
  return headless(project, "physics", {
    scene: `res://levels/${name}/${name}.tscn`,
    heights: `res://levels/${name}/maps/${name}_height.exr`,
    spacing: heights.spacing[0],
    bound: stats.error_bound,
    routes,
  });
}

before(() => {
  start("godot");
  mkdirSync(project, { recursive: true });
  create(project);
  for (const [file, keys] of Object.entries(recipes)) {
    const recipe = { engines: ["godot"], maps: { heights: "exr", weights: true }, ...keys };
    writeFileSync(join(scratch, "godot", "source", `${file}.json`), JSON.stringify(recipe));
  }
  bake();
  importAll(project);
});

test("a level stays fresh once Godot has imported it, and a rebake keeps its settings", () => {
  const settings = () => readFileSync(join(project, "levels/demo/demo.glb.import"), "utf8");
  const imported = settings();
  assert.match(imported, /uid=.*generate_lods=false/s);
  bake("--check");
  run("godot", "bake", "source/demo.json", "-o", "game/levels", "--set=budgets.triangles=9000000");
  assert.equal(settings(), imported);
});

test("rays meet the surface, and a character walks the road and the tunnel", () => {
  const road = [
    [700, 962],
    [611, 967],
    [514, 960],
    [420, 929],
    [368, 872],
    [340, 822],
    [329, 784],
  ];
  const tunnel = [
    [260, 699],
    [190, 600],
  ];
  const { rays, walks } = physics("demo", [[...road, ...tunnel]]);
  assert.ok(rays.hit === 1000 && rays.within + rays.near === 1000, JSON.stringify(rays));
  const [{ reached, fastest_fall, steps_roofed }] = walks;
  assert.equal(reached, road.length + tunnel.length, JSON.stringify(walks));
  // In metres a second. The road ends with a drop of 5 m into the tunnel's mouth.
  assert.ok(fastest_fall < 11 && steps_roofed > 300, JSON.stringify(walks));
});

test("without a collision mesh, the drawn one collides, and hidden snow does not", () => {
  const { rays, summer } = physics(NAME, []);
  assert.ok(
    rays.within === 1000 && summer.hit === 1000 && summer.within === 0,
    JSON.stringify([rays, summer]),
  );
});

test("names stay text, snow hides as one, and a clip of sprites plays", () => {
  const folder = `res://levels/${NAME}`;
  const found = headless(project, "read", {
    scene: `${folder}/${NAME}.tscn`,
    frames: `${folder}/sprites/${NAME}_spin.tres`,
    animation: "Angle_000",
    loose: [0, 1, 2, 0].map((frame) => `${folder}/sprites/Angle_000/${NAME}_spin_000${frame}.png`),
  });
  assert.equal(found.name, NAME.replace(".", "_"));
  const [pines, odd] = found.layers;
  assert.equal(odd.name, ODD);
  assert.deepEqual([odd.nodes[0].marker, odd.nodes[0].attributes.hp], [ODD, 3]);
  assert.equal(pines.nodes[0].count, 2);
  assert.equal(found.summer[0].surfaces, pines.nodes[0].surfaces - 1);
  assert.ok(
    found.terrain.includes("hut-col") && found.snow.includes("snow_x1_z1_lod1"),
    JSON.stringify(found),
  );
  assert.deepEqual(found.played, [0, 0, 0, 0]);
});

for (const renderer of ["forward_plus", "gl_compatibility"]) {
  test(`${renderer} draws three.js's colours, in few calls and with no crack`, async () => {
    const near = { eye: [374, 50, 868], target: [345, 70, 745] };
    const down = { eye: [512, 480, 760], target: [512, 0, 750] };
    const views = { near };
    for (const mix of [1, 2]) views[`mix${mix}`] = { ...down, mix };
    const prefix = join(scratch, "godot", `${renderer}-`);
    const drawn = draw(project, renderer, { scene: "res://levels/demo/demo.tscn", views, prefix });
    assert.ok(
      drawn.near.calls < 300 && drawn.mix1.sky + drawn.mix2.sky === 0,
      JSON.stringify(drawn),
    );
    await withPage("three.html", async (page, complaints) => {
      const urls = ["demo", "demo_props"].map(
        (stem) => `/baked/godot/game/levels/demo/${stem}.glb`,
      );
      const job = { ...near, urls, picture: `/baked/godot/${renderer}-near.png` };
      const { difference, png } = await page.evaluate((given) => window.compare(given), job);
      writeFileSync(join(scratch, "godot", "three-near.png"), png, "base64");
      assert.deepEqual(complaints, []);
      assert.ok(difference < 6, `${difference} levels of 255`);
    });
  });
}
