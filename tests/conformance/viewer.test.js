// The live viewer, in a real browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch } from "./browser.js";
import { glb, plain, tower } from "./models.js";
import { binary, scratch } from "./project.js";
import { serve, until } from "./viewer.js";

const folder = join(scratch, "viewer");
const read = (name) => readFileSync(join(folder, name), "utf8");
const put = (name, text) => writeFileSync(join(folder, name), text);
const HOSTILE = "<img src=x onerror=alert(1)>";
const RECIPE = `{ // A yard.
  "heightmap": { "path": "ground.asc", "origin": [100, 200] },
  "snow": { "depth": 0.50, "surface": "separate" }, /* deep */
  "materials": { "ground": { "color": "#00a000" } },
  "params": { "well": [110, 0, 250] },
  "volume": "edits.json",
  "roads": [{ "name": "${HOSTILE}", "points": [[104, 206], [130, 206], [158, 208]] }],
  "structures": {
    // The hut.
    "hut": { "model": "tower.glb", "scale": 2, "at": [ 120.0 /* east */, 0.00, 230 ], "on_ground": true },
    "well": { "model": "tower.glb", "at": "$well", "on_ground": true } // by the gate
  },
  "scatter": { "towers": [{ "points": [[150, 250]] }, { "spawn": { "models": ["tower.glb"] } }] },
  "sprites": false,
}
`.replaceAll("\n", "\r\n");
const EDITS = `[
  { "add": { "group": [{ "add": { "sphere": { "radius": 2 } }, "at": [2, 0, 0] }] },
    "at": [150, 8, 225], "rotate": [0, 90, 0], "scale": 2 },
  { "add": { "sphere": { "radius": 2 } }, "at": [106, 6, 220], "repeat": { "count": 2, "step": [0, 0, 6] } }
]`;

let server;
let browser;
let page;
const complaints = [];

/** Returns once the page shows the scene that follows a change. */
async function shown(change) {
  const { revision } = await server.after(change);
  await page.waitForSelector(`body[data-revision="${revision}"]`);
}

/** The red, green and blue that the page shows at a place. */
async function colour(x, y) {
  writeFileSync(join(folder, "page.png"), await page.screenshot());
  const words = ["-valonly", join(folder, "page.png"), x, y].map(String);
  return String(execFileSync("gdallocationinfo", words)).split("\n").slice(0, 3).map(Number);
}

async function centre(selector) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  return [x + width / 2, y + height / 2];
}

async function drag(selector, [right, down]) {
  const [x, y] = await centre(selector);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps: 2 });
  await page.mouse.up();
}

async function undo() {
  await shown(() => page.click("#undo"));
  assert.deepEqual([read("yard.json"), read("edits.json")], [RECIPE, EDITS]);
}

before(async () => {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const row = (_, z) =>
    Array.from({ length: 65 }, (_, x) => 5 + x / 20 + Math.sin(z / 9)).join(" ");
  const rows = Array.from({ length: 65 }, row).join("\n");
  put("ground.asc", `ncols 65\nnrows 65\nxllcorner 0\nyllcorner 0\ncellsize 1\n${rows}`);
  const shape = tower();
  put(
    "tower.glb",
    glb(() => plain(shape), [shape.positions, shape.uvs, shape.indices]),
  );
  put("yard.json", RECIPE);
  put("edits.json", EDITS);
  server = await serve(folder, "yard.json", "--set=mesh.max_error=0.02");
  browser = await launch();
  page = await browser.newPage({ viewport: { width: 850, height: 600 } });
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", (dialog) => complaints.push(dialog.message()));
  page.on("request", (own) => own.url().startsWith(server.address) || complaints.push(own.url()));
  await page.goto(server.address);
  await page.waitForSelector('body[data-revision="1"]');
});

after(async () => {
  server?.child.kill();
  await browser?.close();
});

test("the level shows, a switch hides its snow, and a save changes it in place", async () => {
  const spot = [330, 310];
  assert.ok((await colour(...spot)).every((channel) => channel > 170));
  await page.uncheck("#snow");
  const [red, green] = await colour(...spot);
  assert.ok(green > red + 60);
  const hut = await centre('[title="hut"]');
  await shown(() => put("yard.json", RECIPE.replace("#00a000", "#a00000")));
  const changed = await colour(...spot);
  assert.ok(changed[0] > changed[1] + 60);
  assert.deepEqual(await centre('[title="hut"]'), hut);
});

test("a broken save shows its place over the last good scene, until it is repaired", async () => {
  put("yard.json", RECIPE.replace('"depth"', '"depht"'));
  await page.waitForSelector("#error");
  assert.match(await page.textContent("#error"), /yard\.json:3:\d+: .*depht/);
  const [red, green] = await colour(330, 310);
  assert.ok(red > green + 60);
  await shown(() => put("yard.json", RECIPE));
  assert.ok(await page.isHidden("#error"));
  await page.check("#snow");
});

test("a picked point is within 0.1 m of what `inspect --at` gives", async () => {
  await page.check("[value=plan]");
  await page.mouse.move(340, 280);
  const text = await until(() => page.textContent("#readout"));
  const [x, y, z] = text.match(/-?[\d.]+/g).map(Number);
  const words = ["inspect", "yard.json", `--at=${x},${z}`, "--at=101,201", "--stats=json"];
  const { columns } = JSON.parse(execFileSync(binary, words, { cwd: folder }));
  const [{ height, snow, material }] = columns[0].surfaces;
  assert.ok(columns.length === 2 && Math.abs(height + snow - y) < 0.1, text);
  assert.ok(text.endsWith(`${material} · 0.50 m of snow`), text);
});

