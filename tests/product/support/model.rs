use base64::Engine;
use serde_json::json;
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
