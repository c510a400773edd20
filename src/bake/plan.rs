//! What a bake would write, for `--dry-run`.

use super::stages::props;
use super::{Report, Status, needs};
use crate::base::geometry::Mesh;
use crate::base::memo::Memory;
use crate::export::manifest::Stats;
use crate::export::paths::{self, Output, list};
use crate::parts::{ChunkInput, TilePlace};
use crate::pictures::meshed_solid;
use crate::pictures::sprites::{SpriteRenderer, reach_all_round};
use crate::spec::{LevelSpec, Scale, Spec, SpriteSettings, Subject};
use crate::terrain::field::ColumnRect;
use crate::terrain::level::{Chunk, HeightFormat, Level, Resolution};
use crate::world::{self, World};
use crate::write::gltf::{EncodedPiece, NodeNames};
use anyhow::{Error, Result};
use glam::{DVec2, IVec2, Vec2};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// So many squares of so many cells a side are meshed, to estimate the rest.
const SAMPLES: i64 = 12;
const SAMPLE_CELLS: i32 = 24;
/// The mesh that sizes a canvas is good for a picture this wide.
const ROUGH_PIXELS: f64 = 64.0;
/// Bytes a pixel, as found on the sample level: for one set of maps or textures, and for a frame
/// with its normal map.
const TEXEL_BYTES: f64 = 4.5;
const FRAME_BYTES: f64 = 2.5;
const PREVIEW_BYTES: f64 = 0.55;
const VIEW_BYTES: f64 = 1.5;
const TILING_BYTES: f64 = 1.6;

/// What a bake would write, so far.
struct Plan {
    name: String,
    files: BTreeSet<String>,
    stats: Stats,
}

impl Plan {
    fn add<'a>(&mut self, files: impl IntoIterator<Item = Output<'a>>, bytes: f64) {
        self.files.extend(files.into_iter().map(|file| file.path(&self.name)));
        self.stats.bytes += bytes as u64;
    }

    fn add_sprites(
        &mut self,
        settings: Option<&SpriteSettings>,
        rough: impl FnOnce() -> Mesh,
    ) -> Result<()> {
        let Some(settings) = settings else { return Ok(()) };
        self.stats.frames = settings.frame_count() as u64;
        self.add(list::sprites(settings), sprite_bytes(settings, canvas(settings, rough)?));
        Ok(())
    }

    fn add_world(
        &mut self,
        world: &World,
        structures: Vec<String>,
        sprites: Option<&SpriteSettings>,
    ) -> Result<()> {
        let World { level, views, scatter, is_for_godot } = world;
        let pixels: usize = views.iter().map(|view| view.size[0] * view.size[1]).sum();
        self.add(
            list::planned(level, &list::fixtures(level, structures), views),
            terrain_bytes(level)? + pixels as f64 * VIEW_BYTES,
        );
        let scattered =
            scatter.as_ref().map(|plan| plan.run(level, &Memory::default())).transpose()?;
        if let Some(scattered) = &scattered {
            self.stats.instances = scattered.instances().count() as u64;
            self.add(list::scatter(scattered), props::estimate(scattered) as f64);
        }
        self.add(
            list::godot(&scattered.unwrap_or_default()).into_iter().filter(|_| *is_for_godot),
            0.0,
        );
        self.add_sprites(sprites, || {
            let pixel = level.terrain.bounds.size().max_element() / ROUGH_PIXELS;
            meshed_solid(
                level,
                &level.chunks().into_iter().map(|chunk| (chunk, pixel)).collect::<Vec<_>>(),
            )
        })
    }
}

/// `stats.bytes` is an estimate. Points are scattered on the level without its roads, structures and
/// weather. `in_recipe` is for errors that name no key.
pub fn report(spec: Spec, in_recipe: &(dyn Fn(Error) -> Error + Sync)) -> Result<Report> {
    let Spec { name, subject, sprites, warnings } = spec;
    let stats = Stats { warnings, ..Stats::default() };
    let mut plan = Plan { name, files: [paths::MANIFEST.into()].into(), stats };
    match subject {
        Subject::Terrain(spec) => {
            plan.add([], pattern_bytes(&spec));
            let baked = spec.structures.iter().filter(|own| spec.draft.bakes(own.position));
            let structures: Vec<_> = baked.map(|own| own.name.clone()).collect();
            let world = world::sketch(*spec, &Memory::default(), &mut plan.stats.warnings)?;
            needs::check_views(&world.level, &world.views)
                .and_then(|()| plan.add_world(&world, structures, sprites.as_ref()))
        }
        Subject::Model(model) => {
            if let Some(source) = &model.source {
                let bytes: usize = source.beside.values().chain([&source.file]).map(Vec::len).sum();
                plan.add([list::MODEL], bytes as f64);
            }
            plan.add_sprites(sprites.as_ref(), || model.bare.pose(None).mesh)
        }
    }
    .map_err(in_recipe)?;
    let planned_files = plan.files.into_iter().collect();
    Ok(Report { planned_files, ..Report::new(&plan.name, Status::Planned, plan.stats) })
}

