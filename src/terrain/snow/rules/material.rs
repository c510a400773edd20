//! A material keeps only its own share of the snow that lies on it.

use super::rule::{Rule, SnowSite};
use crate::base::geometry::MaterialId;
use crate::base::math::{lerp, ramp};
use crate::terrain::field::{Terrain, rockiness, upward};
use crate::terrain::snow::{Snow, SnowLayer};
use glam::{DVec2, IVec2, Vec2};

pub const RULE: Rule = Rule { reach: 0, apply };

/// Merged snow keeps this many cells from a cleared road, so that no triangle over the bed has a snowy corner.
/// Separate snow is cut along the bed's edge.
const VERGE: f32 = 1.45;

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    if !site.snow.on_materials.is_empty() {
        for (column, at) in layer.columns.values.iter_mut().zip(site.tops.rect.columns()) {
            column.depth *= on_column(site, at);
        }
    }
}

/// The factor on a column's snow.
#[inline]
fn on_column(site: &SnowSite, at: IVec2) -> f32 {
    let top = site.tops[at];
    if !top.exists() {
        return 1.0;
    }
    let solid = site.solid;
    let p = solid.lattice().point(at, 0).with_y(top.height.into());
    let material = solid.material(at, solid.ground[at], p);
    factor(site.snow, solid.terrain, material, solid.lattice().place(at), top.slope)
}

/// The factor on the snow of a top, where the solid is of `material`.
pub fn factor(
    snow: &Snow,
    terrain: &Terrain,
    material: MaterialId,
    place: DVec2,
    slope: Vec2,
) -> f32 {
    let of = |id: MaterialId| snow.on_materials.get(usize::from(id.0)).copied().unwrap_or(1.0);
    if material != MaterialId::GROUND || snow.on_materials.is_empty() {
        return of(material);
    }
    let plain = lerp(of(material), of(MaterialId::ROCK), rockiness(upward(slope).y));
    let ground = terrain.ground.as_ref().filter(|_| !snow.is_separate);
    let verge = ground.map_or(1.0, |ground| ramp(VERGE, VERGE + 1.0, ground.clearance_at(place)));
    terrain.splat.blend(place, plain, of).mean * verge
}
