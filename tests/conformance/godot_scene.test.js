// A level's scene stands what Godot's users do to scenes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { create, draw, exportPack, headless, importAll, runPack } from "./godot.js";
import { glb, plain, tower } from "./models.js";
import { run, scratch } from "./project.js";

const folder = join(scratch, "godot-scene");
const project = join(folder, "game");
const SCENE = "res://levels/yard/yard.tscn";
const put = (name, bytes) => writeFileSync(join(folder, name), bytes);
const bake = (...options) =>
  run("godot-scene", "bake", "yard.json", "-o", "game/levels", ...options);

const grid = (header, rows) =>
  `ncols ${rows[0].length}\nnrows ${rows.length}\n${header}\n${rows.map((row) => row.join(" ")).join("\n")}`;

function writeModels() {
  const shape = tower();
  const parts = [shape.positions, shape.uvs, shape.indices];
  const of = (json) => glb(() => ({ ...plain(shape), ...json }), parts);
  put("tower.glb", of({}));
  const logs = Array.from({ length: 300 }, (_, at) => ({
    mesh: 0,
    translation: [0, at / 99, 0],
    scale: [0.1, 0.01, 0.1],
  }));
  put("cabin.glb", of({ nodes: logs, scenes: [{ nodes: logs.map((_, at) => at) }] }));
  put(
    "mill.glb",
    of({
      nodes: [
        { name: "base", mesh: 0, children: [1] },
        { name: "sails", mesh: 0, translation: [0, 3, 0] },
      ],
    }),
  );

  // A square that faces +Z. Its picture is red, green, blue and black, and it shows the middle two, unblended.
  put("stripes.asc", grid("xllcorner 0\nyllcorner 0\ncellsize 1", [[0, 1, 2, 3]]));
  put("stripes.txt", "0 255 0 0\n1 0 255 0\n2 0 0 255\n3 0 0 0\n");
  execFileSync("gdaldem", ["color-relief", "stripes.asc", "stripes.txt", "stripes.png"], {
    cwd: folder,
    stdio: "pipe",
  });
  const square = {
    positions: Float32Array.of(-1, 0, 0, 1, 0, 0, 1, 2, 0, -1, 2, 0),
    uvs: Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0),
    indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
  };
  const json = plain(square, { attributes: { POSITION: 0, TEXCOORD_0: 1, COLOR_0: 3 } });
  json.accessors.push({ bufferView: 3, componentType: 5126, count: 4, type: "VEC3" });
  const extensions = { KHR_texture_transform: { offset: [0.25, 0], scale: [0.5, 1] } };
  json.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0, extensions };
  Object.assign(json, {
    extensionsUsed: Object.keys(extensions),
    textures: [{ source: 0, sampler: 0 }],
    samplers: [{ magFilter: 9728, minFilter: 9728 }],
    images: [{ bufferView: 4, mimeType: "image/png" }],
  });
  const views = [
    square.positions,
    square.uvs,
    square.indices,
    new Float32Array(12).fill(1),
    readFileSync(join(folder, "stripes.png")),
  ];
  put(
    "sign.glb",
    glb(() => json, views),
  );
}

before(() => {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(project, { recursive: true });
  create(project);
  writeModels();
  put("ground.asc", grid("xllcorner 0\nyllcorner 0\ncellsize 8", Array(9).fill(Array(9).fill(5))));
  const layer = (point, model, { scale = "vec(1)", ...keys } = {}) => [
    { points: [point] },
    { set: { scale } },
    { spawn: { models: [model], ...keys } },
  ];
  const scatter = {
    towers: layer([10, 10], "tower.glb", { snow: true }),
    cabin: layer([20, 10], "cabin.glb"),
    sign: layer([20, 20, 50], "sign.glb"),
    mirrored: layer([40, 20, 50], "sign.glb", { scale: "vec(-1, 1, 1)" }),
  };
  const structures = { mill: { model: "mill.glb", at: [40, 5, 10], scale: 2 } };
  const snow = { depth: 0.5, surface: "separate" };
  put(
    "yard.json",
    JSON.stringify({
      heightmap: "ground.asc",
      snow,
      scatter,
      structures,
      mesh: { lods: 2 },
      engines: ["godot"],
      sprites: false,
    }),
  );
  const inheriting = `[gd_scene format=3]\n[ext_resource type="PackedScene" path="${SCENE}" id="1"]\n[node name="mine" instance=ExtResource("1")]\n`;
  put("game/inherited.tscn", inheriting);
  put(
    "game/summer.tscn",
    `${inheriting}[node name="Snow" parent="." index="1"]\nvisible = false\n`,
  );
  bake();
  importAll(project);
});

