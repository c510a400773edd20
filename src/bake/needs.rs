//! Works out the memory that each stage needs, so that too large a request is refused before any of it
//! is made. The sizes are in bytes, and were found by measuring peaks.

use crate::base::memory::ensure_memory;
use crate::export::paths::list;
use crate::parts::maps::{Heightfield, PixelGrid};
use crate::pictures::views::chunks_in_sight;
use crate::spec::{Scale, Spec, SpriteSettings, Subject, View};
use crate::terrain::level::{Chunk, Level};
use crate::terrain::snow::Weather;
use crate::terrain::snow::weather::WORKING_BYTES;
use anyhow::Result;

/// The entries of one variant of a chunk, in the manifest and in glTF.
const CHUNK_ENTRY: f64 = 6000.0;
/// A column of the level, in its maps and in the file that its chunks go into, and the most columns that are held so.
const HELD_COLUMN: f64 = 24.0;
const HELD_COLUMNS: f64 = 3e8;
/// A column of a chunk that is being meshed.
const COLUMN: f64 = 260.0;
/// A pixel of the four maps, and of their files.
const MAP_PIXEL: f64 = 19.0;
/// A pixel of the pictures of heights, and of one of weights, with their files.
const HEIGHT_PIXEL: f64 = 22.0;
const WEIGHT_PIXEL: f64 = 6.0;
/// A pixel of a texture in the making, and of its file.
const TEXEL: f64 = 6.0;
const ENCODED_TEXEL: f64 = 1.0;
/// A triangle that rays are traced against.
const TRACED_TRIANGLE: f64 = 260.0;
/// A pixel of pixel art as it is traced.
const CRISP_PIXEL: f64 = 150.0;
/// A point while steps work on it.
const POINT: f64 = 480.0;

fn threads(tasks: usize) -> f64 {
    rayon::current_num_threads().min(tasks) as f64
}

/// Returns the `bytes`, unless the process cannot have them.
fn checked(bytes: f64, work: &str, remedy: &str) -> Result<f64> {
    ensure_memory(bytes, work, remedy).map(|()| bytes)
}

/// Checks all that is known from the recipe alone, and returns the most that the level should need at once.
pub fn check(spec: &Spec) -> Result<f64> {
    let mut held = 0.0;
    let mut working = 0.0;
    if let Subject::Terrain(level) = &spec.subject {
        let columns = level.window.width() as f64 * level.window.height() as f64;
        let has_weather =
            level.draft.snow.as_ref().is_some_and(|snow| snow.weather != Weather::default());
        working = check_chunks(&level.draft)?
            .max(f64::from(has_weather) * columns * WORKING_BYTES as f64);
        let points = level.scatter.as_ref().map_or(0.0, |plan| plan.most_points());
        let work = format!("scattering up to {points:.0} points");
        held = checked(points * POINT, &work, "lower `per_m2` or raise `spacing` in scatter")?;
        held += columns.min(HELD_COLUMNS) * HELD_COLUMN;
    }
    let Some(settings @ SpriteSettings { scale: Scale::Canvas(size), .. }) = &spec.sprites else {
        return Ok(held + working);
    };
    let triangles = match &spec.subject {
        Subject::Model(model) => model.bare.triangle_count() as f64,
        Subject::Terrain(level) => {
            let level = &level.draft;
            let cells = level.chunk_count() as f64 * f64::from(level.mesh.chunk_cells.pow(2));
            let side = size[0].max(size[1]) as f64;
            cells
                .min(level.baked_rect().cells().as_dvec2().element_product())
                .min(side * side / 4.0)
        }
    };
    Ok(held + check_sprites(settings, *size, triangles)?.max(working))
}

