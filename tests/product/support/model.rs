use base64::Engine;
use serde_json::{Value, json};
use std::f64::consts::PI;

/// A `.gltf` ball of 4,608 loose triangles, less those that `keep` refuses by number.
pub fn ball_model(radius: f64, keep: impl Fn(usize) -> bool) -> String {
    let point = |ring: u8, step: u8| {
        let (out, y) = libm::sincos(f64::from(ring) * PI / 36.0);
        let (x, z) = libm::sincos(f64::from(step % 64) * PI / 32.0);
        [out * x, y, out * z].map(|part| part as f32)
    };
    let quads = (0..36).flat_map(|r| {
        (0..64).map(move |s| [point(r, s), point(r + 1, s), point(r + 1, s + 1), point(r, s + 1)])
    });
    let faces =
        quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).enumerate().filter(|(n, _)| keep(*n));
    let bytes: Vec<u8> =
        faces.flat_map(|(_, face)| face).flatten().flat_map(f32::to_le_bytes).collect();
    let data = base64::engine::general_purpose::STANDARD.encode(&bytes);
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1], "scale": [radius, radius, radius]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": bytes.len() / 12, "type": "VEC3", "min": [-1, -1, -1], "max": [1, 1, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{data}")}],
    })
    .to_string()
}

/// A `.gltf` of boxes, each a node and a material of one name, with a centre and a size. The two
/// triangles that come first are upright.
pub fn slabs(boxes: &[(&str, [f32; 3], [f32; 3])]) -> Value {
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3]];
    let corners = faces.into_iter().flat_map(|[a, b, c, d]: [u8; 4]| [a, b, c, a, c, d]);
    let parts =
        corners.flat_map(|corner| [0, 1, 2].map(|axis| f32::from(corner >> axis & 1) - 0.5));
    let bytes: Vec<u8> = parts.flat_map(f32::to_le_bytes).collect();
    let data = base64::engine::general_purpose::STANDARD.encode(&bytes);
    let each = |item: &dyn Fn(usize) -> Value| Vec::from_iter((0..boxes.len()).map(item));
    json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": each(&|n| n.into())}],
        "nodes": each(&|n| json!({"name": boxes[n].0, "translation": boxes[n].1, "scale": boxes[n].2, "mesh": n})),
        "meshes": each(&|n| json!({"primitives": [{"attributes": {"POSITION": 0}, "material": n}]})),
        "materials": each(&|n| json!({"name": boxes[n].0, "pbrMetallicRoughness": {"metallicFactor": 0}})),
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 0.5]}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{data}")}],
    })
}
