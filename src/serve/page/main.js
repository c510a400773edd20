// Joins the parts of the page, and follows the server's scene.

import { getScene, post } from "./api.js";
import { Camera } from "./camera.js";
import { Controls, HINTS } from "./controls.js";
import { canvas, gl } from "./gl.js";
import { Handles } from "./handles.js";
import { add, DOWN, UP } from "./math.js";
import {
  describe,
  element,
  note,
  setSun,
  showError,
  showLegend,
  shownKinds,
  switches,
} from "./panel.js";
import { Readout } from "./readout.js";
import { DEEPEST, Renderer } from "./renderer.js";
import { Store } from "./store.js";

/** @import {About, Scene, View} from "./api.js" */
/** @import {Ray, Vector} from "./math.js" */

/** Milliseconds between looks at the scene, and between tries once the server is gone. */
const PERIOD = 50;
const RETRY = 2000;
/** Metres from which a place is looked at. */
const VISIT = 70;

addEventListener("error", ({ message }) => showError(message));
if (!gl) throw new Error("this browser has no WebGL 2; turn it on, or use another");
canvas.addEventListener("webglcontextlost", () =>
  showError("the browser has dropped the graphics; load the page again"),
);

const store = new Store();
const camera = new Camera();
const renderer = new Renderer(store, switches);
/** @type {(ray: Ray, reach?: number) => ReturnType<Renderer["cast"]>} */
const cast = (ray, reach = camera.depths()[1]) => renderer.cast(ray, reach);
const readout = new Readout((pointer) => cast(camera.ray(pointer)));
const controls = new Controls(camera, cast, redraw, (pointer) => readout.copy(pointer));
const handles = new Handles(
  camera,
  (ray) => renderer.cast(ray, camera.depths()[1], true),
  shownKinds,
);

/** @type {About | null} */
let about = null;
/** @type {{name: string, go: () => void}[]} */
let places = [];
/** When a frame was asked for, if one is on its way.
 * @type {number | null} */
let asked = null;

/** Nothing is drawn while nothing changes. */
function redraw() {
  if (asked !== null) return;
  asked = performance.now();
  requestAnimationFrame(() => {
    const seconds = Math.min((performance.now() - (asked ?? 0)) / 1000, 0.1);
    asked = null;
    if (controls.advance(seconds)) redraw();
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * Math.min(devicePixelRatio, 2)),
    );
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    if (about) renderer.draw(camera, about);
    handles.place();
    const [grid, contours] = camera.planSteps();
    element("hint").textContent =
      (grid ? `Grid ${grid} m · contours ${contours} m · north is up · ` : "") + HINTS[camera.mode];
  });
}

/** @param {string} mode */
function setMode(mode) {
  camera.mode = mode;
  /** @type {HTMLInputElement} */ (element("modes").querySelector(`[value=${mode}]`)).checked =
    true;
}

/** @param {View} view */
function goToView({ eye, target, fov, sun }) {
  if (camera.mode !== "walk") setMode("fly");
  camera.lookFrom(eye, target);
  camera.fov = fov;
  setSun(sun);
}

/** @param {Vector} target */
function goTo(target) {
  if (camera.mode !== "plan") setMode("orbit");
  Object.assign(camera, { target, range: Math.min(VISIT, camera.size()), elevation: -25 });
}

function showAll() {
  if (camera.mode !== "plan") setMode("orbit");
  camera.showAll();
}

/** @param {Scene} scene */
function show(scene) {
  const isFirst = !about;
  about = scene.about;
  if (about) {
    camera.bounds = about.bounds;
    readout.origin = about.origin;
    if (isFirst) camera.showAll();
  }
  const named =
    scene.handles?.list.filter(
      (own, index) => own.isNamed && own.line === index && own.kind !== "view",
    ) ?? [];
  places = [
    { name: "The whole", go: showAll },
    ...(about?.views ?? []).map((view) => ({
      name: `View: ${view.name}`,
      go: () => goToView(view),
    })),
    ...named.map(({ kind, owner, position }) => ({
      name: `${kind[0].toUpperCase()}${kind.slice(1)}: ${owner}`,
      go: () => goTo(position),
    })),
    ...scene.shown.markers.map(({ name, position }) => ({
      name: `Marker: ${name}`,
      go: () => goTo(position),
    })),
  ];
  describe(
    scene,
    places.map(({ name }) => name),
  );
  if (scene.handles) handles.update(scene.handles, scene.shown.markers);
  document.body.dataset.revision = scene.status.busy ? "" : String(scene.status.revision);
}

async function follow() {
  let [serial, drawn, focus] = [-1, -1, ""];
  for (;;) {
    let wait = PERIOD;
    try {
      const scene = await getScene(serial);
      if (scene && (await store.update(scene.items))) {
        serial = scene.serial;
        show(scene);
        if (drawn !== store.version) redraw();
        drawn = store.version;
      }
      const [x, , z] = (camera.mode === "orbit" ? camera.target : camera.eye).map(Math.round);
      if (about && focus !== `${x} ${z}`) await post("focus", [x, z]);
      focus = about ? `${x} ${z}` : "";
    } catch (error) {
      showError(
        `snowbake serve does not answer (${error}). Start it again, and open the address that it prints.`,
      );
      [serial, wait] = [-1, RETRY];
    }
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

const tell = (/** @type {Error} */ error) => note(error.message);

element("modes").onchange = ({ target }) =>
  controls.setMode(/** @type {HTMLInputElement} */ (target).value);
element("places").onchange = () => {
  const own = element("places");
  places[Number(own.value)]?.go();
  own.value = "-1";
  own.blur();
  redraw();
};
element("undo").onclick = () => post("undo").then(() => note("Undone"), tell);
element("save-view").onsubmit = (event) => {
  event.preventDefault();
  const { origin } = readout;
  // A plan has no perspective, so its view is from as high as shows as much.
  const from = camera.mode === "plan" ? add(camera.target, UP, camera.range) : camera.eye;
  const to = camera.mode === "plan" ? add(from, DOWN, camera.range) : camera.target;
  const [eye, target] = [from, to].map((point) =>
    add(point, origin).map((own) => Number(own.toFixed(2))),
  );
  const name = element("view-name").value.trim();
  post("view", { name, eye, target, fov: camera.fov }).then(() => {
    element("view-name").value = "";
    note(`Saved the view ${name}`);
  }, tell);
};
addEventListener("keydown", (event) => {
  if (
    event.key === "z" &&
    (event.ctrlKey || event.metaKey) &&
    event.target !== element("view-name")
  )
    element("undo").click();
});
addEventListener("input", () => {
  showLegend(DEEPEST);
  redraw();
});
new ResizeObserver(redraw).observe(canvas);
follow();
