//! A point's attributes by name. Every value is a vector: a number, a boolean or a string's index fills
//! all three parts, so arithmetic needs no cases.

use super::{Kind, Point};
use crate::base::math::rotation;
use glam::{DVec3, EulerRot, Quat};

/// No stored number is larger.
const LARGEST: f64 = 1e9;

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
    Named(usize),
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
            Self::Named(slot) => return point.value(slot),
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
            Self::Seed => point.seed = crate::base::math::Seed::new(value.x.to_bits()),
            Self::Named(slot) => point.set_value(slot, value),
            Self::Height
            | Self::Slope
            | Self::GroundHeight
            | Self::GroundSlope
            | Self::Normal
            | Self::Snow
            | Self::Material
            | Self::Sheltered => {}
        }
    }
}
