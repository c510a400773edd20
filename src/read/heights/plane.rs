//! From pixels of several channels to one value each, a run at a time.

use super::text::excerpt;
use super::{Encoding, Purpose, Reading, Samples};
use crate::base::raster::{Channel, Raster};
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

/// The share of white by which paint programs and lossy formats part the channels of a gray pixel.
const TINT: f64 = 4.0 / 255.0;

/// How far the channels of a gray pixel may differ.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub absolute: f32,
    /// A share of the value.
    pub relative: f32,
}

impl Tolerance {
    fn is_exceeded(self, [red, green, blue]: [f32; 3]) -> bool {
        (red - green).abs().max((blue - green).abs()) > self.absolute + self.relative * green.abs()
    }
}

/// A raster being filled from pixels of gray, RGB or other bands, with or without alpha.
pub struct Plane {
    values: Raster<f32>,
    channels: usize,
    /// The greatest value of a whole-number type; `None` for floats.
    white: Option<f64>,
    reading: Reading,
    pub tolerance: Tolerance,
    /// Which channel is alpha. By default, the last of two or four.
    pub alpha: Option<usize>,
    /// Alpha is a survey's mask, not paint: 0 is a void, and anything else is whole.
    pub alpha_marks_voids: bool,
}

impl Plane {
    pub fn new(
        [width, height]: [usize; 2],
        channels: usize,
        white: Option<f64>,
        reading: &Reading,
    ) -> Result<Self> {
        if let Some(Channel::Named(name)) = &reading.channel {
            bail!("has no channel named `{}`; set `channel` to r, g, b or a", excerpt(name));
        }
        ensure!(
            reading.channel != Some(Channel::A) || matches!(channels, 2 | 4..),
            "has no alpha channel; remove `channel`"
        );
        ensure!(
            reading.encoding == Encoding::Gray || (channels >= 3 && white == Some(255.0)),
            "is not 8-bit RGB, as terrain-rgb and terrarium are; remove `encoding`"
        );
        Ok(Self {
            values: Raster::try_zeroed(width, height)?,
            channels,
            white,
            reading: reading.clone(),
            tolerance: Tolerance {
                absolute: (TINT * white.unwrap_or(0.0).min(65_535.0)) as f32,
                relative: 0.0,
            },
            alpha: matches!(channels, 2 | 4).then(|| channels - 1),
            alpha_marks_voids: reading.is_placed && reading.purpose == Purpose::Heights,
        })
    }

    /// The channels other than alpha.
    fn colours(&self) -> usize {
        self.channels - usize::from(self.alpha.is_some())
    }

    /// The channel that `channel` picks, or else the first.
    fn band(&self) -> usize {
        match (&self.reading.channel, self.colours()) {
            (Some(Channel::A), _) => self.alpha.unwrap_or(self.channels.min(4) - 1),
            (Some(Channel::G), 2) if self.reading.purpose != Purpose::Colour => 1,
            (Some(Channel::G), 3..) => 1,
            (Some(Channel::B), 3..) => 2,
            _ => 0,
        }
    }

    /// Stores interleaved pixels from `(x, y)` eastwards.
    pub fn put(&mut self, (x, y): (usize, usize), run: &[f32]) -> Result<()> {
        let Raster { width, height, .. } = self.values;
        let count = run.len() / self.channels;
        ensure!(x + count <= width && y < height, "has pixels beyond its edge; export it again");
        let band = self.band();
        let has_colour = self.colours() >= 3;
        let out = &mut self.values.values[y * width + x..][..count];
        if self.channels == 1 {
            out.copy_from_slice(run);
            return Ok(());
        }
        let Reading { ref channel, encoding, purpose, .. } = self.reading;
        let is_mask = purpose == Purpose::Mask;
        let marks_voids =
            self.alpha_marks_voids && purpose != Purpose::Colour && *channel != Some(Channel::A);
        let opaque = self.white.unwrap_or(1.0) as f32;
        for (column, (out, pixel)) in
            out.iter_mut().zip(run.chunks_exact(self.channels)).enumerate()
        {
            let rgb @ [red, green, blue] =
                if has_colour { [pixel[0], pixel[1], pixel[2]] } else { [pixel[0]; 3] };
            // Where a tint has moved one channel, the other two are right.
            let gray = if red == blue { red } else { green };
            let alpha = self.alpha.map_or(opaque, |alpha| pixel[alpha]);
            *out = if let Some((black, step)) = encoding.code() {
                let code = f64::from(red * 65_536.0 + green * 256.0 + blue);
                if alpha == 0.0 { f32::NAN } else { (black + code * step) as f32 }
            } else if marks_voids && alpha == 0.0 {
                f32::NAN
            } else if channel.is_some() {
                pixel[band]
            } else if is_mask && alpha == 0.0 {
                0.0
            } else if self.tolerance.is_exceeded(rgb) {
                bail!(Coloured { pixel: (x + column, y), is_mask });
            } else if is_mask && !marks_voids {
                gray * (alpha / opaque)
            } else {
                gray
            };
        }
        Ok(())
    }

    pub fn layout(&self) -> &'static str {
        match (self.colours(), self.alpha) {
            (1, None) => "gray",
            (1, Some(_)) => "gray and alpha",
            (3, None) => "RGB",
            (3, Some(_)) => "RGBA",
            _ => "bands",
        }
    }

    pub fn finish(self, format: String) -> Samples {
        let band = self.band();
        let mut samples = Samples::new(self.values, format, self.white);
        samples.band = band;
        samples.has_alpha = self.alpha.is_some();
        if let Some((black, step)) = self.reading.encoding.code() {
            samples.scale = [black, black + 16_777_215.0 * step];
            samples.step = step as f32;
            samples.holds_metres = true;
        }
        samples
    }
}
