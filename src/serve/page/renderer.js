// Draws the store's scene with a sun, shadows and a sky, and finds what a ray meets in it.

import { canvas, gl, Program, sampler, Target } from "./gl.js";
import {
  add,
  axes,
  distance,
  dot,
  isInSight,
  middle,
  projection,
  scale,
  subtract,
} from "./math.js";
import { PICK, SHADED, SHADOW, SKY, SKY_VERTEX, VERTEX, WIRE } from "./shaders.js";
import { ATTRIBUTES } from "./store.js";
/** @import {About, Look, MapName} from "./api.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Ray, Vector} from "./math.js" */
/** @import {Loaded, Part, Store} from "./store.js" */

/** @typedef {{snow: boolean, wireframe: boolean, collision: boolean, hiddenLayers: string[], colouring: number,
 *   lod: number, sun: Vector}} Switches */
/** @typedef {{position: Vector, slope: number}} Hit */

/** The metres of snow at the top of the legend. */
export const DEEPEST = 3;
const SHADOW_SIDE = 2048;
const COLLISION_COLOURING = 3;
/** Each is on the texture unit of its index, and the shadows come after.
 * @type {MapName[]} */
const MAPS = ["colorMap", "normalMap", "occlusionMap", "roughnessMap", "emissionMap"];
const UNITS = Object.fromEntries(
  [...MAPS, "nearShadow", "farShadow"].map((name, unit) => [name, unit]),
);
const UNTRANSFORMED = [1, 0, 0, 1, 0, 0];
/** What an attribute is where a primitive lacks it, and then the rows of the identity. */
const DEFAULTS = [
  [0, 0, 0, 1],
  [0, 0, 0, 0],
  [0, 0, 0, 0],
  [0, 0, 0, 0],
  [1, 1, 1, 1],
  [0, 0, 0, 0],
  [1, 0, 0, 0],
  [0, 1, 0, 0],
  [0, 0, 1, 0],
];

/** @type {(part: Part) => boolean} */
const isSeenThrough = ({ look }) => look !== null && (look.isBlended || look.kind === "refractive");

export class Renderer {
  shaded = new Program(VERTEX, SHADED);
  shadow = new Program(VERTEX, SHADOW);
  pick = new Program(VERTEX, PICK);
  wire = new Program(VERTEX, WIRE);
  sky = new Program(SKY_VERTEX, SKY);
  /** Around the camera, and over the whole level. Each is drawn again only when its `state` changes. */
  cascades = [0, 1].map(() => ({ target: new Target(SHADOW_SIDE), state: "" }));

  /** @param {Store} store @param {() => Switches} switches */
  constructor(store, switches) {
    this.store = store;
    this.switches = switches;
    if (!gl.getExtension("EXT_color_buffer_float"))
      throw new Error("this browser cannot draw floats; use another");
    this.pixel = new Target(1, gl.RGBA32F);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  /** @param {Camera} camera @param {About} about */
  draw(camera, { bounds, origin }) {
    const { sun, colouring, collision, wireframe } = this.switches();
    const radius = distance(bounds[0], bounds[1]) / 2;
    const centre = middle(bounds[0], bounds[1]);
    const near = camera.surroundings();
    const spheres = [
      { ...near, radius: Math.min(near.radius, radius) },
      { centre, radius },
    ];
    const depths = (/** @type {Vector} */ at) =>
      [-1.2, 1.2].map((end) => end * radius - dot(subtract(centre, at), sun));
    const shadowMatrices = spheres.flatMap((sphere, index) => {
      const ray = { origin: sphere.centre, direction: scale(sun, -1) };
      const matrix = projection(ray, [sphere.radius, sphere.radius], depths(sphere.centre));
      this.drawShadows(index, matrix);
      return matrix;
    });

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, canvas.width, canvas.height);
    const forward = camera.forward();
    const [right, up] = axes(forward).map((axis, index) =>
      scale(axis, camera.mode === "plan" ? 0 : camera.half()[index]),
    );
    this.sky.use({ forward, right, up, sun });
    gl.bindVertexArray(null);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.depthMask(false);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.depthMask(true);

    const matrix = camera.matrix();
    const [gridStep, contourStep] = camera.planSteps();
    this.shaded.use({
      ...{ sun, origin, shadowMatrices, gridStep, contourStep, deepest: DEEPEST },
      eye: camera.mode === "plan" ? add(camera.eye, forward, -100 * radius) : camera.eye,
      shadowTexels: spheres.map((sphere) => (2 * sphere.radius) / SHADOW_SIDE),
      colouring: collision ? COLLISION_COLOURING : colouring,
    });
    this.pass(this.shaded, matrix, (part) => collision || !isSeenThrough(part));
    gl.enable(gl.BLEND);
    if (!collision) this.pass(this.shaded, matrix, isSeenThrough);
    if (wireframe) {
      this.wire.use({ nudge: camera.mode === "plan" ? 2e-4 : 4e-3 * camera.depths()[0] });
      this.pass(this.wire, matrix, (_, isProp) => !isProp);
    }
    gl.disable(gl.BLEND);
  }

