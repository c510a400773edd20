//! What a bake would write, for `--dry-run`.

use super::{Report, Status, chunk, mesh_files, props};
use crate::formats::manifest::Stats;
use crate::job::{Job, Subject};
use crate::level::{Container, Level, Scale, SpriteSettings};
use crate::maps::Tile;
use crate::mesh;
use crate::paths::{self, Layer};
use crate::sprites::{SpriteRenderer, reach_all_round};
use anyhow::Result;
use rayon::prelude::*;

/// Chunks that are meshed to estimate the rest.
const SAMPLES: usize = 5;
/// The mesh that sizes a canvas is good for a picture this wide.
const ROUGH_PIXELS: f64 = 64.0;
/// Bytes a pixel, as found on the sample level: for one set of maps or textures, and for a frame
/// with its normal map.
const TEXEL_BYTES: f64 = 4.5;
const FRAME_BYTES: f64 = 2.5;
const PREVIEW_BYTES: f64 = 9e5;

/// `stats.bytes` is an estimate. Chunks that turn out empty, and further pages of sheets, cannot be
/// known beforehand.
pub fn report(job: &Job) -> Result<Report> {
    let mut files = vec![paths::MANIFEST.to_owned()];
    let mut bytes = 0.0;
    let mut stats = Stats { warnings: job.warnings.clone(), ..Stats::default() };
    if let Subject::Terrain(level) = &job.subject {
        bytes += terrain(level, &mut files)?;
        if let Some(plan) = &job.scatter {
            let scattered = plan.run(level)?;
            stats.instances = props::count(&scattered);
            bytes += props::plan(&job.name, &scattered, &mut files) as f64;
        }
    }
    if let Some(settings) = &job.sprites {
        files.extend(paths::sprite_files(&job.name, settings));
        stats.frames = settings.frame_count() as u64;
        bytes += sprite_bytes(settings, canvas(&job.subject, settings)?);
    }
    files.sort();
    stats.bytes = bytes as u64;
    Ok(Report { planned_files: files, ..Report::new(&job.name, Status::Planned, stats) })
}

/// Under `pixels_per_meter` this is an estimate, from a rough mesh at rest and without props.
fn canvas(subject: &Subject, settings: &SpriteSettings) -> Result<[usize; 2]> {
    if let Scale::Canvas(size) = settings.scale {
        return Ok(size);
    }
    let mesh = match subject {
        Subject::Terrain(level) => {
            mesh::solid(level, level.terrain.bounds.size().max_element() / ROUGH_PIXELS)
        }
        Subject::Model(model) => model.pose(None).mesh,
    };
    let pivot = mesh.bounds().center().as_vec3();
    let points: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.position).collect();
    let reach = reach_all_round(&points, pivot, settings, &[0.0]);
    Ok(SpriteRenderer::new(settings, pivot, reach)?.canvas())
}

fn sprite_bytes(settings: &SpriteSettings, [width, height]: [usize; 2]) -> f64 {
    let copies = if settings.loose { 2.0 } else { 1.0 };
    PREVIEW_BYTES
        + width as f64 * height as f64 * settings.frame_count() as f64 * FRAME_BYTES * copies
}

fn terrain(level: &Level, files: &mut Vec<String>) -> Result<f64> {
    let chunks = level.chunks();
    let mesh = &level.mesh;
    let rect = level.baked_rect();
    let whole = level.terrain.lattice.rect.cells().max_element() as usize + 1;
    let picture_bytes = |side: usize| {
        (rect.width() * rect.height()) as f64 * (side * side) as f64 / (whole * whole) as f64
            * TEXEL_BYTES
    };
    let mut bytes = 0.0;
    if let Some(maps) = &level.maps {
        let color = paths::color_map(&level.name);
        files.extend([
            paths::normal_map_of(&color),
            paths::occlusion_map_of(&color),
            paths::snow_map(&level.name),
            color,
        ]);
        bytes += picture_bytes(maps.size.unwrap_or(whole.min(4096)));
    }
    if !mesh.written {
        return Ok(bytes);
    }
    let mut stems: Vec<String> = chunks.iter().map(|&chunk| chunk::stem(level, chunk)).collect();
    stems.dedup();
    let tiles = mesh
        .textures
        .map_or(0, |wanted| if mesh.split { 1 } else { Tile::plan(level, &wanted).len() });
    for stem in &stems {
        let meshes =
            mesh_files::layers(level).map(|layer| paths::mesh(stem, layer, mesh.container));
        files.extend(meshes.flat_map(|file| {
            (mesh.container == Container::Gltf)
                .then(|| paths::buffer_of(&file))
                .into_iter()
                .chain([file])
        }));
        for (number, wanted) in (0..tiles).filter_map(|number| {
            Some((number, mesh.textures.filter(|_| mesh.container == Container::Gltf)?))
        }) {
            let tile = paths::tile_stem(paths::file_name(stem), number, tiles);
            let texture = |lod| {
                paths::beside(
                    stem,
                    &paths::texture(&paths::layer_stem(&tile, Layer::Lod(lod)), wanted.format),
                )
            };
            files.extend(
                (0..mesh.lods)
                    .map(|lod| paths::normal_map_of(&texture(lod)))
                    .chain([paths::occlusion_map_of(&texture(0)), texture(0)]),
            );
        }
    }
    bytes += mesh
        .textures
        .map_or(0.0, |wanted| picture_bytes(wanted.size.unwrap_or(whole)) * mesh.lods as f64);
    let sample = chunks.par_iter().step_by(chunks.len().div_ceil(SAMPLES) | 1).map(|&chunk| {
        let layers = chunk::bake(level, chunk, None, None, None)?.1;
        Ok((
            layers.iter().map(|layer| layer.bytes()).sum::<u64>(),
            chunk.rect.cells().element_product() as u64,
        ))
    });
    let (sampled, cells): (Vec<u64>, Vec<u64>) = sample.collect::<Result<_>>()?;
    Ok(bytes
        + sampled.iter().sum::<u64>() as f64 / cells.iter().sum::<u64>() as f64
            * rect.cells().as_dvec2().element_product())
}
