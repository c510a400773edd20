//! Measures meshes as an importer would find them: welded by exact position.
//!
//! Parts are measured one by one, and only their outer edges are kept to be joined.

mod summary;

pub use summary::Summary;

use super::Mesh;
use super::weld::{Point, point, weld};
use crate::base::math::Bounds;
use glam::Vec3;

/// How often an edge is used from its first end, and from its second.
type Uses = [u32; 2];

#[derive(Clone, Debug, Default)]
pub struct Audit {
    pub triangles: u64,
    pub vertices: u64,
    pub degenerate_triangles: u64,
    pub bounds: Bounds,
    /// Where the ground has holes, whose open edges are no cracks.
    pub holes: Vec<Bounds>,
    /// Whether it is of a structure, which is no chunk and has no rim.
    pub is_structure: bool,
    inner_non_manifold_edges: u64,
    /// Edges that another part may share.
    outer_edges: Vec<([Point; 2], Uses)>,
    /// Square metres facing up, as seen from above, and how many of them carry snow.
    upward_area: f64,
    snowy_area: f64,
}

/// A surface that bounds no solid of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    /// Separate snow. It is open where its depth is 0.
    Snow,
    /// Any other, such as the bed of a lake or a model. It may be open anywhere.
    Loose,
}

/// What is wrong with a mesh's edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EdgeFaults {
    /// Edges of one triangle.
    pub open: u64,
    /// Open edges away from the sides and bottom of the bounds.
    pub cracks: u64,
    /// Edges of over two triangles, or of two that face opposite ways.
    pub non_manifold: u64,
}

impl Audit {
    /// Measures one part. `snow` holds a depth for each vertex, or is empty.
    pub fn of(
        positions: &[Vec3],
        triangles: &[[u32; 3]],
        snow: &[f32],
        sheet: Option<Sheet>,
    ) -> Self {
        let (min, max) = positions
            .iter()
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), &p| (min.min(p), max.max(p)));
        let mut audit = Self {
            triangles: triangles.len() as u64,
            vertices: positions.len() as u64,
            bounds: Bounds { min: min.as_dvec3(), max: max.as_dvec3() },
            ..Self::default()
        };
        for triangle in triangles {
            let corner = |n: usize| positions[triangle[n] as usize].as_dvec3();
            let area = (corner(1) - corner(0)).cross(corner(2) - corner(0)) * 0.5;
            let snowy = triangle
                .iter()
                .filter(|&&index| snow.get(index as usize).is_some_and(|&depth| depth > 0.0))
                .count();
            audit.degenerate_triangles += u64::from(area == glam::DVec3::ZERO);
            match sheet {
                None => {
                    audit.upward_area += area.y.max(0.0);
                    audit.snowy_area += area.y.max(0.0) * [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0][snowy];
                }
                Some(Sheet::Snow) => audit.snowy_area += area.y,
                Some(Sheet::Loose) => {}
            }
        }
        let is_hem = |index: usize| {
            sheet.is_some_and(|sheet| {
                sheet != Sheet::Snow || snow.get(index).is_none_or(|&depth| depth == 0.0)
            })
        };
        let on_side = |p: Vec3| p.x == min.x || p.x == max.x || p.z == min.z || p.z == max.z;
        each_edge(positions, triangles, |from, to, uses| {
            if is_hem(from) && is_hem(to) {
                return;
            }
            let from = positions[from];
            let to = positions[to];
            if uses[0] + uses[1] == 1 || (on_side(from) && on_side(to)) {
                let from = point(from);
                let to = point(to);
                audit.outer_edges.push(if from < to {
                    ([from, to], uses)
                } else {
                    ([to, from], [uses[1], uses[0]])
                });
            } else if uses != [1, 1] {
                audit.inner_non_manifold_edges += 1;
            }
        });
        audit
    }

    /// As [`Self::of`], with the snow of a mesh's own vertices.
    pub fn of_mesh(mesh: &Mesh, sheet: Option<Sheet>) -> Self {
        let (positions, snow): (Vec<_>, Vec<_>) =
            mesh.vertices.iter().map(|vertex| (vertex.position, vertex.snow)).unzip();
        Self::of(&positions, &mesh.triangles, &snow, sheet)
    }

    pub fn join(&mut self, part: Self) {
        self.triangles += part.triangles;
        self.vertices += part.vertices;
        self.degenerate_triangles += part.degenerate_triangles;
        self.bounds = self.bounds.union(&part.bounds);
        self.inner_non_manifold_edges += part.inner_non_manifold_edges;
        self.holes.extend(part.holes);
        self.outer_edges.extend(part.outer_edges);
        self.upward_area += part.upward_area;
        self.snowy_area += part.snowy_area;
    }

    /// The share of upward-facing surface, seen from above, that carries snow.
    pub fn snow_coverage(&self) -> f64 {
        if self.upward_area > 0.0 {
            (self.snowy_area / self.upward_area).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }

    /// Each outer edge once, with all its uses.
    fn merged_edges(&mut self) -> Vec<([Point; 2], Uses)> {
        self.outer_edges.sort_unstable_by_key(|&(ends, _)| ends);
        let merged = self.outer_edges.chunk_by(|a, b| a.0 == b.0).map(|same| {
            (
                same[0].0,
                same.iter().fold([0, 0], |sum, (_, uses)| [sum[0] + uses[0], sum[1] + uses[1]]),
            )
        });
        merged.collect()
    }

    pub fn edge_faults(&mut self) -> EdgeFaults {
        let min = point(self.bounds.min.as_vec3());
        let max = point(self.bounds.max.as_vec3());
        let rim = [(0, min[0]), (0, max[0]), (2, min[2]), (2, max[2]), (1, min[1])];
        let is_flat = min[1] == max[1];
        let mut faults =
            EdgeFaults { non_manifold: self.inner_non_manifold_edges, ..EdgeFaults::default() };
        for ([from, to], uses) in self.merged_edges() {
            match uses {
                [1, 1] => {}
                [1, 0] | [0, 1] => {
                    let planes = &rim[..rim.len() - usize::from(is_flat)];
                    faults.open += 1;
                    let on_rim =
                        planes.iter().any(|&(axis, at)| from[axis] == at && to[axis] == at);
                    let at_hole = |hole: &Bounds| {
                        hole.contains(Vec3::from_array(from.map(f32::from_bits)).as_dvec3())
                    };
                    faults.cracks += u64::from(!on_rim && !self.holes.iter().any(at_hole));
                }
                _ => faults.non_manifold += 1,
            }
        }
        faults
    }
}

