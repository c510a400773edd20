// Runs Godot on a project. GODOT names the program.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const program =
  process.env.GODOT ?? fileURLToPath(new URL("../../target/godot/godot", import.meta.url));
/** Xvfb cannot do this, whatever the scene. */
const OF_THE_DISPLAY = /V-Sync/;

function execute(command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, {
    encoding: "utf8",
    timeout: 240_000,
  });
  const lines = `${stdout}${stderr}`.split("\n");
  const complaints = lines.filter(
    (line) => /ERROR|WARNING/.test(line) && !OF_THE_DISPLAY.test(line),
  );
  assert.ok(status === 0 && complaints.length === 0, `${complaints.join("\n")}\n${stderr}`);
  return JSON.parse(lines.find((line) => line.startsWith("RESULT "))?.slice(7) ?? "null");
}

/** Makes a folder an empty project. */
export function create(project) {
  cpSync(fileURLToPath(new URL("godot", import.meta.url)), join(project, "checks"), {
    recursive: true,
  });
  writeFileSync(join(project, "project.godot"), "config_version=5\n");
}

/** Fails on any error or warning, as the rest do. */
export function importAll(project) {
  execute(program, "--headless", "--path", project, "--import");
}

/** Exports the project's files under a preset of its own, and returns the pack. */
export function exportPack(project, preset) {
  const pack = `${project}.pck`;
  execute(program, "--headless", "--path", project, "--export-pack", preset, pack);
  return pack;
}

export function runPack(pack, name) {
  return execute(program, "--headless", "--main-pack", pack, "-s", `checks/${name}.gd`);
}

function script(project, name, job) {
  return [
    "--path",
    project,
    "--fixed-fps",
    "60",
    "-s",
    `checks/${name}.gd`,
    "--",
    JSON.stringify(job),
  ];
}

export function headless(project, name, job) {
  return execute(program, "--headless", ...script(project, name, job));
}

export function draw(project, renderer, job, name = "look") {
  const window = [
    "--rendering-method",
    renderer,
    "--audio-driver",
    "Dummy",
    "--resolution",
    "640x360",
  ];
  return execute("xvfb-run", "-a", program, ...window, ...script(project, name, job));
}
