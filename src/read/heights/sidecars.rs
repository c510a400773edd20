//! The files beside a raster that change its meaning.

use super::format::{Format, extension};
use super::metadata::Metadata;
use super::{crs, gdal_xml, text, world_file};
use anyhow::{Result, anyhow};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SidecarRole {
    /// GDAL's `.aux.xml`, which overrides what the raster says.
    Aux,
    /// Places a raster that has no placement of its own.
    World,
    /// Names the coordinate system of a raster that names none.
    Projection,
    /// A TIFF that is 0 at the voids.
    Mask,
    /// MapInfo's placement, which is not read.
    Tab,
    /// The layout of bare samples, from ENVI or ESRI, which is not read.
    Header,
}

/// The names to look for, in order. The first that exists takes each role.
fn candidates(path: &Path, bytes: &[u8]) -> Vec<(SidecarRole, PathBuf)> {
    let own = extension(path);
    let short: String = own.chars().take(1).chain(own.chars().last()).chain(['w']).collect();
    let long = format!("{own}w");
    let replacing = match Format::of(&own, bytes, false) {
        Some(Format::Tiff | Format::Png | Format::Jpeg | Format::WebP) => vec![
            (SidecarRole::World, short.as_str()),
            (SidecarRole::World, &long),
            (SidecarRole::World, "wld"),
            (SidecarRole::Projection, "prj"),
            (SidecarRole::Tab, "tab"),
        ],
        Some(Format::Ascii) => vec![(SidecarRole::Projection, "prj")],
        Some(Format::Hgt | Format::Exr | Format::Tga) => Vec::new(),
        Some(Format::Raw) => vec![(SidecarRole::Header, "hdr")],
        None if ["bil", "bsq", "flt", "dat", "img"].contains(&own.as_str()) => {
            vec![(SidecarRole::Header, "hdr")]
        }
        None => return Vec::new(),
    };
    let mut names = vec![
        (SidecarRole::Aux, path.with_added_extension("aux.xml")),
        (SidecarRole::Mask, path.with_added_extension("msk")),
        (SidecarRole::Mask, path.with_added_extension("MSK")),
    ];
    for (role, ending) in replacing {
        names.push((role, path.with_extension(ending)));
        names.push((role, path.with_extension(ending.to_uppercase())));
    }
    names
}

#[derive(Default)]
pub struct Sidecars(BTreeMap<SidecarRole, (PathBuf, Arc<Vec<u8>>)>);

impl Sidecars {
    /// Finds those of the file at `path`, which holds `bytes`. `read` gives `None` for a missing
    /// file. What is not a raster has none.
    pub fn gather(
        path: &Path,
        bytes: &[u8],
        read: impl Fn(&Path) -> Option<Result<Arc<Vec<u8>>>>,
    ) -> Result<Self> {
        let mut found = BTreeMap::new();
        for (role, name) in candidates(path, bytes) {
            if !found.contains_key(&role)
                && let Some(bytes) = read(&name)
            {
                let bytes = bytes.map_err(|error| blame(&name, &error))?;
                found.insert(role, (name, bytes));
            }
        }
        Ok(Self(found))
    }

    pub fn iter(&self) -> impl Iterator<Item = (SidecarRole, &[u8])> {
        self.0.iter().map(|(&role, (_, bytes))| (role, &bytes[..]))
    }

    pub(super) fn has(&self, role: SidecarRole) -> bool {
        self.0.contains_key(&role)
    }

    /// Makes something of one, if it is there. Errors name it.
    pub(super) fn read<T>(
        &self,
        role: SidecarRole,
        parse: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        let found = self.0.get(&role);
        found.map(|(name, bytes)| parse(bytes).map_err(|error| blame(name, &error))).transpose()
    }

    pub(super) fn aux(&self) -> Result<Metadata> {
        Ok(self
            .read(SidecarRole::Aux, |bytes| gdal_xml::aux_file(&text::decode(bytes)))?
            .unwrap_or_default())
    }

    /// Adds the placement and the coordinate system, where they are lacking.
    pub(super) fn complete(&self, metadata: &mut Metadata) -> Result<()> {
        if metadata.placement.is_none() {
            metadata.placement =
                self.read(SidecarRole::World, |bytes| world_file::parse(&text::decode(bytes)))?;
        }
        if metadata.placement.is_some() && metadata.crs.is_none() {
            metadata.crs = self
                .read(SidecarRole::Projection, |bytes| crs::from_text(&text::decode(bytes)))?
                .flatten();
        }
        Ok(())
    }

    /// What is there and would place the raster, but is not read.
    pub(super) fn unread(&self) -> impl Iterator<Item = String> {
        // Other formats have these extensions too.
        let kinds = [(SidecarRole::Tab, ".tab", "raster"), (SidecarRole::Header, ".hdr", "byte")];
        kinds.into_iter().filter_map(|(role, ending, keyword)| {
            let bytes = &self.0.get(&role)?.1;
            let start = text::decode(&bytes[..bytes.len().min(2048)]).to_lowercase();
            (start.contains(keyword) && !start.starts_with("#?")).then(|| {
                format!(
                    "has a {ending} file beside it, which is not read; to apply that, convert it with `gdal_translate IN OUT.tif`"
                )
            })
        })
    }
}

fn blame(name: &Path, error: &anyhow::Error) -> anyhow::Error {
    anyhow!("has {} beside it, which {error:#}", name.file_name().unwrap_or_default().display())
}
