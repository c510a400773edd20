//! The stage that writes the maps for an engine's own terrain.

use super::writer::{Ledger, Writer};
use crate::base::raster::Raster;
use crate::export::manifest::{HeightsEntry, Manifest};
use crate::export::paths::{Elevation, Output, list};
use crate::parts::maps::{Heightfield, Heights};
use crate::terrain::level::{Level, MapSettings};
use crate::terrain::surface::Patch;
use crate::write::height_pictures;
use crate::write::picture::encode_png;
use anyhow::Result;
use rayon::prelude::*;

pub fn bake(level: &Level, ledger: &Ledger, manifest: &mut Manifest) -> Result<()> {
    let Some(settings) = level.maps.filter(|maps| maps.heights.is_some() || maps.weights) else {
        return Ok(());
    };
    let reach = Heightfield::new(level, &settings).layout.reach();
    let mut share = level.share(Patch::reads(level.baked_rect().grown(reach)));
    share.materials = share.unmasked_materials();
    let heights = ledger.run("heights", (share, settings), |(level, settings), out| {
        out.timer.run("heights", 1, || write(&level, &settings, out))
    })?;
    manifest.heights = (*heights).clone();
    let names = level.own_materials().iter().map(|material| material.name.clone());
    manifest.weights = names.filter(|_| settings.weights).collect();
    Ok(())
}

/// Returns how to read the heights, if there are any.
fn write(level: &Level, settings: &MapSettings, out: &Writer) -> Result<Option<HeightsEntry>> {
    let field = Heightfield::new(level, settings);
    let files = list::weights(level);
    let (heights, weights) = field.sample(settings.heights.is_some(), files.len());
    files
        .par_iter()
        .zip(weights)
        .try_for_each(|(&file, picture)| out.put(file, &encode_png(&picture)?))?;
    let Some(Heights { top, ground, holes }) = heights else { return Ok(None) };
    let depths = top.values.iter().zip(&ground.values).map(|(top, ground)| top - ground);
    let depths = Raster { values: depths.collect(), ..top };
    // Neither range may be empty.
    let span =
        |low: f32, high: f32| [low, if high > low { high } else { low + 1.0 }].map(f64::from);
    let range = span(ground.range().0, top.range().1);
    let depth = span(0.0, depths.range().1);
    list::heights(level).into_par_iter().try_for_each(|file| {
        let bytes = match file {
            Output::Heights(Elevation::Top, format) => height_pictures::encode(&top, format, range),
            Output::Heights(Elevation::Ground, format) => {
                height_pictures::encode(&ground, format, range)
            }
            Output::Heights(Elevation::SnowDepth, format) => {
                height_pictures::encode(&depths, format, depth)
            }
            _ => encode_png(&holes),
        };
        out.put(file, &bytes?)
    })?;
    Ok(Some(HeightsEntry {
        range,
        depth: depth[1],
        spacing: field.spacing().into(),
        origin: field.origin().into(),
        size: [top.width, top.height],
    }))
}