test("a drag changes only its numbers, and undo restores the bytes", async () => {
  await shown(() => drag('[title="hut"]', [40, -25]));
  const [, x, z] = read("yard.json").match(/\[ ([\d.]+) \/\* east \*\/, 0\.00, ([\d.]+) \]/);
  assert.equal(read("yard.json"), RECIPE.replace("120.0", x).replace(", 230 ]", `, ${z} ]`));
  assert.ok(x > 123 && Math.abs((x - 120) / 40 - (230 - z) / 25) < 0.01, `${x}, ${z}`);
  await undo();
});

test("a structure is turned by its ring", async () => {
  await shown(() => drag('[title="Turn hut"]', [44, -44]));
  const [added, degrees] = read("yard.json").match(/, "rotate": \[0, (\d+), 0\]/);
  assert.ok(Math.abs(degrees - 90) < 4 && read("yard.json").replace(added, "") === RECIPE);
  await undo();
});

test("points are added and removed, and a camera is saved as a view", async () => {
  await page.locator(".handle.road").nth(1).click();
  await shown(() => page.click("#add"));
  assert.equal(read("yard.json"), RECIPE.replace("[130, 206]", "[130, 206], [144, 207]"));
  await undo();
  await page.locator(".handle.road").nth(1).click();
  await shown(() => page.keyboard.press("Delete"));
  assert.equal(read("yard.json"), RECIPE.replace(" [130, 206],", ""));
  await undo();
  await page.fill("#view-name", "above");
  await shown(() => page.keyboard.press("Enter"));
  assert.match(read("yard.json"), /false,\r\n {2}"views": \{ "above": \{ "eye": \[1\d\d/);
  assert.match(await page.textContent("#places"), /View: above/);
  await undo();
});

test("an edit in a group moves in its own frame and file; parameters and repeats are locked", async () => {
  const { edition, list } = (await server.get("scene/")).handles;
  const move = (owner) => {
    const handle = list.findIndex((own) => own.owner === owner);
    return server.post("edit", { edition, handle, change: { move: [4, 0, 0] } });
  };
  assert.match(await (await move("well")).text(), /parameter/);
  assert.match(await (await move("volume[1]")).text(), /repeated/);
  await shown(() => move("volume[0][0]"));
  assert.equal(read("edits.json"), EDITS.replace("[2, 0, 0]", "[2, 0, 2]"));
  assert.equal((await move("hut")).status, 409);
  await undo();
});

test("open water shows dark, and a river and the play area can be dragged", async () => {
  const more = `"water": { "beck": { "river": { "from": [140, 240], "width": 6 }, "frozen": false } },
  "play_area": { "min": [102, 202], "max": [160, 260] }, "sprites"`;
  const wet = RECIPE.replace('"sprites"', more);
  await shown(() => put("yard.json", wet));
  const [x, y] = await centre('[title="beck"]');
  const beside = [];
  for (const step of [-12, 0, 12])
    beside.push(await colour(Math.round(x - 14), Math.round(y + step)));
  assert.ok(
    beside.some(([red]) => red < 110),
    `${beside}`,
  );
  await shown(() => drag('[title="beck"]', [30, 0]));
  await shown(() => drag('[title="play_area"]', [30, 0]));
  const [source, west] = ["from", "min"].map(
    (key) => read("yard.json").match(`"${key}": .([0-9.]+)`)[1],
  );
  assert.ok(source > 142 && west > 104, `${source} ${west}`);
  await shown(() => put("yard.json", RECIPE));
});

test("a drag that breaks the level can be mended by another", async () => {
  const lift = async (metres) => {
    const { edition, list } = (await server.get("scene/")).handles;
    const handle = list.findIndex(({ kind }) => kind === "road");
    await server.post("edit", { edition, handle, change: { move: [0, metres, 0] } });
  };
  await shown(() => put("yard.json", RECIPE.replace("[104, 206]", "[104, 6, 206]")));
  await lift(90);
  assert.match((await server.idle(({ error }) => error)).error, /max_slope/);
  await shown(() => lift(-90));
  await shown(() => put("yard.json", RECIPE));
});

test("a file that was saved during a drag is not overwritten", async () => {
  const saved = RECIPE.replace("A yard.", "My yard.");
  const [x, y] = await centre('[title="hut"]');
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 30, y);
  await shown(() => put("yard.json", saved));
  await page.mouse.up();
  await until(async () => /nothing was written/.test(await page.textContent("#note")));
  assert.equal(read("yard.json"), saved);
});

test("a walker's eye is over the snow, and names stay text", async () => {
  await page.check("[value=walk]");
  await page.fill("#view-name", "afoot");
  await shown(() => page.keyboard.press("Enter"));
  const [x, y, z] = JSON.parse(read("yard.json").match(/"eye": (\[.*?\])/)[1]);
  const [{ height, snow }] = (await (await server.post("sounding", [x, z])).json()).surfaces;
  assert.ok(Math.abs(y - height - snow - 1.7) < 0.15, `${y}`);
  assert.ok((await page.textContent("#handles")).includes(HOSTILE));
  assert.deepEqual([await page.locator("img").count(), complaints], [0, []]);
});

test("after a burst of saves, the scene is the last one's", async () => {
  await shown(() => put("yard.json", RECIPE));
  const { items } = await server.get("scene/");
  await server.after(async () => {
    for (let save = 1; save < 40; save++) {
      put("yard.json", RECIPE.replace("0.50", `0.5${save}`));
      await server.get("status");
    }
    put("yard.json", `${RECIPE} `);
  });
  await until(
    async () => JSON.stringify((await server.get("scene/")).items) === JSON.stringify(items),
  );
});
