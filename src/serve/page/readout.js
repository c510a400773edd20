// What is under the pointer.

import { post } from "./api.js";
import { canvas } from "./gl.js";
import { add } from "./math.js";
import { element, note } from "./panel.js";
/** @import {Sounding} from "./api.js" */
/** @import {Hit} from "./renderer.js" */

export class Readout {
  /** The latest place of the pointer that has not been looked at.
   * @type {MouseEvent | null} */
  waiting = null;
  isBusy = false;
  /** The level's, in the world. */
  origin = [0, 0, 0];

  /** @param {(pointer: MouseEvent) => Hit | null} pick */
  constructor(pick) {
    this.pick = pick;
    canvas.addEventListener("pointermove", (event) => event.buttons === 0 && this.follow(event));
  }

  /** One look is under way at a time, however fast the pointer moves.
   * @param {MouseEvent} pointer */
  async follow(pointer) {
    this.waiting = pointer;
    if (this.isBusy) return;
    this.isBusy = true;
    while (this.waiting) {
      const hit = this.pick(this.waiting);
      this.waiting = null;
      element("readout").textContent = hit ? await this.describe(hit) : "";
    }
    this.isBusy = false;
  }

  /** @param {Hit} hit */
  async describe({ position, slope }) {
    const [x, y, z] = add(position, this.origin);
    const facts = [
      `x ${x.toFixed(2)}`,
      `y ${y.toFixed(2)}`,
      `z ${z.toFixed(2)}`,
      `${slope.toFixed(0)}°`,
    ];
    const sounding = /** @type {Sounding | null} */ (
      await post("sounding", [x, z]).catch(() => null)
    );
    const gap = (/** @type {Sounding["surfaces"][0]} */ { height, snow }) =>
      Math.max(height - y, y - height - snow, 0);
    const [nearest] = sounding?.surfaces.sort((a, b) => gap(a) - gap(b)) ?? [];
    if (nearest)
      facts.push(
        nearest.material,
        nearest.snow > 0 ? `${nearest.snow.toFixed(2)} m of snow` : "no snow",
      );
    return facts.join(" · ");
  }

  /** @param {MouseEvent} pointer */
  copy(pointer) {
    const hit = this.pick(pointer);
    if (!hit) return;
    const [x, , z] = add(hit.position, this.origin).map((own) => Number(own.toFixed(1)));
    const text = `[${x}, ${z}]`;
    navigator.clipboard.writeText(text).then(
      () => note(`Copied ${text}`),
      () => note(`${text}; the browser would not let it be copied`),
    );
  }
}