let found;
const described = () => (found ??= headless(project, "scenes", { scene: SCENE }));

test("a prop of 300 parts has them all", () => {
  assert.equal(described().plain.props.cabin, 300 * 168);
});

test("snow that is hidden outside the tree leaves props bare", () => {
  const { plain, hidden_before, hidden_in_editor } = described();
  assert.ok(plain.props.towers > 168);
  assert.deepEqual([hidden_before.props.towers, hidden_in_editor.props.towers], [168, 168]);
});

test("each instance of a level has its own season", () => {
  const { plain, other_instance, winter_copy, hidden_still } = described();
  assert.deepEqual([other_instance.props, winter_copy.props], [plain.props, plain.props]);
  assert.equal(hidden_still.props.towers, 168);
});

test("an inherited scene and a copy have the terrain once", () => {
  const { plain, inherited, copy, copy_outside } = described();
  assert.deepEqual([inherited, copy, copy_outside], [plain, plain, plain]);
});

test("a structure's model has its nodes, and the ground's textures have mipmaps", () => {
  const { sails, mipmaps } = described();
  assert.deepEqual(
    [sails, mipmaps],
    [
      ["base", 11],
      [true, true],
    ],
  );
});

let drawn;
/** The strongest channel near each side of a sign, and on each side of its middle. */
function stripes(name) {
  const pixels = [220, 312, 328, 420].map((x) => [x, 180]);
  const view = (x) => ({ eye: [x, 21, 53], target: [x, 21, 50], pixels });
  drawn ??= draw(project, "gl_compatibility", {
    scene: SCENE,
    views: { sign: view(20), mirrored: view(40) },
    prefix: `${folder}/`,
  });
  const pure = (color) =>
    color.findIndex((own, at) => color.every((other, index) => index === at || other < 0.5 * own));
  return drawn[name].colors.map((color) => "rgb"[pure(color)] ?? "mixed");
}

test("the Compatibility renderer keeps a texture's transform and its nearest filter", () => {
  assert.deepEqual(stripes("sign"), ["g", "g", "b", "b"]);
});

test("a mirrored prop shows its front", () => {
  assert.deepEqual(stripes("mirrored"), ["b", "b", "g", "g"]);
});

test("a dedicated server has ground", () => {
  put("game/project.godot", `config_version=5\n[application]\nrun/main_scene="${SCENE}"\n`);
  const preset = [
    'name="server"',
    'platform="Linux"',
    "runnable=true",
    "dedicated_server=true",
    'export_filter="customized"',
    'customized_files={"res://": "strip"}',
    'include_filter=""',
    'exclude_filter=""',
  ];
  put(
    "game/export_presets.cfg",
    `[preset.0]\n${preset.join("\n")}\n[preset.0.options]\nbinary_format/embed_pck=false\n`,
  );
  const { ground, is_stripped } = runPack(exportPack(project, "server"), "main");
  assert.ok(is_stripped && Math.abs(ground - 5.5) < 0.1, `${ground}`);
});

test("the main scene still starts after a rebake, and switching to split leaves no picture behind", async (t) => {
  const file = join(project, "levels/yard/yard.tscn");
  // Godot gives a scene an identifier when it saves it, or finds two with the same.
  const uid = "uid://b2kx0snowbak";
  writeFileSync(file, readFileSync(file, "utf8").replace(/.*/, `[gd_scene format=3 uid="${uid}"]`));
  importAll(project);
  put("game/project.godot", `config_version=5\n[application]\nrun/main_scene="${uid}"\n`);
  bake("--set=mesh.split=true");
  await t.test("it starts", () => {
    importAll(project);
    assert.ok(Math.abs(headless(project, "main", {}).ground - 5.5) < 0.1);
  });
  await t.test("nothing is left", () => {
    const level = join(project, "levels/yard");
    const own = JSON.parse(readFileSync(join(level, "manifest.json"))).files.map(
      ({ path }) => path,
    );
    const pictures = readdirSync(level, { recursive: true }).filter((path) =>
      /\.(png|jpg)$/.test(path),
    );
    // Godot names its copy of a picture after the GLB that holds it.
    const stems = own.filter((path) => path.endsWith(".glb")).map((path) => path.slice(0, -4));
    const isLive = (path) =>
      own.includes(path) || stems.some((stem) => path.startsWith(`${stem}_`));
    assert.deepEqual(
      pictures.filter((path) => !isLive(path)),
      [],
    );
  });
});
