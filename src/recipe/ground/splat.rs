//! `heightmap.splat`.

use super::colormap::{ALPHA, read_channel};
use super::raster_file::{MapTarget, RawKeys};
use super::tiles::{File, Found, MapSource, MapTile, Need, Overlap};
use crate::base::geometry::Material;
use crate::base::math::Seed;
use crate::base::math::color::to_byte;
use crate::base::raster::{Channel, Draped, Picture};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Deferred, Either, ListOr, RasterPath};
use crate::recipe::{Files, materials};
use crate::scatter::{Formula, ground_rule};
use crate::terrain::field::{Splat, SplatLayer, Terrain, ruled_weights};
use anyhow::{Result, ensure};
use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

pub type SplatKey = ListOr<Vec<Deferred<EntryKeys>>, Deferred<EntryKeys>>;

/// A picture of weights, or a rule for one material.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only the schema reads it")]
pub enum EntryKeys {
    Picture(SplatKeys),
    Rule(RuleKeys),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleKeys {
    /// The material's name.
    material: String,
    /// An expression over `x`, `z`, `height`, `slope`, `aspect` and `noise(wavelength)`. A number is the weight, and `true` is 1.
    #[serde(rename = "where")]
    _rule: Formula,
}

/// What the rules of a splat are worked out with.
pub struct RuleSite<'a> {
    pub params: Cursor<'a>,
    pub origin: DVec2,
    pub seed: Seed,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SplatKeys {
    /// A picture of any size, or its tiles. It is placed as a snow map is.
    #[serde(rename = "path")]
    _path: RasterPath,
    /// For tiles: the pixels that neighbours share. Default: what their pixels show.
    #[serde(rename = "overlap")]
    _overlap: Option<Overlap>,
    /// For tiles: `{y}` runs north. Default: what their pixels show.
    #[serde(rename = "flip_tiles")]
    _flip_tiles: Option<bool>,
    /// The layout of a file without a header. Default: inferred.
    raw: Option<RawKeys>,
    /// The materials that red, green, blue and alpha weigh, in that order. `""` skips a channel.
    #[schemars(length(min = 1, max = 4))]
    materials: Vec<String>,
}

pub fn lower(
    at: &Cursor,
    files: &dyn Files,
    site: &MapTarget,
    rules: &RuleSite,
    known: &[Material],
    warnings: &mut Vec<String>,
) -> Result<Splat> {
    let entries = match at.decode::<SplatKey>()? {
        Either::First(_) => at.items().collect(),
        Either::Second(_) => vec![at.clone()],
    };
    let mut splat = Splat::default();
    for at in entries {
        let has = |key: &str| at.key(key).node().is_some();
        if has("where") || (has("material") && !has("path")) {
            splat.0.extend(by_rule(&at, site.terrain, rules, known)?);
            continue;
        }
        let keys: SplatKeys = at.decode()?;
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
        let mut used = used.collect::<Result<Vec<_>>>()?;
        let weighs_alpha = used.iter().any(|(lane, _)| *lane == ALPHA);
        // A farther tile may yet show that alpha varies.
        let need = |found: &Found| {
            if weighs_alpha && is_opaque(found) { Need::EveryTile } else { Need::Nothing }
        };
        let source = MapSource::open(&at, files, move |file| decode(&file, &keys))?;
        let (Draped { raster, drape }, found) = site.drape(&at, source, need, warnings)?;
        let has_colour = found.extremes[1].truncate().max_element() > 0.0;
        used.retain(|(lane, _)| !(*lane == ALPHA && is_opaque(&found) && has_colour));
        splat.0.extend(used.into_iter().map(|(lane, material)| {
            let weights = Draped { raster: raster.map(move |pixel| pixel[lane]), drape };
            SplatLayer { material, weights, is_on_top: false }
        }));
        if found.extremes[1].max_element() <= 0.0 {
            warnings.push(format!("the {} file weighs nothing anywhere, so the ground keeps its own materials; check its channels", at.path()));
        }
    }
    Ok(splat)
}

fn by_rule(
    at: &Cursor,
    terrain: &Terrain,
    site: &RuleSite,
    known: &[Material],
) -> Result<Option<SplatLayer>> {
    let keys: RuleKeys = at.decode()?;
    let material = materials::find(&at.key("material"), &keys.material, known)?;
    let rule = ground_rule(&at.key("where"), &site.params, site.seed)?;
    let origin = site.origin;
    Ok(terrain.ground.as_ref().map(|ground| {
        let weights = ruled_weights(ground, terrain.lattice.spacing, move |place, plane| {
            rule(place + origin, plane)
        });
        SplatLayer { material, weights, is_on_top: false }
    }))
}

/// Paint programs add such an alpha to any picture, and it is then no weight.
fn is_opaque(found: &Found) -> bool {
    found.extremes[0][ALPHA] >= 255.0
}

/// The weights of the channels that have names.
fn decode(file: &File, keys: &SplatKeys) -> Result<MapTile<[u8; 4]>> {
    let names = &keys.materials;
    let is_named = |lane: usize| names.get(lane).is_some_and(|name| !name.is_empty());
    let mut about = read_channel(file, keys.raw, Channel::R)?;
    ensure!(
        !is_named(ALPHA) || about.has_alpha,
        "has no alpha to weigh {:?}; save it as RGBA, or name three materials",
        names[ALPHA]
    );
    let may_be_clear = about.has_alpha && names.len() <= ALPHA;
    let mut pixels = Picture::try_zeroed(about.values.width, about.values.height)?;
    let channels = [Channel::R, Channel::G, Channel::B, Channel::A].into_iter().enumerate();
    for (lane, channel) in channels.filter(|(lane, _)| may_be_clear || is_named(*lane)) {
        let values = if lane == 0 {
            about.values.take()
        } else {
            read_channel(file, keys.raw, channel)?.values
        };
        for (pixel, value) in pixels.values.iter_mut().zip(values.values) {
            // A void is NaN, which weighs nothing.
            pixel[lane] = to_byte(value / about.scale[1] as f32);
        }
    }
    if may_be_clear {
        let is_paint = !is_four_weights(&pixels);
        for pixel in &mut pixels.values {
            let shown = if is_paint { f32::from(pixel[ALPHA]) / 255.0 } else { 1.0 };
            let weight = |lane: usize| to_byte(f32::from(pixel[lane]) / 255.0 * shown);
            *pixel = std::array::from_fn(|lane| if is_named(lane) { weight(lane) } else { 0 });
        }
    }
    about.values.take();
    about.warnings.clear();
    Ok(MapTile { about, pixels })
}

/// Whether alpha is a fourth weight, and no transparency: the four never come to much over white.
fn is_four_weights(picture: &Picture) -> bool {
    /// Each weight was rounded, and may have been resampled, on its own.
    const MOST: u16 = 270;
    picture.values.iter().all(|pixel| pixel.iter().copied().map(u16::from).sum::<u16>() <= MOST)
}
