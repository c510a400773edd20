//! Makes what the page shows of a level, and nothing else. Whatever is pinned already is kept.

use super::board::{Board, Item, Outline, Shown};
use super::handles::Handles;
use super::props;
use crate::bake::needs;
use crate::base::memo::{Key, Memo, Memory};
use crate::export::paths::list;
use crate::parts::maps::{Unwrap, textures};
use crate::parts::{BakedChunk, Fixture, Piece, fit_error, picture_parts};
use crate::pictures::sprites::toward;
use crate::recipe::{Files, Input, Recipe, Setting};
use crate::scene::{Scene, SceneChunk};
use crate::spec::{Authored, Spec, Subject, View};
use crate::store::Disk;
use crate::terrain::level::{Level, SnowAttribute};
use crate::world::{self, World};
use crate::write::packet::{Packet, model_packet, piece_packet, places_packet, tilings_packet};
use anyhow::{Result, anyhow, ensure};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;
use serde_json::json;

/// Chunks have all their detail until they come to this many triangles or cells, and farther ones are coarse.
const FINE_TRIANGLES: usize = 1_500_000;
const FINE_CELLS: usize = 4_000_000;
/// The most triangles of all chunks.
const MOST_TRIANGLES: usize = 3_000_000;
/// Those limits are checked after each batch of this many chunks.
const BATCH: usize = 16;
/// The error of a coarse chunk, in cells.
const COARSE: f64 = 2.0;

pub struct Show<'a> {
    pub board: &'a Board,
    pub disk: &'a Disk,
    pub memory: &'a Memory,
    /// Where the camera is, if the page has said.
    pub focus: Option<DVec2>,
}

impl Show<'_> {
    pub fn level(&self, input: &Input, settings: &[Setting]) -> Result<Shown> {
        let recipe = Recipe::assemble(input, None, settings, self.disk)?;
        // At once, so that the next drag need not wait, and one that broke the level can be mended by another.
        if let Some(Outline { about, level: Some(level), .. }) = self.board.outline().as_deref() {
            let handles = Handles::of(&recipe.root, level);
            self.board.set_outline(Outline {
                about: about.clone(),
                level: Some(level.clone()),
                handles,
            });
        }
        let in_recipe = |error: anyhow::Error| anyhow!("{}: {error:#}", input.path().display());
        let Spec { name, subject, warnings, .. } = recipe.lower(self.disk, |mut spec| {
            spec.sprites = None;
            if let Subject::Terrain(own) = &mut spec.subject {
                // The page is sent each chunk by itself, in plain arrays.
                let Level { mesh, maps, .. } = &mut own.draft;
                (mesh.written, mesh.split, mesh.compress, *maps) = (true, true, false, None);
                mesh.snow_attribute = Some(SnowAttribute::Custom);
            }
            needs::check(&spec).map_err(in_recipe)?;
            world::build(spec, self.memory)
        })?;
        let mut shown = Shown { name, warnings, ..Shown::default() };
        match subject {
            Subject::Model(authored) => self.model(&authored, &mut shown),
            Subject::Terrain(world) => self.terrain(*world, &recipe, &mut shown),
        }
        .map_err(in_recipe)?;
        self.disk.check().map(|()| shown)
    }

    fn model(&self, authored: &Authored, shown: &mut Shown) -> Result<()> {
        let key = Key::of(authored);
        let shape = self.board.shape(key, || Ok(model_packet(key, &authored.under(1.0))))?;
        let bounds = authored.bare.pose(None).mesh.bounds();
        let about = json!({ "bounds": [bounds.min, bounds.max], "origin": DVec3::ZERO, "isModel": true, "lods": 1, "views": [] });
        self.board.set_outline(Outline { about, level: None, handles: Handles::default() });
        shown.triangles = shape.triangles;
        self.board.pin("model".into(), Item { shape, places: None, layer: None });
        Ok(())
    }

    fn terrain(&self, world: World, recipe: &Recipe, shown: &mut Shown) -> Result<()> {
        let World { mut level, views, scatter, .. } = world;
        if let Some(most) = level.mesh.max_triangles {
            level.mesh.max_error =
                *self
                    .memory
                    .try_run("fit", (&level, most), |(level, most), _| fit_error(level, most))?;
        }
        let level = &level;
        let handles = Handles::of(&recipe.root, level);
        self.board.set_outline(Outline {
            about: about(level, &views),
            level: Some(level.clone()),
            handles,
        });

        let format = &level.file_settings();
        let key = Key::of(&level.materials.iter().map(|own| &own.tiling).collect::<Vec<_>>());
        let shape = self.board.shape(key, || Ok(tilings_packet(key, level)))?;
        self.board.pin("tilings".into(), Item { shape, places: None, layer: None });
        for structure in level.baked_structures() {
            let key = Key::of(&(format, &structure.body, &structure.snow, &structure.icicles));
            let piece = || Piece::of_structure(structure, format);
            let shape = self.board.shape(key, || Ok(piece_packet(key, format, &piece(), None)))?;
            shown.triangles += shape.triangles;
            let places = Some(places_packet([structure.transform()].into_iter()).into());
            self.board
                .pin(format!("structure {}", structure.name), Item { shape, places, layer: None });
        }
        let scattered =
            scatter.map(|plan| plan.run(level, self.memory)).transpose()?.unwrap_or_default();
        shown.warnings.extend(scattered.printed.iter().cloned());
        let mut scene = Scene::new(level, scattered, Some(self.memory));
        for fixture in scene.fixtures.iter().filter(|own| !matches!(own, Fixture::Structure(_))) {
            let key = Key::of(&(format, fixture));
            let shape = self
                .board
                .shape(key, || Ok(piece_packet(key, format, &fixture.piece(format), None)))?;
            shown.triangles += shape.triangles;
            self.board.pin(
                format!("fixture {}", list::node_of(fixture)),
                Item { shape, places: None, layer: None },
            );
        }
        let focus = self.focus.or(views.first().map(|view| view.eye.xz()));
        self.chunks(&scene, level, focus.unwrap_or(level.terrain.bounds.center().xz()), shown)?;
        scene.settle_props();
        props::pin(self.board, &scene.scattered, level, shown)
    }

    /// Pins the chunks, from the `focus` outwards.
    fn chunks(&self, scene: &Scene, level: &Level, focus: DVec2, shown: &mut Shown) -> Result<()> {
        let distance = |own: &SceneChunk| {
            let [min, max] = level.terrain.lattice.corners(own.chunk.rect);
            focus.distance(min.midpoint(max))
        };
        let mut chunks: Vec<_> = scene.chunks.iter().collect();
        chunks.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let format = &level.file_settings();
        let (mut triangles, mut cells) = (0, 0);
        for batch in chunks.chunks(BATCH) {
            let is_fine = triangles < FINE_TRIANGLES && cells < FINE_CELLS;
            if !is_fine {
                shown.leeway.get_or_insert(distance(batch[0]) / 3.0);
            }
            if triangles >= MOST_TRIANGLES {
                let reach = distance(batch[0]);
                shown.warnings.push(format!("the page shows only the ground within {reach:.0} m of the camera, since it holds about {MOST_TRIANGLES} triangles of that"));
                break;
            }
            let pin = |own: &&SceneChunk| {
                let key = Key::of(&(own, is_fine));
                let shape = self.board.shape(key, || {
                    ensure!(!self.disk.has_changed(), "changed again");
                    if is_fine { fine(key, format, own) } else { Ok(coarse(key, level, own)) }
                })?;
                if let Some(meshes) = is_fine.then(|| own.known()).flatten() {
                    own.find_gaps(|| Ok(meshes.piece.floors()))?;
                }
                let triangles = shape.triangles;
                self.board.pin(
                    format!("chunk {}", own.chunk.index),
                    Item { shape, places: None, layer: None },
                );
                Ok(triangles)
            };
            triangles += batch.iter().par_bridge().map(pin).sum::<Result<usize>>()?;
            cells += batch
                .iter()
                .map(|own| own.chunk.rect.width() * own.chunk.rect.height())
                .sum::<usize>();
        }
        shown.triangles += triangles;
        Ok(())
    }
}

