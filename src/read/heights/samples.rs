//! What a reader gives.

use super::crs::units;
use super::metadata::{Band, Metadata};
use super::text::excerpt;
use super::{Encoding, Georeference, NoData, Purpose, RawLayout, Reading};
use crate::base::raster::{Raster, Tally, defects, voids};
use anyhow::{Result, ensure};

pub const MAX_SIDE: usize = 16_385;
/// Resampling and erosion push floats of 0 to 1 past their ends, by up to this much.
const OVERSHOOT: f32 = 0.1;

/// Something that a heightmap leaves open, and that would spoil the level if it were guessed wrongly.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// It carries on from the file's name, and ends in the remedy.
    pub message: String,
    /// Any of these keys of `heightmap` settles it.
    pub keys: &'static [&'static str],
}

/// One value a pixel, with row 0 to the north.
#[derive(Clone, Debug)]
pub struct Samples {
    /// NaN marks a void.
    pub values: Raster<f32>,
    /// Such as "PNG, 16-bit gray".
    pub format: String,
    /// The values of black and white.
    pub scale: [f64; 2],
    /// The gap between neighbouring values that the format can hold; 0 for floats.
    pub step: f32,
    pub holds_metres: bool,
    /// Where it holds metres: those in one stored unit, and those of a stored 0.
    pub metres_per_unit: f64,
    pub metres_at_zero: f64,
    pub doubts: Vec<Doubt>,
    pub has_alpha: bool,
    pub georeference: Option<Georeference>,
    /// The value that the file or the recipe declares to be a void.
    pub nodata: Option<f32>,
    /// Values that were taken for voids though nothing declared them.
    pub sentinels: Vec<f32>,
    pub voids: Option<Tally>,
    pub raw: Option<RawLayout>,
    pub warnings: Vec<String>,
    /// What the reader found, and the band that it read. [`Self::interpret`] applies them.
    pub(super) metadata: Metadata,
    pub(super) band: usize,
}

impl Samples {
    /// `white` is the greatest value of a whole-number type, and `None` for floats.
    pub(super) fn new(values: Raster<f32>, format: String, white: Option<f64>) -> Self {
        Self {
            values,
            format,
            scale: [0.0, white.unwrap_or(1.0)],
            step: if white.is_some() { 1.0 } else { 0.0 },
            holds_metres: false,
            metres_per_unit: 1.0,
            metres_at_zero: 0.0,
            doubts: Vec::new(),
            has_alpha: false,
            georeference: None,
            nodata: None,
            sentinels: Vec::new(),
            voids: None,
            raw: None,
            warnings: Vec::new(),
            metadata: Metadata::default(),
            band: 0,
        }
    }

    /// Takes in what another tile of the same map says of itself.
    pub fn join(&mut self, other: Self) {
        // Floats of low ground could be shades, until some higher ones are seen.
        if other.holds_metres && !self.holds_metres {
            self.holds_metres = true;
            self.metres_per_unit = other.metres_per_unit;
            self.metres_at_zero = other.metres_at_zero;
        }
        if self.doubts.is_empty() {
            self.doubts = other.doubts;
        }
        if self.sentinels.is_empty() {
            self.sentinels = other.sentinels;
        }
        for warning in other.warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// What a stored value stands for: metres, if the file holds them.
    pub fn metres(&self, value: f32) -> f64 {
        f64::from(value) * self.metres_per_unit + self.metres_at_zero
    }

    /// Turns stored values into metres, or else into shares of white, from 0 to `most`.
    pub fn normalise(&mut self, most: f32) {
        let one =
            if self.holds_metres { self.metres_per_unit.recip() } else { self.scale[1] } as f32;
        let offset = self.metres_at_zero as f32;
        for value in &mut self.values.values {
            *value = (*value / one + offset).clamp(0.0, most);
        }
    }

    /// Notes a fault that only a heightmap's keys can settle. In any other map, it is a warning.
    pub(super) fn doubt(&mut self, purpose: Purpose, fault: &str, keys: &'static [&'static str]) {
        match purpose {
            Purpose::Heights => {
                let message = format!("{fault}, or set heightmap.{}", keys[0]);
                self.doubts.push(Doubt { message, keys });
            }
            _ => self.warnings.push(fault.into()),
        }
    }

    /// Looks for zeros that pad the ground, as a reprojection leaves them. They become voids if they can be
    /// nothing else, and a doubt if they may be a sea. `metres_per_unit` is the height of a stored 1.
    pub fn settle_zero_border(&mut self, metres_per_unit: f64) {
        /// A lower cliff could be any coast, or a quay.
        const DOUBTFUL_METRES: f64 = 20.0;
        /// No coast is this high all round.
        const CERTAIN_METRES: f64 = 100.0;
        let least = ((DOUBTFUL_METRES / metres_per_unit) as f32).max(4.0 * self.step);
        let Some(border) = defects::zero_border(&self.values, least) else { return };
        if self.holds_metres && f64::from(border.lowest) * metres_per_unit > CERTAIN_METRES {
            voids::mark(&mut self.values, 0.0);
            self.sentinels.push(0.0);
            self.voids = voids::tally(&self.values);
            return;
        }
        let message = format!(
            "has a border of zeros ({}) at a cliff of about {:.0} m; set heightmap.nodata to 0 if they are voids, or to false if they are ground",
            border.zeros.describe("zero"),
            f64::from(border.mean) * metres_per_unit
        );
        self.doubts.push(Doubt { message, keys: &["nodata"] });
    }

