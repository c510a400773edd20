//! What is kept of a coordinate system.

/// Which system it is.
#[derive(Clone, Debug, PartialEq)]
pub enum System {
    Unknown,
    Epsg(u16),
    /// One without a code, told from others by its parameters.
    Custom(Vec<f64>),
    /// One without a code, from text. Programs name the same system differently, so it cannot be
    /// told from others.
    Named(String),
}

/// What X and Y measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axes {
    /// Longitude and latitude, with the degrees in one unit.
    Angles(f64),
    /// Easting and northing, with the metres in one unit.
    Lengths(f64),
}

/// The one common projection whose metres are far from those of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mercator {
    /// Map metres in a ground metre, at the equator.
    pub scale: f64,
    /// The northing of the equator, in the system's units.
    pub false_northing: f64,
}

impl Mercator {
    /// A definition gives either a scale factor, or the latitude in degrees where the scale is true.
    pub fn new(factor: Option<f64>, parallel: Option<f64>, false_northing: Option<f64>) -> Self {
        Self {
            scale: factor.unwrap_or(1.0) * libm::cos(parallel.unwrap_or(0.0).to_radians()),
            false_northing: false_northing.unwrap_or(0.0),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Crs {
    pub system: System,
    pub axes: Axes,
    pub mercator: Option<Mercator>,
    /// The equatorial radius of the planet, in metres.
    pub radius: Option<f64>,
    /// Metres in one unit of height.
    pub vertical_unit: Option<f64>,
}

impl Crs {
    pub fn new(system: System, axes: Axes) -> Self {
        Self { system, axes, mercator: None, radius: None, vertical_unit: None }
    }
}
