//! What is kept of a chunk's audit. The outer edges of a large level would not fit in memory.

use super::Audit;
use crate::base::math::{Bounds, Seed};
use glam::Vec3;
use serde::{Deserialize, Serialize};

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

impl Audit {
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
}