/// A chunk as a bake writes it. `format` is the level's [`Level::file_settings`].
fn fine(key: Key, format: &Level, own: &SceneChunk) -> Result<Packet> {
    let BakedChunk { piece, textures: patches, .. } = own.bake()?;
    let pictures = textures::unpainted(format, own.tile.rect);
    pictures.paint(patches);
    let textures = Unwrap::of_tile(format, own.tile.rect).map(|unwrap| (unwrap, &pictures));
    Ok(piece_packet(key, format, &piece, textures))
}

/// It has the borders of a fine chunk, so no crack opens between them.
fn coarse(key: Key, level: &Level, own: &SceneChunk) -> Packet {
    let border = level.mesh.max_error;
    let lod = picture_parts(
        level,
        own.chunk.rect,
        border,
        border.max(COARSE * level.terrain.lattice.cell),
    );
    let piece = Piece { lods: vec![lod], collider: None, holes: None, placed: None };
    piece_packet(key, level, &piece, None)
}

fn about(level: &Level, views: &[View]) -> serde_json::Value {
    let view = |own: &View| {
        let sun = toward(&own.sun, own.yaw());
        json!({ "name": own.name, "eye": own.eye, "target": own.target, "fov": own.fov, "sun": sun })
    };
    let [min, max] = level.terrain.lattice.corners(level.baked_rect());
    let heights = level.terrain.bounds;
    json!({
        "bounds": [[min.x, heights.min.y, min.y], [max.x, heights.max.y, max.y]],
        "origin": level.offset(),
        "isModel": false,
        "lods": level.mesh.lods,
        "views": views.iter().map(view).collect::<Vec<_>>(),
    })
}
