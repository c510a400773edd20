//! What a recipe lowers to.

mod sheet;
mod sprites;
pub mod turnaround;
mod view;

pub use sheet::{Overlay, Pass, SheetFormat, SheetLayout, SheetRules, Trim};
pub use sprites::{Clip, FrameState, Pivot, Scale, SpriteSettings, Sun};
pub use view::View;

use crate::base::geometry::model::{Model, ModelFiles};
use crate::scatter::ScatterPlan;
use crate::terrain::level::Level;
use crate::terrain::snow::cap::{CapSettings, caps, snowed};
use glam::DVec3;
use std::borrow::Cow;
use std::sync::OnceLock;

/// All that one recipe asks for.
pub struct Spec {
    pub name: String,
    pub subject: Subject,
    /// Only with terrain.
    pub scatter: Option<ScatterPlan>,
    pub sprites: Option<SpriteSettings>,
    /// Only with terrain.
    pub views: Vec<View>,
    /// Whether it has a scene for Godot. Only with terrain.
    pub is_for_godot: bool,
    /// What looks wrong in the input, but can be baked.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Terrain(Box<Level>),
    /// Drawn as it was authored, and not meshed.
    Model(Box<Authored>),
}

#[derive(Clone, Debug)]
pub struct Authored {
    pub bare: Model,
    pub snow: Option<CapSettings>,
    /// Its files, if it is to be written with its snow.
    pub source: Option<ModelFiles>,
    /// The model with all of its snow, once that has been made.
    pub snowy: OnceLock<Model>,
}

impl Authored {
    /// The model with so many times its snow. The first call makes that, and must not be made from
    /// several of a pool's tasks at once.
    pub fn under(&self, factor: f64) -> Cow<'_, Model> {
        match self.snow {
            Some(snow) if factor == 1.0 => {
                Cow::Borrowed(self.snowy.get_or_init(|| snowed(&self.bare, &snow, caps)))
            }
            Some(snow) if factor > 0.0 => {
                Cow::Owned(snowed(&self.bare, &snow.times(factor as f32), caps))
            }
            _ => Cow::Borrowed(&self.bare),
        }
    }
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
