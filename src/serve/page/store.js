// The scene on the GPU. It fetches only the packets that it lacks, and frees those that have gone.

import { getPacket } from "./api.js";
import { buffer, gl, texture } from "./gl.js";
/** @import {Item, Packet, Primitive} from "./api.js" */

/** In the order of their locations in the vertex shader. The three rows of a place come after. */
export const ATTRIBUTES = ["POSITION", "NORMAL", "TEXCOORD_0", "TANGENT", "COLOR_0", "_SNOW"];

/** A packet, uploaded. */
export class Loaded {
  /** @param {Packet} packet */
  constructor({ primitives, pictures, bounds, arrays }) {
    const slice = (/** @type {number[]} */ [start, length]) =>
      arrays.subarray(start, start + length);
    this.bounds = bounds;
    this.textures = new Map(
      Object.entries(pictures).map(([name, own]) => [name, texture(own, slice(own.span))]),
    );
    /** @type {WebGLBuffer[]} */
    this.buffers = [];
    this.parts = primitives.map((primitive) => {
      const vertices = gl.createVertexArray();
      gl.bindVertexArray(vertices);
      ATTRIBUTES.forEach((name, location) => {
        const stream = primitive.attributes[name];
        if (!stream) return;
        this.upload(gl.ARRAY_BUFFER, slice(stream.span));
        gl.enableVertexAttribArray(location);
        gl.vertexAttribPointer(location, stream.size, stream.type, true, 0, 0);
      });
      const indices = slice(primitive.indices.span).slice();
      const triangles = this.upload(gl.ELEMENT_ARRAY_BUFFER, indices);
      gl.bindVertexArray(null);
      return {
        ...primitive,
        vertices,
        triangles,
        bytes: indices.buffer,
        edges: /** @type {WebGLBuffer | null} */ (null),
      };
    });
    const isPlaces = primitives.length === 0 && this.textures.size === 0;
    /** The rows of transforms, if that is what it holds. */
    this.places = isPlaces ? this.upload(gl.ARRAY_BUFFER, arrays) : null;
    this.count = arrays.length / 48;
  }

  /** @param {number} target @param {ArrayBufferView} bytes */
  upload(target, bytes) {
    const made = buffer(target, bytes);
    this.buffers.push(made);
    return made;
  }

  /** The sides of a part's triangles, made when they are first drawn.
   * @param {Part} part */
  edges(part) {
    if (part.edges) return part.edges;
    const corners = new (part.indices.type === gl.UNSIGNED_SHORT ? Uint16Array : Uint32Array)(
      part.bytes,
    );
    const ends = new Uint32Array(2 * corners.length).map(
      (_, end) => corners[3 * Math.floor(end / 6) + ((((end % 6) + 1) >> 1) % 3)],
    );
    part.edges = this.upload(gl.ELEMENT_ARRAY_BUFFER, ends);
    return part.edges;
  }

  free() {
    for (const own of this.buffers) gl.deleteBuffer(own);
    for (const own of this.textures.values()) gl.deleteTexture(own);
    for (const { vertices } of this.parts) gl.deleteVertexArray(vertices);
  }
}

/** @typedef {Primitive & {vertices: WebGLVertexArrayObject, triangles: WebGLBuffer, bytes: ArrayBuffer,
 *   edges: WebGLBuffer | null}} Part */

export class Store {
  /** @type {Map<string, Loaded>} */
  loaded = new Map();
  /** @type {{shape: Loaded, places: Loaded | undefined, layer: string | null}[]} */
  items = [];
  /** @type {Map<string, WebGLTexture>} */
  textures = new Map();
  /** It grows whenever the items change. */
  version = 0;

  /** Returns false, and shows what it showed, if the scene moved on before all had arrived.
   * @param {Item[]} items */
  async update(items) {
    const keys = new Set(
      items.flatMap(({ shape, places }) => (places ? [shape, places] : [shape])),
    );
    const lacking = [...keys].filter((key) => !this.loaded.has(key));
    if (
      lacking.length === 0 &&
      keys.size === this.loaded.size &&
      items.length === this.items.length
    )
      return true;
    const load = async (/** @type {string} */ key) => {
      const packet = await getPacket(key);
      if (packet) this.loaded.set(key, new Loaded(packet));
    };
    await Promise.all(lacking.map(load));
    if (lacking.some((key) => !this.loaded.has(key))) return false;
    for (const [key, own] of this.loaded) {
      if (!keys.has(key) && this.loaded.delete(key)) own.free();
    }
    this.items = items.map(({ shape, places, layer }) => ({
      shape: /** @type {Loaded} */ (this.loaded.get(shape)),
      places: this.loaded.get(places ?? ""),
      layer,
    }));
    this.textures = new Map([...this.loaded.values()].flatMap((own) => [...own.textures]));
    this.version++;
    return true;
  }
}
