// A scratch folder that holds the sample level, and bakes of it.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const target = fileURLToPath(new URL("../../target", import.meta.url));
export const binary = process.env.SNOWBAKE ?? join(target, "debug", "snowbake");

/** Outputs and screenshots stay here, to be looked at. */
export const scratch = join(target, "conformance");

/** Runs a command in the folder of a variant. */
export function run(variant, ...args) {
  execFileSync(binary, args, { cwd: join(scratch, variant), stdio: "pipe" });
}

/** The last bake of the sample leaves its cache here, which spares the next the work that they share. */
const cache = join(scratch, "cache");

/** Keys that make the sample quick to bake and to draw: all of it coarsely, or the chapel's corner in full. */
export const coarse = {
  "mesh.cell_size": 8,
  "structures.chapel.cell_size": 0.5,
  "params.forest": 0.0005,
};
export const corner = { "mesh.region": [256, 768, 512, 1024], "params.forest": 0.0005 };

/** Gives a variant an empty folder, with the sample's files in `source`. Returns that folder. */
export function start(variant) {
  const folder = join(scratch, variant);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  run(variant, "init", "source");
  return folder;
}

/** Bakes the sample level, or some of its files, with some keys set. Views are left out, unless
 * they are among those. Returns the level's folder. */
export function bake(variant, keys, input = "source") {
  const folder = start(variant);
  const settings = Object.entries({ views: null, ...keys }).map(
    ([key, value]) => `--set=${key}=${JSON.stringify(value)}`,
  );
  const own = join(folder, "demo", ".snowbake", "cache");
  if (input === "source" && existsSync(cache)) cpSync(cache, own);
  run(variant, "bake", input, "-o", ".", ...settings);
  if (existsSync(own)) cpSync(own, cache);
  return join(folder, "demo");
}

export function meshFiles(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.gl(b|tf)$/.test(name));
  return names.sort().map((name) => join(folder, name));
}