fn check_chunks(level: &Level) -> Result<f64> {
    let mesh = &level.mesh;
    let lattice = &level.terrain.lattice;
    let chunks = level.chunk_count();
    let pixels = |layout: PixelGrid| {
        let cover = layout.cover(level.baked_rect());
        cover.width as f64 * cover.height as f64
    };
    let entries = chunks as f64 * CHUNK_ENTRY * list::variants(level).count() as f64;
    let side = lattice.rect.cells().min(glam::IVec2::splat(mesh.chunk_cells));
    let working = threads(chunks) * side.as_dvec2().element_product() * COLUMN;
    let maps = level.maps.as_ref().map_or(0.0, |maps| {
        let for_engines = f64::from(maps.heights.is_some()) * HEIGHT_PIXEL
            + list::weights(level).len() as f64 * WEIGHT_PIXEL;
        let for_engines = pixels(Heightfield::new(level, maps).layout) * for_engines;
        for_engines.max(pixels(PixelGrid::of_maps(lattice, maps.size)) * MAP_PIXEL)
    });
    let textures = mesh.textures.map_or(0.0, |settings| {
        let all = pixels(PixelGrid::of_textures(lattice, settings.size));
        let tile = if mesh.split { all / chunks as f64 * threads(chunks) } else { all };
        let largest = threads(chunks) * 4096.0 * 4096.0;
        (2 + mesh.lods) as f64 * (tile.min(largest) * TEXEL + tile * ENCODED_TEXEL)
    });
    let parts = [
        (entries, "raise mesh.chunk_cells or mesh.cell_size, or bake a mesh.region at a time"),
        (working, "lower mesh.chunk_cells"),
        (maps, "lower maps.size"),
        (textures, "lower mesh.textures.size or mesh.lods, or set mesh.split"),
    ];
    let (_, remedy) = parts.iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(&parts[0]);
    checked(parts.iter().map(|(bytes, _)| bytes).sum(), "the chunks and their pictures", remedy)
}

pub fn check_views(level: &Level, views: &[View]) -> Result<()> {
    let Some(pixels) = views.iter().map(|view| view.size[0] * view.size[1]).max() else {
        return Ok(());
    };
    let cell = level.terrain.lattice.cell;
    let triangles = |(chunk, pixel): (Chunk, f64)| {
        let cells = chunk.rect.cells().as_dvec2();
        cells.element_product() * (0.3 * cell / pixel).min(1.0) + 2.0 * cells.element_sum()
    };
    let triangles: f64 = chunks_in_sight(level, views).into_iter().map(triangles).sum();
    ensure_memory(
        pixels as f64 * 6.0 + triangles * TRACED_TRIANGLE,
        "the views",
        "lower their `size`, or bake a mesh.region around them",
    )
}

/// Checks that the one file of a variant can grow by so many bytes.
pub fn check_file(bytes: u64) -> Result<()> {
    ensure_memory(
        bytes as f64,
        "the mesh",
        "set mesh.split to write one file a chunk, or raise mesh.max_error",
    )
}

/// `bytes` is the size of the points and props files.
pub fn check_points(bytes: usize) -> Result<()> {
    // A node is several times larger in memory than in its file.
    ensure_memory(
        3.0 * bytes as f64,
        "writing the points",
        "scatter fewer, or set `instanced` in `spawn`",
    )
}

pub fn check_sprites(
    settings: &SpriteSettings,
    [width, height]: [usize; 2],
    triangles: f64,
) -> Result<f64> {
    let frame = width as f64 * height as f64 * 4.0 * settings.passes.len() as f64;
    // A clip's frames are held together, and each is copied once as it is drawn and once onto its page.
    // Pixel art holds those of every clip, and traces each into a larger form.
    let (frames, traced) = match settings.pixel_art {
        Some(_) => (settings.frame_count(), width as f64 * height as f64 * CRISP_PIXEL),
        None => (settings.yaws.len() * settings.longest_clip(), frame),
    };
    let page = (settings.sheet.max_size * settings.sheet.max_size * 4) as f64;
    let pictures = frames as f64 * frame
        + threads(frames) * traced
        + (frames as f64 * frame).min(threads(usize::MAX) * 2.0 * page);
    let preview = settings.preview.map_or(0.0, |side| (side * side) as f64 * 6.0);
    ensure_memory(preview, "the preview", "lower sprites.preview")?;
    let key = if matches!(settings.scale, Scale::Canvas(_)) { "size" } else { "pixels_per_meter" };
    checked(
        pictures + triangles * TRACED_TRIANGLE,
        &format!("{frames} frames of {width} x {height}"),
        &format!("lower sprites.{key}, sprites.directions or a clip's `frames`"),
    )
}
