//! The `heightmap` section.

use super::cliffs::CliffKeys;
use super::colormap::ColormapKeys;
use super::doubts;
use super::raster_file::{self, NoDataKey, RawKeys};
use super::scope::ReadScope;
use super::splat::SplatKey;
use super::tiles::{File, Found, MapSource, MapTile, Need, Overlap};
use crate::base::raster::{Channel, Pixels, Rect, defects, smoothing, voids};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::BoolOr;
use crate::base::syntax::values::{
    Deferred, Either, ListOr, Number, PathOr, Positive, RasterPath, TextOr,
};
use crate::read::heights::{Doubt, Encoding, Georeference, NoData, Reading, Samples};
use crate::recipe::Files;
use crate::terrain::field::{ColumnRect, Ground};
use anyhow::{Result, anyhow};
use glam::DVec2;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

/// Without a `range`, white is this share of the longer side high.
const DEFAULT_RELIEF: f64 = 1.0 / 8.0;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HeightmapKeys {
    /// The file of heights: PNG, TIFF, GeoTIFF, OpenEXR, RAW, ASCII grid, SRTM tile, JPEG, TGA or WebP. For
    /// tiles: a `.vrt`, a path with `{x}` and `{y}`, or a glob or list of georeferenced files.
    #[serde(rename = "path")]
    _path: Option<RasterPath>,
    /// For tiles: the pixels that neighbours share. Default: what their pixels show.
    #[serde(rename = "overlap")]
    _overlap: Option<Overlap>,
    /// For tiles: `{y}` runs north. Default: what their pixels show.
    #[serde(rename = "flip_tiles")]
    _flip_tiles: Option<bool>,
    /// Metres between pixels: a number, or `[x, z]`. Default: the file's own, or else 1.
    pixel_size: Option<ListOr<[Positive; 2], Positive>>,
    /// World X and Z of the first pixel, or `center`. Default `[0, 0]`.
    origin: Option<TextOr<OriginKey, [Number; 2]>>,
    /// The source height that lands at Y = 0, or `min`. Default 0.
    base: Option<TextOr<BaseKey, Number>>,
    /// Multiplies heights above the base. Default 1.
    exaggerate: Option<Positive>,
    /// The heights of black and white, in metres. Files that hold metres need none.
    range: Option<[Number; 2]>,
    /// How colours stand for heights. Default `gray`.
    encoding: Option<Encoding>,
    /// Removes the terraces of coarse input, moving no pixel by over half a level. Default false.
    smooth: Option<bool>,
    /// Turns steep ground into bedded rock, with ledges. Default `false`.
    #[serde(rename = "cliffs")]
    _cliffs: Option<Deferred<BoolOr<CliffKeys>>>,
    /// A picture draped over the ground in place of its material colours. Snow lies over it.
    #[serde(rename = "colormap")]
    _colormap: Option<PathOr<ColormapKeys>>,
    /// A picture whose channels weigh up to four materials on the ground, or a list of them.
    #[serde(rename = "splat")]
    _splat: Option<Deferred<SplatKey>>,
    /// The channel that holds the heights: `r`, `g`, `b`, `a`, or a name in an OpenEXR file. Gray
    /// pictures need none.
    channel: Option<Channel>,
    /// The stored value that means a void, or `false` for none. Default: the file's own.
    nodata: Option<NoDataKey>,
    /// What becomes of voids. Default `fill`.
    voids: Option<VoidsKey>,
    /// The layout of a file without a header. Default: inferred.
    raw: Option<RawKeys>,
    /// Rows run south to north. Default false.
    flip_y: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum OriginKey {
    /// The middle of the heightmap lies at X = 0, Z = 0.
    Center,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum BaseKey {
    /// The lowest pixel lies at Y = 0.
    Min,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum VoidsKey {
    /// Fill them smoothly from the heights around.
    Fill,
    /// Leave holes in the ground.
    Hole,
    /// Refuse the file.
    Error,
}

pub struct Heightmap {
    pub ground: Ground,
    /// World X and Z of the first pixel.
    pub origin: DVec2,
    pub georeference: Option<Georeference>,
    /// The columns that the bake reads, if that is not all.
    pub window: Option<ColumnRect>,
}

/// Two stored values, and the metres that they stand for.
#[derive(Clone, Copy)]
struct Scale {
    stored: [f64; 2],
    metres: [f64; 2],
}

impl Scale {
    /// Metres in one stored unit.
    fn slope(self) -> f64 {
        (self.metres[1] - self.metres[0]) / (self.stored[1] - self.stored[0])
    }
}

impl HeightmapKeys {
    pub fn lower(
        self,
        at: &Cursor,
        files: &dyn Files,
        scope: &ReadScope,
        warnings: &mut Vec<String>,
    ) -> Result<Heightmap> {
        let source = MapSource::open(at, files, self.decoder(at)?)?;
        let size @ [width, height] = source.size;
        let georeference = source.georeference.clone();
        if width < 2 || height < 2 {
            return Err(at.error(format_args!(
                "has {width} x {height} pixels, and ground needs at least 2 x 2"
            )));
        }
        let pixel_size = match self.pixel_size {
            Some(Either::First([x, z])) => DVec2::new(x.0, z.0),
            Some(Either::Second(both)) => DVec2::splat(both.0),
            None => georeference.as_ref().map_or(DVec2::ONE, |place| place.pixel_size),
        };
        let extent = DVec2::new((width - 1) as f64, (height - 1) as f64) * pixel_size;
        let origin = match self.origin {
            Some(Either::First(OriginKey::Center)) => -extent / 2.0,
            Some(Either::Second([x, z])) => DVec2::new(x.0, z.0),
            None => DVec2::ZERO,
        };
        let window = scope.window(extent, pixel_size, origin)?;
        let pixels =
            window.map(|(_, corners)| Rect::around(corners.map(|at| at / pixel_size), size));
        let (stored, found) = source.load(at, pixels, self.need(), warnings)?;
        let range = found.range();
        let Found { about: mut samples, voids, .. } = found;

        let scale = self.scale(&samples, extent, warnings);
        let (mut ground, step) = match stored.into_held() {
            Ok(values) => {
                samples.voids = if voids > 0 { voids::tally(&values) } else { None };
                samples.values = values;
                self.repaired(at, &mut samples, scale, pixel_size, warnings)?
            }
            Err(paged) => {
                let metres = self.metres(scale, &|| range);
                let [a, b] = [range.0, range.1].map(metres);
                (Ground::within((a.min(b), a.max(b)), paged.map(metres), pixel_size), samples.step)
            }
        };
        if scope.may_stow() {
            ground.heights = files.stow(ground.heights);
        }
        let step_height = self.step_height(step, scale);
        let is_coarse =
            step > 0.0 && (samples.scale[1] - samples.scale[0]) / f64::from(step) < 257.0;
        if is_coarse && self.smooth.is_none() && ground.range.0 < ground.range.1 {
            warnings.push(format!(
                "the heightmap has only 8-bit steps or coarser, each {step_height:.3} m high, which show as terraces; export 16 bits, or set heightmap.smooth"
            ));
        }
        Ok(Heightmap { ground, origin, georeference, window: window.map(|(columns, _)| columns) })
    }

    /// Reads one file, and refuses it if it leaves a doubt that no key settles.
    fn decoder(&self, at: &Cursor) -> Result<impl Fn(File) -> Result<MapTile<f32>> + use<>> {
        let reading = self.reading(at)?;
        let is_given = |key: &&str| at.key(key).node().is_some();
        let given: Vec<_> =
            ["nodata", "range", "exaggerate", "pixel_size"].into_iter().filter(is_given).collect();
        let span = self.range.map(|[low, high]| high.0 - low.0);
        Ok(move |file: File| {
            let mut samples = file.samples(&reading)?;
            if reading.nodata == NoData::Found {
                let side = samples.values.width.max(samples.values.height) as f64;
                let slope = match span {
                    None if samples.holds_metres => samples.metres_per_unit,
                    _ => {
                        span.unwrap_or(side * DEFAULT_RELIEF)
                            / (samples.scale[1] - samples.scale[0])
                    }
                };
                samples.settle_zero_border(slope.abs());
            }
            let is_open = |doubt: &&Doubt| doubt.keys.iter().all(|key| !given.contains(key));
            match samples.doubts.iter().find(is_open) {
                Some(doubt) => Err(anyhow!("{}", doubt.message)),
                None => Ok(MapTile::of(samples)),
            }
        })
    }

    /// What it takes to give each pixel the height that it would have in one file.
    fn need(&self) -> impl Fn(&Found) -> Need + use<> {
        let is_smoothed = self.smooth == Some(true);
        let is_based = matches!(self.base, Some(Either::First(BaseKey::Min)));
        let is_ranged = self.range.is_some();
        move |found| {
            let may_hold_metres =
                !is_ranged && found.about.step == 0.0 && !found.about.holds_metres;
            if is_smoothed || found.voids > 0 {
                Need::AllAtOnce
            } else if is_based || may_hold_metres {
                Need::EveryTile
            } else {
                Need::Nothing
            }
        }
    }

    /// The ground of a map that is held whole, without its voids and terraces, and its stored step.
    fn repaired(
        &self,
        at: &Cursor,
        samples: &mut Samples,
        scale: Scale,
        pixel_size: DVec2,
        warnings: &mut Vec<String>,
    ) -> Result<(Ground, f32)> {
        let step = self.step(samples);
        let holes = self.settle_voids(at, samples, warnings)?;
        let mut heights = samples.values.take();
        if self.smooth == Some(true) {
            heights =
                smoothing::remove_terraces(&heights, step).map_err(|error| at.error(error))?;
        }
        let metres = self.metres(scale, &|| heights.range());
        heights
            .values
            .par_chunks_mut(1 << 16)
            .for_each(|values| values.iter_mut().for_each(|value| *value = metres(*value)));
        let range = heights.range();
        warnings.extend(doubts::of_ground(
            &heights,
            range,
            pixel_size,
            self.step_height(step, scale),
        ));
        Ok((Ground { holes, ..Ground::within(range, heights.into(), pixel_size) }, step))
    }

    /// The metres in a stored `step`.
    fn step_height(&self, step: f32, scale: Scale) -> f64 {
        f64::from(step) * (scale.slope() * self.exaggerate.map_or(1.0, |factor| factor.0)).abs()
    }

    fn reading(&self, at: &Cursor) -> Result<Reading> {
        let encoding = self.encoding.unwrap_or_default();
        if self.channel.is_some() && encoding != Encoding::Gray {
            return Err(at
                .key("channel")
                .error("cannot go with an `encoding` that reads all three; remove one of them"));
        }
        Ok(Reading {
            channel: self.channel.clone(),
            encoding,
            nodata: raster_file::nodata(at, self.nodata)?,
            raw: self.raw.map(RawKeys::layout),
            flip_y: self.flip_y == Some(true),
            ..Reading::default()
        })
    }

    /// The stored size of one level. Floats have none, unless smoothing must find it.
    fn step(&self, samples: &Samples) -> f32 {
        let found = if samples.scale == [0.0, 65_535.0] {
            defects::widened_step(&samples.values)
        } else if samples.step == 0.0 && self.smooth == Some(true) {
            // Ground of a few flat tiers is not coarse input.
            let (low, high) = samples.values.range();
            defects::smallest_step(&samples.values).filter(|step| step * 8.0 < high - low)
        } else {
            None
        };
        found.unwrap_or(samples.step)
    }

    /// Fills the voids, and returns those that are to be holes.
    fn settle_voids(
        &self,
        at: &Cursor,
        samples: &mut Samples,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Pixels<bool>>> {
        let Some(tally) = samples.voids else { return Ok(None) };
        if tally.count == samples.values.values.len() {
            return Err(at.error("holds nothing but voids; check the file and heightmap.nodata"));
        }
        let mut found = format!("has {}", tally.describe("void"));
        if let Some(sentinel) = samples.sentinels.first() {
            found += &format!(" (taking {sentinel:?} for one, though nothing declares it)");
        }
        match self.voids {
            Some(VoidsKey::Error) => {
                return Err(at.error(format_args!("{found}; repair the file, or set heightmap.voids to `fill` or `hole`")));
            }
            None => warnings.push(format!(
                "the heightmap {found}, now filled in; set heightmap.voids to `fill`, `hole` or `error`"
            )),
            Some(_) => {}
        }
        let holes =
            (self.voids == Some(VoidsKey::Hole)).then(|| samples.values.try_map(f32::is_nan));
        let holes = holes.transpose().map_err(|error| at.error(error))?;
        voids::fill(&mut samples.values).map_err(|error| at.error(error))?;
        Ok(holes.map(Pixels::from))
    }

    fn scale(&self, samples: &Samples, extent: DVec2, warnings: &mut Vec<String>) -> Scale {
        let (stored, metres) = match self.range {
            Some(range) => (samples.scale, range.map(|end| end.0)),
            None if samples.holds_metres => ([0.0, 1.0], [0.0, 1.0].map(|end| samples.metres(end))),
            None => {
                let high = extent.max_element() * DEFAULT_RELIEF;
                warnings.push(format!(
                    "the heightmap holds no scale, so black to white spans 0 to {high} m; set heightmap.range"
                ));
                (samples.scale, [0.0, high])
            }
        };
        Scale { stored, metres }
    }

    /// Turns stored values, which have this `range`, into world Y.
    fn metres(
        &self,
        scale: Scale,
        range: &dyn Fn() -> (f32, f32),
    ) -> impl Fn(f32) -> f32 + Copy + use<> {
        let Scale { stored: [black, white], metres: [low, high] } = scale;
        // Dividing first gives equal heights for equal shades at any bit depth.
        let metres =
            move |value: f32| low + (f64::from(value) - black) / (white - black) * (high - low);
        let base = match self.base {
            Some(Either::First(BaseKey::Min)) => {
                let (least, most) = range();
                metres(least).min(metres(most))
            }
            Some(Either::Second(base)) => base.0,
            None => 0.0,
        };
        let factor = self.exaggerate.map_or(1.0, |factor| factor.0);
        move |value| ((metres(value) - base) * factor) as f32
    }
}
