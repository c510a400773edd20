//! What a recipe lowers to.

use crate::geometry::model::Model;
use crate::level::{Level, SpriteSettings};
use crate::scatter::Plan;
use glam::DVec3;

/// All that one recipe asks for.
pub struct Job {
    pub name: String,
    pub subject: Subject,
    /// Only with terrain.
    pub scatter: Option<Plan>,
    pub sprites: Option<SpriteSettings>,
    /// What looks wrong in the input, but can be baked.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Terrain(Box<Level>),
    /// Drawn as it was authored, and not meshed.
    Model(Model),
}

impl Subject {
    /// Where its own coordinates start, in world space.
    pub fn origin(&self) -> DVec3 {
        match self {
            Self::Terrain(level) => DVec3::new(level.origin.x, 0.0, level.origin.y),
            Self::Model(_) => DVec3::ZERO,
        }
    }
}
