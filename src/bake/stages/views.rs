//! The stage that draws the views.

use super::writer::Writer;
use crate::export::paths::Output;
use crate::pictures::{ShownProps, trace_terrain, views};
use crate::scene::Scene;
use crate::spec::View;
use crate::write::picture::encode_png;
use anyhow::Result;
use std::collections::BTreeMap;

/// All the views share one solid, in which each chunk is as fine as the nearest of them needs. Returns any
/// warnings.
pub fn bake((scene, views): (&Scene, &[View]), out: &Writer) -> Result<Vec<String>> {
    let level = &scene.level;
    let chunks = views::chunks_in_sight(level, views);
    let pixels: BTreeMap<_, _> =
        chunks.iter().map(|(chunk, pixel)| (chunk.index.to_array(), *pixel)).collect();
    let pixel = |p| {
        let chunk = level.mesh.chunks.nearest(level.chunk_near(p));
        pixels.get(&chunk.to_array()).copied().unwrap_or(f64::INFINITY)
    };
    let props = ShownProps::new(&scene.scattered, level.offset(), "views", pixel);
    // Only a colormap has anything to show at this size.
    let texel = level.terrain.lattice.cell / 4.0;
    let mut traced =
        out.timer.run("scene", 1, || trace_terrain(scene, &chunks, &props, 1.0, texel))?;
    out.timer.run("views", views.len(), || {
        views.iter().try_for_each(|view| {
            traced.cut_at(view.cut);
            out.put(Output::View(&view.name), &encode_png(&views::draw(&traced, view))?)?;
            out.timer.step();
            Ok(())
        })
    })?;
    Ok(props.warning.into_iter().chain(views::enclosed_eyes(scene, views)).collect())
}
