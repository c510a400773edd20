//! Where a raster lies on the Earth, and how large its pixels are on the ground.

use super::crs::{Axes, Crs, System};
use super::metadata::Placement;
use anyhow::{Result, ensure};
use glam::DVec2;
use std::fmt;

/// The WGS 84 ellipsoid: its equatorial radius in metres, and its eccentricity squared.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

#[derive(Clone, Debug)]
pub struct Georeference {
    /// The centre of the first pixel, east and north, in the system's units.
    pub first_pixel: DVec2,
    /// From one column, and one row, to the next. Y is negative when row 0 is north.
    pub step: DVec2,
    pub system: System,
    /// `None` where the file names no unit, and metres are assumed.
    axes: Option<Axes>,
    /// Metres of ground between pixels, at the middle row.
    pub pixel_size: DVec2,
    crs: Option<Crs>,
}

impl Georeference {
    pub(super) fn new(placement: Placement, size: [usize; 2], crs: Option<&Crs>) -> Result<Self> {
        let Placement { first_pixel, step } = placement;
        let guess = || looks_like_degrees(placement, size).then_some(Axes::Angles(1.0));
        let axes = crs.map(|crs| crs.axes).or_else(guess);
        let middle = first_pixel.y + step.y * (size[1] - 1) as f64 / 2.0;
        // The Earth's ellipsoids differ too little to matter. Other planets are taken for spheres.
        let sphere = crs.and_then(|crs| crs.radius).filter(|own| (own / RADIUS - 1.0).abs() > 0.01);
        let metres_per_unit = match (axes, crs.and_then(|crs| crs.mercator)) {
            (Some(Axes::Angles(degrees)), _) => {
                ensure!(
                    (middle * degrees).abs() < 90.0,
                    "is said to be in degrees, but lies at a latitude of {middle}; give it its true system with `gdal_translate -a_srs EPSG:CODE IN OUT.tif`"
                );
                metres_per_radian((middle * degrees).to_radians(), sphere) * degrees.to_radians()
            }
            // Mercator stretches the ground by the secant of its latitude.
            (Some(Axes::Lengths(metres)), Some(mercator)) => {
                let at_equator = metres / mercator.scale;
                let north = (middle - mercator.false_northing) * at_equator;
                DVec2::splat(at_equator / libm::cosh(north / sphere.unwrap_or(RADIUS)))
            }
            (Some(Axes::Lengths(metres)), None) => DVec2::splat(metres),
            (None, _) => DVec2::ONE,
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
        let system = crs.map_or(System::Unknown, |crs| crs.system.clone());
        Ok(Self { first_pixel, step, system, axes, pixel_size, crs: crs.cloned() })
    }

    /// That of another raster in the same system.
    pub fn of_other(&self, first_pixel: DVec2, step: DVec2, size: [usize; 2]) -> Result<Self> {
        Self::new(Placement { first_pixel, step }, size, self.crs.as_ref())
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

    fn is_degrees(&self) -> bool {
        matches!(self.axes, Some(Axes::Angles(_)))
    }

    pub(super) fn is_in_feet(&self) -> bool {
        matches!(self.axes, Some(Axes::Lengths(metres)) if (0.304..0.305).contains(&metres))
    }

    /// Whether both identify their coordinate system.
    pub fn both_known(&self, other: &Self) -> bool {
        [self, other].iter().all(|it| matches!(it.system, System::Epsg(_) | System::Custom(_)))
    }

    /// Whether nothing shows the two to be in different coordinate systems.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.is_degrees() == other.is_degrees()
            && (!self.both_known(other) || self.system == other.system)
    }
}

/// Where nothing names the unit, tiny cells at a longitude and latitude, away from 0, 0, are degrees.
fn looks_like_degrees(Placement { first_pixel, step }: Placement, size: [usize; 2]) -> bool {
    let last_pixel = first_pixel + step * DVec2::from(size.map(|side| (side - 1) as f64));
    let south_west = first_pixel.min(last_pixel);
    let north_west = DVec2::new(south_west.x, first_pixel.y.max(last_pixel.y));
    step.x < 0.01
        && first_pixel.x >= -181.0
        && last_pixel.x <= 361.0
        && first_pixel.y.abs().max(last_pixel.y.abs()) <= 90.0
        && [south_west, north_west].iter().all(|corner| corner.abs().max_element() > step.x)
}

/// Along the parallel and along the meridian, on the Earth or on a sphere of some radius.
fn metres_per_radian(latitude: f64, sphere: Option<f64>) -> DVec2 {
    let (sin, cos) = libm::sincos(latitude);
    if let Some(radius) = sphere {
        return DVec2::new(cos, 1.0) * radius;
    }
    let squash = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    DVec2::new(cos, (1.0 - ECCENTRICITY_SQUARED) / squash) * RADIUS / squash.sqrt()
}

/// The name of the coordinate system.
impl fmt::Display for Georeference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.system, self.is_degrees()) {
            (System::Epsg(code), _) => write!(out, "EPSG:{code}"),
            (System::Custom(_), _) => out.write_str("a custom system"),
            (System::Named(name), _) => out.write_str(name),
            (System::Unknown, true) => out.write_str("degrees"),
            (System::Unknown, false) => out.write_str("an unnamed projection"),
        }
    }
}