    /// Places the raster north up, turns every kind of void into NaN, and settles the unit.
    pub(super) fn interpret(&mut self, reading: &Reading) -> Result<()> {
        let Metadata { placement, crs, vertical_unit, mut bands, has_control_points } =
            std::mem::take(&mut self.metadata);
        let Raster { width, height, .. } = self.values;
        let place = |placement| Georeference::new(placement, [width, height], crs.as_ref());
        self.georeference = placement.map(place).transpose()?;
        if has_control_points && placement.is_none() {
            let fault = "is placed only by control points, which are not read; apply them with `gdalwarp IN OUT.tif`";
            self.doubt(reading.purpose, fault, &["pixel_size"]);
        }
        let runs_north = self.georeference.as_mut().is_some_and(|it| it.turn_north_up(height));
        if runs_north || reading.flip_y {
            self.values.flip_rows();
        }

        let band = bands.remove(&self.band).unwrap_or_default();
        self.nodata = match reading.nodata {
            NoData::Found => band.nodata.map(|value| value as f32),
            NoData::Value(value) => Some(value as f32),
            NoData::Never => None,
        };
        if let Some(nodata) = self.nodata {
            voids::mark(&mut self.values, nodata);
        }
        if reading.purpose != Purpose::Colour {
            self.holds_metres |=
                band.scale.is_some_and(|it| it != 1.0) || band.offset.is_some_and(|it| it != 0.0);
            self.mark_sentinels(reading.nodata);
            if self.holds_metres && reading.encoding == Encoding::Gray {
                self.set_unit(&band, crs.and_then(|crs| crs.vertical_unit).or(vertical_unit))?;
            }
        }
        self.voids = voids::tally(&self.values);
        Ok(())
    }

    /// Also settles whether floats are metres, which sentinels would confuse.
    fn mark_sentinels(&mut self, nodata: NoData) {
        let is_float = self.step == 0.0;
        let is_plain_picture = !is_float && !self.holds_metres && self.scale[1] != 32_767.0;
        if nodata == NoData::Never {
            voids::mark(&mut self.values, f32::INFINITY);
            voids::mark(&mut self.values, f32::NEG_INFINITY);
        } else if !is_plain_picture {
            self.sentinels = voids::mark_sentinels(&mut self.values);
        }
        if is_float && !self.holds_metres {
            let (low, high) = self.values.range();
            self.holds_metres = low < -OVERSHOOT || high > 1.0 + OVERSHOOT;
        }
    }

    /// The band's own unit comes before that of the coordinate system.
    fn set_unit(&mut self, band: &Band, of_system: Option<f64>) -> Result<()> {
        let unit = band.unit.as_deref().and_then(units::named).or(of_system);
        let scale = band.scale.unwrap_or(1.0);
        let offset = band.offset.unwrap_or(0.0);
        ensure!(
            (1e-12..=1e12).contains(&scale.abs()) && offset.abs() <= 1e12,
            "has a scale of {scale} and an offset of {offset}, which make no sense; correct them with `gdal_translate -a_scale 1 -a_offset 0 IN OUT.tif`"
        );
        self.metres_per_unit = scale * unit.unwrap_or(1.0);
        self.metres_at_zero = offset * unit.unwrap_or(1.0);
        let is_in_feet = self.georeference.as_ref().is_some_and(Georeference::is_in_feet);
        let doubt = match (unit, &band.unit) {
            (None, Some(name)) => Some(format!(
                "gives its values in `{}`, which is no known length; set heightmap.exaggerate to the metres in one",
                excerpt(name)
            )),
            (None, None) if is_in_feet => Some(
                "is mapped in feet but names no unit for its heights; set heightmap.exaggerate to 0.3048 if they are feet, or else to 1".into(),
            ),
            _ => None,
        };
        self.doubts.extend(doubt.map(|message| Doubt { message, keys: &["exaggerate", "range"] }));
        Ok(())
    }
}

/// Refuses a header's size before anything is allocated for it. `most_pixels` is what a file of
/// this length could hold at its format's best compression.
pub fn check_size(width: usize, height: usize, most_pixels: usize) -> Result<()> {
    ensure!(width > 0 && height > 0, "has {width} x {height} pixels; export it again");
    ensure!(
        width <= MAX_SIDE && height <= MAX_SIDE,
        "has {width} x {height} pixels, and the limit is {MAX_SIDE} a side; scale it down or cut it into tiles"
    );
    ensure!(
        width * height <= most_pixels,
        "claims {width} x {height} pixels, but is too short to hold them; export it again"
    );
    Ok(())
}
