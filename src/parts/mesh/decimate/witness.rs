//! A point of the full surface, and whether a simplified triangle does it justice.

use crate::base::geometry::{MaterialId, Vertex, triangle};
use crate::terrain::snow::{Lying, SnowTriangle};
use glam::{Vec3, Vec3Swizzles};

/// The share of the tolerance that a crease may move by.
const CREASE_SHARE: f32 = 0.25;
/// The share of the slack in colour that is left where merged snow fades out.
const FADING: f32 = 0.4;
/// Within this many cells of the edge of separate snow, a witness says where that is.
const NEAR_EDGE: f32 = 0.6;

/// Colours for ground, rock, snow, and then other materials in turn. A mesh is simplified to look right in these,
/// so that it does not depend on the level's own.
const STAND_INS: [Vec3; 7] = [
    Vec3::new(0.14, 0.17, 0.08),
    Vec3::splat(0.18),
    Vec3::splat(0.9),
    Vec3::new(0.18, 0.45, 0.45),
    Vec3::new(0.45, 0.18, 0.18),
    Vec3::new(0.18, 0.45, 0.18),
    Vec3::new(0.18, 0.18, 0.45),
];

#[derive(Clone, Copy)]
pub struct Witness {
    pub vertex: Vertex,
    /// A column of open ground measures its gap straight up or down.
    pub is_column: bool,
    /// The share of the tolerance that it allows.
    pub share: f32,
    /// The square roots of its [`stand_in`].
    color: Vec3,
}

#[derive(Clone, Copy)]
pub struct Tolerance {
    pub distance: f32,
    look: Option<Look>,
    snow: Option<SnowEdge>,
}

/// How far the edge of separate snow may shift, and what counts as near it, in metres.
#[derive(Clone, Copy)]
struct SnowEdge {
    shift: f32,
    near: f32,
}

#[derive(Clone, Copy)]
struct Look {
    /// Between square roots of linear colours, which are near to what the eye sees.
    color: f32,
    /// The least cosine between a normal and the one interpolated in its place.
    normal: f32,
}

impl Tolerance {
    /// A mesh that may be cells away from the truth is for seeing from afar, so its look loosens too.
    pub fn new(distance: f32, cell: f32, is_seen: bool, snow_edge: Option<f32>) -> Self {
        let looseness = (distance / cell).max(0.5).sqrt();
        let look = Look { color: 0.16 * looseness, normal: 1.0 - 0.14 * looseness * looseness };
        let snow = snow_edge.map(|shift| SnowEdge { shift, near: NEAR_EDGE * cell });
        Self { distance, snow, look: (is_seen && looseness < 3.0).then_some(look) }
    }
}

impl Witness {
    pub fn new(vertex: Vertex, is_column: bool) -> Self {
        Self {
            vertex,
            is_column,
            color: stand_in(&vertex).map(f32::sqrt),
            share: if vertex.is_crease { CREASE_SHARE } else { 1.0 },
        }
    }

    /// The weights of a triangle's corners at the point that stands for this, and the gap to it. It may be
    /// `None` if that is over `reach`.
    #[inline(always)]
    pub fn gap(&self, corners: [Vec3; 3], reach: f32) -> Option<(Vec3, f32)> {
        let p = self.vertex.position;
        if !self.is_column {
            let (weights, squared) = triangle::nearest_unless_beyond(p, corners, reach)?;
            return Some((weights, squared.sqrt()));
        }
        let [a, b, c] = corners.map(|corner| corner - p);
        let areas =
            Vec3::new(c.xz().perp_dot(b.xz()), a.xz().perp_dot(c.xz()), b.xz().perp_dot(a.xz()));
        let whole = areas.element_sum();
        (whole > 0.0 && areas.min_element() >= -1e-5 * whole)
            .then(|| (areas / whole, (areas.dot(Vec3::new(a.y, b.y, c.y)) / whole).abs()))
    }

    /// As [`Self::gap`], but that of separate snow counts too. `None` if its edge would move too far.
    #[inline(always)]
    pub fn snowy_gap(&self, [a, b, c]: [&Vertex; 3], tolerance: &Tolerance) -> Option<(Vec3, f32)> {
        let (weights, gap) = self.gap([a.position, b.position, c.position], tolerance.distance)?;
        let Some(edge) = tolerance.snow else { return Some((weights, gap)) };
        let lying = |vertex: &Vertex| Lying { depth: vertex.snow, lip: vertex.lip };
        let miss = SnowTriangle::new([a, b, c].map(lying)).miss(weights, lying(&self.vertex));
        let on_snow = if self.is_column {
            miss.gap(weights.dot(Vec3::from(
                [a, b, c].map(|corner| corner.position.y - self.vertex.position.y),
            )))
        } else {
            gap + miss.gap(0.0)
        };
        (miss.shift(lying(&self.vertex), edge.near) <= edge.shift)
            .then_some((weights, gap.max(on_snow)))
    }

    /// `colors` holds each corner's [`stand_in`].
    #[inline]
    pub fn accepts(
        &self,
        [a, b, c]: [&Vertex; 3],
        colors: [&Vec3; 3],
        tolerance: &Tolerance,
    ) -> bool {
        let near = self
            .snowy_gap([a, b, c], tolerance)
            .filter(|&(_, gap)| gap <= tolerance.distance * self.share);
        let (Some((weights, _)), Some(look)) = (near, tolerance.look) else {
            return near.is_some();
        };
        let own = &self.vertex;
        let loses_material = own.material > MaterialId::SNOW
            && [a, b, c].iter().all(|corner| corner.material != own.material);
        let loses_snow = own.open
            && tolerance.snow.is_none()
            && [a, b, c].iter().all(|corner| (corner.snow > 0.0) != (own.snow > 0.0));
        if loses_material || loses_snow {
            return false;
        } else if a.open && b.open && c.open {
            // The texture shows the top surface, and nothing else.
            return own.open;
        }
        // Where merged snow fades out, a small error in colour shows as a tooth.
        let is_fading = tolerance.snow.is_none() && own.lip.abs() < 0.48;
        let color_slack = if is_fading { FADING * look.color } else { look.color };
        let facing = triangle::cross([a, b, c].map(|corner| corner.position));
        let normal = a.normal_on(facing) * weights.x
            + b.normal_on(facing) * weights.y
            + c.normal_on(facing) * weights.z;
        let color = || {
            (colors[0] * weights.x + colors[1] * weights.y + colors[2] * weights.z)
                .max(Vec3::ZERO)
                .map(f32::sqrt)
        };
        (own.is_crease || normal.dot(own.normal) >= look.normal * normal.length())
            && color().abs_diff_eq(self.color, color_slack)
    }
}

/// A vertex's colour if its materials had the [`STAND_INS`].
#[inline]
pub fn stand_in(vertex: &Vertex) -> Vec3 {
    let color = |MaterialId(id)| STAND_INS[usize::from(if id < 3 { id } else { 3 + (id - 3) % 4 })];
    let [first, second] = vertex.coat.materials.map(color);
    let shares = vertex.coat.shares();
    (vertex.color + first * shares.x + second * shares.y + color(MaterialId::SNOW) * shares.z)
        * vertex.light
}
