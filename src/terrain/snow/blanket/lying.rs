//! Separate snow at a point, and between the corners of a triangle.

use glam::Vec3;

/// The rise over run of the snow's edge, unless the snow is deep.
pub const LIP_SLOPE: f32 = 0.8;

/// The snow's edge dives into the solid by at most this many cells.
pub const SINK: f32 = 0.01;

/// The snow on a point of the bare solid, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Lying {
    /// As if there were no edge.
    pub depth: f32,
    /// The most that the edge leaves; negative beyond it.
    pub lip: f32,
}

impl Lying {
    /// Merged snow of this depth, which has no rounded edge.
    pub fn merged(depth: f32) -> Self {
        Self { depth, lip: if depth > 0.0 { depth } else { -1.0 } }
    }

    #[inline]
    pub fn thickness(self) -> f32 {
        self.depth.min(self.lip).max(0.0)
    }
}

/// The snow on a triangle: it is cut where the lip is 0, and what is left is lifted at its corners.
pub struct SnowTriangle {
    lips: Vec3,
    /// Each corner's thickness over its lip, or for a bare corner that of one snowy one, and then of
    /// the other.
    ratios: [Vec3; 2],
    /// The ratios of the snowy corners, where the edge crosses.
    extremes: Option<[f32; 2]>,
}

/// How a triangle's snow differs from the true snow at one point, in metres.
pub struct Miss {
    /// The least and greatest excess of thickness, whichever way the triangle is cut.
    pub excess: [f32; 2],
    /// How far the point is from the true edge, if the triangle puts it on the wrong side.
    pub wrong_side: f32,
    /// The triangle's lip there.
    lip: f32,
}

impl SnowTriangle {
    #[inline]
    pub fn new(corners: [Lying; 3]) -> Self {
        let lips = Vec3::from(corners.map(|corner| corner.lip));
        let is_snowy = lips.cmpgt(Vec3::ZERO);
        let own =
            Vec3::from(corners.map(Lying::thickness)) / lips.max(Vec3::splat(f32::MIN_POSITIVE));
        let most = own.max_element();
        let least = Vec3::select(is_snowy, own, Vec3::splat(most)).min_element();
        Self {
            lips,
            ratios: [least, most].map(|ratio| Vec3::select(is_snowy, own, Vec3::splat(ratio))),
            extremes: (!is_snowy.all()).then_some([least, most]),
        }
    }

    /// At the point with these weights, whose snow is `own`.
    #[inline]
    pub fn miss(&self, weights: Vec3, own: Lying) -> Miss {
        let parts = weights * self.lips;
        let lip = parts.element_sum();
        let [gentle, steep] = self.ratios.map(|ratios| parts.dot(ratios));
        let range = match self.extremes {
            None => [gentle; 2],
            Some(_) if lip <= 0.0 => [0.0; 2],
            Some([least, most]) => [steep.max(lip * least), gentle.min(lip * most)],
        };
        Miss {
            excess: range.map(|thickness| thickness - own.thickness()),
            wrong_side: if (own.lip > 0.0) == (lip > 0.0) {
                0.0
            } else {
                own.lip.abs() / LIP_SLOPE
            },
            lip,
        }
    }
}

impl Miss {
    /// About how far the edge has moved, judged from the point alone. It has not if both lips are over
    /// `near` from 0, on the same side.
    #[inline]
    pub fn shift(&self, own: Lying, near: f32) -> f32 {
        let clear = if own.lip * self.lip > 0.0 { own.lip.abs().min(self.lip.abs()) } else { 0.0 };
        if clear > near { 0.0 } else { ((own.lip - self.lip).abs() - 0.3 * clear) / LIP_SLOPE }
    }

    /// The gap in the snow's height, where the ground under it is `rise` too high.
    #[inline]
    pub fn gap(&self, rise: f32) -> f32 {
        (rise + self.excess[0]).abs().max((rise + self.excess[1]).abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_across_the_edge_ramps_from_its_cut_to_its_snowy_corner() {
        let lying = |lip| Lying { depth: 0.5, lip };
        let triangle = SnowTriangle::new([2.0, -2.0, -2.0].map(lying));
        // Half way from the corner to the cut, the triangle has half of the true depth.
        assert_eq!(triangle.miss(Vec3::new(0.75, 0.25, 0.0), lying(1.0)).excess, [-0.25; 2]);
        let beyond = triangle.miss(Vec3::Y, lying(0.4));
        assert_eq!((beyond.excess, beyond.wrong_side), ([-0.4; 2], 0.4 / LIP_SLOPE));
    }
}
