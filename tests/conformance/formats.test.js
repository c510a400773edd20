// Compressed models and pictures bake as plain ones do, and damaged ones get an error.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import validator from "gltf-validator";
import { solidKtx2, tower, withDraco, withMeshopt, withTexture } from "./models.js";
import { binary, scratch } from "./project.js";

const folder = join(scratch, "formats");
const COLOUR = [200, 120, 40];
const MUTANTS = Number(process.env.MUTANTS ?? 60);
const read = (name) => readFileSync(join(folder, name));
const put = (name, bytes) => writeFileSync(join(folder, name), bytes);
const tool = (name, words) => execFileSync(name, words.split(" "), { cwd: folder, stdio: "pipe" });
const models = {};

/** Runs within 2 GB and a minute. */
function run(...args) {
  const script = 'ulimit -v 2000000; exec "$0" "$@"';
  const options = { cwd: folder, encoding: "utf8", timeout: 60_000, maxBuffer: 1 << 28 };
  return spawnSync("sh", ["-c", script, binary, ...args], options);
}

function succeed(...args) {
  const { status, stdout, stderr } = run(...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** The red, green and blue of a picture's pixel. */
const pixel = (name, x, y) =>
  String(tool("gdallocationinfo", `-valonly ${name} ${x} ${y}`))
    .split("\n")
    .slice(0, 3)
    .map(Number);

function assertNear(found, wanted, slack, name) {
  assert.ok(
    found.every((value, at) => Math.abs(value - wanted[at]) <= slack),
    `${name}: ${found}, not ${wanted}`,
  );
}

async function assertValid(name) {
  const { issues } = await validator.validateBytes(read(name));
  assert.deepEqual(
    issues.messages.filter(({ severity }) => severity < 1),
    [],
    name,
  );
}

before(async () => {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "mutants"), { recursive: true });
  succeed("init", "source");
  tool(
    "gdal_translate",
    "-srcwin 200 200 48 40 -ot Float32 -a_srs EPSG:32632 -a_ullr 0 4e3 4800 0 -scale 0 65535 5 500 source/height.png dem.tif",
  );
  tool(
    "gdal_create",
    `-outsize 48 40 -bands 3 ${COLOUR.map((value) => `-burn ${value}`).join(" ")} colour.tif`,
  );
  tool("gdal_translate", "colour.tif colour.png");
  tool("gdal_translate", "-co LOSSLESS=YES colour.tif colour.webp");
  tool("gdal_translate", "-b 1 -b 1 -b 1 -ot Byte -scale dem.tif gray.tif");
  tool("gdal_translate", "gray.tif lossy.webp");
  const shape = tower();
  Object.assign(models, {
    png: withTexture(shape, read("colour.png"), "image/png"),
    webp: withTexture(shape, read("colour.webp"), "image/webp", "EXT_texture_webp"),
    ktx2: withTexture(shape, solidKtx2(COLOUR), "image/ktx2", "KHR_texture_basisu"),
    meshopt: await withMeshopt(shape),
    draco0: await withDraco(shape, 0),
    draco5: await withDraco(shape, 5),
    draco10: await withDraco(shape, 10),
  });
  for (const [name, bytes] of Object.entries(models)) put(`${name}.glb`, bytes);
});

test("each form of a model has the plain one's shape and colour, and stays valid with snow and as a prop", async () => {
  const names = Object.keys(models);
  const files = names.map((name) => `${name}.glb`);
  const sprites = { size: 32, directions: 1, preview: false };
  succeed("bake", ...files, "--model-snow", "0.1", `--set=sprites=${JSON.stringify(sprites)}`);
  const layer = (file) => [{ points: [[900, 900]] }, { spawn: { models: [file], snow: true } }];
  const scatter = Object.fromEntries(files.map((file) => [file.replace(".", "_"), layer(file)]));
  put("level.json", JSON.stringify({ heightmap: "dem.tif", scatter, sprites: false }));
  succeed("bake", "level.json");
  await assertValid("baked/level/level_props.glb");
  assert.doesNotMatch(
    String(read("baked/level/level_props.glb")),
    /extensionsRequired|image\/(webp|ktx2)/,
  );
  for (const name of names) {
    const snowy = `baked/${name}/${name}.glb`;
    const [own, withSnow] = JSON.parse(
      run("inspect", `${name}.glb`, snowy, "--stats=json").stdout,
    ).levels;
    assert.equal(own.triangles, 168, name);
    assertNear([...own.bounds.min, ...own.bounds.max], [-1, 0, -1, 1, 2, 1], 1e-3, name);
    assert.ok(withSnow.triangles > 200 && withSnow.bounds.max[1] > 2.05, name);
    const errors = async (file) => (await validator.validateBytes(read(file))).issues.numErrors;
    // The validator knows no KTX2, and finds as much fault with the file that it came from.
    assert.ok((await errors(snowy)) <= (await errors(`${name}.glb`)), name);
  }
  for (const name of ["webp", "ktx2"]) {
    assert.ok(
      read(`baked/${name}/sprites/${name}.png`).equals(read("baked/png/sprites/png.png")),
      name,
    );
  }
});

