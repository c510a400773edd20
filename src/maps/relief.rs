//! Tangent-space normals: the full surface's, as seen from a simplified mesh's own frames.

use super::PixelRegion;
use super::texel::Texel;
use crate::field::{ColumnRect, Lattice};
use crate::geometry::Mesh;
use crate::math::color::encode_normal;
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

/// Columns by which a pixel may miss a triangle, through rounding, and still be on it.
const SLACK: f32 = 0.02;

/// The way that U grows on ground with this normal: east. V grows southward, so with a `w` of 1
/// the bitangent points up the picture, as glTF's green does.
#[inline]
pub fn tangent(normal: Vec3) -> Vec3 {
    Vec3::new(normal.y, -normal.x, 0.0).normalize_or(Vec3::X)
}

/// A region's pixels. Those on no open ground are flat.
pub(super) fn bake(
    mesh: &Mesh,
    lattice: &Lattice,
    chunk: ColumnRect,
    region: &PixelRegion,
    texels: &[Texel],
) -> Vec<[u8; 3]> {
    // In columns from the chunk's corner. Pixels beyond its edge take the frame on that edge.
    let [across, down] = [0, 1].map(|axis| -> Vec<f32> {
        let first = f64::from(chunk.min[axis]);
        let cells = f64::from(chunk.cells()[axis]);
        region.places[axis].iter().map(|place| (place - first).clamp(0.0, cells) as f32).collect()
    });
    let corner: DVec2 = chunk.min.as_dvec2();
    let per_metre: DVec2 = lattice.spacing.recip();
    let frames: Vec<(Vec2, Vec3, Vec3)> = mesh
        .vertices
        .iter()
        .map(|vertex| {
            let place = vertex.position.xz().as_dvec2() * per_metre - corner;
            (place.as_vec2(), vertex.normal, tangent(vertex.normal))
        })
        .collect();
    let within = |places: &[f32], low: f32, high: f32| {
        places.partition_point(|&at| at < low - SLACK)
            ..places.partition_point(|&at| at <= high + SLACK)
    };
    let mut pixels = vec![encode_normal(Vec3::Z); texels.len()];
    for &triangle in mesh.triangles.iter().filter(|&&triangle| mesh.is_open(triangle)) {
        let [a, b, c] = triangle.map(|index| frames[index as usize]);
        let min = a.0.min(b.0).min(c.0);
        let max = a.0.max(b.0).max(c.0);
        // Negative where the triangle faces up.
        let area = (b.0 - a.0).perp_dot(c.0 - a.0);
        if area > -1e-6 {
            continue;
        }
        let columns = within(&across, min.x, max.x);
        let per_area = 1.0 / area;
        let least = [c.0 - b.0, a.0 - c.0, b.0 - a.0].map(|side| side.abs().max_element());
        let least = (Vec3::from(least) * SLACK * per_area).max(Vec3::splat(-0.05));
        for y in within(&down, min.y, max.y) {
            for x in columns.clone() {
                let place = Vec2::new(across[x], down[y]) - a.0;
                let v = place.perp_dot(c.0 - a.0);
                let w = (b.0 - a.0).perp_dot(place);
                let weights = Vec3::new(area - v - w, v, w) * per_area;
                if weights.cmpge(least).all() {
                    let mix =
                        |a: Vec3, b: Vec3, c: Vec3| a * weights.x + b * weights.y + c * weights.z;
                    let index = y * across.len() + x;
                    pixels[index] =
                        in_frame(texels[index].normal, mix(a.1, b.1, c.1), mix(a.2, b.2, c.2));
                }
            }
        }
    }
    pixels
}

/// Undoes what a shader does with an interpolated normal and tangent, which are not quite square.
#[inline]
fn in_frame(wanted: Vec3, normal: Vec3, tangent: Vec3) -> [u8; 3] {
    let normal = normal * normal.length_recip();
    let tangent = tangent * tangent.length_recip();
    let north = normal.cross(tangent);
    let east = wanted.dot(tangent);
    let up = wanted.dot(normal);
    let skew = normal.dot(tangent);
    let local = Vec3::new(east - skew * up, wanted.dot(north), (up - skew * east).max(0.0));
    encode_normal(local.normalize_or(Vec3::Z))
}
