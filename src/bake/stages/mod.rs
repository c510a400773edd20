//! The stages that write files, in the order in which they run. Each is kept if its input is as it was.

pub mod godot;
mod heightfield;
mod maps;
mod meshes;
mod model;
pub mod props;
mod repaint;
mod sheets;
mod sprites;
mod views;
mod writer;

use super::needs;
use super::progress::Timer;
use crate::base::memo::Memory;
use crate::export::manifest::{Manifest, Stats, VERSION};
use crate::parts::fit_error;
use crate::pictures::{Scenery, keeps_meshes};
use crate::scatter::ScatterPlan;
use crate::scene::Scene;
use crate::spec::{Spec, SpriteSettings, Subject};
use crate::store::Outputs;
use crate::terrain::field::Lattice;
use crate::terrain::level::Level;
use crate::world::World;
use anyhow::Result;
use writer::Ledger;

/// One bake under way.
struct Bake<'a> {
    ledger: Ledger<'a>,
    memory: &'a Memory,
    manifest: Manifest,
    sprites: Option<&'a SpriteSettings>,
}

/// Returns the manifest, and how many chunks were kept.
pub fn run(
    spec: Spec<World>,
    digest: String,
    outputs: &Outputs,
    memory: &Memory,
    timer: &Timer,
) -> Result<(Manifest, u64)> {
    let Spec { name, subject, sprites, warnings } = spec;
    let frames = sprites.as_ref().map_or(0, |settings| settings.frame_count() as u64);
    let stats = Stats { warnings, frames, ..Stats::default() };
    let manifest = Manifest { version: VERSION, name, digest, stats, ..Manifest::default() };
    let mut bake =
        Bake { ledger: Ledger::new(outputs, timer), memory, manifest, sprites: sprites.as_ref() };
    let kept_chunks = match subject {
        Subject::Terrain(world) => bake.terrain(*world)?,
        Subject::Model(authored) => {
            model::bake(&authored, &bake.ledger, &mut bake.manifest.stats)?;
            bake.draw_sprites(Scenery::Model(&authored)).map(|()| 0)?
        }
    };
    let mut manifest =
        Manifest { files: outputs.files(), keys: bake.ledger.into_records(), ..bake.manifest };
    manifest.stats.bytes = manifest.bytes();
    Ok((manifest, kept_chunks))
}

impl Bake<'_> {
    /// Returns how many chunks were kept.
    fn terrain(&mut self, mut world: World) -> Result<u64> {
        let Ledger { timer, outputs, .. } = self.ledger;
        if let Some(most) = world.level.mesh.max_triangles {
            world.level.mesh.max_error =
                *self.ledger.run("fit", (&world.level, most), |(level, most), out| {
                    out.timer.run("fit", 1, || fit_error(level, most))
                })?;
        }
        let level = &world.level;
        let scatter = |plan: &ScatterPlan| timer.run("scatter", 1, || plan.run(level, self.memory));
        let scattered = world.scatter.as_ref().map(scatter).transpose()?.unwrap_or_default();
        scattered.printed.iter().for_each(|line| timer.print(line));
        self.manifest.stats.instances = scattered.instances().count() as u64;
        needs::check_points(props::estimate(&scattered))?;
        let memory = keeps_meshes(level).then_some(self.memory);
        let mut scene = timer.run("keys", 1, || Ok(Scene::new(level, scattered, memory)))?;

        let kept_chunks = meshes::bake(&scene, &self.ledger, &mut self.manifest)?;
        self.warn(unkept_bound(level, &self.manifest.stats));
        scene.settle_props();
        maps::bake(&scene, &self.ledger)?;
        heightfield::bake(level, &self.ledger, &mut self.manifest)?;
        if world.scatter.is_some() {
            timer.run("write", 1, || props::write(&scene, outputs))?;
        }
        if world.is_for_godot {
            self.manifest.files = outputs.files();
            timer
                .run("write", 1, || godot::write(&scene, &world.views, &self.manifest, outputs))?;
        }
        self.draw_sprites(Scenery::Terrain(&scene))?;
        if !world.views.is_empty() {
            self.warn(views::bake(&scene, &world.views, &self.ledger)?);
        }
        Ok(kept_chunks)
    }

    fn draw_sprites(&mut self, scenery: Scenery) -> Result<()> {
        if let Some(settings) = self.sprites {
            let input =
                (self.manifest.name.as_str(), scenery, settings, self.manifest.stats.bounds);
            let warning = self.ledger.run("sprites", input, sprites::bake)?;
            self.warn((*warning).clone());
        }
        Ok(())
    }

    fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        self.manifest
            .stats
            .warnings
            .extend(warnings.into_iter().inspect(|text| self.ledger.timer.warn(text)));
    }
}

/// Says why the mesh is farther from the full surface than was asked, if it is.
fn unkept_bound(level: &Level, stats: &Stats) -> Option<String> {
    let lattice = &level.terrain.lattice;
    let margin = lattice.edge_margin;
    let cause = if margin > Lattice::LEAST_MARGIN {
        "the level reaches so far from its origin that 32-bit positions are too coarse; set heightmap.base to `min`, move the solid nearer, or raise mesh.max_error".into()
    } else {
        format!(
            "vertices beside edits keep {margin} of a cell from lattice points; raise mesh.max_error, or lower mesh.cell_size"
        )
    };
    (stats.max_error > stats.error_bound).then(|| {
        format!("the mesh is up to {:.3e} m from the full surface, over the bound of {:.3e} m, because {cause}", stats.max_error, stats.error_bound)
    })
}
