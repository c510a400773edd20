//! Cuts and fills a heightmap along roads.
//!
//! 0. `route` finds the way of a road that has only places to pass.
//! 1. `network` sets stations along each road, and `junctions` links those whose beds overlap.
//! 2. `profile` gives the stations heights that follow the ground as far as the slope allows.
//! 3. `earthworks` levels the pixels under the beds, and blends the shoulders.

mod earthworks;
mod junctions;
mod network;
mod profile;
mod road;
mod route;

pub use earthworks::{Course, course, dig, reshape};
pub use profile::TooSteep;
pub use road::{Knot, Road};
pub use route::{NoWay, Obstacle, route};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::raster::Raster;
    use crate::terrain::field::Ground;
    use glam::DVec2;

    /// Builds a road 4 m wide along Z = 20, on ground that rises along both X and Z.
    fn built(heights: [Option<f64>; 2]) -> Result<Ground, TooSteep> {
        let slope = Raster::from_fn(61, 41, |x, z| 0.08 * x as f32 + 0.2 * z as f32);
        let mut ground = Ground::new(slope, DVec2::ONE);
        let knot = |(x, height)| Knot { place: DVec2::new(x, 20.0), height };
        let road = Road {
            name: None,
            knots: [10.0, 50.0].into_iter().zip(heights).map(knot).collect(),
            is_smooth: false,
            is_routed: false,
            is_closed: false,
            width: 4.0,
            shoulder: 4.0,
            grade: 0.1,
            material: None,
            is_cleared: false,
            plough: None,
        };
        let roads = [road];
        let course = course(&roads, &ground, DVec2::ONE, 1.0)?;
        let dug = dig(&course, ground.heights.readable().whole());
        reshape(&mut ground, &roads, &dug);
        Ok(ground)
    }

    #[test]
    fn a_bed_is_level_across_keeps_its_grade_and_leaves_far_ground_alone() {
        let heights = built([None; 2]).unwrap().heights;
        for x in 10..50 {
            assert!((heights.get(x, 18) - heights.get(x, 22)).abs() < 1e-4);
            assert!((0.05..0.1).contains(&(heights.get(x + 1, 20) - heights.get(x, 20))));
            assert_eq!(heights.get(x, 27), 0.08 * x as f32 + 0.2 * 27.0);
        }
    }

    #[test]
    fn fixed_heights_are_met_unless_the_grade_cannot_join_them() {
        assert_eq!(built([Some(5.0), Some(8.0)]).unwrap().heights.get(50, 20), 8.0);
        let fault = built([Some(5.0), Some(15.0)]).unwrap_err();
        assert!(fault.heights == [15.0, 5.0] && (fault.allowed - 4.0).abs() < 1e-9, "{fault:?}");
    }
}
