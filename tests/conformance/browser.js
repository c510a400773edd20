// Headless Chromium, with this folder and the scratch folder served to it from disk.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { scratch } from "./project.js";

const here = fileURLToPath(new URL(".", import.meta.url));

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH.split(delimiter);
  const found = folders.flatMap((at) => names.map((name) => join(at, name))).find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH; install it");
  return found;
}

export function launch() {
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
}

/** Opens a page of this folder for `work`, which also gets the list of what the page complains of. */
export async function withPage(name, work) {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    // Every request is answered here, so none reaches the network.
    await page.route("http://snowbake.test/**", (route) => {
      const path = decodeURIComponent(new URL(route.request().url()).pathname);
      const baked = path.match(/^\/baked\/(.*)/);
      return route.fulfill({ path: baked ? join(scratch, baked[1]) : join(here, path) });
    });
    await page.goto(`http://snowbake.test/${name}`);
    return await work(page, complaints);
  } finally {
    await browser.close();
  }
}
