// What the server says, and how it is asked. Positions count from the level's origin.

/** @import {Vector} from "./math.js" */

/** @typedef {{name: string, eye: Vector, target: Vector, fov: number, sun: Vector}} View */
/** @typedef {{bounds: Vector[], origin: Vector, isModel: boolean, lods: number, views: View[]}} About */
/** @typedef {{kind: string, owner: string, line: number, isNamed: boolean, position: Vector, hasHeight: boolean,
 *   isGrounded: boolean, turn: number | null, isListed: boolean, lock: string | null}} Handle */
/** @typedef {{name: string, position: Vector}} Marker */
/** @typedef {{name: string, triangles: number, instances: number, markers: Marker[], warnings: string[]}} Shown */
/** @typedef {{shape: string, places: string | null, layer: string | null}} Item */
/** @typedef {{serial: number, status: {revision: number, busy: boolean, error: string | null}, about: About | null,
 *   handles: {edition: string, list: Handle[]} | null, shown: Shown, items: Item[]}} Scene */
/** @typedef {{surfaces: {kind: string, height: number, material: string, snow: number}[]}} Sounding */

/** @typedef {{picture: string, wraps: string[], isBlocky: boolean, transform: number[]}} Sampled */
/** @typedef {"colorMap" | "normalMap" | "occlusionMap" | "roughnessMap" | "emissionMap"} MapName */
/** @typedef {{color: number[], emission: Vector, roughness: number, kind: string, cutoff: number, isBlended: boolean,
 *   isUnlit: boolean} & Record<MapName, Sampled | null>} Look */
/** A span is where an array starts, and its length, in bytes.
 * @typedef {{span: number[], type: number, size: number, count: number}} Stream */
/** @typedef {{attributes: Record<string, Stream>, indices: Stream, look: Look | null, lod: number | null,
 *   isSnow: boolean}} Primitive */
/** @typedef {{width: number, height: number, span: number[], isSrgb: boolean}} Picture */
/** @typedef {{primitives: Primitive[], pictures: Record<string, Picture>, bounds: Vector[] | null,
 *   arrays: Uint8Array}} Packet */

/** The scene, or null if it is still that of this serial.
 * @type {(serial: number) => Promise<Scene | null>} */
export const getScene = async (serial) => (await fetch(`scene/${serial}`)).json();

/** Null if the scene no longer has it.
 * @type {(key: string) => Promise<Packet | null>} */
export async function getPacket(key) {
  const response = await fetch(`packet/${key}`);
  if (!response.ok) return null;
  const bytes = await response.arrayBuffer();
  const length = new DataView(bytes).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
  return { ...header, arrays: new Uint8Array(bytes, 4 + length) };
}

/** Throws the server's message if it refuses.
 * @type {(path: string, body?: unknown) => Promise<unknown>} */
export async function post(path, body = null) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
