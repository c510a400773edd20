// Pixi and Phaser show each frame of a clip as its loose file has it, with the pivot in place.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withPage } from "./browser.js";
import { bake, run, scratch } from "./project.js";

const animation = "Angle_090/demo_spin";
const keys = [0, 1, 2, 3].map((frame) => `${animation}_000${frame}`);
const plank = { add: { box: { size: [4, 16, 1] } }, rotate: [0, 0, 20] };
const spin = { yaw: 360, frames: keys.length };

/** Bakes one shape in place of the sample level. */
function bakeShape(variant, shape, sprites) {
  const level = {
    heightmap: null,
    water: null,
    roads: null,
    tracks: null,
    structures: null,
    snow: null,
    volume: [shape],
    mesh: null,
    maps: false,
    scatter: null,
  };
  const settings = { size: 48, directions: [0, 90], trim: "tight", layout: "packed", ...sprites };
  const folder = bake(variant, { ...level, "mesh.cell_size": 0.4, sprites: settings });
  const { frames } = JSON.parse(readFileSync(join(folder, "sprites", "demo.json")));
  return { folder: `/baked/${variant}/demo/sprites`, pivot: frames["Angle_000/demo"].pivot };
}

async function assertPlays(page, player, options, wanted = keys) {
  const clip = { player, stem: "demo_spin", animation, ...options };
  const shown = await page.evaluate((given) => window[given.player](given), clip);
  const played = shown.map(({ key }) => key);
  assert.deepEqual(played, wanted);
  for (const { key, error } of shown) assert.ok(error <= 2, `${key} is ${error} levels off`);
}

test("Pixi plays a clip from a further page", () =>
  withPage("sprites.html", async (page, complaints) => {
    const sheet = bakeShape("pixi", plank, { clips: { spin }, trim: "none", max_size: 104 });
    await assertPlays(page, "playInPixi", sheet);
    assert.deepEqual(complaints, []);
  }));

test("Pixi and Phaser play a tightly packed clip, and Phaser its Aseprite form", () =>
  withPage("sprites.html", async (page, complaints) => {
    const sheet = bakeShape("packed", plank, { clips: { spin }, formats: ["json", "aseprite"] });
    await assertPlays(page, "playInPixi", sheet);
    await assertPlays(page, "playInPhaser", sheet);
    await assertPlays(page, "playInPhaser", { ...sheet, isAseprite: true });
    assert.deepEqual(complaints, []);
  }));

test("Pixi and Phaser play a snowy model with its shadow from the atlas of a pack", () =>
  withPage("sprites.html", async (page, complaints) => {
    const sprites = { size: 48, directions: [0, 90], shadow: true, preview: false };
    const winter = { "model.snow": true, sprites, "sprites.clips": { spin } };
    bake("atlas", winter, "source/props");
    run("atlas", "atlas", ".", "-o", "all", "--formats", "json,aseprite");
    const { frames } = JSON.parse(readFileSync(join(scratch, "atlas", "all.json")));
    const wanted = keys.map((key) => key.replace("demo", "pine"));
    const atlas = {
      folder: "/baked/atlas",
      loose: "/baked/atlas/pine/sprites",
      stem: "all",
      animation: "Angle_090/pine_spin",
      pivot: frames[wanted[0]].pivot,
    };
    await assertPlays(page, "playInPixi", atlas, wanted);
    await assertPlays(page, "playInPhaser", atlas, wanted);
    await assertPlays(page, "playInPhaser", { ...atlas, isAseprite: true }, wanted);
    assert.deepEqual(complaints, []);
  }));

test("Phaser lights a ball on the side of the lamp", () =>
  withPage("sprites.html", async (page, complaints) => {
    const ball = { add: { sphere: { radius: 5 } }, material: "snow" };
    const { folder } = bakeShape("lit", ball, { lighting: "flat", pivot: "center" });
    const lamps = [-60, 60].flatMap((offset) => [
      [offset, 0],
      [0, offset],
    ]);
    const options = { folder, stem: "demo", frame: "Angle_090/demo", lamps };
    const centres = await page.evaluate((given) => window.lightInPhaser(given), options);
    const sides = centres.map((at) => at.map((part) => (Math.abs(part) > 4 ? Math.sign(part) : 0)));
    const wanted = lamps.map((lamp) => lamp.map(Math.sign));
    assert.deepEqual(sides, wanted, JSON.stringify(centres));
    assert.deepEqual(complaints, []);
  }));
