//! An edit as written, checked but not yet placed.

use crate::base::geometry::{Material, MaterialId};
use crate::base::math::Seed;
use crate::base::syntax::values::{Integer, NotNegative, Number, Positive, Vector};
use crate::recipe::Files;
use crate::terrain::field::{Ground, Operation, Placement, Shape};
use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;

/// An edit as written, and checked.
pub struct Template {
    pub operation: Operation,
    pub body: Body,
    pub placement: Placement,
    pub on_ground: bool,
    pub blend: f64,
    pub roughen: Option<RoughenKeys>,
    pub repeat: Option<RepeatKeys>,
    pub material: Option<MaterialId>,
    pub name: Option<std::sync::Arc<str>>,
}

/// What a volume may refer to.
pub struct Surroundings<'a> {
    pub files: &'a dyn Files,
    pub materials: &'a [Material],
    pub ground: Option<&'a Ground>,
    /// World X and Z of the level's origin.
    pub origin: DVec2,
    pub seed: Seed,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoughenKeys {
    /// The farthest that the surface moves in or out, in metres.
    pub amplitude: NotNegative,
    /// Metres from one bump to the next. Default: eight times the amplitude.
    pub wavelength: Option<Positive>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RepeatKeys {
    /// How many, the original included.
    pub count: Integer<1, 100_000>,
    /// How far each copy is from the last.
    pub step: Option<Vector>,
    /// Degrees from one copy to the next, about the enclosing group's Y axis.
    pub turn: Option<Number>,
}

pub enum Body {
    Shape(Shape),
    Tube(Tube),
    Group(Vec<Template>),
}

/// Kept as points, since `on_ground` moves each on its own.
pub struct Tube {
    pub points: Vec<DVec3>,
    pub radii: Vec<f64>,
    pub smooth: bool,
    pub closed: bool,
    pub floor: f64,
}

impl Tube {
    pub fn thinnest_radius(&self) -> f64 {
        self.radii.iter().copied().fold(f64::INFINITY, f64::min)
    }
}

impl Body {
    /// A group has none of its own.
    pub fn thickness(&self) -> Option<f64> {
        match self {
            Self::Shape(shape) => Some(shape.thickness()),
            Self::Tube(tube) => Some(2.0 * tube.thinnest_radius()),
            Self::Group(_) => None,
        }
    }
}
