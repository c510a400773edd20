//! The `snow` section.

use super::Files;
use super::ground::raster_file::{self, MapTarget, NoDataKey, RawKeys};
use super::ground::tiles::{Found, MapSource, MapTile, Need, Overlap};
use super::weather::{self, MeltKeys};
use crate::base::raster::Channel;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{BoolOr, NotNegative, Number, RasterPath};
use crate::read::heights::{Purpose, Reading, Samples};
use crate::terrain::field::{Lattice, Tops};
use crate::terrain::snow::icicles::{IcicleKeys, Icicles};
use crate::terrain::snow::{Snow, Weather, WindKeys};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// Metres. Drifts in surveyed maps stay well under this.
const DEEPEST_LIKELY: f64 = 30.0;

/// Metres.
const FRINGE: f64 = 3.0;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SnowKeys {
    /// A picture of depths, of any size. Without one, snow is `depth` deep everywhere.
    path: Option<RasterPath>,
    /// For tiles: the pixels that neighbours share. Default: what their pixels show.
    #[serde(rename = "overlap")]
    _overlap: Option<Overlap>,
    /// For tiles: `{y}` runs north. Default: what their pixels show.
    #[serde(rename = "flip_tiles")]
    _flip_tiles: Option<bool>,
    /// Metres at white; a factor on `classes` and on files that hold metres. Default 1.
    depth: Option<NotNegative>,
    /// For masks: pixel value to metres, such as `{"100": 0.8}`. Other values are bare.
    classes: Option<BTreeMap<String, NotNegative>>,
    /// `[from, to]`: between these heights, snow grows from nothing to its depth.
    line: Option<[Number; 2]>,
    /// `[from, to]`: between these slopes, in degrees, snow thins to nothing.
    shed: Option<[NotNegative; 2]>,
    /// Scours crests and windward slopes, and builds drifts in the lee of ridges, edits and structures.
    wind: Option<WindKeys>,
    /// The steepest slope that snow rests on, in degrees. The excess runs downhill and piles up.
    slide: Option<Number>,
    /// Metres over which snow fills hollows and rounds bumps. Default 0.
    settle: Option<NotNegative>,
    /// Takes snow in proportion to the direct sun that the ground gets over a day.
    melt: Option<MeltKeys>,
    /// What snow lies on. Default `volume`.
    tops: Option<Tops>,
    /// How it is meshed. Default `merged`.
    surface: Option<SurfaceKey>,
    /// The metres over which separate snow breaks into patches and dust where it ends; 0 for none. Default 3.
    fringe: Option<NotNegative>,
    /// Hang from eaves, brinks and the mouths of caves that have snow over them. Default `false`.
    icicles: Option<BoolOr<IcicleKeys>>,
    /// The channel that holds the depths: `r`, `g`, `b`, `a`, or a name in an OpenEXR file. Gray
    /// pictures, and white on transparent, need none.
    channel: Option<Channel>,
    /// The stored value that means a void, which is bare, or `false` for none. Default: the file's own.
    nodata: Option<NoDataKey>,
    /// The layout of a file without a header. Default: inferred.
    raw: Option<RawKeys>,
    /// Rows run south to north. Default false.
    flip_y: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SurfaceKey {
    /// One solid with the ground.
    Merged,
    /// A surface of its own over the bare solid, in nodes that can be hidden.
    Separate,
}

impl SnowKeys {
    /// The file's factors on `depth`, if there is a file.
    pub fn open(&self, at: &Cursor, files: &dyn Files) -> Result<Option<MapSource<f32>>> {
        if self.path.is_none() {
            let keys = ["classes", "channel", "nodata", "raw", "flip_y", "overlap", "flip_tiles"]
                .map(|key| at.key(key));
            return match keys.iter().find(|key| key.node().is_some()) {
                Some(key) => Err(key.error("describes a file, but there is none; set snow.path")),
                None => Ok(None),
            };
        }
        let reading = Reading {
            purpose: Purpose::Mask,
            channel: self.channel.clone(),
            nodata: raster_file::nodata(at, self.nodata)?,
            raw: self.raw.map(RawKeys::layout),
            flip_y: self.flip_y == Some(true),
            ..Reading::default()
        };
        let classes =
            self.classes.as_ref().map(|given| classes(&at.key("classes"), given)).transpose()?;
        let depth = self.depth.map_or(1.0, |depth| depth.0);
        let source = MapSource::open(at, files, move |file| {
            let mut samples = file.samples(&reading)?;
            match &classes {
                Some(classes) => classify(classes, &mut samples),
                None => {
                    settle_mask(&mut samples, depth);
                    samples.normalise(f32::MAX);
                }
            }
            Ok(MapTile::of(samples))
        });
        source.map(Some)
    }

    pub fn weather(&self, at: &Cursor, lattice: &Lattice) -> Result<Weather> {
        weather::lower(at, self.wind, self.slide, self.settle, self.melt, lattice)
    }

    /// Refuses values that may be metres, classes or shades, unless a key says which. Returns any warning.
    fn check_depths(&self, at: &Cursor, found: &Found) -> Result<Option<String>> {
        let depths = &found.about;
        let peak = f64::from(found.range().1.max(0.0));
        if let Some(classes) = &self.classes {
            let is_unused = peak == 0.0 && classes.values().all(|depth| depth.0 > 0.0);
            return Ok(is_unused.then(|| "no pixel has a value in snow.classes, so there is no snow; `snowbake inspect` shows the file's range".into()));
        }
        // Nobody surveys snow in whole metres.
        let is_whole = f64::from(depths.step) * depths.metres_per_unit >= 1.0;
        match self.depth {
            _ if !depths.holds_metres => Ok(None),
            None if peak > DEEPEST_LIKELY || (is_whole && peak > 1.0) => Err(at.error(format_args!(
                "has values of up to {peak:.0}, which as metres would lay up to {peak:.0} m of snow; if it is a mask, set snow.classes, such as {{\"{peak:.0}\": 0.8}}, or else set snow.depth to the metres in one unit, which may be 1"
            ))),
            depth => {
                let deepest = peak * depth.map_or(1.0, |depth| depth.0);
                Ok((deepest > DEEPEST_LIKELY).then(|| {
                    format!("snow.depth multiplies the file's values, which lays up to {deepest:.0} m of snow; if it is a mask, set snow.classes")
                }))
            }
        }
    }

    /// `depths` are what [`Self::open`] gave.
    pub fn lower(
        self,
        at: &Cursor,
        depths: Option<MapSource<f32>>,
        site: &MapTarget,
        warnings: &mut Vec<String>,
    ) -> Result<Snow> {
        let mut snow = Snow::uniform(self.depth.map_or(1.0, |depth| depth.0 as f32));
        snow.is_separate = matches!(self.surface, Some(SurfaceKey::Separate));
        snow.line = self.line.map(|ends| ends.map(|end| end.0 as f32));
        snow.shed = self.shed.map(|ends| ends.map(|end| end.0 as f32));
        for (key, ends) in [("line", snow.line), ("shed", snow.shed)] {
            if let Some([from, to]) = ends.filter(|[from, to]| from > to) {
                return Err(at
                    .key(key)
                    .error(format_args!("must rise, but goes from {from} to {to}; swap them")));
            }
        }
        snow.fringe = self.fringe(at, snow.is_separate, site.terrain.lattice.cell)? as f32;
        snow.weather = self.weather(at, &site.terrain.lattice)?;
        snow.tops = self.tops.unwrap_or(snow.tops);
        if snow.tops == Tops::Heightmap && site.terrain.ground.is_none() {
            return Err(at
                .key("tops")
                .error("is `heightmap`, but the level has none; use `volume`"));
        }
        if let Some(source) = depths {
            let plain = snow.clone();
            let need = move |found: &Found| {
                let is_thin =
                    Snow { map_peak: found.range().1.max(0.0), ..plain.clone() }.is_all_thin();
                if is_thin { Need::EveryTile } else { Need::Nothing }
            };
            let (mut map, found) = site.drape(at, source, need, warnings)?;
            warnings.extend(self.check_depths(at, &found)?);
            map.raster = map.raster.without_voids();
            snow.map_peak = found.range().1.max(0.0);
            snow.map = Some(map);
        }
        snow.icicles = Icicles::of(self.icicles, snow.depth);
        Ok(snow)
    }

    fn fringe(&self, at: &Cursor, is_separate: bool, cell: f64) -> Result<f64> {
        let most = Snow::MAX_FRINGE * cell;
        match self.fringe.map(|width| width.0) {
            None => Ok(if is_separate { FRINGE.min(most) } else { 0.0 }),
            Some(width) if width > 0.0 && !is_separate => Err(at
                .key("fringe")
                .error("is for separate snow; set snow.surface to `separate`, or remove it")),
            Some(width) if width > most => Err(at.key("fringe").error(format_args!(
                "may be at most {} cells, which is {most} m here; lower it",
                Snow::MAX_FRINGE
            ))),
            Some(width) => Ok(width),
        }
    }
}

/// Each stored value, with its metres.
fn classes(at: &Cursor, classes: &BTreeMap<String, NotNegative>) -> Result<Vec<(f32, f32)>> {
    let class = |(key, depth): (&String, &NotNegative)| match key.trim().parse::<f32>() {
        Ok(value) if value.is_finite() => Ok((value, depth.0 as f32)),
        _ => Err(at
            .key(key)
            .error("is not a pixel value; write a number in quotes, such as \"100\"")),
    };
    classes.iter().map(class).collect()
}

/// Whole numbers that are all black or white are a mask, though a georeference makes them metres, unless
/// `depth` scales them to a likely snow.
fn settle_mask(samples: &mut Samples, depth: f64) {
    let is_plain =
        samples.step == 1.0 && [samples.metres_per_unit, samples.metres_at_zero] == [1.0, 0.0];
    let is_white = |&white: &f64| {
        let is_either = |&value: &f32| value.is_nan() || value == 0.0 || f64::from(value) == white;
        white * depth > DEEPEST_LIKELY && samples.values.values.iter().all(is_either)
    };
    let mut whites =
        [255.0, samples.scale[1]].into_iter().filter(|_| is_plain && samples.holds_metres);
    if let Some(white) = whites.find(is_white) {
        samples.holds_metres = false;
        let stretch = (samples.scale[1] / white) as f32;
        samples.values.values.iter_mut().for_each(|value| *value *= stretch);
    }
}

fn classify(classes: &[(f32, f32)], samples: &mut Samples) {
    for value in samples.values.values.iter_mut().filter(|value| !value.is_nan()) {
        *value = classes.iter().find(|(class, _)| class == value).map_or(0.0, |&(_, depth)| depth);
    }
}
