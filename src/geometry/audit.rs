//! Measures meshes as an importer would find them: welded by exact position.
//!
//! Parts are measured one by one, and only their outer edges are kept to be joined.

use crate::math::{Bounds, Seed};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A position's bits, with the two zeros made one.
type Point = [u32; 3];

/// How often an edge is used from its first end, and from its second.
type Uses = [u32; 2];

#[derive(Clone, Debug)]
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

/// An audit with just a sum in place of its outer edges, which is enough to show that parts fit together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub triangles: u64,
    pub vertices: u64,
    degenerate_triangles: u64,
    non_manifold_edges: u64,
    bounds: [[f32; 3]; 2],
    areas: [f64; 2],
    /// The hashes of its open edges, added or taken away by the direction in which it uses them.
    balance: u64,
    /// The hashes of the edges on its sides that it uses both ways, and so no other part may.
    closed: Vec<u64>,
}

impl Summary {
    /// Whether each open edge of a part is used the other way by one other part.
    pub fn fit_together<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> bool {
        let mut closed: Vec<u64> = parts.clone().flat_map(|part| &part.closed).copied().collect();
        closed.sort_unstable();
        closed.windows(2).all(|pair| pair[0] != pair[1])
            && parts.fold(0u64, |sum, part| sum.wrapping_add(part.balance)) == 0
    }

    /// As it would be if it fitted the other parts.
    pub fn audit(&self) -> Audit {
        let [min, max] = self.bounds.map(|corner| Vec3::from(corner).as_dvec3());
        Audit {
            triangles: self.triangles,
            vertices: self.vertices,
            degenerate_triangles: self.degenerate_triangles,
            bounds: Bounds { min, max },
            inner_non_manifold_edges: self.non_manifold_edges,
            upward_area: self.areas[0],
            snowy_area: self.areas[1],
            ..Audit::default()
        }
    }
}

/// A surface that bounds no solid of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    /// Separate snow. It is open where its depth is 0.
    Snow,
    /// The bed under ice, which is open all round.
    Bed,
    /// A model, or a structure's snow, which may be open anywhere.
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

impl Default for Audit {
    fn default() -> Self {
        Self {
            triangles: 0,
            vertices: 0,
            degenerate_triangles: 0,
            bounds: Bounds::EMPTY,
            holes: Vec::new(),
            is_structure: false,
            inner_non_manifold_edges: 0,
            outer_edges: Vec::new(),
            upward_area: 0.0,
            snowy_area: 0.0,
        }
    }
}

fn point(p: Vec3) -> Point {
    (p + 0.0).to_array().map(f32::to_bits)
}

/// For each vertex, the first that has its position.
pub fn weld(positions: &[Vec3]) -> Vec<u32> {
    let mask = (positions.len() * 2).next_power_of_two() - 1;
    let mut table = vec![u32::MAX; mask + 1];
    let first = |(index, &position): (usize, &Vec3)| {
        let [x, y, z] = point(position).map(u64::from);
        let mixed = (x << 32 | z).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ y;
        let mut slot =
            ((mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as usize & mask;
        while table[slot] != u32::MAX && positions[table[slot] as usize] != position {
            slot = (slot + 1) & mask;
        }
        table[slot] = table[slot].min(index as u32);
        table[slot]
    };
    positions.iter().enumerate().map(first).collect()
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
                Some(Sheet::Bed | Sheet::Loose) => {}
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

    /// An edge that `may_be_open`, as on the rim or at a hole, is left out.
    pub fn summary(mut self, may_be_open: impl Fn([Vec3; 2]) -> bool) -> Summary {
        let mut summary = Summary {
            triangles: self.triangles,
            vertices: self.vertices,
            degenerate_triangles: self.degenerate_triangles,
            non_manifold_edges: self.inner_non_manifold_edges,
            bounds: [self.bounds.min, self.bounds.max].map(|corner| corner.as_vec3().into()),
            areas: [self.upward_area, self.snowy_area],
            balance: 0,
            closed: Vec::new(),
        };
        for (ends @ [from, to], uses) in self.merged_edges() {
            let hash = ends
                .as_flattened()
                .iter()
                .fold(Seed::new(0), |seed, &bits| seed.with(bits.into()))
                .bits();
            match uses {
                _ if uses[0].max(uses[1]) > 1 => summary.non_manifold_edges += 1,
                _ if may_be_open(ends.map(|end| end.map(f32::from_bits).into())) => {}
                [1, 1] => {
                    summary.closed.extend((from[0] == to[0] || from[2] == to[2]).then_some(hash))
                }
                [1, 0] => summary.balance = summary.balance.wrapping_add(hash),
                _ => summary.balance = summary.balance.wrapping_sub(hash),
            }
        }
        summary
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

    #[test]
    fn summaries_fit_together_only_where_the_parts_do() {
        let part = |corners: [Vec3; 3]| {
            Audit::of(&corners, &[[0, 1, 2]], &[], None)
                .summary(|ends| ends.iter().any(|end| end.x != 0.0))
        };
        let west = part([Vec3::ZERO, Vec3::NEG_X, Vec3::Z]);
        let fits = |east| Summary::fit_together([&west, &part(east)].into_iter());
        assert!(fits([Vec3::ZERO, Vec3::Z, Vec3::X]));
        assert!(!fits([Vec3::ZERO, Vec3::X, Vec3::Z]) && !fits([Vec3::Y, Vec3::Z, Vec3::X]));
    }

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
