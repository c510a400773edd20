//! Where a raster lies on the Earth, and how large its pixels are on the ground.

use anyhow::{Result, ensure};
use glam::DVec2;
use std::fmt;

/// The WGS 84 ellipsoid: its equatorial radius in metres, and its eccentricity squared.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

#[derive(Clone, Debug, PartialEq)]
pub enum System {
    Unknown,
    Epsg(u16),
    /// One without a code, told from others by its parameters.
    Custom(Vec<f64>),
}

#[derive(Clone, Debug)]
pub struct Georeference {
    /// The centre of the first pixel, east and north, in the system's units.
    pub first_pixel: DVec2,
    /// From one column, and one row, to the next. Y is negative when row 0 is north.
    pub step: DVec2,
    pub system: System,
    pub is_degrees: bool,
    /// Metres of ground between pixels, at the middle row.
    pub pixel_size: DVec2,
}

impl Georeference {
    /// `unit` is the metres in one of the system's units, or `None` for degrees.
    pub(super) fn new(
        first_pixel: DVec2,
        step: DVec2,
        rows: usize,
        system: System,
        unit: Option<f64>,
    ) -> Result<Self> {
        let middle = first_pixel.y + step.y * (rows - 1) as f64 / 2.0;
        let metres_per_unit = match (unit, &system) {
            (None, _) => metres_per_radian(middle.to_radians()) * 1f64.to_radians(),
            // Mercator stretches the ground by the secant of its latitude.
            (_, System::Epsg(3857 | 3785 | 3395)) => {
                DVec2::splat(1.0 / libm::cosh(middle / RADIUS))
            }
            (Some(unit), _) => DVec2::splat(unit),
        };
        let pixel_size = DVec2::new(step.x, step.y.abs()) * metres_per_unit;
        ensure!(
            first_pixel.is_finite()
                && pixel_size.to_array().iter().all(|size| (1e-9..=1e9).contains(size)),
            "has a georeference that makes no sense (pixels of {} x {} at {}, {}); export it again",
            step.x,
            step.y.abs(),
            first_pixel.x,
            first_pixel.y
        );
        Ok(Self { first_pixel, step, system, is_degrees: unit.is_none(), pixel_size })
    }

    /// Describes the raster with row 0 to the north, and says whether its rows must flip for that.
    pub(super) fn turn_north_up(&mut self, rows: usize) -> bool {
        let runs_north = self.step.y > 0.0;
        if runs_north {
            self.first_pixel.y += self.step.y * (rows - 1) as f64;
            self.step.y = -self.step.y;
        }
        runs_north
    }

    /// Whether both name their coordinate system.
    pub fn both_known(&self, other: &Self) -> bool {
        self.system != System::Unknown && other.system != System::Unknown
    }

    /// Whether nothing shows the two to be in different coordinate systems.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.is_degrees == other.is_degrees
            && (!self.both_known(other) || self.system == other.system)
    }
}

/// Along the parallel and along the meridian.
fn metres_per_radian(latitude: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(latitude);
    let squash = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    DVec2::new(cos, (1.0 - ECCENTRICITY_SQUARED) / squash) * RADIUS / squash.sqrt()
}

/// The name of the coordinate system.
impl fmt::Display for Georeference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.system, self.is_degrees) {
            (System::Epsg(code), _) => write!(out, "EPSG:{code}"),
            (System::Custom(_), _) => out.write_str("a custom system"),
            (System::Unknown, true) => out.write_str("degrees"),
            (System::Unknown, false) => out.write_str("an unnamed projection"),
        }
    }
}
