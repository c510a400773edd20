//! A level as its recipe describes it.

use super::{Standpoint, View};
use crate::base::geometry::model::Prop;
use crate::base::geometry::{MaterialId, Mesh};
use crate::base::syntax::Origin;
use crate::scatter::ScatterPlan;
use crate::terrain::field::{ColumnRect, Volume};
use crate::terrain::level::Level;
use crate::terrain::patterns::Pattern;
use crate::terrain::snow::cap::CapValue;
use glam::{DVec3, IVec2, Quat};
use std::sync::Arc;

pub struct LevelSpec {
    /// The level as its files give it. No road is dug, no structure stands and no weather has run. Its
    /// edits stand on that ground, and its patterns have no pictures.
    pub draft: Level,
    /// The columns that the bake reads: all of them, or those around a region.
    pub window: ColumnRect,
    /// The edits again, with `mesh.cell_size` and `mesh.floor`, to fit the terrain once the roads are dug.
    pub volume: Volume,
    pub cell_size: Option<f64>,
    pub floor: Option<f64>,
    /// The gaps between pixels that roads need of the heightmap, if its own are too coarse.
    pub resampling: Option<IVec2>,
    pub patterns: Vec<(Pattern, MaterialId)>,
    /// The structures, sorted by name.
    pub structures: Vec<StructureSpec>,
    pub views: Vec<View<Standpoint>>,
    pub scatter: Option<ScatterPlan>,
    /// Whether it has a scene for Godot.
    pub is_for_godot: bool,
    /// Where the recipe, its `snow` and each point of each road were written.
    pub recipe_key: Origin,
    pub snow_key: Origin,
    pub road_keys: Vec<Vec<Origin>>,
}

pub struct StructureSpec {
    pub name: String,
    pub form: StructureForm,
    pub rotation: Quat,
    /// From the level's origin. If it is `on_ground`, Y counts from the heightmap.
    pub position: DVec3,
    pub on_ground: bool,
    /// No point of it is farther than this many metres from its position.
    pub radius: f64,
    /// `None` for the depth of the level's snow there.
    pub snow: Option<CapValue>,
    pub key: Origin,
    pub snow_key: Origin,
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
