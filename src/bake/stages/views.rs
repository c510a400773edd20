//! The stages that draw the views, one each.

use super::writer::{Ledger, Writer};
use crate::base::memo::Key;
use crate::export::paths::Output;
use crate::pictures::render::TracedScene;
use crate::pictures::{ShownProps, trace_terrain, views};
use crate::scene::Scene;
use crate::spec::View;
use crate::terrain::level::Chunk;
use crate::write::picture::encode_png;
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;

/// What all the views show. It is traced when the first is drawn.
#[derive(Serialize)]
struct Shown<'a> {
    /// Of the scene and the chunks, which decide all the rest.
    key: Key,
    #[serde(skip)]
    parts: (&'a Scene<'a>, Vec<(Chunk, f64)>, ShownProps<'a>),
    #[serde(skip)]
    traced: Option<TracedScene>,
}

impl<'a> Shown<'a> {
    /// Each chunk comes with the width of a pixel on it.
    fn new(scene: &'a Scene, chunks: Vec<(Chunk, f64)>) -> Self {
        let level = &scene.level;
        let pixels: BTreeMap<_, _> =
            chunks.iter().map(|(chunk, pixel)| (chunk.index.to_array(), *pixel)).collect();
        let pixel = |p| {
            let chunk = level.mesh.chunks.nearest(level.chunk_near(p));
            pixels.get(&chunk.to_array()).copied().unwrap_or(f64::INFINITY)
        };
        let props = ShownProps::new(&scene.scattered, level.offset(), "views", pixel);
        Self { key: Key::of(&(scene, &chunks)), parts: (scene, chunks, props), traced: None }
    }

    fn warning(&self) -> Option<String> {
        self.parts.2.warning.clone()
    }
}

/// Views share the whole level if that is cheap, and else each chunk as finely as the nearest of them needs.
/// Returns any warnings.
pub fn bake(scene: &Scene, views: &[View], ledger: &Ledger) -> Result<Vec<String>> {
    let whole = views::all_chunks(&scene.level).map(|chunks| Shown::new(scene, chunks));
    let mut shown = whole
        .filter(|whole| whole.warning().is_none())
        .unwrap_or_else(|| Shown::new(scene, views::chunks_in_sight(&scene.level, views)));
    for view in views {
        ledger.run(&format!("view {}", view.name), (&mut shown, view), draw)?;
    }
    Ok(shown.warning().into_iter().chain(views::enclosed_eyes(scene, views)).collect())
}

fn draw((shown, view): (&mut Shown, &View), out: &Writer) -> Result<()> {
    let (scene, chunks, props) = &shown.parts;
    // Only a colormap has anything to show at this size.
    let texel = scene.level.terrain.lattice.cell / 4.0;
    let trace = || out.timer.run("scene", 1, || trace_terrain(scene, chunks, props, 1.0, texel));
    let traced = shown.traced.take().map_or_else(trace, Ok)?;
    let traced = shown.traced.insert(traced);
    traced.cut_at(view.cut);
    out.timer.run("views", 1, || {
        out.put(Output::View(&view.name), &encode_png(&views::draw(traced, view))?)
    })
}
