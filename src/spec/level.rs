//! A level as its recipe describes it.

use super::{Standpoint, View};
use crate::base::geometry::model::Prop;
use crate::base::geometry::{MaterialId, Mesh, TrackKind};
use crate::base::syntax::Origin;
use crate::scatter::{Curve, ScatterPlan};
use crate::terrain::field::{ColumnRect, Volume};
use crate::terrain::level::Level;
use crate::terrain::patterns::Pattern;
use crate::terrain::snow::cap::{Bare, CapValue};
use crate::terrain::water::River;
use anyhow::Result;
use glam::{DQuat, DVec2, DVec3, IVec2, Quat};
use std::sync::Arc;

pub struct LevelSpec {
    /// The level as its files give it. No water lies, no road is dug, no structure stands and no weather has run. Its
    /// edits stand on that ground, and its patterns have no pictures.
    pub draft: Level,
    /// The columns that the bake reads: all of them, or those around a region.
    pub window: ColumnRect,
    /// The edits again, with `mesh.cell_size` and `mesh.floor`, to fit the terrain once the roads are dug.
    pub volume: Volume,
    pub cell_size: Option<f64>,
    pub floor: Option<f64>,
    /// The gaps between pixels that roads, rivers and pads need of the heightmap, if its own are too coarse.
    pub resampling: Option<IVec2>,
    pub patterns: Vec<(Pattern, MaterialId)>,
    /// The structures, sorted by name.
    pub structures: Vec<StructureSpec>,
    /// Lakes and the sea come first, and then rivers.
    pub waters: Vec<WaterSpec>,
    pub tracks: Vec<TrackSpec>,
    pub views: Vec<View<Standpoint>>,
    pub scatter: Option<ScatterPlan>,
    /// Whether it has a scene for Godot.
    pub is_for_godot: bool,
    /// Where the recipe, its `snow`, each road and each of their points were written.
    pub recipe_key: Origin,
    pub snow_key: Origin,
    pub road_keys: Vec<(Origin, Vec<Origin>)>,
}

pub struct WaterSpec {
    pub name: String,
    pub kind: WaterKind,
    pub is_frozen: bool,
    pub material: MaterialId,
    /// The share of its ice that has snow on it.
    pub snow: f32,
    pub key: Origin,
}

/// Places count from the level's origin.
pub enum WaterKind {
    Lake { place: DVec2, level: Option<f32> },
    Sea { level: f32 },
    River(River),
}

pub struct TrackSpec {
    pub kind: TrackKind,
    pub curve: Curve,
    pub key: Origin,
}

pub struct StructureSpec {
    pub name: String,
    pub form: StructureForm,
    pub rotation: Quat,
    /// From the level's origin. If it is `on_ground`, Y counts from the heightmap.
    pub position: DVec3,
    pub on_ground: bool,
    /// What its +Z is still to be turned towards, if that is a road.
    pub faces_road: Option<(usize, Origin)>,
    /// `None` if the ground under it stays as it is.
    pub pad: Option<PadSpec>,
    /// No point of it is farther than this many metres from its position.
    pub radius: f64,
    /// The same on the map, however it is turned about Y.
    pub spread: f64,
    /// `None` for the depth of the level's snow there.
    pub snow: Option<CapValue>,
    pub bare: Vec<Bare>,
    pub key: Origin,
    pub snow_key: Origin,
}

#[derive(Clone, Copy)]
pub struct PadSpec {
    /// Whether it is made even if the structure's base would not hang in the air.
    pub is_certain: bool,
    pub margin: f64,
    /// `None` for as much as its cut and fill need.
    pub shoulder: Option<f64>,
    pub material: Option<MaterialId>,
}

impl StructureSpec {
    /// Turns it about Y by as much as takes +Z along a `way` on the map. `key` is its `face`.
    pub fn turn_towards(&mut self, way: DVec2, key: &Origin) -> Result<()> {
        if way.length() < 1e-6 {
            return Err(key.error(
                "is right where the structure stands, and so in no direction; move one of them",
            ));
        }
        self.rotation = (DQuat::from_rotation_y(libm::atan2(way.x, way.y)).as_quat()
            * self.rotation)
            .normalize();
        Ok(())
    }

    /// The most metres of its pad's shoulder.
    pub fn widest_shoulder(&self) -> f64 {
        self.pad.map_or(0.0, |pad| pad.shoulder.unwrap_or(2.0 * (self.radius + pad.margin)))
    }

    /// Neither it nor its pad reaches farther from its position than this many metres, and a few cells.
    pub fn reach(&self) -> f64 {
        self.radius + self.pad.map_or(0.0, |pad| pad.margin) + self.widest_shoulder()
    }
}

pub enum StructureForm {
    /// A level that holds just its edits, moved by [`Self::SHIFT`].
    Volume(Box<Level>),
    /// A model at rest, to be drawn in one of the level's materials.
    Repainted(Mesh, MaterialId),
    Authored(Arc<Prop>),
}

impl StructureForm {
    /// Cells by which a volume is moved while it is meshed. Faces at round numbers would lie on the lattice,
    /// where corners take many more triangles.
    pub const SHIFT: DVec3 = DVec3::new(0.37, 0.29, 0.41);
}
