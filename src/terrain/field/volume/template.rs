//! An edit as written, checked but not yet placed.

use super::edit::{Operation, Placement, Roughen};
use super::shapes::Shape;
use crate::base::geometry::MaterialId;
use glam::DVec3;

#[derive(serde::Serialize)]
pub struct Template {
    pub operation: Operation,
    pub body: Body,
    pub placement: Placement,
    pub on_ground: bool,
    pub blend: f64,
    pub roughen: Option<Roughen>,
    pub repeat: Option<Repeat>,
    pub material: Option<MaterialId>,
    pub name: Option<std::sync::Arc<str>>,
}

#[derive(Clone, Copy, serde::Serialize)]
pub struct Repeat {
    /// The original included.
    pub count: usize,
    /// Metres from one copy to the next, and degrees about Y.
    pub step: DVec3,
    pub turn: f64,
}

#[derive(serde::Serialize)]
pub enum Body {
    Shape(Shape),
    Tube(Tube),
    Group(Vec<Template>),
}

/// Kept as points, since `on_ground` moves each on its own.
#[derive(serde::Serialize)]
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
            Self::Shape(shape) => Some(shape.form().thickness()),
            Self::Tube(tube) => Some(2.0 * tube.thinnest_radius()),
            Self::Group(_) => None,
        }
    }
}
