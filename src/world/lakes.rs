//! Which edits are lakes. That depends on all their banks, so it is found once, for every chunk.

use crate::base::geometry::MaterialKind;
use crate::base::math::Bounds;
use crate::terrain::field::{ColumnRect, Edit, Operation, Solid, Terrain};
use crate::terrain::level::Level;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// A lake's top is level to this many cells.
const LEVEL: f64 = 0.05;
/// Metres beyond any height.
const FAR: f64 = 1e10;

/// The lakes that reach into a `window`. Only ice counts, so that no other edit has its banks read.
pub fn find(level: &Level, window: ColumnRect) -> Vec<Bounds> {
    let terrain = &level.terrain;
    let window = terrain.lattice.shaft(window);
    let near =
        |edit: &&Edit| has_ice(edit, level) && edit.bounds(&terrain.bounds).overlaps(&window);
    terrain.edits.iter().filter(near).filter_map(|edit| lake(terrain, edit)).collect()
}

fn has_ice(edit: &Edit, level: &Level) -> bool {
    match &edit.solid {
        Solid::Shape(..) => edit.material.of(&level.materials).kind == MaterialKind::Refractive,
        Solid::Group(inner) => inner.iter().any(|edit| has_ice(edit, level)),
    }
}

/// A thin box around the top of an added solid, if the ground rises over that on all four sides.
/// The level's rim counts as a bank.
fn lake(terrain: &Terrain, edit: &Edit) -> Option<Bounds> {
    let ground = terrain
        .ground
        .as_ref()
        .filter(|_| edit.operation == Operation::Add && edit.blend == 0.0)?;
    let extent = ground.extent();
    let level = Bounds { min: DVec3::ZERO.with_y(-FAR), max: DVec3::new(extent.x, FAR, extent.y) };
    let Bounds { min, max } = edit.bounds(&level);
    let (middle, half) = (min.midpoint(max).xz(), (max - min).xz() / 2.0);
    let slack = LEVEL * terrain.lattice.cell;
    let is_bank = |way: DVec2| {
        let place = middle + half * way;
        place.min_element() <= 0.0
            || place.cmpge(extent).any()
            || f64::from(ground.height_at(place)) > max.y - slack
    };
    let is_held = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].into_iter().all(is_bank);
    is_held.then(|| Bounds { min: min.with_y(max.y), max }.grown(slack))
}
