//! Tangent-space normals: the full surface's, as seen from a simplified mesh's own frames.

use super::PixelRegion;
use super::texel::Texel;
use crate::base::geometry::Mesh;
use crate::base::math::color::encode_normal;
use crate::terrain::field::{ColumnRect, Lattice};
use glam::{DVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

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
    // For each vertex and axis: the first pixel that is not before it, and the first that is after it.
    let spans: Vec<[UVec2; 2]> = frames
        .iter()
        .map(|&(place, ..)| {
            let before =
                |places: &[f32], own: f32| places.partition_point(|&at| at < own - SLACK) as u32;
            let up_to =
                |places: &[f32], own: f32| places.partition_point(|&at| at <= own + SLACK) as u32;
            [
                UVec2::new(before(&across, place.x), before(&down, place.y)),
                UVec2::new(up_to(&across, place.x), up_to(&down, place.y)),
            ]
        })
        .collect();

    // Finding each pixel's triangle first leaves the costly part without a branch.
    let mut faces = Vec::with_capacity(mesh.triangles.len());
    let mut owners = vec![u32::MAX; texels.len()];
    for &triangle in mesh.triangles.iter().filter(|&&triangle| mesh.is_open(triangle)) {
        let [a, b, c] = [triangle[0] as usize, triangle[1] as usize, triangle[2] as usize];
        let face = Face::new(triangle, [frames[a].0, frames[b].0, frames[c].0]);
        // Negative where the triangle faces up.
        if face.area > -1e-6 {
            continue;
        }
        let first = spans[a][0].min(spans[b][0]).min(spans[c][0]).as_usizevec2();
        let end = spans[a][1].max(spans[b][1]).max(spans[c][1]).as_usizevec2();
        let length = |side: Vec2| side.abs().max_element();
        let sides =
            Vec3::new(length(frames[c].0 - frames[b].0), length(face.to_c), length(face.to_b));
        let least = (sides * SLACK * face.per_area).max(Vec3::splat(-0.05));
        let number = faces.len() as u32;
        for (y, &z) in (first.y..).zip(&down[first.y..end.y]) {
            let row = &mut owners[y * across.len()..][first.x..end.x];
            for (owner, &x) in row.iter_mut().zip(&across[first.x..end.x]) {
                let is_inside = (face.weights(Vec2::new(x, z)) - least).min_element() >= 0.0;
                *owner = std::hint::select_unpredictable(is_inside, number, *owner);
            }
        }
        faces.push(face);
    }
    // Short passes over each row let the roots and divisions of several pixels overlap.
    let mut pixels = Vec::with_capacity(texels.len());
    let mut row = Vec::with_capacity(across.len());
    let mut local = Vec::with_capacity(across.len());
    let rows = owners.chunks(across.len()).zip(texels.chunks(across.len()));
    for (&z, (owners, texels)) in down.iter().zip(rows) {
        row.clear();
        row.extend(owners.iter().zip(&across).map(|(&owner, &x)| {
            let face: &Face = faces.get(owner as usize)?;
            let weights = face.weights(Vec2::new(x, z));
            let [a, b, c] = [
                &frames[face.corners[0] as usize],
                &frames[face.corners[1] as usize],
                &frames[face.corners[2] as usize],
            ];
            let mix = |a: Vec3, b: Vec3, c: Vec3| a * weights.x + b * weights.y + c * weights.z;
            Some([mix(a.1, b.1, c.1), mix(a.2, b.2, c.2)])
        }));
        row.iter_mut().flatten().flatten().for_each(|axis| *axis *= axis.length_recip());
        local.clear();
        local.extend(
            row.iter()
                .zip(texels)
                .map(|(frame, texel)| frame.map_or(Vec3::Z, |frame| in_frame(texel.normal, frame))),
        );
        local.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Z));
        pixels.extend(local.iter().map(|&normal| encode_normal(normal)));
    }
    pixels
}

/// A triangle, seen from above.
struct Face {
    corners: [u32; 3],
    a: Vec2,
    to_b: Vec2,
    to_c: Vec2,
    area: f32,
    per_area: f32,
}

impl Face {
    #[inline]
    fn new(corners: [u32; 3], [a, b, c]: [Vec2; 3]) -> Self {
        let area = (b - a).perp_dot(c - a);
        Self { corners, a, to_b: b - a, to_c: c - a, area, per_area: 1.0 / area }
    }

    #[inline]
    fn weights(&self, place: Vec2) -> Vec3 {
        let v = (place - self.a).perp_dot(self.to_c);
        let w = self.to_b.perp_dot(place - self.a);
        Vec3::new(self.area - v - w, v, w) * self.per_area
    }
}

/// Undoes what a shader does with an interpolated normal and tangent, which are not quite square.
#[inline]
fn in_frame(wanted: Vec3, [normal, tangent]: [Vec3; 2]) -> Vec3 {
    let north = normal.cross(tangent);
    let east = wanted.dot(tangent);
    let up = wanted.dot(normal);
    let skew = normal.dot(tangent);
    Vec3::new(east - skew * up, wanted.dot(north), (up - skew * east).max(0.0))
}
