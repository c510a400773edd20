//! How sprites become pixel art, and tiles. Colours are in sRGB.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PixelArt {
    pub palette: Palette,
    /// Steps of light.
    pub bands: usize,
    pub outline: Option<Stroke>,
    /// From 0 to 1.
    pub dither: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Palette {
    /// At most so many colours, chosen for all frames together.
    Count(usize),
    /// Never empty.
    Fixed(Vec<[u8; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Stroke {
    /// A darker shade of what it lies beside.
    Shade,
    Color([u8; 3]),
}

/// A square of ground, centred on the pivot, that is drawn as a diamond half as high as it is wide.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Isometric {
    /// In pixels; a multiple of 4.
    pub width: usize,
    /// In metres.
    pub size: f64,
}
