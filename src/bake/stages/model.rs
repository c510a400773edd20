//! The stage that puts snow on a model, and writes it.

use super::writer::Ledger;
use crate::export::manifest::{Extent, Stats};
use crate::export::paths::list;
use crate::spec::Authored;
use crate::terrain::snow::cap::coverage;
use crate::write::gltf::rewrite;
use anyhow::{Result, anyhow};

pub fn bake(authored: &Authored, ledger: &Ledger, stats: &mut Stats) -> Result<()> {
    let Ledger { timer, outputs, .. } = ledger;
    let model = match authored.snow {
        Some(_) => timer.run("snow", 1, || Ok(authored.under(1.0)))?,
        None => authored.under(1.0),
    };
    let posed = model.pose(None);
    let mesh = &posed.mesh;
    if let Some(snow) = &authored.snow {
        stats.snow_coverage = coverage(&posed, authored.bare.pose(None).materials.len());
        stats.unmatched = snow
            .bare
            .iter()
            .filter_map(|own| own.missing_from(&authored.bare))
            .map(Into::into)
            .collect();
    }
    stats.triangles = mesh.triangles.len() as u64;
    stats.vertices = mesh.vertices.len() as u64;
    stats.bounds = Extent::of(&mesh.bounds());
    let Some(source) = &authored.source else { return Ok(()) };
    timer.run("write", 1, || {
        let pieces = rewrite(source, &model).map_err(|error| anyhow!("the model {error:#}"))?;
        outputs.put_pieces(list::MODEL, &pieces).map(drop)
    })
}
