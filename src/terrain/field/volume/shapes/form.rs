//! What every shape provides, and the distances that several share.

use crate::base::math::nearest_share;
use glam::{DVec2, DVec3};

pub trait Form {
    /// Signed distance to the surface.
    fn distance(&self, p: DVec3) -> f64;

    /// How far the solid extends along a unit direction.
    fn support(&self, direction: DVec3) -> f64;

    /// The width of its thinnest part.
    fn thickness(&self) -> f64;

    /// The most that `distance` changes over one unit.
    fn lipschitz_bound(&self) -> f64 {
        1.0
    }
}

/// Distance from the Y axis.
#[inline]
pub fn radial(p: DVec3) -> f64 {
    (p.x * p.x + p.z * p.z).sqrt()
}

/// Distance to a flat outline extruded along Y, given the distances beyond its side and its caps.
#[inline]
pub fn extruded(side: f64, cap: f64) -> f64 {
    side.max(cap).min(0.0) + DVec2::new(side.max(0.0), cap.max(0.0)).length()
}

#[inline]
pub fn segment_distance_squared(p: DVec2, from: DVec2, to: DVec2) -> f64 {
    let offset = p - from;
    let side = to - from;
    (offset - side * nearest_share(offset.extend(0.0), side.extend(0.0))).length_squared()
}
