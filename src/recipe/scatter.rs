//! Loads what the steps of `scatter` name.

use super::ground::raster_file::MapTarget;
use super::ground::tiles::{self, MapSource, MapTile, Need};
use super::volume::{self, Surroundings};
use super::{Files, read_as, read_prop};
use crate::base::geometry::model::Prop;
use crate::base::raster::{Channel, Draped};
use crate::base::syntax::{Cursor, plain_text};
use crate::read::heights::{Georeference, Purpose, Reading};
use crate::scatter::{Resources, ScatterPlan};
use crate::terrain::field::Volume;
use crate::terrain::level::Level;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_SCRIPT_BYTES: usize = 1 << 20;

struct Loader<'a> {
    root: &'a Cursor<'a>,
    level: &'a Level,
    files: &'a dyn Files,
    georeference: Option<&'a Georeference>,
    warnings: &'a mut Vec<String>,
    props: BTreeMap<PathBuf, Arc<Prop>>,
}

/// `at` is the recipe's root.
pub fn lower(
    at: &Cursor,
    level: &Level,
    files: &dyn Files,
    georeference: Option<&Georeference>,
    warnings: &mut Vec<String>,
) -> Result<Option<ScatterPlan>> {
    let section = at.key("scatter");
    let mut loader =
        Loader { root: at, level, files, georeference, warnings, props: BTreeMap::new() };
    section.if_given(|section| ScatterPlan::new(section, &at.key("params"), level, &mut loader))
}

/// What the outputs call a prop, given its path as written. No output may hold an absolute path.
pub fn label(written: &str) -> String {
    let path = written.replace('\\', "/");
    if Path::new(&path).is_absolute() {
        crate::export::paths::file_name(&path).into()
    } else {
        path
    }
}

impl Resources for Loader<'_> {
    fn prop(&mut self, at: &Cursor) -> Result<Arc<Prop>> {
        let identity = self.files.identity(&at.file()?);
        if !self.props.contains_key(&identity) {
            let written = at.node().and_then(|node| node.get("path").unwrap_or(node).text());
            let prop = read_prop(at, self.files, label(written.unwrap_or_default()), 1.0)?;
            self.props.insert(identity.clone(), prop.into());
        }
        Ok(self.props[&identity].clone())
    }

    fn mask(&mut self, at: &Cursor, channel: Option<Channel>) -> Result<Draped<f32>> {
        if tiles::find(at, self.files)?.is_some() {
            return Err(at.error("names tiles, and a mask must be one file; join them"));
        }
        let reading = Reading { purpose: Purpose::Mask, channel, ..Reading::default() };
        let source = MapSource::open(at, self.files, move |file| {
            let mut samples = file.samples(&reading)?;
            samples.normalise(1.0);
            Ok(MapTile::of(samples))
        })?;
        let site = MapTarget {
            terrain: &self.level.terrain,
            georeference: self.georeference,
            window: None,
        };
        let (mask, _) = site.drape(at, source, |_| Need::Nothing, self.warnings)?;
        Ok(Draped { raster: mask.raster.without_voids(), ..mask })
    }

    fn script(&mut self, at: &Cursor) -> Result<String> {
        read_as(at, self.files, |_, bytes| {
            ensure!(
                bytes.len() <= MAX_SCRIPT_BYTES,
                "has over 1 MiB, too much for a script; check the path"
            );
            Ok(plain_text(bytes))
        })
    }

    fn names(&self, section: &str) -> Vec<String> {
        let members = self.root.key(section).node().map_or(&[][..], |node| node.members());
        members.iter().map(|(name, _)| name.to_string()).collect()
    }

    fn warnings(&mut self) -> &mut Vec<String> {
        self.warnings
    }

    fn volume(&mut self, at: &Cursor) -> Result<Volume> {
        let Level { materials, terrain, seed, .. } = self.level;
        let has_ground = terrain.ground.is_some();
        let around = Surroundings { files: self.files, materials, has_ground, seed: *seed };
        Ok(volume::lower(at, &around, self.level.offset())?.volume)
    }
}