/// Under `pixels_per_meter` this is an estimate, from a `rough` mesh at rest and without props.
fn canvas(settings: &SpriteSettings, rough: impl FnOnce() -> Mesh) -> Result<[usize; 2]> {
    if let Scale::Canvas(size) = settings.scale {
        return Ok(size);
    }
    let mesh = rough();
    let pivot = mesh.bounds().center().as_vec3();
    let points: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.position).collect();
    let reach = reach_all_round(&points, pivot, settings, &[&settings.clips[0].states[0]]);
    Ok(SpriteRenderer::new(settings, pivot, reach)?.canvas())
}

/// Each use of a pattern has a picture of colours, and all share those of normals and roughness.
fn pattern_bytes(LevelSpec { draft, patterns, .. }: &LevelSpec) -> f64 {
    let distinct: BTreeSet<_> = patterns.iter().map(|own| own.0).collect();
    let all = patterns.iter().map(|own| &own.0).chain(&distinct).chain(&distinct);
    all.map(|pattern| pattern.side().pow(2) as f64).sum::<f64>()
        * TILING_BYTES
        * tiling_copies(draft)
}

fn tiling_copies(level: &Level) -> f64 {
    f64::from(level.mesh.written)
        * if list::embeds_tilings(level) { level.mesh.lods as f64 } else { 1.0 }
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
    let mesh = &level.mesh;
    let rect = level.baked_rect();
    let whole = level.terrain.lattice.rect.cells().max_element() as usize + 1;
    let picture_bytes = |side: usize| {
        (rect.width() * rect.height()) as f64 * (side * side) as f64 / (whole * whole) as f64
            * TEXEL_BYTES
    };
    let mut bytes = 0.0;
    if let Some(maps) = &level.maps {
        bytes += picture_bytes(maps.size.map_or(whole.min(4096), Resolution::most));
        let sets =
            maps.heights.map_or(0.0, |format| if format == HeightFormat::Exr { 2.7 } else { 1.1 })
                + 0.2 * list::weights(level).len() as f64;
        bytes += sets * picture_bytes(maps.size.map_or(whole, Resolution::most));
    }
    if !mesh.written {
        return Ok(bytes);
    }
    bytes += mesh
        .textures
        .map_or(0.0, |wanted| picture_bytes(wanted.size.unwrap_or(whole)) * mesh.lods as f64);
    for (_, picture) in list::tilings(level) {
        let pixels = picture.mipmap.picture().values.len() as f64;
        bytes += tiling_copies(level)
            * picture.jpeg.as_ref().map_or(pixels * TILING_BYTES, |file| file.len() as f64);
    }
    Ok(bytes + mesh_bytes(level)?)
}

fn mesh_bytes(level: &Level) -> Result<f64> {
    let mut plain = Level { maps: None, ..level.clone() };
    (plain.mesh.textures, plain.mesh.occludes_ground) = (None, false);
    let chunks = level.chunks();
    let cells = |rect: ColumnRect| rect.cells().as_dvec2().element_product();
    let sample = (0..SAMPLES.min(SAMPLES * chunks.len() as i64)).into_par_iter().map(|number| {
        let seed = level.seed.with(number);
        let Chunk { index, rect } = chunks[seed.bits() as usize % chunks.len()];
        let spare = (rect.cells() - SAMPLE_CELLS).max(IVec2::ZERO).as_vec2();
        let min =
            rect.min + (spare * Vec2::new(seed.with(0).unit(), seed.with(1).unit())).as_ivec2();
        let rect = ColumnRect { min, max: min + SAMPLE_CELLS }.clipped(rect);
        let piece = ChunkInput::new(&plain, Chunk { index, rect }, TilePlace::alone(rect))
            .bake(None, |_| {})?
            .piece;
        let encode =
            |variant| EncodedPiece::new(&plain, &piece, &NodeNames::default(), variant, None);
        let bytes = list::variants(level).map(|variant| encode(variant).bytes()).sum::<u64>();
        Ok(DVec2::new(bytes as f64, cells(rect)))
    });
    let [bytes, sampled] = sample.sum::<Result<DVec2>>()?.into();
    Ok(bytes / f64::max(sampled, 1.0) * chunks.iter().map(|chunk| cells(chunk.rect)).sum::<f64>())
}