/// Visits each welded edge once.
fn each_edge(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    mut visit: impl FnMut(usize, usize, Uses),
) {
    let welded = weld(positions);
    let mut sides = Vec::with_capacity(triangles.len() * 3);
    // A counting sort by the lower end; an entry is the other end, and the direction in bit 0.
    let mut starts = vec![0u32; positions.len() + 1];
    for triangle in triangles {
        let [a, b, c] = [
            welded[triangle[0] as usize],
            welded[triangle[1] as usize],
            welded[triangle[2] as usize],
        ];
        for (from, to) in [(a, b), (b, c), (c, a)] {
            starts[from.min(to) as usize] += 1;
            sides.push((from.min(to), from.max(to) << 1 | u32::from(from > to)));
        }
    }
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    let mut entries = vec![0; sides.len()];
    for (lower, entry) in sides {
        starts[lower as usize] -= 1;
        entries[starts[lower as usize] as usize] = entry;
    }
    let mut uses: Vec<Uses> = vec![[0, 0]; positions.len()];
    for (lower, range) in starts.windows(2).enumerate() {
        let around = &entries[range[0] as usize..range[1] as usize];
        around.iter().for_each(|&entry| uses[entry as usize >> 1][entry as usize & 1] += 1);
        for upper in around.iter().map(|&entry| entry as usize >> 1) {
            let counted = std::mem::take(&mut uses[upper]);
            if counted != [0, 0] && upper != lower {
                visit(lower, upper, counted);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TETRAHEDRON: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

    fn faults(parts: &[&[[u32; 3]]]) -> EdgeFaults {
        let mut whole = Audit::default();
        parts.iter().for_each(|part| {
            whole.join(Audit::of(
                &[Vec3::ZERO, Vec3::X, Vec3::Y + 0.1, Vec3::Z + 0.2],
                part,
                &[],
                None,
            ))
        });
        whole.edge_faults()
    }

    #[test]
    fn parts_weld_into_a_closed_whole() {
        assert_eq!(faults(&[&TETRAHEDRON[..1], &TETRAHEDRON[1..]]), EdgeFaults::default());
    }

    #[test]
    fn a_missing_face_cracks_and_a_flipped_one_is_not_manifold() {
        assert_eq!(
            faults(&[&TETRAHEDRON[..3]]),
            EdgeFaults { open: 3, cracks: 3, non_manifold: 0 }
        );
        assert_eq!(faults(&[&TETRAHEDRON[..3], &[[1, 3, 2]]]).non_manifold, 3);
    }

    #[test]
    fn collinear_corners_are_degenerate() {
        assert_eq!(
            Audit::of(&[Vec3::ZERO, Vec3::X, Vec3::X * 2.0], &[[0, 1, 2]], &[], None)
                .degenerate_triangles,
            1
        );
    }
}
