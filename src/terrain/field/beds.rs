//! The beds of rock that steep ground is made of.
//!
//! ```text
//!              ________/       top of the bed
//!             |    /
//!             |  /             The ground over its face is raised towards the top,
//!      face   |/               and the ground under it is lowered towards the floor.
//!            /|
//!     _____/__|                floor of the bed
//! ```
//!
//! A point's *level* is its height across the beds, which are tilted and gently warped.

use crate::base::math::{Seed, floor_to_int, noise, ramp, smoothstep};
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

/// The rise over run that is left to a ledge.
const LEDGE_SLOPE: f32 = 0.22;
/// A face keeps this share of its bed from the floor and the top.
const MARGIN: f32 = 0.1;
/// As multiples of the mean thickness: the width and the height of the warps, and the width of the stretches where a
/// bed has no face.
const WARPS: [[f64; 2]; 2] = [[14.0, 0.4], [3.7, 0.13]];
const PINCH: f64 = 3.4;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Beds {
    /// The thinnest and the thickest, in metres.
    pub thickness: [f64; 2],
    /// The metres by which a face stands out or back.
    pub relief: f32,
    /// The metres that they fall in a metre along X and Z.
    pub dip: Vec2,
    /// The finest detail, in metres.
    pub cell: f32,
    pub seed: Seed,
}

/// One bed, at one place.
#[derive(Clone, Copy)]
pub struct Bed {
    pub number: i32,
    /// The levels of its floor, its face and its top.
    pub floor: f64,
    pub face: f64,
    pub top: f64,
    /// The share of the way that the ground moves to the floor or the top.
    pub strength: f32,
    /// The metres by which the foot and the brink of its face stand farther out.
    pub juts: [f32; 2],
}

impl Beds {
    fn mean(&self) -> f64 {
        self.thickness[0].midpoint(self.thickness[1])
    }

    #[inline]
    pub fn level(&self, p: DVec3) -> f64 {
        let warp = |[width, height]: [f64; 2]| {
            let [x, z] = (p.xz() / (width * self.mean())).to_array();
            height * self.mean() * f64::from(noise::planar(self.seed, x, z))
        };
        p.y + self.dip.as_dvec2().dot(p.xz()) + warp(WARPS[0]) + warp(WARPS[1])
    }

    #[inline]
    fn floor(&self, number: i32) -> f64 {
        let shift = smoothstep(0.3, 0.7, self.seed.with(number.into()).unit()) - 0.5;
        f64::from(number) * self.mean()
            + f64::from(shift) * (self.thickness[1] - self.thickness[0]) / 2.0
    }

    /// The number of the bed that holds a level.
    #[inline]
    pub fn number(&self, level: f64) -> i32 {
        let near = floor_to_int(level / self.mean() + 0.5);
        near - i32::from(level < self.floor(near))
    }

    /// A bed where the ground has this rise over run, and is so far a cliff. Gentler ground has fewer faces.
    pub fn bed(&self, number: i32, place: DVec2, steepness: f32, weight: f32) -> Bed {
        let [floor, top] = [number, number + 1].map(|number| self.floor(number));
        let thickness = (top - floor) as f32;
        let own = self.seed.with(number.into());
        let signed = |seed: Seed| 2.0 * seed.unit() - 1.0;
        // Two sets of joints break it into blocks.
        let joints = [DVec2::new(0.92, 0.39), DVec2::new(-0.28, 0.96)];
        let block = (1..).zip(joints).fold(own, |block, (set, normal)| {
            let blocks = place.dot(normal) / f64::from(0.9 * thickness + 3.0 * self.cell);
            block.with(floor_to_int(blocks + f64::from(own.with(set).unit())).into())
        });
        let [x, z] = (place / (PINCH * self.mean())).to_array();
        let hardness = 0.4 * signed(own.with(3))
            + 0.75 * signed(block)
            + 0.6 * noise::planar(own.with(4), x, z);
        let out = self.relief * hardness.clamp(-1.0, 1.0);
        // A face moves down the slope as far as its bed allows, and juts out by the rest.
        let moved = (out * steepness / thickness).clamp(MARGIN - 0.5, 0.5 - MARGIN);
        let jut = 0.6 * (out - moved * thickness / steepness);
        let lean = (0.5 * thickness * (0.15 * signed(block.with(1)) - 0.03))
            .clamp(-self.relief, self.relief);
        let presence = ramp(0.0, 0.25, noise::planar(own.with(5), x, z) + weight - 0.5)
            * (1.8 * weight).min(1.0);
        Bed {
            number,
            floor,
            face: floor + f64::from((0.5 - moved) * thickness),
            top,
            strength: presence * (1.0 - LEDGE_SLOPE / steepness).max(0.0),
            juts: [jut - lean, jut + lean],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beds_stack_without_gaps_between_their_least_and_greatest_thickness() {
        let beds = Beds {
            thickness: [2.0, 9.0],
            relief: 1.0,
            dip: Vec2::ZERO,
            cell: 1.0,
            seed: Seed::new(1),
        };
        for number in -200..200 {
            let Bed { floor, face, top, .. } =
                beds.bed(number, DVec2::X * f64::from(number), 2.0, 1.0);
            assert!((1.999..9.001).contains(&(top - floor)) && floor < face && face < top);
            assert_eq!([floor, top - 1e-6].map(|level| beds.number(level)), [number; 2]);
        }
    }
}
