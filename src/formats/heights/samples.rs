//! What a reader gives.

use super::{Georeference, RawLayout};
use crate::raster::{Raster, Tally, voids};
use anyhow::{Result, ensure};

pub const MAX_SIDE: usize = 16_385;

/// One value a pixel, with row 0 to the north.
#[derive(Debug)]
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
    /// Where it holds metres: 1, or less if the file says that its heights are in feet.
    pub metres_per_unit: f64,
    pub georeference: Option<Georeference>,
    /// The value that the file or the recipe declares to be a void.
    pub nodata: Option<f32>,
    /// Values that were taken for voids though nothing declared them.
    pub sentinels: Vec<f32>,
    pub voids: Option<Tally>,
    pub raw: Option<RawLayout>,
    pub warnings: Vec<String>,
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
            georeference: None,
            nodata: None,
            sentinels: Vec::new(),
            voids: None,
            raw: None,
            warnings: Vec::new(),
        }
    }

    /// Turns every kind of void into NaN, and settles whether floats are metres.
    pub(super) fn mark_voids(&mut self) {
        if let Some(nodata) = self.nodata {
            voids::mark(&mut self.values, nodata);
        }
        let is_float = self.step == 0.0;
        let is_plain_picture = !is_float && !self.holds_metres && self.scale[1] != 32_767.0;
        if !is_plain_picture {
            self.sentinels = voids::mark_sentinels(&mut self.values);
        }
        if !is_plain_picture || self.nodata.is_some() {
            self.voids = voids::tally(&self.values);
        }
        if is_float && !self.holds_metres {
            let (low, high) = self.values.range();
            self.holds_metres = low < 0.0 || high > 1.0;
        }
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