  /** @param {number} index @param {number[]} matrix */
  drawShadows(index, matrix) {
    const cascade = this.cascades[index];
    const state = JSON.stringify([matrix, this.store.version, this.switches()]);
    if (state !== cascade.state) {
      cascade.state = state;
      cascade.target.begin();
      this.pass(this.shadow, matrix, (part) => !isSeenThrough(part));
    }
    gl.activeTexture(gl.TEXTURE0 + MAPS.length + index);
    gl.bindTexture(gl.TEXTURE_2D, cascade.target.depths);
  }

  /** The first surface along a ray, props aside. With `isGroundOnly`, structures are passed through too.
   * @param {Ray} ray @param {number} reach @returns {Hit | null} */
  cast(ray, reach, isGroundOnly = false) {
    this.pixel.begin();
    // A far narrower beam would be lost to rounding.
    const half = Math.max(0.02, 2e-5 * reach);
    this.pass(
      this.pick,
      projection(ray, [half, half], [0, reach]),
      (_, isProp, isPlaced) => !isProp && !(isGroundOnly && isPlaced),
    );
    const found = new Float32Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.FLOAT, found);
    return found[3] >= 1 ? { position: [...found.slice(0, 3)], slope: found[3] - 1 } : null;
  }

  /** Draws each part that the switches show and that `isWanted`.
   * @param {Program} program @param {number[]} matrix
   * @param {(part: Part, isProp: boolean, isPlaced: boolean) => boolean} isWanted */
  pass(program, matrix, isWanted) {
    const { snow, collision, hiddenLayers, lod } = this.switches();
    program.use({ ...UNITS, matrix });
    DEFAULTS.forEach((value, location) => void gl.vertexAttrib4fv(location, value));
    for (const { shape, places, layer } of this.store.items) {
      if (layer !== null && (collision || hiddenLayers.includes(layer))) continue;
      if (!shape.bounds || (!places && !isInSight(matrix, shape.bounds))) continue;
      // Without a collider of its own, a shape collides as it is drawn.
      const showsCollider = collision && shape.parts.some(({ look }) => !look);
      for (const part of shape.parts) {
        const isShown = part.look
          ? !showsCollider &&
            (snow || !part.isSnow) &&
            (part.lod === null || part.lod === (collision ? 0 : lod))
          : showsCollider;
        if (!isShown || !isWanted(part, layer !== null, places !== undefined)) continue;
        this.dress(program, part.look);
        drawPart(shape, part, places, program === this.wire);
      }
    }
  }

  /** @param {Program} program @param {Look | null} look */
  dress(program, look) {
    const hasMap = MAPS.map((name, unit) => {
      const sampled = look?.[name];
      const texture = sampled && this.store.textures.get(sampled.picture);
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture ?? null);
      if (sampled) gl.bindSampler(unit, sampler(sampled));
      return texture ? 1 : 0;
    });
    const uvTransforms = MAPS.flatMap((name) => look?.[name]?.transform ?? UNTRANSFORMED);
    const {
      color = [1, 1, 1, 1],
      emission = [0, 0, 0],
      roughness = 1,
      cutoff = 0,
      isUnlit = false,
      kind = "",
    } = look ?? {};
    program.use({
      hasMap,
      uvTransforms,
      color,
      emission,
      roughness,
      cutoff,
      isUnlit,
      isMetal: kind === "reflective",
      isClear: kind === "refractive",
    });
  }
}

/** @type {(shape: Loaded, part: Part, places: Loaded | undefined, asLines: boolean) => void} */
function drawPart(shape, part, places, asLines) {
  gl.bindVertexArray(part.vertices);
  gl.bindBuffer(gl.ARRAY_BUFFER, places?.places ?? null);
  for (let row = 0; places && row < 3; row++) {
    const location = ATTRIBUTES.length + row;
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 48, 16 * row);
    gl.vertexAttribDivisor(location, 1);
  }
  const { count, type } = part.indices;
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, asLines ? shape.edges(part) : part.triangles);
  if (asLines)
    gl.drawElementsInstanced(gl.LINES, 2 * count, gl.UNSIGNED_INT, 0, places?.count ?? 1);
  else gl.drawElementsInstanced(gl.TRIANGLES, count, type, 0, places?.count ?? 1);
}