test("colour in JPEG and WebP tiles is that of the plain picture", () => {
  const forms = [
    "JPEG",
    "JPEG -co PHOTOMETRIC=YCBCR",
    "JPEG -b 1 -b 2 -b 3 -b mask -co ALPHA=YES",
    "WEBP",
    "WEBP -b 1 -b 2 -b 3 -b mask -co ALPHA=YES",
    "LERC -b 1 -b 2 -b 3 -b mask -co ALPHA=YES",
  ];
  for (const form of forms) {
    tool("gdal_translate", `-co COMPRESS=${form} colour.tif draped.tif`);
    put(
      "draped.json",
      JSON.stringify({ heightmap: { path: "dem.tif", colormap: "draped.tif" }, sprites: false }),
    );
    succeed("bake", "draped.json");
    assertNear(pixel("baked/draped/maps/draped.png", 20, 20), COLOUR, 3, form);
  }
});

test("files that are cut short are refused, and altered ones never crash or hang", () => {
  const originals = Object.keys(models)
    .filter((name) => name !== "png")
    .map((name) => `${name}.glb`);
  for (const name of ["LERC", "LERC_DEFLATE", "LERC_ZSTD", "LZMA", "JPEG", "WEBP"]) {
    tool(
      "gdal_translate",
      `-co COMPRESS=${name} -co BLOCKYSIZE=16 ${name.startsWith("L") ? "dem" : "gray"}.tif ${name}.tif`,
    );
    originals.push(`${name}.tif`);
  }
  tool("gdalbuildvrt", "set.vrt dem.tif");
  put("mutants/dem.tif", read("dem.tif"));
  let state = Number(process.env.SEED ?? 0) + 1;
  const below = (end) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % end;
  };
  for (const original of [...originals, "lossy.webp", "colour.webp", "set.vrt"]) {
    const bytes = read(original);
    // A model's JSON is no new format. Its picture, if it has one, comes last.
    const picture = Math.max(bytes.indexOf("RIFF"), bytes.indexOf("KTX 20"));
    const start = original.endsWith(".glb") ? Math.max(picture, 28 + bytes.readUInt32LE(12)) : 0;
    const files = Array.from({ length: MUTANTS }, (_, number) => {
      const mutant = Buffer.from(bytes);
      for (let change = 0; change <= number % 3; change++) {
        // Headers hold the sizes, so half of the changes fall near the start.
        const at = start + below(Math.min(bytes.length - start, below(2) ? 128 : Infinity));
        mutant[at] = [0, 255, 127, below(256)][below(4)];
      }
      const name = `mutants/m${number}_${original}`;
      put(name, number % 6 === 0 ? bytes.subarray(0, 1 + below(bytes.length - 32)) : mutant);
      return name;
    });
    const sprites = JSON.stringify({ size: 8, directions: 1, preview: false });
    const command = original.endsWith(".glb")
      ? ["bake", "--dry-run", "-j", "2", `--set=sprites=${sprites}`]
      : ["inspect"];
    const { status, stderr } = run(...command, ...files);
    assert.ok(
      status === 1 && !stderr.includes("panicked"),
      `${original}: ${status} ${stderr.slice(-600)}`,
    );
    const unnamed = files.filter((name, number) => number % 6 === 0 && !stderr.includes(name));
    assert.deepEqual(unnamed, []);
  }
});
