// The switches, the figures and the messages. Whatever comes from a recipe is set as text.

import { angles, heading } from "./math.js";

/** @import {Scene} from "./api.js" */
/** @import {Vector} from "./math.js" */
/** @import {Switches} from "./renderer.js" */

/** Milliseconds that a note stays. */
const NOTE_TIME = 5000;

export const element = (/** @type {string} */ id) =>
  /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {(selector: string) => string[]} */
const values = (selector) =>
  [...document.querySelectorAll(selector)].map(
    (own) => /** @type {HTMLInputElement} */ (own).value,
  );

let noteTimer = 0;

/** @type {(text: string) => void} */
export function note(text) {
  Object.assign(element("note"), { textContent: text, hidden: false });
  clearTimeout(noteTimer);
  noteTimer = setTimeout(() => Object.assign(element("note"), { hidden: true }), NOTE_TIME);
}

/** @type {(text: string | null) => void} */
export function showError(text) {
  const own = element("error");
  if (own.textContent !== (text ?? "")) Object.assign(own, { textContent: text, hidden: !text });
}

/** @type {() => Switches} */
export const switches = () => ({
  snow: element("snow").checked,
  wireframe: element("wireframe").checked,
  collision: element("collision").checked,
  hiddenLayers: values("#layers input:not(:checked)"),
  colouring: Number(element("colouring").value),
  lod: Number(element("lod").value),
  sun: heading(Number(element("azimuth").value), Number(element("elevation").value)),
});

export const shownKinds = () => values("#kinds input:checked");

/** @type {(sun: Vector) => void} */
export function setSun(sun) {
  [element("azimuth").value, element("elevation").value] = angles(sun).map(String);
}

/** @type {(deepest: number) => void} */
export function showLegend(deepest) {
  const ends = [null, ["0 m", `${deepest} m`], ["0°", "60°"]][switches().colouring];
  element("legend").hidden = !ends || switches().collision;
  [element("legend-low").textContent, element("legend-high").textContent] = ends ?? ["", ""];
}

/** Gives an element a child for each text, unless it has just those.
 * @type {(id: string, texts: string[], make: (text: string, index: number) => Element) => void} */
function fill(id, texts, make) {
  const parent = element(id);
  const has = [...parent.children].map((child) => child.textContent);
  if (JSON.stringify(has) !== JSON.stringify(texts)) parent.replaceChildren(...texts.map(make));
}

/** `places` names what can be gone to.
 * @type {(scene: Scene, places: string[]) => void} */
export function describe({ status, about, shown, items }, places) {
  showError(status.error);
  document.title = `${shown.name} · snowbake`;
  document.body.classList.toggle("is-model", about?.isModel === true);
  element("name").textContent = shown.name || "snowbake";
  element("state").textContent = status.busy ? "working" : status.error ? "broken" : "up to date";
  const size =
    about &&
    [0, 2]
      .map((axis) => Number((about.bounds[1][axis] - about.bounds[0][axis]).toPrecision(4)))
      .join(" × ");
  const figures = [`${size} m`, `${shown.triangles.toLocaleString("en")} triangles`];
  if (shown.instances > 0) figures.push(`${shown.instances.toLocaleString("en")} points`);
  element("figures").textContent = status.revision > 0 ? figures.join(" · ") : "";
  fill("warnings", shown.warnings, (textContent) =>
    Object.assign(document.createElement("li"), { textContent }),
  );
  fill("places", ["Go to…", ...places], (text, index) => new Option(text, String(index - 1)));
  fill(
    "lod",
    Array.from({ length: about?.lods ?? 1 }, (_, lod) => String(lod)),
    (text) => new Option(text),
  );
  const { hiddenLayers } = switches();
  const layers = [...new Set(items.flatMap(({ layer }) => layer ?? []))].sort();
  fill("layers", layers, (value) => {
    const label = document.createElement("label");
    label.append(
      Object.assign(document.createElement("input"), {
        type: "checkbox",
        value,
        checked: !hiddenLayers.includes(value),
      }),
      value,
    );
    return label;
  });
}
