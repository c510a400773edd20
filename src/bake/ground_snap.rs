//! Stands props on a simplified mesh. Points lie on the full-detail surface, which may be higher.

use crate::base::geometry::{Mesh, TriangleBvh};
use crate::scatter::{Scattered, Spawn};
use crate::terrain::level::{Chunk, Level};
use anyhow::Result;
use glam::{DVec3, Vec3, Vec3Swizzles};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// The tangent of the steepest slope on which a prop follows the mesh's whole error downward.
const STEEPEST: f64 = 8.0;
/// How far outside a triangle a point still counts as over it, as a share of the triangle.
const SLACK: f64 = 1e-4;

/// The faces of a mesh that something could stand on.
pub struct Floors<'a> {
    mesh: &'a Mesh,
    bvh: TriangleBvh,
}

impl<'a> Floors<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        Self {
            mesh,
            bvh: TriangleBvh::new(mesh.triangles.iter().map(|&triangle| mesh.corners(triangle))),
        }
    }

    /// How far a point hangs over the floor that is nearest to it, straight up or down and within
    /// `reach`. 0 if it is sunk into that floor, or there is none.
    pub fn gap(&self, point: Vec3, reach: f32) -> f32 {
        let half = Vec3::new(1e-3, reach, 1e-3);
        let mut gaps = Vec::new();
        self.bvh.find(point - half, point + half, |triangle| {
            gaps.extend(height_over(self.mesh.corners(self.mesh.triangles[triangle]), point));
            false
        });
        let nearest =
            gaps.into_iter().min_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b)));
        nearest.filter(|gap| (0.0..=reach).contains(gap)).unwrap_or(0.0)
    }
}

/// `None` unless the triangle faces up, and is straight under or over the point.
fn height_over(mut corners: [Vec3; 3], point: Vec3) -> Option<f32> {
    // A file may start the triangle at another corner, and must give the same result.
    let first = (0..3).min_by_key(|&corner| corners[corner].to_array().map(f32::to_bits));
    corners.rotate_left(first.unwrap_or(0));
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - point.as_dvec3());
    let area = |from: DVec3, to: DVec3| to.xz().perp_dot(from.xz());
    let weights = DVec3::new(area(b, c), area(c, a), area(a, b));
    let whole = weights.element_sum();
    (whole > 0.0 && weights.min_element() >= -SLACK * whole)
        .then(|| (-weights.dot(DVec3::new(a.y, b.y, c.y)) / whole) as f32)
}

/// The grounded props of one chunk.
#[derive(Default)]
struct ChunkProps {
    /// Each one's layer, its number there, and its place from the level's origin.
    places: Vec<(u32, u32, Vec3)>,
    gaps: OnceLock<Vec<f32>>,
}

/// Collects, as chunks are meshed, how far each prop is to be lowered.
pub struct GroundSnap {
    chunks: BTreeMap<[i32; 2], ChunkProps>,
    /// The points in each layer.
    counts: Vec<usize>,
    reach: f32,
}

impl GroundSnap {
    pub fn new(level: &Level, scattered: &Scattered) -> Self {
        let lattice = &level.terrain.lattice;
        let origin = DVec3::new(level.origin.x, 0.0, level.origin.y);
        let side = lattice.spacing * f64::from(level.mesh.chunk_cells);
        let mut chunks = BTreeMap::<_, ChunkProps>::new();
        for (layer, placed) in (0..).zip(&scattered.layers) {
            for (number, instance) in (0..).zip(&placed.instances) {
                if instance.is_grounded && matches!(instance.spawn, Spawn::Prop { .. }) {
                    let place = instance.position - origin;
                    let chunk = level.mesh.chunks.nearest((place.xz() / side).floor().as_ivec2());
                    chunks.entry(chunk.to_array()).or_default().places.push((
                        layer,
                        number,
                        place.as_vec3(),
                    ));
                }
            }
        }
        let counts = scattered.layers.iter().map(|layer| layer.instances.len()).collect();
        Self { chunks, counts, reach: (lattice.cell + STEEPEST * level.mesh.max_error) as f32 }
    }

    /// The `floors` of the chunk are asked for only if props stand on it.
    pub fn settle(&self, chunk: Chunk, floors: impl FnOnce() -> Result<Mesh>) -> Result<()> {
        if let Some(ChunkProps { places, gaps }) = self.chunks.get(&chunk.index.to_array()) {
            let mesh = floors()?;
            let floors = Floors::of(&mesh);
            gaps.get_or_init(|| {
                places.iter().map(|&(.., place)| floors.gap(place, self.reach)).collect()
            });
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Metres, for each point of each layer.
    pub fn drops(self) -> Vec<Vec<f32>> {
        let mut drops: Vec<_> = self.counts.iter().map(|&count| vec![0.0; count]).collect();
        for ChunkProps { places, gaps } in self.chunks.into_values() {
            for ((layer, number, _), gap) in
                places.into_iter().zip(gaps.into_inner().unwrap_or_default())
            {
                drops[layer as usize][number as usize] = gap;
            }
        }
        drops
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_face_that_looks_up_from_straight_below_is_a_floor() {
        let [a, b, c] = [Vec3::ZERO, Vec3::Z * 4.0, Vec3::new(4.0, 4.0, 0.0)];
        assert_eq!(height_over([a, b, c], Vec3::new(1.0, 3.0, 1.0)), Some(2.0));
        assert_eq!(height_over([a, c, b], Vec3::new(1.0, 3.0, 1.0)), None);
        assert_eq!(height_over([a, b, c], Vec3::splat(3.0)), None);
    }
}
