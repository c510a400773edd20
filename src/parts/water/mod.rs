//! The meshes of lakes, rivers and the sea. Each is made chunk by chunk from the columns alone, and then joined.
//!
//! A `sheet` reaches one column under each bank, so it fits the ground at every detail level. Ice has `drifts` on it,
//! and open water a rim of ice and a `cornice` of snow.

mod cornice;
mod drifts;
mod sheet;
mod site;

use super::lod::Lod;
use super::piece::Piece;
use super::roles::{Role, is_close};
use crate::base::geometry::Mesh;
use crate::terrain::field::water_columns;
use crate::terrain::level::{Chunk, Level, WaterFacts, each_nearby};
use site::WaterSite;
use std::collections::BTreeSet;
use std::convert::Infallible;

/// The part of one body of water that is in the baked region, painted.
#[derive(serde::Serialize)]
pub struct WaterPiece {
    pub facts: WaterFacts,
    pub piece: Piece,
}

/// Its meshes in one chunk.
#[derive(Default)]
struct Meshes {
    sheet: Mesh,
    drifts: Mesh,
    /// These two are only for LOD 0.
    cornice: Mesh,
    rim: Mesh,
}

pub fn pieces(level: &Level) -> Vec<WaterPiece> {
    if level.waters.is_empty() {
        return Vec::new();
    }
    let mut wholes: Vec<_> = level.waters.iter().map(|_| Meshes::default()).collect();
    let Ok(chunks) = each_nearby(
        &level.chunks(),
        |&chunk| chunk,
        |&chunk| Ok::<_, Infallible>(in_chunk(level, chunk)),
    );
    for (number, own) in chunks.into_iter().flatten() {
        let whole = &mut wholes[usize::from(number)];
        whole.sheet.append(&own.sheet);
        whole.drifts.append(&own.drifts);
        whole.cornice.append(&own.cornice);
        whole.rim.append(&own.rim);
    }
    let wholes = level.waters.iter().zip(wholes).filter(|(_, own)| !own.sheet.triangles.is_empty());
    wholes
        .map(|(facts, own)| WaterPiece {
            piece: piece(level, own, facts.is_frozen),
            facts: facts.clone(),
        })
        .collect()
}

fn in_chunk(level: &Level, Chunk { rect, .. }: Chunk) -> Vec<(u16, Meshes)> {
    let lattice = &level.terrain.lattice;
    let Some(ground) = &level.terrain.ground else { return Vec::new() };
    let around = rect.grown(2).clipped(lattice.rect);
    let Some(columns) = &water_columns(ground, lattice, around, sheet::REACH) else {
        return Vec::new();
    };
    let present: BTreeSet<_> =
        columns.values.iter().filter(|own| !own.surface.is_nan()).map(|own| own.water).collect();
    let bound = level.mesh.max_error + level.mesh.leeway(lattice.corners(rect));
    let meshes = |number: u16| {
        let site = WaterSite { level, ground, columns, rect, number };
        let sheet = sheet::make(&site);
        match site.water().is_frozen {
            true => Meshes { drifts: drifts::make(&site, &sheet), sheet, ..Meshes::default() },
            false if is_close(lattice, bound) => {
                let [cornice, rim] = cornice::make(&site);
                Meshes { sheet, cornice, rim, ..Meshes::default() }
            }
            false => Meshes { sheet, ..Meshes::default() },
        }
    };
    present.into_iter().map(|number| (number, meshes(number))).collect()
}

fn piece(level: &Level, Meshes { sheet, drifts, cornice, rim }: Meshes, is_frozen: bool) -> Piece {
    let sheet = sheet.cleaned();
    let lod = |number: usize| {
        let mut films = drifts.clone();
        let mut snow = Mesh::default();
        // From afar, a film must stand clearer of the ice.
        let error = if number == 0 { 0.0 } else { level.mesh.bound(number) };
        films
            .vertices
            .iter_mut()
            .for_each(|vertex| vertex.position.y += (0.1 * error as f32).min(0.3));
        if number == 0 {
            films.append(&rim);
            snow.append(&cornice);
        }
        Lod {
            parts: vec![(Role::SOLID, sheet.clone()), (Role::SNOW, snow), (Role::FILMS, films)],
            error,
        }
    };
    let lods = (0..level.mesh.lods).map(lod).collect();
    let collider = match level.mesh.play_area {
        _ if !is_frozen => Mesh::default(),
        Some(area) => area.clip(sheet),
        None => sheet,
    };
    Piece { lods, collider: Some(collider), holes: None, placed: None }.painted(level)
}
