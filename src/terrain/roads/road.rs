//! A road as a recipe gives it.

use crate::base::geometry::MaterialId;
use crate::base::math::spline::{Corner, path};
use crate::terrain::snow::Plough;
use glam::{DVec2, DVec3};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Knot {
    /// From the level's origin.
    pub place: DVec2,
    /// `None` where it follows the ground.
    pub height: Option<f64>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Road {
    pub name: Option<String>,
    /// Two or more, and no two in a row at one place.
    pub knots: Vec<Knot>,
    /// Whether it finds its own way between the knots of its recipe.
    pub is_routed: bool,
    pub is_smooth: bool,
    pub is_closed: bool,
    pub width: f64,
    pub shoulder: f64,
    /// The steepest climb, as rise over run.
    pub grade: f64,
    pub material: Option<MaterialId>,
    /// Whether its bed keeps no snow, by its material or by a plough.
    pub is_cleared: bool,
    pub plough: Option<Plough>,
}

impl Road {
    /// Its middle on the map, at a height of 0.
    pub fn line(&self) -> Vec<Corner> {
        let points: Vec<_> =
            self.knots.iter().map(|knot| DVec3::new(knot.place.x, 0.0, knot.place.y)).collect();
        path(&points, self.is_closed, self.is_smooth)
    }

    /// The same without their places among the knots.
    pub fn corners(&self) -> Vec<DVec3> {
        self.line().into_iter().map(|(corner, _)| corner).collect()
    }

    /// Metres from its middle to where the ground is left alone.
    pub fn reach(&self) -> f64 {
        self.width / 2.0 + self.shoulder
    }

    /// Metres from its middle within which pixels this wide are level. Heights between pixels are
    /// blended, so the bed needs a pixel of the shoulder.
    pub fn level_reach(&self, pixel: f64) -> f64 {
        self.width / 2.0 + pixel.min(self.shoulder / 2.0)
    }

    /// Metres between its stations.
    pub fn spacing(&self, pixel: f64) -> f64 {
        pixel.max(self.width / 4.0)
    }
}
