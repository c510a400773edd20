//! `heightmap.splat`.

use super::colormap::read_channel;
use super::raster_file::MapTarget;
use super::tiles::{File, MapSource, MapTile, Need, Overlap};
use crate::base::geometry::Material;
use crate::base::math::color::to_byte;
use crate::base::raster::{Channel, Draped, Picture};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Either, ListOr, RasterPath};
use crate::recipe::{Files, materials};
use crate::terrain::field::{Splat, SplatLayer};
use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

pub type SplatKey = ListOr<Vec<SplatKeys>, SplatKeys>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SplatKeys {
    /// A picture of any size, or its tiles. It is placed as a snow map is.
    #[serde(rename = "path")]
    _path: RasterPath,
    /// For tiles: the pixels that neighbours share. Default: 1 if their edges agree, or else 0.
    #[serde(rename = "overlap")]
    _overlap: Option<Overlap>,
    /// For tiles: `{y}` runs north. Default false.
    #[serde(rename = "flip_tiles")]
    _flip_tiles: Option<bool>,
    /// The materials that red, green, blue and alpha weigh, in that order. `""` skips a channel.
    #[schemars(length(min = 1, max = 4))]
    materials: Vec<String>,
}

pub fn lower(
    at: &Cursor,
    files: &dyn Files,
    site: &MapTarget,
    known: &[Material],
    warnings: &mut Vec<String>,
) -> Result<Splat> {
    let pictures: Vec<(Cursor, SplatKeys)> = match at.decode::<SplatKey>()? {
        Either::First(list) => at.items().zip(list).collect(),
        Either::Second(keys) => vec![(at.clone(), keys)],
    };
    let mut splat = Splat::default();
    for (at, keys) in pictures {
        let names = at.key("materials");
        if !(1..=4).contains(&keys.materials.len()) {
            return Err(names.error("must name 1 to 4 materials, one a channel; for more, make `splat` a list of pictures"));
        }
        let used = keys
            .materials
            .iter()
            .zip(names.items())
            .enumerate()
            .filter(|(_, (name, _))| !name.is_empty());
        let used = used.map(|(lane, (name, key))| Ok((lane, materials::find(&key, name, known)?)));
        let used = used.collect::<Result<Vec<_>>>()?;
        let source = MapSource::open(&at, files, move |file| decode(&file, &keys.materials))?;
        let (Draped { raster, drape }, found) =
            site.drape(&at, source, |_| Need::Nothing, warnings)?;
        splat.0.extend(used.into_iter().map(|(lane, material)| {
            let weights = Draped { raster: raster.map(move |pixel| pixel[lane]), drape };
            SplatLayer { material, weights, is_on_top: false }
        }));
        if found.range.1 == 0.0 {
            warnings.push(format!("the {} file weighs nothing anywhere, so the ground keeps its own materials; check its channels", at.path()));
        }
    }
    Ok(splat)
}

/// The weights of the channels that have names.
fn decode(file: &File, names: &[String]) -> Result<MapTile<[u8; 4]>> {
    let mut about = read_channel(file, Channel::R)?;
    let mut pixels = Picture::try_zeroed(about.values.width, about.values.height)?;
    let mut most = 0;
    let channels = [Channel::R, Channel::G, Channel::B, Channel::A];
    for (lane, (name, channel)) in
        names.iter().zip(channels).enumerate().filter(|(_, (name, _))| !name.is_empty())
    {
        ensure!(
            channel != Channel::A || about.has_alpha,
            "has no alpha to weigh {name:?}; save it as RGBA, or name three materials"
        );
        let values =
            if lane == 0 { about.values.take() } else { read_channel(file, channel)?.values };
        for (pixel, value) in pixels.values.iter_mut().zip(values.values) {
            // A void is NaN, which weighs nothing.
            pixel[lane] = to_byte(value / about.scale[1] as f32);
            most = most.max(pixel[lane]);
        }
    }
    about.values.take();
    about.warnings.clear();
    Ok(MapTile { about, pixels, range: (0.0, most.into()) })
}
