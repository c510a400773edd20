//! A point's attributes by name. Every value is a vector: a number, a boolean or a string's number fills
//! all three parts, so arithmetic needs no cases.

use super::Point;
use crate::base::math::{Seed, rotation};
use glam::{DVec3, EulerRot, Quat};
use std::fmt;

/// No stored number is larger.
const LARGEST: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    Number,
    Bool,
    Vector,
    String,
}

impl Kind {
    /// Whether an attribute of this kind can be given a value of the other. A number fills a vector.
    pub fn takes(self, other: Self) -> bool {
        self == other || (self, other) == (Self::Vector, Self::Number)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Number => "a number",
            Self::Bool => "a boolean",
            Self::Vector => "a vector",
            Self::String => "a string",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Position,
    /// One axis of the position.
    Axis(usize),
    Rotation,
    Scale,
    Density,
    Bounds,
    Color,
    Seed,
    Height,
    Slope,
    GroundHeight,
    GroundSlope,
    Normal,
    Snow,
    Material,
    Sheltered,
    /// Degrees clockwise from north that the surface faces. Only rules of the ground have it.
    Aspect,
    /// By a hash of its name.
    Named(u64),
}

pub const BUILT_IN: [(&str, Variable, Kind); 18] = [
    ("position", Variable::Position, Kind::Vector),
    ("x", Variable::Axis(0), Kind::Number),
    ("y", Variable::Axis(1), Kind::Number),
    ("z", Variable::Axis(2), Kind::Number),
    ("rotation", Variable::Rotation, Kind::Vector),
    ("scale", Variable::Scale, Kind::Vector),
    ("density", Variable::Density, Kind::Number),
    ("bounds", Variable::Bounds, Kind::Vector),
    ("color", Variable::Color, Kind::Vector),
    ("seed", Variable::Seed, Kind::Number),
    ("height", Variable::Height, Kind::Number),
    ("slope", Variable::Slope, Kind::Number),
    ("ground_height", Variable::GroundHeight, Kind::Number),
    ("ground_slope", Variable::GroundSlope, Kind::Number),
    ("normal", Variable::Normal, Kind::Vector),
    ("snow", Variable::Snow, Kind::Number),
    ("material", Variable::Material, Kind::String),
    ("sheltered", Variable::Sheltered, Kind::Bool),
];

/// Turns about X, then Y, then Z, by degrees.
pub fn turn(degrees: DVec3) -> Quat {
    Quat::from_mat3(&rotation(degrees).as_mat3())
}

impl Variable {
    pub fn named(name: &str) -> Self {
        Self::Named(Seed::new(0).with_text(name).bits())
    }

    /// A named attribute is not, on a point that never got it.
    pub fn is_set(self, point: &Point) -> bool {
        !matches!(self, Self::Named(name) if point.value(name).is_none())
    }

    /// Whether it comes from the surface, and so cannot be set.
    pub fn is_measured(self) -> bool {
        matches!(
            self,
            Self::Height
                | Self::Slope
                | Self::GroundHeight
                | Self::GroundSlope
                | Self::Normal
                | Self::Snow
                | Self::Material
                | Self::Sheltered
                | Self::Aspect
        )
    }

    pub fn moves(self) -> bool {
        matches!(self, Self::Position | Self::Axis(_))
    }

    #[inline]
    pub fn get(self, point: &Point) -> DVec3 {
        let under = &point.under;
        let degrees = |cos: f32| libm::acosf(cos.clamp(-1.0, 1.0)).to_degrees().into();
        DVec3::splat(match self {
            Self::Position => return point.position,
            Self::Rotation => {
                return DVec3::from(point.rotation.as_dquat().to_euler(EulerRot::XYZEx))
                    .map(f64::to_degrees);
            }
            Self::Scale => return point.scale.as_dvec3(),
            Self::Bounds => return point.bounds.as_dvec3(),
            Self::Color => return point.color.as_dvec3(),
            Self::Normal => return under.normal.as_dvec3(),
            Self::Named(name) => return point.value(name).unwrap_or_default(),
            Self::Axis(axis) => point.position[axis],
            Self::Density => point.density.into(),
            Self::Seed => (point.seed.bits() >> 40) as f64,
            Self::Height => under.height,
            Self::Slope => degrees(under.normal.y),
            Self::GroundHeight => under.ground_height,
            Self::GroundSlope => degrees(under.ground_cos),
            Self::Snow => under.snow.into(),
            // Materials are the first strings.
            Self::Material => f64::from(under.material.0) + 1.0,
            Self::Sheltered => under.is_sheltered.into(),
            Self::Aspect if under.normal.y == 1.0 => 0.0,
            Self::Aspect => {
                libm::atan2f(under.normal.x, -under.normal.z).to_degrees().rem_euclid(360.0).into()
            }
        })
    }

    /// What is not a number, such as 0 / 0, is stored as 0.
    pub fn set(self, point: &mut Point, value: DVec3) {
        let value =
            value.map(|part| if part.is_nan() { 0.0 } else { part.clamp(-LARGEST, LARGEST) });
        match self {
            Self::Position => point.position = value,
            Self::Axis(axis) => point.position[axis] = value.x,
            Self::Rotation => point.rotation = turn(value),
            Self::Scale => point.scale = value.as_vec3(),
            Self::Density => point.density = value.x.clamp(0.0, 1.0) as f32,
            Self::Bounds => point.bounds = value.abs().as_vec3(),
            Self::Color => point.color = value.as_vec3(),
            Self::Seed => point.seed = Seed::new(value.x.to_bits()),
            Self::Named(name) => point.set_value(name, value),
            Self::Height
            | Self::Slope
            | Self::GroundHeight
            | Self::GroundSlope
            | Self::Normal
            | Self::Snow
            | Self::Material
            | Self::Sheltered
            | Self::Aspect => {}
        }
    }
}
