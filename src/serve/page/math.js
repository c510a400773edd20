// Vectors are lists of three numbers. Matrices are lists of 16, column by column, as WebGL takes them.

/** @typedef {number[]} Vector */
/** @typedef {{origin: Vector, direction: Vector}} Ray */

export const UP = [0, 1, 0];
export const DOWN = [0, -1, 0];
export const DEGREE = Math.PI / 180;

/** `a` and so many times `b`.
 * @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => a.map((own, axis) => own + b[axis] * times);
/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);
/** @type {(a: Vector, factor: number) => Vector} */
export const scale = (a, factor) => a.map((own) => own * factor);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector) => number} */
export const distance = (a, b) => Math.hypot(...subtract(a, b));
/** @type {(a: Vector, b: Vector) => Vector} */
export const middle = (a, b) => scale(add(a, b), 0.5);
/** @type {(a: Vector) => Vector} */
export const unit = (a) => scale(a, 1 / (Math.hypot(...a) || 1));
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) =>
  [1, 2, 0].map((own) => a[own] * b[(own + 1) % 3] - a[(own + 1) % 3] * b[own]);
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The way to an azimuth, in degrees clockwise from north, at so many degrees over the horizon.
 * @type {(azimuth: number, elevation: number) => Vector} */
export function heading(azimuth, elevation) {
  const level = Math.cos(elevation * DEGREE);
  return [
    Math.sin(azimuth * DEGREE) * level,
    Math.sin(elevation * DEGREE),
    -Math.cos(azimuth * DEGREE) * level,
  ];
}

/** The azimuth and the elevation of a way.
 * @type {(way: Vector) => number[]} */
export const angles = ([x, y, z]) => [
  (Math.atan2(x, -z) / DEGREE + 360) % 360,
  Math.atan2(y, Math.hypot(x, z)) / DEGREE,
];

/** Rightward and upward for one who looks this way. Looking straight down, north is up.
 * @type {(forward: Vector) => Vector[]} */
export function axes(forward) {
  const right = Math.hypot(forward[0], forward[2]) < 1e-6 ? [1, 0, 0] : unit(cross(forward, UP));
  return [right, cross(right, forward)];
}

/** From the world to clip space, looking along a ray. `half` is half of the width and the height that
 * it sees: in metres, or in perspective at a distance of 1.
 * @type {(ray: Ray, half: number[], depths: number[], isPerspective?: boolean) => number[]} */
export function projection({ origin, direction }, half, [near, far], isPerspective = false) {
  /** @type {(axis: Vector, factor: number, offset?: number) => number[]} */
  const row = (axis, factor, offset = 0) => [
    ...scale(axis, factor),
    offset - dot(axis, origin) * factor,
  ];
  const across = axes(direction).map((axis, index) => row(axis, 1 / half[index]));
  const rows = isPerspective
    ? [
        ...across,
        row(direction, (far + near) / (far - near), (2 * far * near) / (near - far)),
        row(direction, 1),
      ]
    : [...across, row(direction, 2 / (far - near), (far + near) / (near - far)), [0, 0, 0, 1]];
  return [0, 1, 2, 3].flatMap((column) => rows.map((own) => own[column]));
}

/** A point in clip space, with its W.
 * @type {(matrix: number[], point: Vector) => number[]} */
export const transform = (matrix, [x, y, z]) =>
  [0, 1, 2, 3].map(
    (row) => matrix[row] * x + matrix[row + 4] * y + matrix[row + 8] * z + matrix[row + 12],
  );

/** Whether a box may reach into clip space.
 * @type {(matrix: number[], box: Vector[]) => boolean} */
export function isInSight(matrix, box) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    transform(
      matrix,
      [0, 1, 2].map((axis) => box[(bits >> axis) & 1][axis]),
    ),
  );
  return [0, 1, 2].every((axis) =>
    [1, -1].every((sign) => corners.some((corner) => sign * corner[axis] <= corner[3])),
  );
}

/** Where a ray meets the plane through a point, if it does.
 * @type {(ray: Ray, point: Vector, normal: Vector) => Vector | null} */
export function onPlane({ origin, direction }, point, normal) {
  const along = dot(subtract(point, origin), normal) / dot(direction, normal);
  return along > 0 && along < 1e6 ? add(origin, direction, along) : null;
}
