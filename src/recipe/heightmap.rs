//! The `heightmap` section.

use super::Files;
use super::raster_file::{RawKeys, load};
use super::splat::SplatKey;
use crate::field::Ground;
use crate::formats::heights::{Encoding, Georeference, Reading, Samples};
use crate::raster::{Channel, Raster, defects, smoothing, voids};
use crate::syntax::Cursor;
use crate::syntax::values::{
    Deferred, Either, FileKeys, FilePath, ListOr, Number, PathOr, Positive, TextOr,
};
use anyhow::Result;
use glam::DVec2;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;

/// Ground is nearly flat if its relief is under this share of its longer side.
const FLAT: f64 = 1e-3;
/// Ground is unlike any terrain if half of it has this rise over run (72°), or if its relief is this
/// many times its longer side.
const STEEP: f64 = 3.0;
/// Metres. Wider ground is unlike any level.
const WIDE: f64 = 1e6;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HeightmapKeys {
    /// The file of heights: PNG, TIFF, GeoTIFF, OpenEXR, RAW, ASCII grid, SRTM tile, JPEG or TGA.
    #[serde(rename = "path")]
    _path: Option<FilePath>,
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
    /// A picture draped over the ground in place of its material colours. Snow lies over it.
    #[serde(rename = "colormap")]
    _colormap: Option<PathOr<FileKeys>>,
    /// A picture whose channels weigh up to four materials on the ground, or a list of them.
    #[serde(rename = "splat")]
    _splat: Option<Deferred<SplatKey>>,
    /// The channel that holds the heights: `r`, `g`, `b`, `a`, or a name in an OpenEXR file. Gray
    /// pictures need none.
    channel: Option<Channel>,
    /// The stored value that means a void. Default: the file's own.
    nodata: Option<f64>,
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
        warnings: &mut Vec<String>,
    ) -> Result<Heightmap> {
        let mut samples = load(at, files, &self.reading(at)?, warnings)?;
        let Raster { width, height, .. } = samples.values;
        if width < 2 || height < 2 {
            return Err(at.error(format_args!(
                "has {width} x {height} pixels, and ground needs at least 2 x 2"
            )));
        }
        let pixel_size = match self.pixel_size {
            Some(Either::First([x, z])) => DVec2::new(x.0, z.0),
            Some(Either::Second(both)) => DVec2::splat(both.0),
            None => samples.georeference.as_ref().map_or(DVec2::ONE, |place| place.pixel_size),
        };
        let extent = DVec2::new((width - 1) as f64, (height - 1) as f64) * pixel_size;
        let step = self.step(&samples);
        let scale = self.scale(&samples, extent, warnings);
        let border =
            self.nodata.is_none().then(|| samples.zero_border(scale.slope().abs())).flatten();
        let doubt =
            samples.unit_doubt.take().filter(|_| self.range.is_none() && self.exaggerate.is_none());
        warnings
            .extend(border.into_iter().chain(doubt).map(|doubt| format!("the heightmap {doubt}")));
        let holes = self.settle_voids(at, &mut samples, warnings)?;
        if self.smooth == Some(true) {
            samples.values = smoothing::remove_terraces(&samples.values, step)
                .map_err(|error| at.error(error))?;
        }
        let step_height = f64::from(step) * self.make_metres(&mut samples, scale).abs();
        let is_coarse =
            step > 0.0 && (samples.scale[1] - samples.scale[0]) / f64::from(step) < 257.0;

        let ground = Ground { holes, ..Ground::new(samples.values, pixel_size) };
        if is_coarse && self.smooth.is_none() && ground.range.0 < ground.range.1 {
            warnings.push(format!(
                "the heightmap has only 8-bit steps or coarser, each {step_height:.3} m high, which show as terraces; export 16 bits, or set heightmap.smooth"
            ));
        }
        warn_of_defects(&ground, step_height, warnings);
        let origin = match self.origin {
            Some(Either::First(OriginKey::Center)) => -extent / 2.0,
            Some(Either::Second([x, z])) => DVec2::new(x.0, z.0),
            None => DVec2::ZERO,
        };
        Ok(Heightmap { ground, origin, georeference: samples.georeference })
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
            nodata: self.nodata,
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
    ) -> Result<Option<Arc<Raster<bool>>>> {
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
        Ok(holes.map(Arc::new))
    }

    fn scale(&self, samples: &Samples, extent: DVec2, warnings: &mut Vec<String>) -> Scale {
        let (stored, metres) = match self.range {
            Some(range) => (samples.scale, range.map(|end| end.0)),
            None if samples.holds_metres => ([0.0, 1.0], [0.0, 1.0].map(|end| samples.metres(end))),
            None => {
                let high = extent.max_element() / 8.0;
                warnings.push(format!(
                    "the heightmap holds no scale, so black to white spans 0 to {high} m; set heightmap.range"
                ));
                (samples.scale, [0.0, high])
            }
        };
        Scale { stored, metres }
    }

    /// Turns stored values into world Y, and returns the metres in one stored unit.
    fn make_metres(&self, samples: &mut Samples, scale: Scale) -> f64 {
        let Scale { stored: [black, white], metres: [low, high] } = scale;
        // Dividing first gives equal heights for equal shades at any bit depth.
        let metres = |value: f32| low + (f64::from(value) - black) / (white - black) * (high - low);
        let base = match self.base {
            Some(Either::First(BaseKey::Min)) => {
                let (least, most) = samples.values.range();
                metres(least).min(metres(most))
            }
            Some(Either::Second(base)) => base.0,
            None => 0.0,
        };
        let factor = self.exaggerate.map_or(1.0, |factor| factor.0);
        samples.values.values.par_chunks_mut(1 << 16).for_each(|values| {
            values.iter_mut().for_each(|value| *value = ((metres(*value) - base) * factor) as f32);
        });
        scale.slope() * factor
    }
}

/// `step_height` is the height of one stored step, in metres.
fn warn_of_defects(ground: &Ground, step_height: f64, warnings: &mut Vec<String>) {
    // Anything gentler than 45°, or within a few steps of rounding, could be real ground.
    let least = ground.pixel_size.max_element().max(4.0 * step_height);
    let lone = defects::spikes_and_pits(&ground.heights, least as f32);
    for (tally, noun) in lone.into_iter().zip(["lone spike", "lone pit"]) {
        warnings.extend(tally.map(|tally| {
            format!(
                "the heightmap has {}; repair the file, or set heightmap.nodata if that value means a void",
                tally.describe(noun)
            )
        }));
    }
    let relief = f64::from(ground.range.1 - ground.range.0);
    let side = ground.extent().max_element();
    if relief < side * FLAT {
        warnings.push(format!(
            "the ground is nearly flat: it rises {relief:.3} m in {side:.0} m; check heightmap.range and heightmap.pixel_size, or set heightmap.exaggerate"
        ));
    }
    let slope = f64::from(defects::typical_slope(&ground.heights, ground.pixel_size));
    if slope.max(relief / side) > STEEP {
        warnings.push(format!(
            "the ground is far steeper than any terrain: it rises {relief:.0} m in {side:.3} m, mostly at {:.0} degrees; check heightmap.pixel_size, heightmap.range and heightmap.exaggerate",
            libm::atan(slope).to_degrees()
        ));
    }
    if side > WIDE {
        warnings.push(format!(
            "the ground is {:.0} km across, far wider than any level; check heightmap.pixel_size",
            side / 1000.0
        ));
    }
}
