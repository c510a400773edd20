//! `heightmap.splat`.

use super::raster_file::{Site, sidecars};
use super::{Files, materials, read_as};
use crate::field::{Splat, SplatLayer};
use crate::formats::heights::{self, Purpose, Reading};
use crate::geometry::Material;
use crate::math::color::to_byte;
use crate::raster::Channel;
use crate::syntax::Cursor;
use crate::syntax::values::{Either, FilePath, ListOr};
use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

pub type SplatKey = ListOr<Vec<SplatKeys>, SplatKeys>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SplatKeys {
    /// A picture of any size, placed as a snow map is.
    #[serde(rename = "path")]
    _path: FilePath,
    /// The materials that red, green, blue and alpha weigh, in that order. `""` skips a channel.
    #[schemars(length(min = 1, max = 4))]
    materials: Vec<String>,
}

pub fn lower(
    at: &Cursor,
    files: &dyn Files,
    site: &Site,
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
        let mut is_blank = true;
        let channels = [Channel::R, Channel::G, Channel::B, Channel::A];
        for ((name, key), channel) in keys
            .materials
            .iter()
            .zip(names.items())
            .zip(channels)
            .filter(|((name, _), _)| !name.is_empty())
        {
            let material = materials::find(&key, name, known)?;
            let samples = read_as(&at, files, |path, bytes| {
                let sidecars = sidecars(path, bytes, files)?;
                let read = |channel: Channel| {
                    let reading = Reading {
                        purpose: Purpose::Colour,
                        channel: Some(channel),
                        ..Reading::default()
                    };
                    heights::decode(path, bytes, &sidecars, &reading)
                };
                ensure!(
                    channel != Channel::A || read(Channel::R)?.has_alpha,
                    "has no alpha to weigh {name:?}; save it as RGBA, or name three materials"
                );
                read(channel)
            })?;
            // A void is NaN, which weighs nothing.
            let weights = samples.values.map(|value| to_byte(value / samples.scale[1] as f32));
            is_blank &= weights.values.iter().all(|&weight| weight == 0);
            let weights = site.drape(&at, weights, samples.georeference.as_ref(), warnings)?;
            splat.0.push(SplatLayer { material, weights, is_on_top: false });
        }
        if is_blank {
            warnings.push(format!("the {} file weighs nothing anywhere, so the ground keeps its own materials; check its channels", at.path()));
        }
    }
    Ok(splat)
}
