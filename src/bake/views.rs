//! The stage that draws the views.

use super::progress::Stages;
use super::prop_scene::PropScene;
use super::scenery;
use crate::export::paths::Output;
use crate::pictures::views;
use crate::scatter::Scattered;
use crate::spec::Spec;
use crate::store::Outputs;
use crate::terrain::level::Level;
use crate::write::picture::encode_png;
use anyhow::Result;
use glam::{DVec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// All the views share one scene, in which each chunk is as fine as the nearest of them needs.
/// Returns any warning.
pub fn bake(
    level: &Level,
    job: &Spec,
    scattered: &Scattered,
    outputs: &Outputs,
    stages: &Stages,
) -> Result<Option<String>> {
    let (mut scene, warning) = stages.run("scene", 1, || {
        let chunks = views::chunks_in_sight(level, &job.views);
        let lattice = &level.terrain.lattice;
        let side = lattice.spacing * f64::from(level.mesh.chunk_cells);
        let pixels: BTreeMap<_, _> =
            chunks.iter().map(|(chunk, pixel)| (chunk.index.to_array(), *pixel)).collect();
        let pixel = |p: DVec3| {
            let chunk = level.mesh.chunks.nearest((p.xz() / side).floor().as_ivec2());
            pixels.get(&chunk.to_array()).copied().unwrap_or(f64::INFINITY)
        };
        let props = PropScene::new(scattered, job.subject.origin(), "views", pixel);
        // Only a colormap has anything to show at this size.
        Ok((
            scenery::terrain_scene(level, &chunks, &props, 1.0, lattice.cell / 4.0),
            props.warning.clone(),
        ))
    })?;
    stages.run("views", job.views.len(), || {
        job.views.iter().try_for_each(|view| {
            scene.cut_at(view.cut);
            outputs.put(Output::View(&view.name), &encode_png(&views::draw(&scene, view))?)?;
            stages.step();
            Ok(())
        })
    })?;
    Ok(warning)
}
