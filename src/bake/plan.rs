//! What a bake would write, for `--dry-run`.

use super::{Report, Status, chunk, props};
use crate::export::manifest::Stats;
use crate::export::paths::{self, list};
use crate::parts::mesh;
use crate::pictures::sprites::{SpriteRenderer, reach_all_round};
use crate::scatter::Scattered;
use crate::spec::{Scale, Spec, SpriteSettings, Subject};
use crate::terrain::level::{HeightFormat, Level};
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
const PREVIEW_BYTES: f64 = 0.55;
const VIEW_BYTES: f64 = 1.5;
const TILING_BYTES: f64 = 1.6;

/// `stats.bytes` is an estimate. Chunks that turn out empty, and further pages of sheets, cannot be
/// known beforehand.
pub fn report(job: &Spec) -> Result<Report> {
    let mut scattered = Scattered::default();
    let mut bytes = 0.0;
    let mut stats = Stats { warnings: job.warnings.clone(), ..Stats::default() };
    if let Subject::Terrain(level) = &job.subject {
        bytes += terrain_bytes(level)?;
        if let Some(plan) = &job.scatter {
            scattered = plan.run(level)?;
            stats.instances = props::count(&scattered);
            bytes += props::estimate(&scattered) as f64;
        }
    }
    if let Subject::Model(model) = &job.subject {
        let files =
            model.source.iter().flat_map(|source| source.beside.values().chain([&source.file]));
        bytes += files.map(Vec::len).sum::<usize>() as f64;
    }
    if let Some(settings) = &job.sprites {
        stats.frames = settings.frame_count() as u64;
        bytes += sprite_bytes(settings, canvas(&job.subject, settings)?);
    }
    bytes +=
        job.views.iter().map(|view| (view.size[0] * view.size[1]) as f64 * VIEW_BYTES).sum::<f64>();
    let paths = list::all(job, &scattered).into_iter().map(|output| output.path(&job.name));
    let mut files: Vec<String> = paths.chain([paths::MANIFEST.into()]).collect();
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
        Subject::Model(model) => model.bare.pose(None).mesh,
    };
    let pivot = mesh.bounds().center().as_vec3();
    let points: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.position).collect();
    let reach = reach_all_round(&points, pivot, settings, &[&settings.clips[0].states[0]]);
    Ok(SpriteRenderer::new(settings, pivot, reach)?.canvas())
}

fn sprite_bytes(settings: &SpriteSettings, [width, height]: [usize; 2]) -> f64 {
    let copies = if settings.loose { 2.0 } else { 1.0 };
    settings.preview.map_or(0.0, |side| (side * side) as f64 * PREVIEW_BYTES)
        + width as f64
            * height as f64
            * settings.frame_count() as f64
            * FRAME_BYTES
            * copies
            * settings.passes.len() as f64
            / 2.0
}

fn terrain_bytes(level: &Level) -> Result<f64> {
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
        bytes += picture_bytes(maps.size.unwrap_or(whole.min(4096)));
        let sets =
            maps.heights.map_or(0.0, |format| if format == HeightFormat::Exr { 2.7 } else { 1.1 })
                + 0.2 * list::weights(level).len() as f64;
        bytes += sets * picture_bytes(maps.size.unwrap_or(whole));
    }
    if !mesh.written {
        return Ok(bytes);
    }
    bytes += mesh
        .textures
        .map_or(0.0, |wanted| picture_bytes(wanted.size.unwrap_or(whole)) * mesh.lods as f64);
    let copies = if list::embeds_tilings(level) { mesh.lods as f64 } else { 1.0 };
    for (_, picture) in list::tilings(level) {
        let pixels = picture.mipmap.picture().values.len() as f64;
        bytes +=
            copies * picture.jpeg.as_ref().map_or(pixels * TILING_BYTES, |file| file.len() as f64);
    }
    let sample = chunks.par_iter().step_by(chunks.len().div_ceil(SAMPLES) | 1).map(|&chunk| {
        let layers = chunk::bake(level, chunk, None, None, None)?.1;
        Ok((
            layers.iter().map(|layer| layer.bytes()).sum::<u64>(),
            chunk.rect.cells().element_product() as u64,
        ))
    });
    let (sampled, cells): (Vec<u64>, Vec<u64>) = sample.collect::<Result<_>>()?;
    Ok(bytes
        + sampled.iter().sum::<u64>() as f64 / cells.iter().sum::<u64>().max(1) as f64
            * chunks
                .iter()
                .map(|chunk| chunk.rect.cells().as_dvec2().element_product())
                .sum::<f64>())
}
