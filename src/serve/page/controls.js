// Moves the camera by the pointer, the wheel and the keys.

import { canvas } from "./gl.js";
import { add, axes, clamp, DOWN, distance, heading, scale, subtract, UP, unit } from "./math.js";

/** @import {Camera} from "./camera.js" */
/** @import {Ray, Vector} from "./math.js" */
/** @import {Hit} from "./renderer.js" */

/** In metres, and metres a second. */
const EYE_HEIGHT = 1.7;
const ARM = 0.5;
const STANDOFF = 10;
const WALKING = 5;
/** Degrees. A walker is stopped by anything steeper. */
const WALL = 60;
/** A press that moves by fewer pixels is a click. */
const CLICK = 4;

/** Rightward, upward and forward.
 * @type {Record<string, Vector>} */
const KEYS = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  ArrowUp: [0, 0, 1],
  ArrowDown: [0, 0, -1],
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
};

/** @type {Record<string, string>} */
export const HINTS = {
  orbit:
    "Drag to orbit · Shift-drag to pan · scroll or pinch to zoom · double-click to centre · click to copy [x, z]",
  fly: "Drag to look · W A S D to move · Q and E for down and up · Shift to hurry · scroll to move on",
  walk: "Drag to look · W A S D to walk · Shift to run · double-click to go there",
  plan: "Drag to pan · scroll or pinch to zoom · click to copy [x, z]",
};

export class Controls {
  /** @type {Set<string>} */
  held = new Set();
  isHurried = false;
  /** The pixels that the pointer has moved since it was pressed. */
  travel = 0;

  /** @param {Camera} camera @param {(ray: Ray, reach?: number) => Hit | null} cast
   * @param {() => void} moved @param {(event: MouseEvent) => void} clicked */
  constructor(camera, cast, moved, clicked) {
    this.camera = camera;
    this.cast = cast;
    this.moved = moved;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
      this.travel = 0;
    };
    canvas.addEventListener(
      "pointermove",
      (event) => canvas.hasPointerCapture(event.pointerId) && this.drag(event),
    );
    canvas.onclick = (event) => this.travel < CLICK && clicked(event);
    canvas.ondblclick = (event) => this.centre(event);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
    addEventListener("keydown", (event) => this.key(event, true));
    addEventListener("keyup", (event) => this.key(event, false));
    addEventListener("blur", () => this.held.clear());
  }

  /** @param {string} mode */
  setMode(mode) {
    const { camera } = this;
    const ahead = this.cast({ origin: camera.eye, direction: camera.forward() });
    const below = this.cast({ origin: camera.eye, direction: DOWN }, 4 * EYE_HEIGHT);
    if (ahead && camera.mode !== "plan") camera.lookFrom(camera.eye, ahead.position);
    else if (ahead) camera.target = ahead.position;
    camera.mode = mode;
    if (mode === "walk") {
      if (!below) camera.elevation = 0;
      // Some way before what was looked at, which may be a wall.
      const back = add(add(camera.target, heading(camera.azimuth, 0), -STANDOFF), UP, 2 * STANDOFF);
      const before = this.cast({ origin: back, direction: DOWN });
      this.stand((below ?? before ?? ahead)?.position ?? camera.target);
    }
    this.moved();
  }

  /** @param {Vector} feet */
  stand(feet) {
    this.camera.eye = add(feet, UP, EYE_HEIGHT);
  }

  /** @param {PointerEvent} event */
  drag({ movementX, movementY, shiftKey, buttons }) {
    const { camera } = this;
    this.travel += Math.hypot(movementX, movementY);
    if (camera.mode === "plan" || (camera.mode !== "walk" && (shiftKey || buttons !== 1))) {
      const metres =
        (2 * camera.half()[1] * (camera.mode === "plan" ? 1 : camera.range)) / canvas.clientHeight;
      const [right, up] = axes(camera.forward());
      camera.target = add(add(camera.target, right, -movementX * metres), up, movementY * metres);
    } else {
      const degrees = camera.mode === "orbit" ? 0.3 : 0.2;
      camera.turn(movementX * degrees, -movementY * degrees);
    }
    this.moved();
  }

  /** A pinch on a trackpad comes as a wheel with Ctrl.
   * @param {WheelEvent} event */
  scroll(event) {
    event.preventDefault();
    const { camera } = this;
    const amount = clamp(
      event.deltaY * (event.deltaMode ? 16 : 1) * (event.ctrlKey ? 0.01 : 0.0015),
      -0.5,
      0.5,
    );
    if (camera.mode === "fly" || camera.mode === "walk") this.move([0, 0, -4 * amount]);
    else {
      // What is under the pointer stays there.
      const fixed = this.cast(camera.ray(event))?.position ?? camera.target;
      const factor =
        clamp(camera.range * Math.exp(amount), camera.size() / 5000, 4 * camera.size()) /
        camera.range;
      camera.target = add(fixed, subtract(camera.target, fixed), factor);
      camera.range *= factor;
    }
    this.moved();
  }

  /** @param {MouseEvent} event */
  centre(event) {
    const { camera } = this;
    const hit = this.cast(camera.ray(event));
    if (!hit) return;
    if (camera.mode === "walk") this.stand(hit.position);
    else
      Object.assign(camera, {
        target: hit.position,
        range: Math.min(camera.range, distance(camera.eye, hit.position)) / 2,
      });
    this.moved();
  }

  /** @param {KeyboardEvent} event @param {boolean} isDown */
  key(event, isDown) {
    this.isHurried = event.shiftKey;
    const isTyping =
      event.target instanceof HTMLElement &&
      event.target.matches("select, #view-name, [type=range]");
    if (!isDown) this.held.delete(event.code);
    else if (KEYS[event.code] && !isTyping && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      this.held.add(event.code);
      this.moved();
    }
  }

  /** Follows the keys for some seconds. Returns whether any is held.
   * @param {number} seconds */
  advance(seconds) {
    const way = [...this.held].reduce((sum, code) => add(sum, KEYS[code]), [0, 0, 0]);
    if (this.held.size > 0) this.move(scale(unit(way), seconds * (this.isHurried ? 4 : 1)));
    return this.held.size > 0;
  }

  /** For so many seconds rightward, upward and forward.
   * @param {Vector} seconds */
  move([rightward, upward, onward]) {
    const { camera } = this;
    const forward =
      camera.mode === "fly"
        ? camera.forward()
        : heading(camera.mode === "plan" ? 0 : camera.azimuth, 0);
    const way = add(scale(axes(forward)[0], rightward), forward, onward);
    if (camera.mode === "walk") return this.walk(scale(way, WALKING));
    const speed = camera.mode === "fly" ? Math.min(camera.size() / 4, 40) : camera.range / 2;
    camera.target = add(camera.target, add(way, UP, upward), speed);
  }

  /** A step is taken only if no wall is in the way, and there is ground to land on.
   * @param {Vector} step */
  walk(step) {
    const { eye } = this.camera;
    const ahead = this.cast({ origin: eye, direction: unit(step) }, Math.hypot(...step) + ARM);
    const ground = this.cast({ origin: add(eye, step), direction: DOWN });
    if (ground && !(ahead && ahead.slope > WALL)) this.stand(ground.position);
  }
}
