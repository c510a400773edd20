//! The files of a `.vrt`, and of any that it names in turn.

use super::layout::{Layout, PlacedTile};
use super::reader::{MAX_TILES, TileFile};
use crate::read::heights::Metadata;
use crate::read::heights::vrt::{self, Vrt};
use crate::recipe::{Files, MAX_NESTING};
use anyhow::{Result, anyhow, ensure};
use glam::{DVec2, USizeVec2};
use std::path::{Path, PathBuf};

pub struct VirtualRaster {
    pub layout: Layout,
    /// The `.vrt` files themselves.
    pub descriptions: Vec<PathBuf>,
}

pub fn is_vrt(path: &Path) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case("vrt"))
}

/// Errors carry on from the file's name.
pub fn open(path: &Path, files: &dyn Files) -> Result<(Vec<TileFile>, VirtualRaster)> {
    let outermost = vrt::parse(&files.read(path)?)?;
    let extent = USizeVec2::from(outermost.size).as_dvec2();
    let size = Layout::checked_size(extent).map_err(|fault| anyhow!("has {fault}"))?;
    let layout = Layout { size, georeference: outermost.georeference.clone(), tiles: Vec::new() };
    let found = VirtualRaster { layout, descriptions: Vec::new() };
    let mut walk = Walk { files, tiles: Vec::new(), found, open: Vec::new() };
    let whole = Window { shift: DVec2::ZERO, scale: DVec2::ONE, clip: [DVec2::ZERO, extent] };
    walk.add(path, outermost, whole, &Metadata::default())?;
    ensure!(
        !walk.tiles.is_empty(),
        "has no source within its own rectangle; build it again with gdalbuildvrt"
    );
    Ok((walk.tiles, walk.found))
}

/// Where the pixels of a VRT land on the map, and the part of the map that they may fill.
#[derive(Clone, Copy)]
struct Window {
    shift: DVec2,
    scale: DVec2,
    clip: [DVec2; 2],
}

struct Walk<'a> {
    files: &'a dyn Files,
    tiles: Vec<TileFile>,
    found: VirtualRaster,
    /// The VRTs that lead to the one at hand.
    open: Vec<PathBuf>,
}

impl Walk<'_> {
    fn add(&mut self, path: &Path, vrt: Vrt, window: Window, outer: &Metadata) -> Result<()> {
        self.open.push(self.files.identity(path));
        self.found.descriptions.push(path.into());
        for source in vrt.sources {
            ensure!(
                self.tiles.len() + self.found.descriptions.len() <= MAX_TILES
                    && self.open.len() <= MAX_NESTING,
                "names over {MAX_TILES} files, or VRTs over {MAX_NESTING} deep; join some"
            );
            let written = PathBuf::from(source.path.replace('\\', "/"));
            let folder = path.parent().filter(|_| source.is_beside);
            let own = folder.map_or(written.clone(), |folder| folder.join(&written));
            let outer = outer.clone().or(source.metadata);
            let to = source.to.map(|corner| window.shift + corner * window.scale);
            if !is_vrt(&own) {
                let placed = PlacedTile::new(self.tiles.len(), source.from, to, window.clip);
                self.tiles.extend(placed.map(|_| TileFile { path: own, outer }));
                self.found.layout.tiles.extend(placed);
                continue;
            }
            let name = source.path.escape_debug();
            ensure!(
                !self.open.contains(&self.files.identity(&own)),
                "names {name}, and so names itself; build it again from the other files"
            );
            let scale = (to[1] - to[0]) / (source.from[1] - source.from[0]);
            let clip = [to[0].max(window.clip[0]), to[1].min(window.clip[1])];
            let inner = Window { shift: to[0] - source.from[0] * scale, scale, clip };
            let parsed = self.files.read(&own).and_then(|bytes| vrt::parse(&bytes));
            let added = parsed.and_then(|parsed| self.add(&own, parsed, inner, &outer));
            added.map_err(|error| anyhow!("names {name}, which {error:#}"))?;
        }
        self.open.pop();
        Ok(())
    }
}
