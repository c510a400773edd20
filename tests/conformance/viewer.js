// Runs `snowbake serve`, and opens its page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { binary } from "./project.js";

/** Waits until `found` gives something, and returns that. */
export async function until(found) {
  for (const end = Date.now() + 60_000; Date.now() < end; await sleep(10)) {
    const value = await found();
    if (value) return value;
  }
  throw new Error(`timed out waiting for ${found}`);
}

export async function serve(folder, ...args) {
  const stdio = ["ignore", "pipe", "ignore"];
  const child = spawn(binary, ["serve", ...args], { cwd: folder, stdio });
  const [address] = await once(createInterface({ input: child.stdout }), "line");
  const get = async (path) => (await fetch(address + path)).json();
  const idle = (isWanted) =>
    until(async () => {
      const status = await get("status");
      return !status.busy && isWanted(status) && status;
    });
  return {
    address,
    child,
    get,
    idle,
    post: (path, body) => fetch(address + path, { method: "POST", body: JSON.stringify(body) }),
    /** Returns the status once the scene has followed a `change`. */
    async after(change) {
      const before = await idle(() => true);
      await change();
      return idle(({ revision }) => revision > before.revision);
    },
  };
}
