// The dots over the canvas: names, and the places of the recipe that can be dragged.

import { post } from "./api.js";
import { add, angles, cross, distance, heading, onPlane, subtract, UP } from "./math.js";
import { element, note } from "./panel.js";

/** @import {Handle, Marker} from "./api.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Ray, Vector} from "./math.js" */
/** @import {Hit} from "./renderer.js" */

/** Only the nearest are shown. */
const MOST = 300;
/** A drag moves in steps of a tenth of a metre. */
const STEPS = 10;
/** A ring is about this many pixels from its structure. */
const RING = 44;

/** @type {(classes: string, name: string) => HTMLElement} */
function dot(classes, name) {
  const made = document.createElement("div");
  made.className = `handle ${classes}`;
  if (name) made.appendChild(document.createElement("span")).textContent = name;
  return made;
}

export class Handles {
  /** @type {Handle[]} */
  list = [];
  edition = "";
  /** What the dots were made from. */
  source = "";
  /** @type {{dot: HTMLElement, kind: string, position: () => Vector}[]} */
  dots = [];
  selected = -1;
  isDragging = false;

  /** @param {Camera} camera @param {(ray: Ray) => Hit | null} castAtGround @param {() => string[]} shownKinds */
  constructor(camera, castAtGround, shownKinds) {
    this.camera = camera;
    this.castAtGround = castAtGround;
    this.shownKinds = shownKinds;
    element("add").onclick = () => this.send(this.selected, "add");
    element("remove").onclick = () => this.send(this.selected, "remove");
    addEventListener("keydown", ({ code, target }) => {
      if ((code === "Delete" || code === "Backspace") && target === document.body)
        element("remove").click();
    });
  }

  /** @param {{edition: string, list: Handle[]}} handles @param {Marker[]} markers */
  update(handles, markers) {
    const source = JSON.stringify([handles, markers]);
    if (source === this.source) return;
    // A drag keeps the edition that it began with, so the server refuses it if the file has changed.
    if (this.isDragging) {
      this.next = () => this.update(handles, markers);
      return;
    }
    if (handles.list.length !== this.list.length) this.selected = -1;
    Object.assign(this, structuredClone(handles), { source });
    this.dots = [
      ...markers.map(({ name, position }) => ({
        dot: dot("marker", name),
        kind: "marker",
        position: () => position,
      })),
      ...this.list.flatMap((handle, index) => this.dotsOf(handle, index)),
    ];
    element("handles").replaceChildren(...this.dots.map((own) => own.dot));
    this.select(this.selected);
    this.place();
  }

  /** @param {Handle} handle @param {number} index */
  dotsOf(handle, index) {
    const { kind, owner, lock } = handle;
    const own = dot(
      lock ? "is-locked" : kind,
      handle.isNamed && handle.line === index ? owner : "",
    );
    own.title = lock ? `${owner} cannot be dragged. ${lock}` : owner;
    own.dataset.handle = String(index);
    own.onpointerdown = (event) =>
      lock ? note(own.title) : this.drag(event, index, this.mover(event, handle));
    const dots = [{ dot: own, kind, position: () => handle.position }];
    if (handle.turn !== null) {
      const ring = dot(`${kind} is-turn`, "");
      ring.title = `Turn ${owner}`;
      ring.onpointerdown = (event) => this.drag(event, index, this.turner(handle));
      dots.unshift({ dot: ring, kind, position: () => this.ring(handle) });
    }
    return dots;
  }

  /** It lies along a structure's own +Z, and farther out where that is foreshortened.
   * @param {Handle} handle */
  ring({ position, turn }) {
    const way = heading(180 - (turn ?? 0), 0);
    const seen = Math.hypot(...cross(way, this.camera.forward()));
    return add(position, way, (RING * this.metresPerPixel(position)) / Math.max(seen, 0.25));
  }

  /** @param {Vector} point */
  metresPerPixel(point) {
    const { camera } = this;
    return (
      (2 * camera.half()[1] * (camera.mode === "plan" ? 1 : distance(camera.eye, point))) /
      element("stage").clientHeight
    );
  }

