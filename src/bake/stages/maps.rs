//! The stage that writes the pictures in `maps/`. Only chunks that have changed paint over the last bake's.

use super::repaint::repainted;
use super::writer::{Ledger, Writer};
use crate::base::memo::Key;
use crate::export::paths::list;
use crate::parts::maps::Patchwork;
use crate::scene::{Scene, SceneChunk};
use crate::terrain::level::{PictureFormat, each_nearby};
use anyhow::Result;
use glam::IVec2;
use rayon::prelude::*;

/// The index and the key of each chunk that is in the pictures.
type Painted = Vec<(IVec2, Key)>;

pub fn bake(Scene { level, chunks, maps, .. }: &Scene, ledger: &Ledger) -> Result<()> {
    if level.maps.is_none() {
        return Ok(());
    }
    let input = (level.name.as_str(), &**maps, &chunks[..]);
    ledger.timer.run("write", 1, || ledger.run("maps", input, paint).map(drop))
}

fn paint((name, maps, chunks): (&str, &Patchwork, &[SceneChunk]), out: &Writer) -> Result<Painted> {
    let painted: Painted = chunks.iter().map(|own| (own.chunk.index, own.key)).collect();
    // A chunk that has gone would leave its pixels behind.
    let earlier = out.earlier(|earlier: &Painted| {
        earlier.iter().map(|own| own.0).eq(painted.iter().map(|own| own.0))
            && earlier.iter().zip(&painted).any(|(before, now)| before == now)
    });
    let stands =
        |number: usize| earlier.as_ref().is_some_and(|(own, _)| own[number] == painted[number]);
    let changed: Vec<_> =
        (0..chunks.len()).filter(|&number| !stands(number)).map(|at| &chunks[at]).collect();
    each_nearby(
        &changed,
        |own| own.chunk,
        |own| {
            own.paint_maps();
            anyhow::Ok(())
        },
    )?;
    list::MAPS.into_par_iter().enumerate().try_for_each(|(number, file)| {
        let old = earlier.as_ref().map(|(_, folder)| folder.read(&file.path(name))).transpose()?;
        out.put(file, &repainted(maps, number, old.as_deref(), PictureFormat::Png)?)
    })?;
    Ok(painted)
}
