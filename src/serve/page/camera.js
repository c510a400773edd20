// Where the level is seen from.

import { canvas } from "./gl.js";
import {
  add,
  angles,
  axes,
  clamp,
  DEGREE,
  DOWN,
  distance,
  heading,
  middle,
  projection,
  subtract,
  transform,
  unit,
} from "./math.js";

/** @import {Ray, Vector} from "./math.js" */

/** The least of 1, 2 and 5 times a power of ten that is over a value.
 * @type {(value: number) => number} */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

export class Camera {
  /** One of orbit, fly, walk and plan. */
  mode = "orbit";
  /** What it looks at and orbits, and from how far. */
  target = [0, 0, 0];
  range = 1;
  /** In degrees. */
  azimuth = 0;
  elevation = -35;
  fov = 55;
  bounds = [
    [0, 0, 0],
    [1, 1, 1],
  ];

  forward() {
    return this.mode === "plan" ? DOWN : heading(this.azimuth, this.elevation);
  }

  get eye() {
    const [x, , z] = this.target;
    return this.mode === "plan"
      ? [x, this.bounds[1][1] + 0.2 * this.size(), z]
      : add(this.target, this.forward(), -this.range);
  }

  set eye(eye) {
    this.target = add(eye, this.forward(), this.range);
  }

  size() {
    return distance(this.bounds[0], this.bounds[1]);
  }

  /** Brings the whole level into sight. */
  showAll() {
    Object.assign(this, {
      target: middle(this.bounds[0], this.bounds[1]),
      azimuth: 0,
      elevation: -35,
      fov: 55,
    });
    this.range = (this.mode === "plan" ? 0.72 : 0.85) * this.size();
  }

  /** @param {Vector} eye @param {Vector} target */
  lookFrom(eye, target) {
    [this.azimuth, this.elevation] = angles(subtract(target, eye));
    Object.assign(this, { target, range: distance(eye, target) });
    this.turn(0, 0);
  }

  /** By so many degrees: about its target in orbit, and else on the spot.
   * @param {number} rightward @param {number} upward */
  turn(rightward, upward) {
    const { eye } = this;
    this.azimuth += rightward;
    this.elevation = clamp(this.elevation + upward, -89.9, 89.9);
    if (this.mode === "fly" || this.mode === "walk") this.eye = eye;
  }

  /** Half of the width and the height that it sees: in metres in a plan, and else at a distance of 1. */
  half() {
    const height = Math.tan((this.fov * DEGREE) / 2) * (this.mode === "plan" ? this.range : 1);
    return [(height * canvas.clientWidth) / canvas.clientHeight, height];
  }

  /** The nearest and farthest that it sees. */
  depths() {
    const far = distance(this.eye, middle(this.bounds[0], this.bounds[1])) + 1.5 * this.size();
    const [, height] = this.eye;
    const clearance = Math.max(
      height - this.bounds[1][1],
      this.mode === "orbit" ? this.range / 100 : 0,
    );
    return [Math.max(Math.min(0.3, this.size() / 300), clearance / 8), far];
  }

  matrix() {
    return projection(
      { origin: this.eye, direction: this.forward() },
      this.half(),
      this.depths(),
      this.mode !== "plan",
    );
  }

  /** The sphere that needs the finest shadows. It moves in steps, so that they are seldom drawn again. */
  surroundings() {
    const isAfoot = this.mode === "walk" || this.mode === "fly";
    const radius = isAfoot ? 96 : 2 ** Math.ceil(Math.log2(this.range));
    const centre = isAfoot ? add(this.eye, this.forward(), radius / 2) : this.target;
    return { radius, centre: centre.map((own) => (Math.round((own * 4) / radius) * radius) / 4) };
  }

  /** The metres between a plan's grid lines, and between its contours. Both are 0 out of a plan. */
  planSteps() {
    const height = 2 * this.half()[1];
    return this.mode === "plan" ? [roundUp(height / 14), roundUp(height / 150)] : [0, 0];
  }

  /** The ray under a pointer.
   * @param {{clientX: number, clientY: number}} pointer @returns {Ray} */
  ray({ clientX, clientY }) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const [right, up] = axes(this.forward());
    const [across, down] = this.half();
    const offset = (/** @type {Vector} */ from) =>
      add(
        add(from, right, ((2 * (clientX - left)) / width - 1) * across),
        up,
        (1 - (2 * (clientY - top)) / height) * down,
      );
    return this.mode === "plan"
      ? { origin: offset(this.eye), direction: DOWN }
      : { origin: this.eye, direction: unit(offset(this.forward())) };
  }

  /** Gives the place of a point on the canvas, in CSS pixels; or null if it is behind.
   * @returns {(point: Vector) => number[] | null} */
  projector() {
    const matrix = this.matrix();
    const { clientWidth, clientHeight } = canvas;
    return (point) => {
      const [x, y, , w] = transform(matrix, point);
      return w > 0 ? [((x / w + 1) * clientWidth) / 2, ((1 - y / w) * clientHeight) / 2] : null;
    };
  }
}
