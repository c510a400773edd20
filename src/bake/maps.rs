//! The pictures in `maps/`. Chunks paint over the last bake's, where their keys have changed.

use super::ledger::Ledger;
use super::tasks::{Task, Tasks};
use crate::base::math::Key;
use crate::base::raster::Raster;
use crate::export::paths::{Map, Output, list};
use crate::parts::maps::Overview;
use crate::read::picture::decode_own_png;
use crate::store::Outputs;
use crate::terrain::level::{Level, MapSettings};
use crate::write::picture::encode_png;
use anyhow::{Result, bail};
use rayon::prelude::*;
use std::collections::BTreeMap;

const RECORD: &str = "maps";

/// By the index of each chunk.
type Keys = BTreeMap<[i32; 2], Key>;

pub struct Maps {
    pub overview: Overview,
    key: Key,
    chunks: Keys,
    /// Of what the overview starts with.
    painted: Keys,
}

impl Maps {
    /// `None` if there are none, or they are kept as they are.
    pub fn open(level: &Level, tasks: &Tasks, ledger: &Ledger) -> Option<Self> {
        let settings = level.maps.as_ref()?;
        let reach = Overview::layout(&level.terrain.lattice, settings).reach();
        let chunks: Keys = tasks
            .all
            .iter()
            .map(|task| (task.chunk.index.into(), key_of(level, tasks, task, reach)))
            .collect();
        let key = Key::of((&level.name, settings.size, settings.green, level.baked_rect()));
        let mut resumed = None;
        if let Some(earlier) = ledger.recall::<Keys>(RECORD, key) {
            if earlier.figures == chunks {
                ledger.keep(earlier);
                return None;
            } else if earlier.figures.keys().eq(chunks.keys())
                && earlier.figures.values().zip(chunks.values()).any(|(a, b)| a == b)
            {
                resumed = resume(level, settings, ledger.outputs).zip(Some(earlier.figures));
            }
        }
        let (overview, painted) =
            resumed.unwrap_or_else(|| (Overview::new(level, settings), Keys::new()));
        Some(Self { overview, key, chunks, painted })
    }

    pub fn lacks(&self, task: &Task) -> bool {
        let index = task.chunk.index.to_array();
        self.painted.get(&index) != self.chunks.get(&index)
    }

    pub fn write(self, level: &Level, ledger: &Ledger) -> Result<()> {
        let color = self.overview.color.finish();
        let normal = self.overview.normal.finish();
        let snow = self.overview.snow.finish();
        let occlusion = self.overview.occlusion.finish();
        let encode = |output: Output| match output {
            Output::Map(Map::Color) => encode_png(&color),
            Output::Map(Map::Normal) => encode_png(&normal),
            Output::Map(Map::Snow) => encode_png(&snow),
            Output::Map(Map::Occlusion) => encode_png(&occlusion),
            _ => bail!("{output:?} is no map"),
        };
        let files = list::maps(level);
        files.par_iter().try_for_each(|&file| ledger.outputs.put(file, &encode(file)?))?;
        ledger.record(
            RECORD,
            self.key,
            files.iter().map(|file| file.path(&level.name)),
            &self.chunks,
        )
    }
}

/// Structures show in the maps too.
fn key_of(level: &Level, tasks: &Tasks, task: &Task, reach: i32) -> Key {
    let near = level.terrain.lattice.shaft(task.chunk.rect.grown(reach));
    let structures = level
        .structures
        .iter()
        .zip(&tasks.structures)
        .filter(|(own, _)| own.bounds.overlaps(&near));
    Key::of((task.surface, structures.map(|(_, key)| key).collect::<Vec<_>>()))
}

fn resume(level: &Level, settings: &MapSettings, outputs: &Outputs) -> Option<Overview> {
    fn read<const CHANNELS: usize>(
        level: &Level,
        outputs: &Outputs,
        map: Map,
    ) -> Option<Raster<[u8; CHANNELS]>> {
        decode_own_png(&outputs.folder().read(&Output::Map(map).path(&level.name)).ok()?)
    }
    let ((color, snow), (normal, occlusion)) = rayon::join(
        || (read(level, outputs, Map::Color), read(level, outputs, Map::Snow)),
        || (read(level, outputs, Map::Normal), read(level, outputs, Map::Occlusion)),
    );
    Overview::resume(level, settings, color?, normal?, [snow?, occlusion?])
}
