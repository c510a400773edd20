// Writes small glTF files, plain or compressed by the formats' own encoders.
import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer";
import { createDefaultContainer, write } from "three/addons/libs/ktx-parse.module.js";

const FLOAT = 5126;
const UNSIGNED_INT = 5125;

/** A GLB whose buffer holds some `parts`, each of which gets a view. */
export function glb(json, parts) {
  const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
  const chunks = parts.map((part) => Buffer.from(part.buffer, part.byteOffset, part.byteLength));
  let byteLength = 0;
  const views = chunks.map((chunk) => {
    const view = { buffer: 0, byteOffset: byteLength, byteLength: chunk.length };
    byteLength += padded(chunk, 0).length;
    return view;
  });
  const root = {
    asset: { version: "2.0" },
    scene: 0,
    bufferViews: views,
    buffers: [{ byteLength }],
  };
  const text = padded(Buffer.from(JSON.stringify({ ...root, ...json(root) })), 32);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const head = words(0x46546c67, 2, 28 + text.length + byteLength, text.length, 0x4e4f534a);
  return Buffer.concat([
    head,
    text,
    words(byteLength, 0x4e4942),
    ...chunks.map((chunk) => padded(chunk, 0)),
  ]);
}

/** A closed tower of 12 sides and 6 storeys, 2 m high, with a pointed roof. */
export function tower() {
  const positions = [];
  const uvs = [];
  const indices = [];
  for (let ring = 0; ring < 8; ring++) {
    for (let side = 0; side < 12; side++) {
      const radius = ring % 7 === 0 ? 0.01 : 1;
      const angle = (side * Math.PI) / 6;
      positions.push(radius * Math.sin(angle), Math.max(ring - 1, 0) / 3, radius * Math.cos(angle));
      uvs.push(side / 12, ring / 7);
      const [a, b] = [side, (side + 1) % 12].map((own) => 12 * ring + own);
      if (ring < 7) indices.push(a, b, b + 12, a, b + 12, a + 12);
    }
  }
  return {
    positions: Float32Array.from(positions),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  };
}

/** The JSON of one mesh whose views are its positions, UVs and indices, and then any others. */
export function plain({ positions, indices }, primitive = {}) {
  const count = positions.length / 3;
  return {
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "tower", mesh: 0 }],
    meshes: [
      {
        primitives: [
          { attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0, ...primitive },
        ],
      },
    ],
    materials: [{ pbrMetallicRoughness: { metallicFactor: 0 } }],
    accessors: [
      {
        bufferView: 0,
        componentType: FLOAT,
        count,
        type: "VEC3",
        min: [-1, 0, -1],
        max: [1, 2, 1],
      },
      { bufferView: 1, componentType: FLOAT, count, type: "VEC2" },
      { bufferView: 2, componentType: UNSIGNED_INT, count: indices.length, type: "SCALAR" },
    ],
  };
}

export const requiring = (name) => ({ extensionsUsed: [name], extensionsRequired: [name] });

/** `speed` chooses among Draco's methods, from 0 to 10. */
export async function withDraco(shape, speed) {
  const module = await draco.createEncoderModule();
  const builder = new module.MeshBuilder();
  const mesh = new module.Mesh();
  const count = shape.positions.length / 3;
  builder.AddFacesToMesh(mesh, shape.indices.length / 3, shape.indices);
  const attributes = {
    POSITION: builder.AddFloatAttribute(mesh, module.POSITION, count, 3, shape.positions),
    TEXCOORD_0: builder.AddFloatAttribute(mesh, module.TEX_COORD, count, 2, shape.uvs),
  };
  const encoder = new module.Encoder();
  encoder.SetSpeedOptions(speed, speed);
  for (const kind of [module.POSITION, module.TEX_COORD])
    encoder.SetAttributeQuantization(kind, 14);
  const out = new module.DracoInt8Array();
  const bytes = Int8Array.from({ length: encoder.EncodeMeshToDracoBuffer(mesh, out) }, (_, at) =>
    out.GetValue(at),
  );
  const name = "KHR_draco_mesh_compression";
  const json = plain(shape, { extensions: { [name]: { bufferView: 0, attributes } } });
  for (const accessor of json.accessors) delete accessor.bufferView;
  return glb(() => ({ ...json, ...requiring(name) }), [bytes]);
}

export async function withMeshopt(shape) {
  await MeshoptEncoder.ready;
  const name = "KHR_meshopt_compression";
  const streams = [
    [shape.positions, 12, "ATTRIBUTES"],
    [shape.uvs, 8, "ATTRIBUTES"],
    [shape.indices, 4, "TRIANGLES"],
  ].map(([values, byteStride, mode]) => {
    const count = values.byteLength / byteStride;
    const bytes = MeshoptEncoder.encodeGltfBuffer(
      new Uint8Array(values.buffer),
      count,
      byteStride,
      mode,
      1,
    );
    return { bytes, byteStride, count, mode };
  });
  const json = ({ bufferViews, buffers }) => {
    let byteLength = 0;
    const views = streams.map(({ bytes: _, ...keys }, at) => {
      const view = { buffer: 1, byteOffset: byteLength, byteLength: keys.count * keys.byteStride };
      byteLength += view.byteLength;
      return { ...view, extensions: { [name]: { ...bufferViews[at], ...keys } } };
    });
    const fallback = { byteLength, extensions: { [name]: { fallback: true } } };
    return {
      ...plain(shape),
      ...requiring(name),
      bufferViews: views,
      buffers: [...buffers, fallback],
    };
  };
  return glb(
    json,
    streams.map(({ bytes }) => bytes),
  );
}

/** Its texture is stored only under the extension of this `name`, if there is one. */
export function withTexture(shape, picture, mimeType, name) {
  const json = {
    ...plain(shape),
    ...(name && requiring(name)),
    materials: [{ pbrMetallicRoughness: { metallicFactor: 0, baseColorTexture: { index: 0 } } }],
    textures: [name ? { extensions: { [name]: { source: 0 } } } : { source: 0 }],
    images: [{ bufferView: 3, mimeType }],
  };
  return glb(() => json, [shape.positions, shape.uvs, shape.indices, picture]);
}

/** A KTX2 of 8 x 8 pixels in one colour, as blocks of UASTC's mode 8. */
export function solidKtx2([red, green, blue]) {
  const block = Buffer.alloc(16);
  block.writeBigUInt64LE(
    0x17n | (BigInt(Buffer.from([red, green, blue, 255]).readUInt32LE()) << 5n),
  );
  const container = createDefaultContainer();
  const levelData = Buffer.concat([block, block, block, block]);
  Object.assign(container, {
    pixelWidth: 8,
    pixelHeight: 8,
    levelCount: 1,
    levels: [{ levelData, uncompressedByteLength: 64 }],
  });
  const sample = {
    bitOffset: 0,
    bitLength: 127,
    channelType: 0,
    samplePosition: [0, 0, 0, 0],
    sampleLower: 0,
    sampleUpper: 2 ** 32 - 1,
  };
  Object.assign(container.dataFormatDescriptor[0], {
    colorModel: 166,
    texelBlockDimension: [3, 3, 0, 0],
    bytesPlane: [16, 0, 0, 0, 0, 0, 0, 0],
    samples: [sample],
  });
  return write(container);
}
