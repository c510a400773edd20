//! What a recipe lowers to: plain data, with defaults filled, files loaded and every key checked. Nothing in
//! it has been worked out from the ground.

mod level;
mod pixel_art;
mod sheet;
mod sprites;
pub mod turnaround;
mod view;

pub use level::{
    LevelSpec, PadSpec, StructureForm, StructureSpec, TrackSpec, WaterKind, WaterSpec,
};
pub use pixel_art::{Isometric, Palette, PixelArt, Stroke};
pub use sheet::{Overlay, Pass, SheetFormat, SheetLayout, SheetRules, Trim};
pub use sprites::{Clip, FrameState, Pivot, Scale, SpriteSettings, Sun};
pub use view::{Spot, Standpoint, View};

use crate::base::geometry::Material;
use crate::base::geometry::model::{Model, ModelFiles};
use crate::terrain::snow::cap::{ModelSnow, caps, snowed};
use std::borrow::Cow;
use std::sync::OnceLock;

/// All that one recipe asks for. A terrain is a [`LevelSpec`] until its world has been built.
pub struct Spec<T = LevelSpec> {
    pub name: String,
    pub subject: Subject<T>,
    pub sprites: Option<SpriteSettings>,
    /// What looks wrong in the input, but can be baked.
    pub warnings: Vec<String>,
}

pub enum Subject<T = LevelSpec> {
    Terrain(Box<T>),
    /// Drawn as it was authored, and not meshed.
    Model(Box<Authored>),
}

#[derive(serde::Serialize)]
pub struct Authored {
    pub bare: Model,
    pub snow: Option<ModelSnow>,
    pub snow_material: Material,
    /// Its files, if it is to be written with its snow.
    pub source: Option<ModelFiles>,
    /// The model with all of its snow, once that has been made.
    #[serde(skip)]
    pub snowy: OnceLock<Model>,
}

impl Authored {
    /// The model with so many times its snow. The first call makes that, and must not be made from
    /// several of a pool's tasks at once.
    pub fn under(&self, factor: f64) -> Cow<'_, Model> {
        let Some(snow) = self.snow.as_ref().filter(|_| factor > 0.0) else {
            return Cow::Borrowed(&self.bare);
        };
        let lay = |snow: &ModelSnow| snowed(&self.bare, snow, &self.snow_material, caps);
        if factor == 1.0 {
            return Cow::Borrowed(self.snowy.get_or_init(|| lay(snow)));
        }
        Cow::Owned(lay(&ModelSnow { cap: snow.cap.times(factor as f32), ..snow.clone() }))
    }
}
