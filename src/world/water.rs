//! Lays the level's water on its ground.

use crate::base::raster::Sparse;
use crate::spec::{WaterKind, WaterSpec};
use crate::terrain::field::Water;
use crate::terrain::level::{Level, WaterFacts};
use crate::terrain::water::{self, Flood};
use anyhow::Result;

/// Each of these may run into those before it.
pub fn lay(specs: &[WaterSpec], level: &mut Level, warnings: &mut Vec<String>) -> Result<()> {
    let Level { terrain, waters: facts, .. } = level;
    let Some(ground) = &mut terrain.ground else { return Ok(()) };
    for WaterSpec { name, kind, is_frozen, material, snow, key } in specs {
        let flood = match *kind {
            WaterKind::Lake { place, level } => water::lake(ground, place, level),
            WaterKind::Sea { level } => water::sea(ground, level),
            WaterKind::River(ref river) => river.cut(ground, terrain.lattice.spacing.max_element()),
        };
        let Flood { level, surfaces, area, middle, doubt } =
            flood.map_err(|error| key.error(error))?;
        let overlaps = |other: &Water| {
            covers(&surfaces, &other.surfaces) || covers(&other.surfaces, &surfaces)
        };
        if let Some(other) = level.and_then(|_| ground.waters.iter().position(overlaps)) {
            return Err(key.error(format_args!(
                "fills the same hollow as {:?}; remove one, or give it a lower `level`",
                facts[other].name
            )));
        }
        warnings.extend(doubt.map(|doubt| format!("{} {doubt}", key.path)));
        facts.push(WaterFacts { name: name.clone(), level, area, middle, is_frozen: *is_frozen });
        ground.waters.push(Water {
            level,
            surfaces: surfaces.into(),
            pixel_size: ground.pixel_size,
            is_frozen: *is_frozen,
            material: *material,
            snow: *snow,
        });
    }
    Ok(())
}

/// Of two lakes that overlap, the higher covers all of the other. So one pixel tells.
fn covers(upper: &Sparse<f32>, lower: &Sparse<f32>) -> bool {
    lower.pixels().find(|own| !own.1.is_nan()).is_some_and(|(at, _)| !upper.get(at).is_nan())
}
