//! From pixels of several channels to one value each, a run at a time.

use super::{Channel, Encoding};
use super::{Reading, Samples};
use crate::raster::Raster;
use anyhow::{Result, bail, ensure};
use std::fmt;

/// The error for a picture whose channels differ, when nothing says which to read.
#[derive(Debug)]
pub struct Coloured {
    pixel: (usize, usize),
    is_mask: bool,
}

impl fmt::Display for Coloured {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (x, y) = self.pixel;
        write!(
            out,
            "is a coloured picture (first at pixel ({x}, {y})); set `channel` to r, g, b or a"
        )?;
        if !self.is_mask {
            out.write_str(", or `encoding` to terrain-rgb or terrarium")?;
        }
        Ok(())
    }
}

impl std::error::Error for Coloured {}

/// A raster being filled from gray, gray and alpha, RGB or RGBA pixels.
pub struct Plane {
    values: Raster<f32>,
    channels: usize,
    /// The greatest value of a whole-number type; `None` for floats.
    white: Option<f64>,
    reading: Reading,
    /// How far the channels of a gray pixel may differ, for lossy formats.
    pub tolerance: f32,
}

impl Plane {
    pub fn new(
        [width, height]: [usize; 2],
        channels: usize,
        white: Option<f64>,
        reading: &Reading,
    ) -> Result<Self> {
        ensure!(
            reading.channel != Some(Channel::A) || matches!(channels, 2 | 4..),
            "has no alpha channel; remove `channel`"
        );
        ensure!(
            reading.encoding == Encoding::Gray || (channels >= 3 && white == Some(255.0)),
            "is not 8-bit RGB, as terrain-rgb and terrarium are; remove `encoding`"
        );
        // Zeroed pages cost no memory until they are written, so a file cut short fails cheaply.
        let values = Raster { width, height, values: vec![0.0; width * height] };
        Ok(Self { values, channels, white, reading: *reading, tolerance: 0.0 })
    }

    /// Stores interleaved pixels from `(x, y)` eastwards.
    pub fn put(&mut self, (x, y): (usize, usize), run: &[f32]) -> Result<()> {
        let start = y * self.values.width + x;
        let out = &mut self.values.values[start..start + run.len() / self.channels];
        if self.channels == 1 {
            out.copy_from_slice(run);
            return Ok(());
        }
        let Reading { channel, encoding, is_mask, .. } = self.reading;
        let opaque = self.white.unwrap_or(1.0) as f32;
        for (column, (out, pixel)) in
            out.iter_mut().zip(run.chunks_exact(self.channels)).enumerate()
        {
            let rgba @ [red, green, blue, alpha] = match *pixel {
                [red, green, blue, alpha, ..] => [red, green, blue, alpha],
                [red, green, blue] => [red, green, blue, opaque],
                _ => [pixel[0], pixel[0], pixel[0], pixel[1]],
            };
            *out = if let Some((black, step)) = encoding.code() {
                let code = f64::from(red * 65_536.0 + green * 256.0 + blue);
                if alpha == 0.0 { f32::NAN } else { (black + code * step) as f32 }
            } else if let Some(channel) = channel {
                rgba[channel as usize]
            } else if is_mask && alpha == 0.0 {
                0.0
            } else if (red - green).abs().max((blue - green).abs()) > self.tolerance {
                bail!(Coloured { pixel: (x + column, y), is_mask });
            } else if is_mask {
                green * (alpha / opaque)
            } else {
                green
            };
        }
        Ok(())
    }

    pub fn layout(&self) -> &'static str {
        ["gray", "gray and alpha", "RGB", "RGBA"].get(self.channels - 1).unwrap_or(&"bands")
    }

    pub fn finish(self, format: String) -> Samples {
        let mut samples = Samples::new(self.values, format, self.white);
        if let Some((black, step)) = self.reading.encoding.code() {
            samples.scale = [black, black + 16_777_215.0 * step];
            samples.step = step as f32;
            samples.holds_metres = true;
        }
        samples
    }
}