  /** Follows the pointer with a handle, and gives the change so far.
   * @param {PointerEvent} press @param {Handle} handle @returns {(ray: Ray) => unknown} */
  mover(press, handle) {
    const start = handle.position;
    const isUpright = press.shiftKey && handle.hasHeight && this.camera.mode !== "plan";
    const normal = isUpright ? heading(this.camera.azimuth, 0) : UP;
    const first = this.camera.ray(press);
    const pressed = onPlane(first, start, normal) ?? start;
    // One that lies on ground in sight slides over that. Any other keeps to its plane.
    const ground = handle.isGrounded && !isUpright ? this.castAtGround(first)?.position : undefined;
    const slides = ground && distance(ground, start) < 3 + 12 * this.metresPerPixel(start);
    let by = [0, 0, 0];
    return (ray) => {
      const now = slides ? this.castAtGround(ray)?.position : onPlane(ray, start, normal);
      if (now) {
        const [x, y, z] = subtract(now, slides ? ground : pressed).map(
          (own) => Math.round(own * STEPS) / STEPS,
        );
        by = isUpright ? [0, y, 0] : [x, 0, z];
        handle.position = add(start, isUpright ? by : [x, y, z]);
        note(`${handle.owner}: by ${by.join(", ")} m`);
      }
      return { move: by };
    };
  }

  /** @param {Handle} handle @returns {(ray: Ray) => unknown} */
  turner(handle) {
    return (ray) => {
      const now = onPlane(ray, handle.position, UP);
      if (now) handle.turn = Math.round(180 - angles(subtract(now, handle.position))[0]);
      note(`${handle.owner}: turned to ${handle.turn}°`);
      return { turn: handle.turn };
    };
  }

  /** @param {PointerEvent} press @param {number} index @param {(ray: Ray) => unknown} follow */
  drag(press, index, follow) {
    const own = /** @type {HTMLElement} */ (press.currentTarget);
    const before = { ...this.list[index] };
    /** @type {unknown} */
    let change = null;
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    this.select(index);
    this.isDragging = true;
    own.setPointerCapture(press.pointerId);
    own.onpointermove = (event) => {
      if (!change && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < 3)
        return;
      change = follow(this.camera.ray(event));
      this.place();
    };
    const end = async (/** @type {boolean} */ isMeant) => {
      Object.assign(own, { onpointermove: null, onpointerup: null, onpointercancel: null });
      if (!(isMeant && change && (await this.send(index, change))))
        Object.assign(this.list[index], before);
      this.isDragging = false;
      // The dot is no longer where the server put it.
      if (change) this.source = "";
      this.next?.();
      this.next = undefined;
      this.place();
    };
    own.onpointerup = () => end(true);
    own.onpointercancel = () => end(false);
  }

  /** Returns whether it was saved.
   * @param {number} handle @param {unknown} change */
  send(handle, change) {
    return post("edit", { edition: this.edition, handle, change }).then(
      () => true,
      (error) => Boolean(note(error.message)),
    );
  }

  /** @param {number} index */
  select(index) {
    this.selected = index;
    for (const { dot } of this.dots)
      dot.classList.toggle("is-selected", dot.dataset.handle === String(index));
    for (const id of ["add", "remove"])
      element(id).toggleAttribute("disabled", !this.list[index]?.isListed);
  }

  /** Moves the dots and their lines to where the camera sees them. */
  place() {
    const { eye } = this.camera;
    const project = this.camera.projector();
    const kinds = [...this.shownKinds(), "marker"];
    const placed = this.dots.map(({ dot, kind, position }) => {
      const away = distance(position(), eye);
      return { dot, away, at: kinds.includes(kind) && away > 0.5 ? project(position()) : null };
    });
    let count = 0;
    for (const { dot, at } of placed.sort((a, b) => a.away - b.away)) {
      dot.hidden = !at || count++ >= MOST;
      if (at) dot.style.translate = `${at[0]}px ${at[1]}px`;
    }
    const paths = kinds.map((kind) => {
      const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
      const stretches = this.list.map((handle, index) => {
        if (handle.kind !== kind || handle.line === index) return "";
        const [a, b] = [this.list[index - 1].position, handle.position];
        // The two corners of the play area stand for its rectangle.
        /** @type {(typeof a)[]} */
        const corners =
          kind === "area" ? [a, [b[0], a[1], a[2]], b, [a[0], b[1], b[2]], a] : [a, b];
        const places = corners.map(project);
        return places.every(Boolean) ? `M${places.join("L")}` : "";
      });
      path.setAttribute("class", kind);
      path.setAttribute("d", stretches.join(""));
      return path;
    });
    element("lines").replaceChildren(...paths);
  }
}
